cimport cython
from libc.stdint cimport int32_t, int64_t, uint16_t, uint64_t

from yokohama.cards.evaluator cimport score

cdef int _GROUP, _FIRST, _WIDTH, _SLOT, _POT, _FIRST_FOLDED, _SHOWDOWN, _LOOKS, _RUN_OUTS
cdef double _TREMBLE, _HOPELESS
cdef uint64_t _BITS, _MULTIPLIER


@cython.final
cdef class Sampler:
    cdef const int32_t[:, ::1] _nodes
    cdef const int64_t[::1] _starts, _lengths
    cdef int64_t[::1] _rows
    cdef float[::1] _regrets, _sums
    cdef double[::1] _edges, _chances, _worths
    cdef double _weight
    cdef uint64_t _state
    cdef int _player
    cdef bint _tries_all

    @cython.locals(
        deal=Py_ssize_t, group=int, street=int, player=int,
        first=uint64_t, second=uint64_t, board=uint64_t,
    )
    cpdef learn(
        self, const uint64_t[:, ::1] cards, const uint16_t[:, ::1] buckets, uint64_t key,
        double weight, sums,
    )

    @cython.locals(tries=int, lead=int, _=int, full=uint64_t, missing=int, card=uint64_t, gap=int)
    cdef double _edge(self, uint64_t first, uint64_t second, uint64_t board, int street) noexcept

    @cython.locals(
        group=int, width=int, place=int64_t, move=int,
        total=double, regret=double, scale=double,
    )
    cdef double _walk(self, int node, int top) noexcept

    @cython.locals(first=int, width=int, least=double, worth=double, tried=int, move=int, gain=double)
    cdef inline double _try_each(self, int node, int64_t place, int top) noexcept

    @cython.locals(
        first=int, width=int, move=int, child=int, drawn=int,
        gain=double, left=double, worth=double, total=double,
    )
    cdef inline double _draw_one(self, int node, int64_t place, int top) noexcept

    @cython.locals(ending=int, chips=double)
    cdef inline double _payoff(self, int node) noexcept

    @cython.locals(state=uint64_t)
    cdef inline uint64_t _random(self) noexcept

    cdef inline double _uniform(self) noexcept
