from cpython cimport time
from cpython.mem cimport PyMem_Free, PyMem_Realloc
from cpython.ref cimport Py_INCREF
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM
from libc.stdint cimport int64_t, uint64_t

cdef extern from *:
    """
    /* A NamedTuple is laid out as a plain tuple is. The caller has just built this one, and
       nothing else refers to it, so it is relabelled rather than copied. */
    static PyObject *yokohama_named_tuple(PyObject *cls, PyObject *fields) {
        if (Py_REFCNT(fields) != 1 || !PyObject_GC_IsTracked(fields))
            return PyObject_Call(cls, fields, NULL);
        Py_SET_TYPE(fields, (PyTypeObject *)Py_NewRef(cls));
        return Py_NewRef(fields);
    }

    static PyObject *yokohama_attribute(PyObject *owner, PyObject *name) {
        if (Py_EnterRecursiveCall(" while reading an attribute"))
            return NULL;
        PyObject *value = PyObject_GetAttr(owner, name);
        Py_LeaveRecursiveCall();
        return value;
    }

    static PyObject *yokohama_fields_of(PyObject *named) {
        return PyTuple_Check(named) ? Py_NewRef(named) : PySequence_Tuple(named);
    }

    /* A random.Random holds its whole state inline, from its header to the end of its C base. */
    static int yokohama_copy_generator(PyObject *source, PyObject *target) {
        if (Py_TYPE(source) != Py_TYPE(target)) {
            PyErr_SetString(PyExc_TypeError, "not two of random.Random");
            return -1;
        }
        size_t size = Py_TYPE(source)->tp_base->tp_basicsize - sizeof(PyObject);
        memcpy((char *)target + sizeof(PyObject), (char *)source + sizeof(PyObject), size);
        return 0;
    }

    /* That state is the number of the next word, and then the words. */
    static uint64_t yokohama_position_of(PyObject *generator) {
        uint32_t *state = (uint32_t *)((char *)generator + sizeof(PyObject));
        return ((uint64_t)state[2] << 32 | state[3]) ^ state[0];
    }
    """
    uint64_t position_of "yokohama_position_of" (object generator)
    int copy_generator "yokohama_copy_generator" (object source, object target) except -1
    int set_attribute "PyObject_GenericSetAttr" (object owner, object name, object value) except -1
    object attribute "yokohama_attribute" (object owner, object name)
    tuple fields_of "yokohama_fields_of" (object named)
    object named_tuple "yokohama_named_tuple" (object cls, tuple fields)


cdef inline double monotonic() noexcept:
    return time.monotonic_ns() * 1e-9


cdef inline int64_t *resized(int64_t *numbers, Py_ssize_t size) except NULL:
    numbers = <int64_t *>PyMem_Realloc(numbers, size * sizeof(int64_t))
    if numbers == NULL:
        raise MemoryError()
    return numbers


cdef inline void release(int64_t *numbers) noexcept:
    PyMem_Free(numbers)


cdef inline tuple tuple_of(int64_t *numbers, Py_ssize_t start, Py_ssize_t stop):
    cdef tuple made = PyTuple_New(stop - start)
    cdef object number
    cdef Py_ssize_t at
    for at in range(start, stop):
        number = numbers[at]
        Py_INCREF(number)  # which the tuple takes over
        PyTuple_SET_ITEM(made, at - start, number)
    return made
