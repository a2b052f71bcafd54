"""What went wrong in a bot, in words."""

import traceback
from collections.abc import Callable
from itertools import dropwhile
from pathlib import Path
from typing import Any

import pykka

from yokohama.errors import YokohamaError
from yokohama.messages import Move
from yokohama.text import clip, describe, encodable

MAX_DETAIL = 300
MAX_TRACEBACK = 8000
MAX_PRINTED = 2000  # characters kept from one call
_PRINTED_END = MAX_PRINTED // 2 - 25  # which leaves room for the line between the two ends
_BUSY_SHARE = 0.9  # a late call with less of its limit than this in processor time was held up
# Words in the errors of libraries that are tied to one thread.
_NEEDS_ITS_OWN_THREAD = "only works in main thread", "in that same thread", "no current event loop"
_PACKAGE = Path(__file__).parent.parent
# A compiled module's frames name its file from the project's root.
_OUR_FOLDERS = _PACKAGE, Path(_PACKAGE.name), Path(pykka.__file__).parent

# Set in a confined bot's process. It says what to add to an error that the sandbox has caused.
sandbox_remedy: Callable[[BaseException], str] | None = None


class BotError(YokohamaError):
    """The part of a Fault that says what happened. An Instance raises it for a bot elsewhere.

    Faults are grouped by `cause`: a few words with no amounts in them, such as an exception's type.
    `is_final` says that the bot cannot play again in this life, because its call never ended or
    its instance has given up on it. The Guard then benches it, and adds that to the `detail`.
    """

    instead: Move | None = None  # played in place of the fold, if the bot's protocol has a default

    def __init__(
        self, kind: str, detail: str, traceback: str = "", cause: str = "", is_final: bool = False
    ) -> None:
        super().__init__(kind, detail, traceback)
        self.kind = kind
        self.detail = detail
        self.traceback = traceback
        self.cause = cause
        self.is_final = is_final


class Cancelled(BotError):
    """An async call was cancelled at its timeout. `where` is the traceback of that."""

    def __init__(self, seconds: float, where: str) -> None:
        detail = f"no answer within {seconds:g} s, so it was cancelled"
        super().__init__("timeout", detail, encodable(_both_ends(where)), "cancelled")


class WrongCount(BotError):
    def __init__(self, moves: int, spots: int) -> None:
        detail = f"next_moves gave {moves} moves for {spots} spots: give one for each"
        super().__init__("exception", detail, "", "too few or too many moves")


class Printed:
    """What one call prints. Of a long text it keeps both ends, and says how much is left out.

    What `take` returns is at most MAX_PRINTED characters, so it passes through another unchanged.
    """

    def __init__(self) -> None:
        self._start = self._end = ""
        self._length = 0

    def add(self, text: str) -> None:
        self._length += len(text)
        self._start += text[: MAX_PRINTED - len(self._start)]
        self._end = (self._end + text[-_PRINTED_END:])[-_PRINTED_END:]

    def take(self) -> str:
        """All that was added since the last `take`."""
        text, end, length = self._start, self._end, self._length
        self._start, self._end, self._length = "", "", 0
        return text if length <= MAX_PRINTED else _joined(text[:_PRINTED_END], end, length)


def from_exception(error: BaseException) -> BotError:
    if type(error) is Cancelled or type(error) is WrongCount:
        return error
    try:
        trace = traceback.TracebackException.from_exception(error)
        trace.stack = _bots_frames(trace.stack)
        detail = f"{type(error).__name__}: {trace}".removesuffix(": ")
        detail = clip(detail, MAX_DETAIL - len(advice := remedy(error))) + advice
        text = "".join(trace.format())
    except Exception:
        detail, text = type(error).__name__, ""
    return raised(detail, text, type(error).__name__)


