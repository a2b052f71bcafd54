cimport cython
from libc.stdint cimport int64_t, uint64_t

from yokohama cimport native
from yokohama.cards.card cimport mask_of
from yokohama.cards.evaluator cimport score
from yokohama.poker.streams cimport mix
from yokohama.statistics.luck.estimator cimport Estimator

cdef Py_ssize_t CHIPS, KIND, SEAT, STREET, WIDTH
cdef dict MASKS
cdef int _FOLD, _WHOLE, LEAST_BOARDS, BOARDS_PER_BLIND, MOST_BOARDS
cdef int[10] _PARTS
cdef uint64_t _ALL_64, _MULTIPLIER, _INCREMENT

cdef class CardLuck(Estimator):
    cdef tuple _streets, _weights
    cdef object _ranking, _keys
    cdef uint64_t[6] _boards_by_size
    cdef bint _is_usual
    cdef int _board_size, _deck_size, _seats, _players, _boards
    cdef int64_t _blind
    cdef uint64_t _key, _out
    cdef uint64_t[52] _deck, _rest
    cdef uint64_t[9] _held, _playing
    cdef int64_t[9] _paid
    cdef int[9] _scores, _parts
    cdef double[9] _luck

    @cython.locals(
        board=tuple, dealt=tuple, actions=tuple, before=tuple, after=tuple, seat=int, live=int,
        at=Py_ssize_t, size=Py_ssize_t, card=uint64_t, kind=int, on=int, street=int,
        number=Py_ssize_t, known=Py_ssize_t, shown=Py_ssize_t, chips=int64_t,
        is_last=bint, nets=list,
    )
    cpdef adjusted_net(self, record)
    @cython.locals(pot=int64_t, purse=int64_t, has_all_in=bint, seat=int)
    cdef void _add_street(
        self, tuple purses, int live, int known, int shown, double weight
    ) except *
    cdef list _side_pots(self, tuple purses, live)
    @cython.locals(board=uint64_t, missing=int, seat=int, at=int, each_part=double)
    cdef void _add_shares(self, int live, int size, int64_t pot, double weight) except *
    @cython.locals(left=int, out=uint64_t, state=uint64_t, whole=uint64_t, at=int, other=int, _=int)
    cdef void _deal(self, uint64_t board, int missing, int64_t boards) except *
    @cython.locals(best=int, sharing=int, players=int, at=int, own=uint64_t, found=int)
    cdef inline void _showdown(self, uint64_t board) except *
