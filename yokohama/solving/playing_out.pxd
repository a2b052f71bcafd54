cimport cython
from libc.stdint cimport int8_t, int32_t, uint8_t, uint16_t

cdef int _GROUP, _FIRST, _WIDTH, _START, _STRIDE, _LOST, _FIRST_FOLDED, _SHOWDOWN, _PARTS


@cython.final
cdef class Playout:
    cdef const int32_t[:, ::1] _nodes
    cdef const int32_t[::1] _highest
    cdef const uint8_t[::1] _parts
    cdef const uint16_t[:, ::1] _buckets
    cdef Py_ssize_t _deal
    cdef int _depth, _standing, _win
    cdef double _least, _scale, _purse

    @cython.locals(total=double, deal=Py_ssize_t)
    cpdef double total(
        self, int node, const uint16_t[:, ::1] buckets, const int8_t[::1] wins,
        const double[::1] weights, list paid, long purse,
    )

    @cython.locals(group=int, first=int, left=int, total=double, place=int, move=int, parts=int)
    cdef double _walk(self, int node) noexcept

    @cython.locals(ending=int, lost=int, chips=double)
    cdef inline double _payoff(self, int node) noexcept
