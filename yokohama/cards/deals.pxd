cimport cython
from libc.stdint cimport int64_t, uint16_t, uint64_t

from yokohama.cards.evaluator cimport score

cdef uint64_t _MULTIPLIER, _INCREMENT, _ALL_64
cdef uint64_t[52] _BITS
cdef uint64_t[1326] _PAIRS
cdef int64_t _CLASHES_AT_FIRST, _CLASHES_PER_DEAL, _WORTH_LISTING


@cython.final
cdef class Hands:
    cdef readonly int count
    cdef readonly bint is_any
    cdef double divisor
    cdef uint64_t[1326] masks
    cdef double[1326] weights, _ends
    cdef uint16_t[1326] _guide

    @cython.locals(left=Hands, count=int, most=double, i=int)
    cpdef Hands without(self, uint64_t out)

    @cython.locals(total=double, scale=double, point=int, i=int)
    cdef prepare_to_pick(self)

    @cython.locals(scaled=int64_t, i=int)
    cdef inline uint64_t pick(self, int64_t random_bits) noexcept


@cython.final
cdef class Deals:
    cdef uint64_t _board, _out, _state, _steps
    cdef int _missing, _watched, _first_ranged, _first_unknown, _seats, _listed
    cdef list _ranges
    cdef uint64_t[9] _held
    cdef double[10] _tally
    cdef uint64_t[1326] _boards
    cdef uint16_t[1326] _own_scores

    @cython.locals(hands=Hands, done=int64_t, clashes=int64_t, used=uint64_t, hand=uint64_t, seat=int)
    cpdef bint sample(self, int64_t samples, uint64_t seed) except -1

    @cython.locals(pair=int, board=uint64_t)
    cdef void _list_boards(self) noexcept

    @cython.locals(board=uint64_t, held=uint64_t, at=int64_t)
    cdef inline void _count_random_board(self, uint64_t used) noexcept

    @cython.locals(state=uint64_t)
    cdef inline int64_t _random_bits(self) noexcept

    @cython.locals(taken=uint64_t, state=uint64_t, bits=uint64_t, cards=uint64_t)
    cdef inline uint64_t _draw(self, int count, uint64_t used) noexcept

    @cython.locals(hands=Hands, i=int, hand=uint64_t)
    cdef void _each_hand(self, int seat, uint64_t used, double weight) except *

    @cython.locals(card=int)
    cdef void _each_board(self, uint64_t board, int missing, int below, uint64_t used, double weight) except *

    cdef inline void _step(self) except *

    @cython.locals(theirs=int, sharing=int, is_best=int, seat=int)
    cdef inline void _count(self, uint64_t board, int ours, double weight) noexcept
