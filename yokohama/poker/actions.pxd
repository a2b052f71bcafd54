cimport cython
from libc.stdint cimport int64_t

from yokohama cimport native

ctypedef int64_t *Numbers

cdef Py_ssize_t _WIDTH, _FIRST_ROOM

@cython.final
cdef class ActionLog:
    cdef readonly Py_ssize_t count
    cdef Py_ssize_t _room
    cdef Numbers _numbers
    cdef tuple _built

    @cython.locals(numbers=Numbers, at=Py_ssize_t)
    cdef void add(
        self, int64_t street, int64_t seat, int64_t kind, int64_t chips, int64_t total
    ) except *
    @cython.locals(step=Py_ssize_t, at=Py_ssize_t)
    cdef extend(self, numbers)
    cdef int64_t number(self, Py_ssize_t step, Py_ssize_t field) noexcept
    cpdef tuple numbers(self, Py_ssize_t start, Py_ssize_t stop)
    @cython.locals(built=tuple, more=list, step=Py_ssize_t)
    cpdef tuple history(self, Py_ssize_t count)
    @cython.locals(twin=ActionLog, at=Py_ssize_t)
    cpdef ActionLog copy(self)
    cdef _make_room(self, Py_ssize_t actions)
    @cython.locals(
        numbers=Numbers, at=Py_ssize_t, street=Py_ssize_t, seat=int64_t, kind=Py_ssize_t,
        chips=int64_t, total=int64_t,
    )
    cdef _action(self, Py_ssize_t step)

@cython.locals(log=ActionLog)
cpdef tuple history_of(numbers)
