"""What went wrong in a bot, in words."""

import traceback
from pathlib import Path
from typing import Any, NamedTuple

from yokohama.errors import YokohamaError
from yokohama.text import clip, describe, encodable

MAX_DETAIL = 300
MAX_TRACEBACK = 8000
MAX_PRINTED = 2000  # characters kept from one call
_OUR_FILES = str(Path(__file__).parent.parent)
_CALLERS = tuple(str(Path(_OUR_FILES, name)) for name in ("actors/host.py", "bots/inmate.py"))


class Mishap(NamedTuple):
    """What a host knows of a fault."""

    kind: str
    detail: str
    traceback: str = ""


class StandInFault(YokohamaError):
    """How a stand-in reports the fault of the player behind it."""

    def __init__(self, mishap: Mishap) -> None:
        self.mishap = mishap


def from_exception(error: BaseException) -> Mishap:
    try:
        trace = traceback.TracebackException.from_exception(error)
        trace.stack = _bots_frames(trace.stack)
        detail = f"{type(error).__name__}: {trace}".removesuffix(": ")
        text = "".join(trace.format())
    except Exception:
        detail, text = type(error).__name__, ""
    return raised(detail, text)


def raised(detail: str, trace: str) -> Mishap:
    detail, trace = clip(detail, MAX_DETAIL), clip(trace, MAX_TRACEBACK)
    return Mishap("exception", encodable(detail), encodable(trace))


def timed_out(seconds: float, where: str = "") -> Mishap:
    return Mishap("timeout", f"no answer within {seconds:g} s", where)


def stopped_at(stack: traceback.StackSummary) -> str:
    return clip(f"It was stopped at:\n{''.join(_bots_frames(stack).format())}", MAX_TRACEBACK)


def log_line(level: str, event: dict[str, Any]) -> str:
    """A bot's log event, as it is kept among what the bot printed."""
    extras = (f"{k}={describe(v)}" for k, v in event.items() if k not in ("event", "player"))
    return " ".join([f"[{level}] {event.get('event')}", *extras]) + "\n"


def _bots_frames(stack: traceback.StackSummary) -> traceback.StackSummary:
    """The stack from where the bot's own code begins."""
    ours = [i for i, frame in enumerate(stack) if frame.filename in _CALLERS]
    frames = stack[ours[-1] + 1 :] if ours else list(stack)
    while len(frames) > 1 and frames[0].filename.startswith(_OUR_FILES):
        frames.pop(0)
    return traceback.StackSummary.from_list(frames)
