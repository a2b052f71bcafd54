cimport cython

from yokohama.cards.card cimport mask_of

@cython.locals(cards=list)
cpdef key_of(setup, history, board, seat, dealt, held)
