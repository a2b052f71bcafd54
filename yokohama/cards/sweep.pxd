cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint64_t

from yokohama.cards.deals cimport Hands
from yokohama.cards.evaluator cimport score


@cython.final
cdef class _Sorted:
    cdef Hands hands
    cdef uint16_t[7463] first
    cdef uint16_t[1326] after
    cdef uint8_t[1326] low, high
    cdef int64_t[1326] weights

    @cython.locals(i=int, place=int)
    cdef void sort(self, uint64_t board) noexcept


@cython.final
cdef class RangeShowdown:
    cdef _Sorted _ours, _theirs
    cdef int64_t _total
    cdef int64_t[1326] _same, _halves
    cdef int64_t[52] _by_card

    @cython.locals(theirs=Hands)
    cdef tuple _run_alone(self, hand, board, missing, out)

    @cython.locals(ours=_Sorted, theirs=_Sorted, place=int, link=int)
    cdef void _play(self, uint64_t board) noexcept

    @cython.locals(card=int)
    cdef void _clear(self) noexcept

    cdef inline void _add_theirs(self, int i) noexcept

    cdef inline void _credit(self, int link, bint has_same) noexcept

    @cython.locals(blocked=int64_t)
    cdef inline int64_t _met(self, int i, bint has_same) noexcept
