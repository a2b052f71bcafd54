cimport cython
from libc.stdint cimport uint64_t

from yokohama.cards.evaluator cimport score
from yokohama.poker.streams cimport mix

ctypedef double[::1] Shares

cdef uint64_t[1326] _MASKS

@cython.locals(
    shares=Shares, missing=int, at=Py_ssize_t, other=uint64_t, out=uint64_t, halves=int,
    played=int, card=int, bit=uint64_t, drawn=uint64_t, count=int,
)
cpdef object equities(
    uint64_t own, uint64_t board, const Py_ssize_t[::1] places, int deals, uint64_t seed
)

@cython.locals(ours=int, theirs=int)
cdef int _halves(uint64_t own, uint64_t other, uint64_t board) noexcept
