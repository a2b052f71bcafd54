cimport cython
from libc.stdint cimport int64_t

from yokohama cimport native
from yokohama.poker.actions cimport ActionLog
from yokohama.poker.seats cimport blind_seats, clockwise
from yokohama.poker.structures cimport NoLimit

cdef object _FIRST_STREET, Pot
cdef str ALL_IN, BET, CALL, CHECK, FOLD
cdef dict NUMBER_OF, STRUCTURES
cdef int _ANTE, _BLIND, _RETURN, _FOLD, _CHECK, _CALL, _BET, _RAISE
cdef int64_t _MOST_CHIPS

cdef int64_t _capped(chips) except? -1

@cython.locals(count=int)
cdef int _size(int seats) noexcept

cdef class Betting:
    cdef public object setup, posts, street, turn
    cdef readonly int64_t pot, standing, to_call, min_bet, max_bet
    cdef readonly int64_t full_raise, incomplete, unposted
    cdef readonly bint can_raise
    cdef readonly ActionLog actions
    cdef readonly list live
    cdef readonly NoLimit _structure
    cdef readonly Py_ssize_t seats, street_number, raises, _next
    cdef readonly tuple _dead
    cdef public int _able, _waiting, _barred
    cdef int _street_code
    cdef int64_t[23] _purses, _bets

    @cython.locals(seat=Py_ssize_t, chips=int64_t, total=int64_t, played=int)
    cpdef act(self, str kind, amount=*)
    cpdef tuple pots(self)
    cdef int64_t purse_of(self, Py_ssize_t seat) noexcept
    @cython.locals(seat=Py_ssize_t)
    cdef _copy_to(self, Betting twin)
    cdef bint _too_few_can_bet(self) except -1
    @cython.locals(seat=Py_ssize_t)
    cdef _enter_street(self, Py_ssize_t number, street)
    cpdef _open_betting(self)
    @cython.locals(bet=int64_t)
    cdef int64_t _chips_for(self, Py_ssize_t seat, str kind, amount) except? -1
    cdef _fold(self, Py_ssize_t seat)
    @cython.locals(raised_by=int64_t)
    cdef _raise(self, int64_t total)
    @cython.locals(seat=Py_ssize_t, all_in=int64_t, called=int64_t, most=int64_t)
    cdef _offer(self)
    cdef _disable(self, Py_ssize_t seat)
    @cython.locals(alone=Py_ssize_t)
    cdef _leave_alone(self)
    @cython.locals(seat=Py_ssize_t)
    cdef Py_ssize_t _first_in(self, int seats) noexcept
    cdef _post_stakes(self)
    @cython.locals(seat=Py_ssize_t, seats=int)
    cdef int _seats_with_chips(self) noexcept
    @cython.locals(seat=Py_ssize_t, matched=int)
    cdef bint _is_called(self) noexcept
    @cython.locals(chips=int64_t)
    cdef _post_blind(self, Py_ssize_t seat, int64_t blind)
    cdef _give_back(self, Py_ssize_t seat, int64_t chips)
    cpdef _note(self, Py_ssize_t seat, int kind, int64_t chips, int64_t total)
