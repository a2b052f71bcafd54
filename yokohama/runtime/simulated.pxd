cimport cython

from yokohama.runtime.inbox cimport Inbox

cdef object _START, Envelope
cdef Py_ssize_t _RING_SIZE

@cython.final
cdef class MessageQueue:
    cdef readonly object waiting
    cdef public bint is_halted
    cdef list _ring
    cdef Py_ssize_t _start, _used

    @cython.locals(at=Py_ssize_t)
    cdef bint put_ahead(self, Inbox inbox, message) except -1
    @cython.locals(inbox=Inbox, ring=list, at=Py_ssize_t)
    cpdef deliver_all(self)

cdef class SharedInbox(Inbox):
    cdef MessageQueue _queue

    cpdef hand_over(self, message)

cdef class ActorInbox(SharedInbox):
    cdef object _actor

    cpdef deliver(self, message)
    cpdef close(self)
