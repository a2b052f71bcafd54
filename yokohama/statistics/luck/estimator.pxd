cdef class Estimator:
    cpdef adjusted_net(self, record)
