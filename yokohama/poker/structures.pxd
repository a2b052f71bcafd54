from libc.stdint cimport int64_t

cdef class NoLimit:
    cpdef opening_bet(self, setup, street)
    cpdef int64_t least_raise_after(self, int64_t raised_by) except? -1
    cpdef int64_t most_bet(self, betting, int64_t all_in) except? -1
    cpdef Py_ssize_t players_needed(self, Py_ssize_t live) except -1
