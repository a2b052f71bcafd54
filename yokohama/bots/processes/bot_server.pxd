cimport cython

from yokohama.guard.instance cimport LocalInstance
from yokohama.guard.wire cimport Wire
from yokohama.poker.streams cimport Cursor

cdef object _read_request

cdef class BotServer:
    cdef object _order, _output, _envelopes, _stopped, _used, _numpy, _request, _message
    cdef list _files
    cdef bint _is_stopping, _is_leaving
    cdef Wire _wire
    cdef Cursor _cursor
    cdef LocalInstance _life

    cpdef answer(self, request)
