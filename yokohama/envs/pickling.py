"""Pickles classes that cannot be imported, such as a notebook's, without disturbing them."""

import io
import pickle
from typing import Any
from weakref import WeakSet

import cloudpickle

from yokohama.errors import InputError
from yokohama.text import clip

# Classes that were pickled by value in this process, or have been loaded into it.
_whole_classes: WeakSet[type] = WeakSet()


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Pickles such a class by value. Where it exists already, loading leaves it as it is.

    cloudpickle would set its attributes again, which cuts its methods off from their globals.
    """

    def __init__(self) -> None:
        self._file = io.BytesIO()
        super().__init__(self._file)

    def dumps(self, value: object, name: str) -> bytes:
        try:
            self.dump(value)
        except Exception as error:
            raise InputError(
                f"the environment cannot be copied, because {name} holds something that cannot "
                f"be pickled ({clip(str(error))}): keep that on self, and have __getstate__ leave "
                "it out"
            ) from None
        return self._file.getvalue()

    def reducer_override(self, value: Any) -> Any:
        reduced = super().reducer_override(value)
        if isinstance(value, type) and isinstance(reduced, tuple) and len(reduced) == 6:
            _whole_classes.add(value)
            make, arguments, state, *_, fill = reduced
            return make, arguments, (fill, state), None, None, _fill_if_new
        return reduced


def _fill_if_new(cls: type, filling: tuple[Any, Any]) -> None:
    if cls not in _whole_classes:
        _whole_classes.add(cls)
        fill, state = filling
        fill(cls, state)


class Constant(tuple[Any, ...]):
    """Values that never change. Copies share them, and a pickle has their classes in it."""

    __slots__ = ()

    def __deepcopy__(self, _: object) -> "Constant":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _load_constant, (Pickler().dumps(tuple(self), "an opponent"),)


def _load_constant(data: bytes) -> Constant:
    return Constant(pickle.loads(data))
