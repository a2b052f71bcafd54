cimport cython

from yokohama cimport native
from yokohama.poker.actions cimport ActionLog
from yokohama.poker.seats cimport blind_seats, clockwise
from yokohama.poker.structures cimport NoLimit

cdef object _FIRST_STREET, Pot
cdef str ALL_IN, BET, BLIND, CALL, CHECK, FOLD, RAISE
cdef dict STRUCTURES

@cython.locals(count=int)
cdef int _size(int seats) noexcept

cdef class Betting:
    cdef public object setup, posts, street, turn, pot, standing, to_call, min_bet, max_bet
    cdef public bint can_raise
    cdef readonly ActionLog actions
    cdef public list purses, bets, live
    cdef public NoLimit _structure
    cdef public int _able, _waiting, _barred
    cdef public Py_ssize_t street_number, raises, _next
    cdef public object full_raise, incomplete, unposted
    cdef public tuple _dead

    @cython.locals(seat=Py_ssize_t)
    cpdef act(self, str kind, amount=*)
    cpdef tuple pots(self)
    cdef _copy_to(self, Betting twin)
    cdef bint _too_few_can_bet(self) except -1
    cpdef _clear_bets(self)
    cpdef _open_betting(self)
    cdef _chips_for(self, Py_ssize_t seat, str kind, amount)
    cdef _fold(self, Py_ssize_t seat)
    cdef _raise(self, total)
    @cython.locals(seat=Py_ssize_t)
    cdef _offer(self)
    cdef _disable(self, Py_ssize_t seat)
    @cython.locals(alone=Py_ssize_t)
    cdef _leave_alone(self)
    @cython.locals(seat=Py_ssize_t)
    cdef Py_ssize_t _first_in(self, int seats) except -1
    cdef _post_stakes(self)
    @cython.locals(seat=Py_ssize_t, seats=int)
    cdef int _seats_with_chips(self) except -1
    @cython.locals(matched=int)
    cdef bint _is_called(self) except -1
    cdef _post_blind(self, Py_ssize_t seat, blind)
    cdef _return_uncalled(self, list amounts)
    cpdef _note(self, Py_ssize_t seat, str kind, chips, total)
