cimport cython

cdef class Scope:
    cdef readonly Py_ssize_t calls

    cpdef enter(self)
    cpdef leave(self)
    cpdef show(self)
    cpdef hide(self)
    cdef give_way_to(self, Scope other)

cdef class _ProcessState:
    cdef Scope shown, open

cdef _ProcessState _state

@cython.locals(old=Scope)
cdef _switch(Scope scope)
