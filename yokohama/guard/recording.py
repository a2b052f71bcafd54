"""`recorded`: the part of recording calls that runs in the bot's own process.

It asks the run before each call, and tells it the outcome, through its life's CallLine. The other
end is experiments/call_book.py. All that passes is JSON, since an isolated bot is not trusted.
"""

import hashlib
import inspect
import json
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache, wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

from yokohama.guard.call_line import (
    CANCELLED,
    MAX_JSON,
    RAISED,
    REFUSED,
    RETURNED,
    STOPPED,
    CallLine,
)
from yokohama.runtime import running
from yokohama.text import clip, encodable, say

Function = TypeVar("Function", bound=Callable[..., Any])

_OUTSIDE_DICT = "errno", "strerror", "filename", "code"  # attributes of built-in exceptions
_outer_key = ContextVar("outer_key", default="")  # of the recorded call that this code runs in
_counts: WeakKeyDictionary[CallLine, Counter[object]] = WeakKeyDictionary()  # of like calls
_counting = threading.Lock()


def recorded(function: Function) -> Function:
    """Have a stored run keep each call of a function or method, plain or async, for `resume`.

    In a run, the arguments (but for `self` or `cls`) and the result must be JSON, or the call
    raises TypeError. The result is given as JSON has it, so a tuple becomes a list. Outside a run
    it is a plain call.
    """
    if isinstance(function, staticmethod | classmethod):
        return cast(Function, type(function)(recorded(function.__func__)))

    @wraps(function)
    def plain(*args: Any, **kwargs: Any) -> Any:
        if not (call := _Recording.start(function, args, kwargs)):
            return function(*args, **kwargs)
        while not call.is_due:
            for seconds in call.waits(is_async=False):
                time.sleep(seconds)
            if call.is_served():
                return call.result()
        with call.being_made():
            call.finish(function(*args, **kwargs))
        return call.result()

    @wraps(function)
    async def awaited(*args: Any, **kwargs: Any) -> Any:
        import asyncio  # which is slow to import, and here has been

        if not (call := _Recording.start(function, args, kwargs)):
            return await function(*args, **kwargs)
        while not call.is_due:
            for seconds in call.waits(is_async=True):
                await asyncio.sleep(seconds)
            if call.is_served():
                return call.result()
        with call.being_made():
            call.finish(await function(*args, **kwargs))
        return call.result()

    is_async = inspect.iscoroutinefunction
    return cast(Function, awaited if is_async(inspect.unwrap(function, stop=is_async)) else plain)


class _Recording:
    """One call of a recorded function."""

    @classmethod
    def start(cls, function: Any, args: Any, kwargs: Any) -> "_Recording | None":
        """Ask the run about a call that is about to be made. Returns None outside a run."""
        name = getattr(function, "__qualname__", type(function).__name__)
        within = running.current() or _on_own_thread(function, args)
        if not within or not within.life.calls:
            return None
        given = inspect.signature(function).bind(*args, **kwargs).arguments
        if next(iter(given), "") in ("self", "cls"):
            del given[next(iter(given))]
        first = within.batch[0] if within.batch else within
        place = within.method, first.number, first.step
        arguments = _json(given, f"the arguments of {name}")
        # Sorted, as equal dicts may be in another order in another process.
        same = getattr(function, "__module__", ""), name, json.loads(arguments)
        digest = hashlib.sha256(json.dumps(same, sort_keys=True).encode()).hexdigest()[:32]
        key, line = f"{_outer_key.get()}/{digest}", within.life.calls
        with _counting:
            counts, like = _counts.setdefault(line, Counter()), (bool(within.batch) or place, key)
            counts[like] += 1
            key += f"#{counts[like]}"
        return cls(line, (*place, key), name, arguments)

    def __init__(self, line: CallLine, where: tuple[Any, ...], name: str, arguments: str) -> None:
        self._line, self._where, self._name, self._arguments = line, where, name, arguments
        self._ask(afresh=False)

    def _ask(self, *, afresh: bool) -> None:
        answer = self._line("begin", *self._where, self._name, self._arguments, afresh)
        if answer and answer[0] == STOPPED[0]:
            raise SystemExit  # which quietly ends a thread of the bot's that has outlived its life
        self.is_due = answer is None  # to be made
        earlier: tuple[str, str, float, float] = answer or ("", "", 0, 0)
        self._outcome, self._value, self._seconds, self._time_limit = earlier

    def waits(self, *, is_async: bool) -> Iterator[float]:
        """The pauses that make a timeout recur. They are short, so that a thread can be stopped."""
        if self._outcome == REFUSED:  # the run is about to stop
            seconds = 0.2
        elif self._outcome not in (RETURNED, RAISED):  # it should be stopped again meanwhile
            seconds = max(self._seconds, self._time_limit) * 1.25 + 1
        elif self._time_limit and not is_async:
            seconds = self._time_limit + 0.05
        else:
            seconds = self._seconds if self._time_limit else 0
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            yield min(left, 0.02)

    def is_served(self) -> bool:
        """After the waits. A call that has no outcome, and was not stopped again, asks anew."""
        if self._outcome in (RETURNED, RAISED):
            return True
        self._ask(afresh=True)
        return False

    def result(self) -> Any:
        if self._outcome == RAISED:
            raise _rebuilt(json.loads(self._value))
        return json.loads(self._value)

    def finish(self, result: object) -> None:
        self._outcome, self._value = RETURNED, _json(result, f"the result of {self._name}")

    @contextmanager
    def being_made(self) -> Iterator[None]:
        token = _outer_key.set(self._where[-1])
        try:
            yield
        except BaseException as error:
            if isinstance(error, Exception | SystemExit):
                self._line("end", *self._where, RAISED, _described(error))
            elif not isinstance(error, GeneratorExit):  # which the collector raises, anywhere
                self._line("end", *self._where, CANCELLED, "null")
            raise
        finally:
            with suppress(ValueError):  # a coroutine that is thrown away has another context
                _outer_key.reset(token)
        self._line("end", *self._where, RETURNED, self._value)


