cimport cython
from libc.stdint cimport uint64_t

from yokohama.cards.card cimport mask_of
from yokohama.statistics.luck.estimator cimport Estimator

cdef class AllInLuck(Estimator):
    cdef object _chance

    cpdef adjusted_net(self, record)

cdef _expected_net(record, chance)

@cython.locals(runout=uint64_t, card=uint64_t, drawn=int, index=Py_ssize_t, runouts=list)
cdef list _sample(list cards, int size, chance)

@cython.locals(row=tuple, i=Py_ssize_t, found=list)
cdef _count_winners(tuple seats, dict scores)
