"""Tells a bot's code which call it is part of, on whichever thread or asyncio task it runs.

A context variable holds a function that finds the call. A thread that makes one call after another
sets it once, so a call costs nothing until somebody asks. A call that overlaps others has a context
of its own, which its tasks and `asyncio.to_thread` inherit. A plain new thread inherits none.
"""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import Any

from attrs import define


@define(eq=False)
class BotCall:
    """One call to a bot."""

    life: Any  # the Instance that is called
    method: str  # such as "next_move", "on_deal" or "__init__"
    game: int = 0
    number: int | None = None  # of the hand, as its table counts; None between hands
    step: int = 0  # how many actions the hand has had
    purse: int = 0
    rng_address: int = 0
    batch: Sequence["BotCall"] = ()  # for "next_moves", the call for each spot
    cursor: Any = None  # its own stream of random numbers, made at an overlapping call's first draw


finder: ContextVar[Callable[[], BotCall | None]] = ContextVar("finder", default=lambda: None)
# The finder of each message loop. A bot's own thread inherits no context, so it asks all of these.
finders: set[Callable[[], BotCall | None]] = set()


def current() -> BotCall | None:
    """The call that this code runs in, or None if it is not a bot's at a table."""
    return finder.get()()