def _on_own_thread(function: Any, args: Any) -> Any:
    """The bot's call that a thread of its own is working for, if that can be told."""
    if not running.finders or threading.current_thread() is threading.main_thread():
        return None

    def is_its_own(life: Any) -> bool:
        module = getattr(life, "own_modules", {}).get(getattr(function, "__module__", ""))
        is_in_module = module and vars(module) is getattr(function, "__globals__", None)
        return bool(is_in_module or (args and args[0] is getattr(life, "player", life)))

    by_life = {call.life: call for find in running.finders.copy() if (call := find())}
    calls = [call for life, call in by_life.items() if len(by_life) == 1 or is_its_own(life)]
    if len(calls) != 1:
        _say_unrecorded(getattr(function, "__qualname__", "a function"))
    return calls[0] if len(calls) == 1 else None


@cache
def _say_unrecorded(name: str) -> None:
    note = f"note: {name} is not recorded or counted on a thread that belongs to no decision"
    say(f"{note}: use asyncio.to_thread, or contextvars.copy_context().run", sys.stderr)


def _json(value: object, what: str) -> str:
    try:
        text = encodable(json.dumps(value, ensure_ascii=False))
    except (TypeError, ValueError, RecursionError) as error:
        remedy = "use only text, numbers, lists and dicts"
        raise TypeError(f"{what} cannot be recorded as JSON ({error}): {remedy}") from None
    if len(text) > MAX_JSON:
        raise TypeError(f"{what} cannot be recorded: keep it under {MAX_JSON:,} characters")
    return text


def _described(error: BaseException) -> str:
    """An exception's classes, its text, and those of its attributes that are JSON."""
    kept = {}
    for name in "args", *_OUTSIDE_DICT, *vars(error):
        with suppress(Exception):
            if name in vars(error) or getattr(error, name) is not None:
                kept[name] = json.loads(_json(getattr(error, name), name)[:100_000])
    classes = [[each.__module__, each.__qualname__] for each in type(error).__mro__]
    told = {"type": type(error).__name__, "text": clip(str(error), 100_000)}
    return _json(told | {"classes": classes, "attributes": kept}, "an exception")


def _rebuilt(described: Any) -> BaseException:
    """A stored exception, of the nearest class that is loaded. Nothing is imported or called."""
    from_nearest = (_loaded(*each) for each in described["classes"])
    for kind in filter(None, from_nearest):
        own_text = {"__str__": lambda _: described["text"], "__module__": kind.__module__}
        for is_exact in True, False:
            with suppress(Exception):
                made = kind if is_exact else type(described["type"], (kind,), own_text)
                built_in: Any = next(each for each in made.__mro__ if each.__module__ == "builtins")
                error: BaseException = built_in.__new__(made)
                for name, value in described["attributes"].items():
                    with suppress(AttributeError):
                        setattr(error, name, value)
                if (made.__name__, str(error)) == (described["type"], described["text"]):
                    return error
    return Exception(described["text"])


def _loaded(module: str, name: str) -> Any:
    """The exception class of that name, if it is loaded. The life's own modules come first."""
    scopes = [getattr(call.life, "own_modules", {}) for call in [running.current()] if call]
    found: Any = next((each[module] for each in [*scopes, sys.modules] if module in each), None)
    for part in name.split("."):
        found = getattr(found, part, None)
    if isinstance(found, type) and issubclass(found, BaseException):
        return found
    kinds = [BaseException]
    for kind in kinds:  # for a class that was defined in a function
        kinds += type.__subclasses__(kind)
    return next((x for x in kinds[::-1] if (x.__module__, x.__qualname__) == (module, name)), None)
