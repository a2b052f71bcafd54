cdef class Policy:
    cdef readonly object state, reason
    cdef readonly bint is_clear
    cdef bint _can_be_benched, _overlaps
    cdef object _crashes, _counted
