cimport cython

from yokohama.messages.views cimport NextMove, View, actions_of, holding, is_same_spot, show_actions
from yokohama.poker.actions cimport ActionLog

cdef dict _SHAPES, _MOVE_STRUCTS
cdef list _COMMONEST

cdef class _MessageShape:
    cdef object kind, values_of
    cdef list readers
    cdef bint is_view
    cdef Py_ssize_t size

cdef class Wire:
    cdef object _setup
    cdef Py_ssize_t _written
    cdef ActionLog _read

    @cython.locals(shape=_MessageShape, data=list, numbers=tuple)
    cpdef list write(self, message)
    @cython.locals(shape=_MessageShape, values=list, at=Py_ssize_t)
    cpdef read(self, data)

cdef _move_from(sent)
