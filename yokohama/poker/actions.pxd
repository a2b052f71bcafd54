cimport cython

from yokohama cimport native

cdef dict _NUMBERS

@cython.final
cdef class ActionLog:
    cdef readonly list numbers
    cdef readonly Py_ssize_t count
    cdef tuple _built

    @cython.locals(numbers=list)
    cpdef add(self, street, seat, kind, chips, total)
    cpdef extend(self, list numbers)
    @cython.locals(built=tuple, more=tuple)
    cpdef tuple history(self, Py_ssize_t count)
    @cython.locals(twin=ActionLog)
    cpdef ActionLog copy(self)

@cython.locals(
    history=list, width=Py_ssize_t, step=Py_ssize_t, at=Py_ssize_t, streets=tuple, kinds=tuple
)
cpdef tuple history_of(list numbers)
