cimport cython

from yokohama cimport native
from yokohama.guard.scope cimport Scope

cdef dict _threads, _known_names, _system, _modules, _root_logger, _global_random
cdef object _generator, _count_exit_functions, _count_threads

@cython.final
cdef class _RandomState:
    cdef object generator, spare_gauss

    @cython.locals(has_moved=bint)
    cdef give_way_to(self, _RandomState other)

cdef _RandomState _callers_random

cdef class LifeScope(Scope):
    cdef object __weakref__
    cdef readonly object root
    cdef public object note, on_shared
    cdef readonly dict own_modules, shared_results, stamps_when_read
    cdef readonly set callers_threads
    cdef public double shared_seconds
    cdef _RandomState _random

    cpdef show(self)
    cpdef hide(self)
    @cython.locals(life=LifeScope)
    cdef give_way_to(self, Scope other)

cdef class FileScope(LifeScope):
    cdef readonly object code, origin
    cdef list _clashing, _handlers, _other_handlers
    cdef dict _displaced
    cdef tuple _names, _modules
    cdef bint _is_usual
    cdef object _last_name, _shared_path, _own_folders, _waiting_path, _folder, _other_folder
    cdef long _log_level, _other_log_level
    cdef Py_ssize_t _module_count, _handler_count, _exit_functions, _thread_count

    cpdef show(self)
    cpdef hide(self)
    @cython.locals(life=FileScope, at=Py_ssize_t)
    cdef give_way_to(self, Scope other)
    @cython.locals(at=Py_ssize_t, level=long, exit_functions=Py_ssize_t, threads=Py_ssize_t)
    cdef bint _can_hand_over(self, FileScope other) except -1
    @cython.locals(handlers=list)
    cdef _show_logging(self)
    @cython.locals(handlers=list)
    cdef _hide_logging(self)
