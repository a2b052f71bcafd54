cimport cython

from yokohama cimport native
from yokohama.messages.keys cimport key_of
from yokohama.messages.message cimport Message
from yokohama.messages.moves cimport Bet, Call
from yokohama.poker.actions cimport ActionLog
from yokohama.poker.hand cimport Hand
from yokohama.poker.seats cimport paid_in, seats_after

cdef class View(Message):
    cdef public object setup, street, board, pot, seat
    cdef object _history, __weakref__
    cdef ActionLog _actions
    cdef Py_ssize_t _count

    cdef _set_table(self, setup, history, street, board, pot, seat)
    cdef _set_from(self, Hand hand, seat)

cdef class Status(View):
    cdef public object awards, shown

cdef class TurnView(View):
    cdef public object cards, timeout, retries_left, message

    cdef _set_turn(self, cards, timeout, retries_left, message)

cdef class NextMove(TurnView):
    cdef public object to_call, can_raise, min_bet, max_bet, _dealt

    cdef _own_bet(self)

cdef class NextDraw(TurnView):
    pass

@cython.locals(twin=NextMove)
cpdef NextMove holding(NextMove spot, cards)

cpdef bint is_same_spot(one, other) except -1

cdef bint _is_same(NextMove one, NextMove other) except -1

cpdef show_actions(View view, ActionLog actions)

cpdef tuple actions_of(View view, Py_ssize_t start)

@cython.locals(status=Status)
cpdef Status status_of(Hand hand, seat)

@cython.locals(spot=NextMove)
cpdef question(Hand hand, timeout, retries_left, refusal)
