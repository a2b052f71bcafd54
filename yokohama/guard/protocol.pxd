cimport cython
from libc.stdint cimport uint64_t

from yokohama.messages.views cimport NextDraw, NextMove

@cython.final
cdef class Letter:
    cdef readonly object message, purse, number, step, reply
    cdef readonly uint64_t address
    cdef public object guard

    cpdef bint is_question(self)

cdef class Heard:
    cdef readonly object name
    cdef readonly bint is_leaving

cdef class PlayerRef:
    cdef readonly object name, purse, tell, dismiss
    cdef readonly frozenset wants
