"""The way from a life to the run's book of recorded calls, wherever each of them is."""

from collections.abc import Callable
from typing import Any

# Takes the name of one of the CallBook's methods, and its arguments. Any thread may call it.
Ask = Callable[..., Any]

# The outcomes of a call.
RETURNED, RAISED, CANCELLED, UNFINISHED = "returned", "raised", "cancelled", "unfinished"
REFUSED = "refused"  # by --max-calls
STOPPED = "stopped", "", 0, 0  # the answer to any question once the run or the heat is over
MAX_JSON = 10_000_000  # characters, in a call's arguments or its result


class CallLine:
    def __init__(self, ask: Ask, *life: object) -> None:
        self._ask, self._life = ask, life
        self.game = 0  # which its Guard keeps up to date

    def __call__(self, method: str, *arguments: object) -> Any:
        return self._ask(method, (*self._life, self.game), *arguments)
