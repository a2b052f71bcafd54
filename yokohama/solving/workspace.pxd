from libc.stdint cimport int16_t, int32_t

from yokohama.solving cimport steps

cdef class Workspace:
    cdef const int16_t[:, :, :, ::1] _hands
    cdef float[:, :, ::1] _numbers, _rows
    cdef const int32_t[::1] _sizes
    cdef const float[::1] _terms
    cdef readonly object rows
