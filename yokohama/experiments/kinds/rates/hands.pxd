cimport cython

from yokohama cimport native
from yokohama.statistics.luck.estimator cimport Estimator

cdef class Rotation:
    cdef tuple _names
    cdef list _deals
    cdef Py_ssize_t _turn, _number
    cdef object _purses, _stakes, _rules

    @cython.locals(seating=tuple, seats=Py_ssize_t, at=Py_ssize_t)
    cpdef next_hand(self, game, purses)

cdef class Scores:
    cdef bint _counts_games
    cdef Py_ssize_t _deals
    cdef dict _raw, _adjusted
    cdef Estimator _estimator

    @cython.locals(
        names=tuple, before=tuple, after=tuple, adjusted=tuple, raw=list, seat=Py_ssize_t,
        deal=Py_ssize_t, place=Py_ssize_t,
    )
    cpdef add(self, record)
