cimport cython
from libc.stdint cimport uint64_t

from yokohama.actors.announcer cimport Announcer
from yokohama.messages.answers cimport play
from yokohama.guard.protocol cimport Heard, PlayerRef, letter_of
from yokohama.messages.moves cimport Discard, LeaveGame, Move, RequestStatus
from yokohama.messages.views cimport question
from yokohama.poker.hand cimport Hand

cdef object Mix

@cython.final
cdef class Turns:
    cdef object _context, _game, _record, _reply, _retire, _number, _timeout
    cdef list _players
    cdef tuple _mixes
    cdef Hand _hand
    cdef Announcer _announcer
    cdef Py_ssize_t _step, _retries_each, _retries, _statuses, _attempt, _unheard

    cpdef void take(self, answer) except *
    @cython.locals(hand=Hand, seat=Py_ssize_t)
    cdef _play(self, move)
    @cython.locals(hand=Hand, seat=Py_ssize_t, player=PlayerRef, address=uint64_t)
    cdef void _go_on(self, refusal) except *
    cdef _heard(self, Heard heard)
    cdef _report_if_heard(self)
    cdef Py_ssize_t _seat(self) except -1
