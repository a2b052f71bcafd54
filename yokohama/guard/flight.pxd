cimport cython

from yokohama.guard.instance cimport Instance
from yokohama.guard.protocol cimport Letter

@cython.final
cdef class Flight:
    cdef public object guard
    cdef public double started, time_limit
    cdef object _runtime, _inbox, _skip, _conclude
    cdef Instance _instance
    cdef double _timeout
    cdef dict _hands
    cdef list _ready
    cdef bint _is_due

    cpdef bint takes(self, delivered, game) except -1
    @cython.locals(letters=list)
    cdef _take(self, Letter letter)
    @cython.locals(letters=list)
    cdef _deliver(self, answers)
    cdef _exchange_soon(self)
