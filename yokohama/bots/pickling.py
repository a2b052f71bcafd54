"""Sends classes that were given in Python to a process of ours. Nothing is unpickled from a bot."""

import sys
import threading
from collections.abc import Iterable

from yokohama.bots.files import is_users_module
from yokohama.errors import InputError
from yokohama.text import clip

_lock = threading.Lock()  # cloudpickle's register belongs to the process


def pickle_with_classes(value: object, classes: Iterable[type]) -> bytes:
    """Pickle `value`, with the code of the user's own classes in it if that can be done."""
    import cloudpickle

    names = {base.__module__ for cls in classes for base in cls.__mro__}
    with _lock:
        names -= cloudpickle.list_registry_pickle_by_value()
        modules = [sys.modules[name] for name in names if is_users_module(name)]
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        try:
            return bytes(cloudpickle.dumps(value))
        except Exception:
            pass  # it refers to a lock or a file, perhaps: the other side can try importing it
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(value))
    except Exception as error:
        raise InputError(
            f"a bot cannot be sent to another process ({clip(str(error))}): "
            "give it as a file, or use one worker"
        ) from None
