# cython: boundscheck=False, wraparound=False, initializedcheck=False
from libc.stdint cimport int32_t, uint16_t

cdef extern from *:
    """
    #include <stdint.h>
    /* One copy of a function for each kind of processor. The loader picks among them. */
    #if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12
    #define YOKOHAMA_VECTORS __attribute__((optimize("O3"), \\
        target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
    #else
    #define YOKOHAMA_VECTORS
    #endif

    YOKOHAMA_VECTORS static int yokohama_nearest(
        const int32_t *point, const int32_t *centres, int size, int count
    ) {
        int32_t far[1024], best = INT32_MAX;
        for (int at = 0; at < count; at++)
            far[at] = 0;
        for (int axis = 0; axis < size; axis++)
            for (int at = 0; at < count; at++) {
                int32_t gap = centres[axis * count + at] - point[axis];
                far[at] += gap * gap;
            }
        for (int at = 0; at < count; at++) {
            int32_t key = far[at] << 10 | at;
            best = key < best ? key : best;
        }
        return best & 1023;
    }
    """
    int _nearest "yokohama_nearest" (const int32_t *, const int32_t *, int, int) noexcept nogil


cdef inline void nearest(
    const int32_t[:, ::1] points, const int32_t[:, ::1] centres, uint16_t[::1] found
) noexcept:
    cdef Py_ssize_t at
    for at in range(points.shape[0]):
        found[at] = _nearest(&points[at, 0], &centres[0, 0], centres.shape[0], centres.shape[1])
