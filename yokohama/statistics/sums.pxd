cimport cython

@cython.locals(total=double, at=Py_ssize_t, a=double, b=double)
cdef double _sum_of_products(list first, list second) except? -1

@cython.locals(total=double, at=Py_ssize_t, a=double, b=double, square=double)
cdef double _sum_of_fourths(list first, list second, double mean) except? -1
