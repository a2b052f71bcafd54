cimport cython

from yokohama cimport native
from yokohama.cards.card cimport mask_of
from yokohama.poker.betting cimport Betting
from yokohama.poker.pots cimport award

cdef class StreetListener:
    cpdef street_ended(self)
    cpdef street_began(self)

cdef class Hand(Betting):
    cdef public object variant, deck
    cdef public list cards
    cdef public tuple dealt, board, exchanges, streams, _stock, _streets
    cdef public bint drawing

    @cython.locals(twin=Hand)
    cpdef Hand copy(self)
    cpdef bint is_over(self) except -1
    cpdef advance(self, StreetListener listener=*)
    @cython.locals(purses=list, awards=tuple, seat=Py_ssize_t)
    cpdef settle(self, dict scores=*)
    @cython.locals(count=Py_ssize_t, seat=Py_ssize_t)
    cdef _deal(self, tuple cards, Py_ssize_t each)
    cdef _next_street(self)
    cpdef _open_street(self)
    cdef dict _scores(self)
