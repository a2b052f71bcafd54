cimport cython

from yokohama cimport native

cdef object _read, _read_reply
cdef Py_ssize_t _READ_SIZE

@cython.final
cdef class Channel:
    cdef public bint is_open, is_stopping, shows_prints, is_offline
    cdef public Py_ssize_t longest_reply
    cdef bint _is_ending, _answers_calls
    cdef public object calls
    cdef object _child, _note_file, _write, _outbound, _readable, _writable
    cdef Py_ssize_t _sent, _answered
    cdef bytes _unsent, _unread
    cdef double _processor_seconds

    cpdef Py_ssize_t request(self, method, purse, argument) except -1
    @cython.locals(before=double, is_late=bint)
    cpdef result(self, Py_ssize_t request, double seconds, double patience=*)
    @cython.locals(end=Py_ssize_t, written=Py_ssize_t)
    cdef _reply_to(self, Py_ssize_t request, double deadline)
    cdef bint _read_more(self, double deadline) except -1
    cdef _take(self, bytes line)

@cython.locals(left=double)
cdef bint _is_ready(poll, double deadline) except -1
