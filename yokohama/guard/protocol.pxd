cimport cython
from libc.stdint cimport uint64_t

from yokohama.messages.views cimport NextDraw, NextMove

@cython.final
cdef class Letter:
    cdef readonly object message, purse, number, reply
    cdef readonly Py_ssize_t step
    cdef readonly uint64_t rng_address
    cdef public object guard

    cdef void _fill(
        self, message, purse, number, Py_ssize_t step, reply, uint64_t rng_address
    ) noexcept
    cpdef bint is_question(self)

@cython.locals(letter=Letter)
cpdef Letter letter_of(message, purse, number, Py_ssize_t step, reply, uint64_t rng_address)

cdef class Heard:
    cdef readonly object name
    cdef readonly bint is_leaving

cdef class PlayerRef:
    cdef readonly object name, purse, tell, dismiss
    cdef readonly frozenset wants
