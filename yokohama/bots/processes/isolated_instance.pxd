cimport cython

from yokohama.bots.processes.channel cimport Channel
from yokohama.guard.instance cimport RemoteInstance
from yokohama.guard.wire cimport Wire
from yokohama.poker.streams cimport Cursor

cdef class IsolatedInstance(RemoteInstance):
    cdef object _launcher, _terms, _start, _process, _name, _ahead, _equipment, _asked
    cdef double _timeout
    cdef Channel _channel
    cdef Wire _wire
    cdef Cursor _cursor

    cpdef send(self, purse, message)
    cdef _result(self, Py_ssize_t request, double seconds, double patience)
