cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t

from yokohama.cards.evaluator cimport score
from yokohama.solving cimport loops

ctypedef int32_t[::1] Row
ctypedef int32_t[:, ::1] Rows

cdef uint64_t[1326] _MASKS
cdef uint8_t[1326] _HIGH, _LOW

@cython.locals(scores=Row, hand=int)
cpdef object scores_on(uint64_t board)

@cython.locals(shares=Rows, scores=Row, order=Row, row=Py_ssize_t)
cpdef object strengths(uint64_t board, const int32_t[:, ::1] weights)

@cython.locals(
    places=Row, order=Row, hand=int, count=int, place=int, at=int, held=int
)
cdef int32_t[::1] _in_order(int32_t[::1] scores)

@cython.locals(with_card=Row, total=int, start=int, end=int, hand=int, at=int, met=int)
cdef void _sweep(
    int32_t[::1] scores, int32_t[::1] order, const int32_t[::1] weights, int32_t[::1] shares
)
