cimport cython

from yokohama cimport native
from yokohama.guard.flight cimport Flight
from yokohama.guard.instance cimport Instance
from yokohama.guard.policy cimport Policy
from yokohama.guard.protocol cimport Heard, Letter
from yokohama.guard.scope cimport Scope
from yokohama.messages.notices cimport StartGame
from yokohama.poker.streams cimport Cursor

cdef double _READING_SECONDS
cdef object Substitute

@cython.final
cdef class Guard:
    cdef readonly double time_limit, started
    cdef readonly object inbox
    cdef object _runtime, _name, _recorder, _game, _printed, _late_at, _backlog, _missed
    cdef Flight _flight
    cdef double _timeout, _thread_time, _read_at, _late_call_ended
    cdef Instance _instance
    cdef Scope _scope
    cdef Cursor _cursor
    cdef Policy _policy
    cdef list _held
    cdef bint _is_remote
    cdef Letter _letter
    cdef set _calls
    cdef readonly bint is_leaving, can_wait

    cdef double _move_seconds

    @cython.locals(letter=Letter)
    cpdef receive(self, delivered)
    @cython.locals(letter=Letter, letters=list)
    cdef _take_with_held(self, Letter last)
    cdef _take(self, Letter letter)
    cpdef bint _skip(self, Letter letter) except -1
    cpdef _landed(self, Letter letter, outcome, printed)
    cdef _call(self, Letter letter)
    @cython.locals(letter=Letter)
    cdef _conclude(self, move, failure)
    @cython.locals(scope=Scope)
    cdef _enter_scope(self)
    @cython.locals(scope=Scope)
    cpdef leave_scope(self)
    cdef bint _is_barred(self, Letter letter) except -1
