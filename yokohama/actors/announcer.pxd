cimport cython
from libc.stdint cimport int64_t, uint64_t

from yokohama.guard.protocol cimport PlayerRef, letter_of
from yokohama.messages.notices cimport Deal, NextTurn, StartRound, StopRound, UpdatePurse
from yokohama.messages.views cimport Status, status_of
from yokohama.poker.actions cimport ActionLog
from yokohama.poker.hand cimport Hand, StreetListener
from yokohama.poker.streams cimport address_of

cdef tuple KINDS
cdef Py_ssize_t CHIPS, KIND, SEAT
cdef int _QUESTION, _START, _DEAL, _NEXT_TURN, _PURSE, _STATUS, _STOP, _PURPOSES, _MIX

cdef class Announcer(StreetListener):
    cdef Hand _hand
    cdef list _players, _listeners, _purses
    cdef object _watcher, _number
    cdef Py_ssize_t _step, _street, _street_step
    cdef uint64_t[23] _keys
    cdef int[161] _sent

    @cython.locals(seat=Py_ssize_t)
    cpdef begin(self)
    cpdef deal(self, Py_ssize_t seat)
    @cython.locals(actions=ActionLog, step=Py_ssize_t, chips=int64_t)
    cpdef catch_up(self)
    @cython.locals(status=Status)
    cpdef status(self, Py_ssize_t seat, record=*)
    cpdef street_ended(self)
    @cython.locals(seat=Py_ssize_t, purpose=int)
    cpdef street_began(self)
    @cython.locals(seat=Py_ssize_t, before=tuple, after=tuple)
    cpdef Py_ssize_t end(self, record, reply) except -1
    cdef uint64_t question_address(self, Py_ssize_t seat, Py_ssize_t attempt) noexcept
    @cython.locals(hand=Hand, bits=uint64_t)
    cdef double mix_number(self, Py_ssize_t seat) except -1
    cdef uint64_t _address(
        self, Py_ssize_t seat, int purpose, Py_ssize_t count, Py_ssize_t attempt
    ) noexcept
    cdef _update_purse(self, Py_ssize_t seat, change, reason)
    cdef PlayerRef _player(self, Py_ssize_t seat)
    cdef bint _wants(self, Py_ssize_t seat, notice) except -1
    @cython.locals(at=Py_ssize_t, address=uint64_t)
    cdef _send(self, Py_ssize_t seat, int purpose, notice, reply)