def remedy(error: BaseException) -> str:
    """What to add to an error that comes from how Yokohama runs a bot, or from a usual slip."""
    if sandbox_remedy and (advice := sandbox_remedy(error)):
        return advice
    text = " ".join(each for each in error.args if isinstance(each, str))  # str() may raise
    if isinstance(error, FileNotFoundError) and isinstance(error.filename, str | Path):
        if not Path(error.filename).is_absolute():
            return "; a relative path starts where the command is run: use Path(__file__).parent"
        if "yokohama-" in str(error.filename):
            return "; to have it sent to a cluster, list it in data_files or give the bot's folder"
    if isinstance(error, AttributeError) and "'__main__'" in text:
        return (
            "; a class pickled from __main__ has no module: import it in the script that saves it"
        )
    if any(words in text for words in _NEEDS_ITS_OWN_THREAD):
        return "; here a bot does not have the main thread to itself, so use --isolate"
    return ""


def raised(detail: str, trace: str, cause: str = "") -> BotError:
    """The bot raised an exception. `cause` is the name of its type."""
    detail, trace = clip(detail, MAX_DETAIL), _both_ends(trace)
    return BotError("exception", encodable(detail), encodable(trace), encodable(clip(cause)))


def timed_out(seconds: float, where: str = "", processor_seconds: float | None = None) -> BotError:
    """A call was not over within `seconds`. `where` goes in the place of a traceback.

    `processor_seconds` is the processor time that the call has used. It tells a slow bot from one
    that was held up.
    """
    detail = f"no answer within {seconds:g} s"
    if processor_seconds is None:
        return BotError("timeout", detail, where)
    used = f"{processor_seconds:.2f} s of processor time"
    if processor_seconds >= _BUSY_SHARE * seconds:
        return BotError("timeout", f"{detail}; the call had {used}", where, "computing")
    reason = "so the machine was busy, or the bot was waiting for something"
    return BotError("timeout", f"{detail}; the call had only {used}, {reason}", where, "held up")


def never_ended(late: BotError, grace_seconds: float) -> BotError:
    """The timeout `late`, for a call that was then given `grace_seconds` more, and stopped."""
    detail = late.detail
    if grace_seconds:
        detail += f"; it was stopped after {grace_seconds:g} s more (--load-timeout)"
    return BotError(late.kind, detail, late.traceback, late.cause, is_final=True)


def late_at(stack: traceback.StackSummary) -> str:
    return _both_ends(f"When its time ran out, it was at:\n{''.join(_bots_frames(stack).format())}")


def stopped_at(stack: traceback.StackSummary) -> str:
    return _both_ends(f"It was stopped at:\n{''.join(_bots_frames(stack).format())}")


def log_line(level: str, event: dict[str, Any]) -> str:
    """A bot's log event, as it is kept among what the bot printed."""
    extras = (f"{k}={describe(v)}" for k, v in event.items() if k not in ("event", "player"))
    return " ".join([f"[{level}] {event.get('event')}", *extras]) + "\n"


def _both_ends(trace: str) -> str:
    """The end of a traceback says where the error was, so it is the middle that is left out."""
    if len(trace) <= MAX_TRACEBACK:
        return trace
    each = MAX_TRACEBACK // 2 - 25
    return _joined(trace[:each], trace[-each:], len(trace))


def _joined(start: str, end: str, length: int) -> str:
    return f"{start}\n[{length - len(start) - len(end):,} characters are left out]\n{end}"


def _bots_frames(stack: traceback.StackSummary) -> traceback.StackSummary:
    """The stack from where the bot's own code begins: after the thread's start, and our calls."""
    frames = list(dropwhile(is_ours, dropwhile(lambda frame: not is_ours(frame), stack)))
    return traceback.StackSummary.from_list(frames or stack[-1:])


def is_ours(frame: traceback.FrameSummary) -> bool:
    path = Path(frame.filename)
    return any(map(path.is_relative_to, _OUR_FOLDERS)) and path.parent != _PACKAGE / "players"
