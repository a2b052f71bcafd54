cimport cython

from yokohama.messages.answers cimport copy_move, play
from yokohama.messages.keys cimport key_of
from yokohama.messages.moves cimport Bet
from yokohama.messages.rebuilding cimport replayed
from yokohama.messages.views cimport question
from yokohama.poker.hand cimport Hand

cdef object _FOLD, _CALL, _CHECK

cdef class HandState:
    cdef readonly Hand hand
    cdef object _timeout, _retries_left, _refusal, _net

    cdef _seat(self)
