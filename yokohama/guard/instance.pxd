cimport cython

from yokohama cimport native
from yokohama.messages.answers cimport copy_move
from yokohama.guard.scope cimport Scope
from yokohama.messages.moves cimport LeaveGame
from yokohama.messages.views cimport NextDraw, NextMove

cdef object CoroutineType

cdef class Instance:
    cdef readonly frozenset wants
    cdef public Scope scope
    cdef public double load_timeout
    cdef public bint overlaps, is_interleaved, takes_batches
    cdef public object calls

    cpdef call(self, purse, message)
    @cython.locals(outcomes=list, deadline=double, at=Py_ssize_t)
    cpdef call_many(self, batch, double seconds)

cdef class LocalInstance(Instance):
    cdef public object player
    cdef readonly dict handlers
    cdef readonly set on_loop
    cdef readonly double timeout
    cdef public bint closes_loop
    cdef object _loop, _sink

    cpdef call(self, purse, message)
    cpdef answer(self, message)
    cpdef call_many(self, batch, double seconds)
    cdef _set_purse(self, purse)

cdef class RemoteInstance(Instance):
    cpdef call(self, purse, message)
    cpdef send(self, purse, message)
