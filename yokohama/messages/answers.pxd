from yokohama.messages.moves cimport Bet, Call, Fold
from yokohama.poker.hand cimport Hand

cdef object _CALL, _FOLD
cdef str BET, CALL, CHECK, FOLD

cpdef copy_move(move)

cdef _copy_bet(amount)

cpdef play(Hand hand, move)
