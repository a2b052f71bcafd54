"""A call of a `recorded` function, as a run keeps it and as it is shown."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from yokohama.guard.call_line import RAISED, RETURNED
from yokohama.text import encodable


class RecordedCall(NamedTuple):
    """A row of the table `calls`. It is written as the call begins, and again as it ends."""

    heat: int
    place: str  # the life and the decision, in a form that recurs when the heat is played again
    key: str  # within the place: a hash of the function and its arguments, and a count of like ones
    seating: str  # the names at the life's table, a line for each, if it has only one table
    player: str
    game: int
    number: int | None  # of the hand, as its table counts; None between hands
    step: int
    method: str  # of the bot, in which the call was made
    function: str
    arguments: str  # JSON, by name
    outcome: str  # "returned", "raised", "cancelled" or "unfinished"
    value: str = "null"  # JSON: the result, or a description of the exception
    seconds: float = 0.0
    time_limit: float = 0.0  # of the bot's method, if that ran out during or after this call
    hand: int | None = None  # as the whole run counts, once its heat is stored

    @property
    def result(self) -> str:
        """As JSON, if it returned."""
        return self.value if self.outcome == RETURNED else ""

    @property
    def error(self) -> str:
        """The exception that it raised, if any."""
        told = _read(self.value) if self.outcome == RAISED else None
        text = f"{told.get('type')}: {told.get('text')}" if isinstance(told, dict) else ""
        return encodable(text)

    def title(self) -> str:
        return f"{self.player}: {self.function}() in {self.method}, {self.seconds:.2f} s"

    def parts(self) -> Iterator[tuple[str, str]]:
        """Each argument and then the outcome, as a label and a text."""
        arguments = _read(self.arguments)
        for name, value in (arguments if isinstance(arguments, dict) else {}).items():
            yield name, "\n".join(_lines(value))
        yield self.outcome, "\n".join(_lines(_read(self.result))) or self.error


def _read(text: str) -> Any:
    """An isolated bot may have sent anything."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def _lines(value: Any, depth: int = 0) -> Iterator[str]:
    """Text keeps its line breaks, even in a list of messages."""
    if isinstance(value, str):
        yield from value.split("\n")
    elif depth < 8 and isinstance(value, list | dict) and "\\n" in json.dumps(value):
        for name, part in value.items() if isinstance(value, dict) else enumerate(value):
            first, *rest = _lines(part, depth + 1)
            yield f"{name}: {first}" if isinstance(value, dict) else f"- {first}"
            yield from (f"  {line}" for line in rest)
    else:
        yield json.dumps(value, ensure_ascii=False)
