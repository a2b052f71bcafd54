cimport cython
from libc.stdint cimport int64_t

from yokohama.messages.views cimport NextDraw, View, actions_of

ctypedef float[::1] Cells

cdef Py_ssize_t _OWN, _BOARD, _STREET, _POT, _TO_CALL, _DRAWING, _SEATS
cdef Py_ssize_t _SEATED, _IN_HAND, _BUTTON, _PURSE, _DISCARDS, _STREETS
cdef Py_ssize_t _PAID, _RAISES, _CHECKED, _EACH_STREET, _EACH_SEAT
cdef Py_ssize_t _FOLD, _CHECK, _BET, _RAISE, _DISCARD
cdef tuple _BY_STREET
cdef dict CODES

@cython.locals(
    cells=Cells, numbers=tuple, purses=list, chips=dict, half=double, amount=double, paid=int64_t,
    seats=Py_ssize_t, own=Py_ssize_t, seat=Py_ssize_t, step=Py_ssize_t, start=Py_ssize_t,
    at=Py_ssize_t, kind=Py_ssize_t,
)
cdef _encoded(View view, cards, bint ordered)

cdef Py_ssize_t _start(Py_ssize_t seat, Py_ssize_t own, Py_ssize_t seats) except -1
