"""structlog events, handed to the standard logger "yokohama".

Nothing here configures structlog or the root logger, so a caller's own set-up is left alone.
"""

import logging
import sys
from collections.abc import Callable, MutableMapping
from typing import Any

from yokohama.text import printable

Listener = Callable[[str, dict[str, Any]], None]

_logger = logging.getLogger("yokohama")
_logger.addHandler(logging.NullHandler())
shown: tuple[str, str] | None = None  # what `show` was last given, for worker processes to repeat


def enabled(level: int) -> bool:
    return _logger.isEnabledFor(level)


def bound(listener: Listener | None = None, **fields: Any) -> Any:
    """A structlog logger. `listener` sees each event, whatever its level, and may add fields."""
    import structlog

    def hand_over(_: Any, level: str, event: MutableMapping[str, Any]) -> Any:
        details = dict(event)
        if listener:
            listener(level, details)
        return (_LogEvent(details),), {}

    return structlog.wrap_logger(
        _logger,
        processors=[structlog.processors.format_exc_info, hand_over],
        wrapper_class=structlog.stdlib.BoundLogger,
        context_class=dict,
    ).bind(**fields)


def emit(level: int, event: str, **fields: Any) -> None:
    """Log one event of the engine's. It costs next to nothing when nobody listens."""
    if _logger.isEnabledFor(level) and (len(_logger.handlers) > 1 or logging.root.handlers):
        bound().log(level, event, **fields)


def show(level: str, style: str) -> None:
    """Write events to standard error, for a console or as JSON lines. For commands only."""
    import structlog

    global shown
    shown = level, style
    renderer: Any = structlog.processors.JSONRenderer(skipkeys=True)
    if style == "console":
        renderer = structlog.dev.ConsoleRenderer(colors=sys.stderr.isatty(), repr_native_str=True)
    handler = logging.StreamHandler(sys.__stderr__)
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            foreign_pre_chain=[_unpack, structlog.stdlib.add_log_level],
            processors=[
                structlog.stdlib.ProcessorFormatter.remove_processors_meta,
                structlog.processors.TimeStamper("iso"),
                renderer,
            ],
        )
    )
    _logger.handlers[1:] = [handler]
    _logger.setLevel(level.upper())
    _logger.propagate = False


class _LogEvent(dict[str, Any]):
    """A log record's `msg`: fields for a structured handler, one line for a plain one."""

    def __str__(self) -> str:
        fields = (f"{key}={value!r}" for key, value in self.items() if key != "event")
        return " ".join([str(self.get("event")), *fields])


def _unpack(_: Any, __: str, event: MutableMapping[str, Any]) -> MutableMapping[str, Any]:
    event.update(event["_record"].msg)
    event["event"] = printable(str(event["event"]))
    return event
