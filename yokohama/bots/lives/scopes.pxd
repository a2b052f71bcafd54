cimport cython

from yokohama cimport native
from yokohama.guard.scope cimport Scope

cdef dict _threads, _system, _modules, _root_logger, _global_random
cdef object _count_exit_functions, _count_threads

cdef class LifeScope(Scope):
    cdef object __weakref__
    cdef readonly object root
    cdef public object note, on_shared
    cdef readonly dict own_modules, shared_results
    cdef readonly set callers_threads
    cdef public double shared_seconds
    cdef object _waiting_random, _waiting_gauss

    cpdef show(self)
    cpdef hide(self)
    cdef _swap_random(self)

cdef class FileScope(LifeScope):
    cdef readonly object code, origin
    cdef list _clashing, _handlers, _other_handlers
    cdef dict _displaced
    cdef object _last_name, _shared_path, _own_folders, _waiting_path, _folder, _other_folder
    cdef long _log_level, _other_log_level
    cdef Py_ssize_t _module_count, _handler_count, _exit_functions, _thread_count

    cpdef show(self)
    cpdef hide(self)
    @cython.locals(handlers=list)
    cdef _show_logging(self)
    @cython.locals(handlers=list)
    cdef _hide_logging(self)
