"""Faults, counted by kind, cause and location, so that a common one cannot hide a rare one."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import PureWindowsPath
from traceback import FrameSummary

from attrs import frozen

from yokohama.bots.files import INSTALLED
from yokohama.guard.explain import is_ours
from yokohama.guard.faults import Fault

_GRAVE = "timeout", "crash"
# A traceback arrives from other processes, and is stored, as Python's own text. The standard
# library writes that, but cannot read it back.
_FRAME = re.compile(r'^  File "(.*)", line (\d+), in ', re.MULTILINE)


@frozen
class FaultGroup:
    player: str
    kind: str
    method: str
    location: str  # as "bot.py:12", or "" if there is no traceback
    count: int
    first: Fault

    @property
    def cause(self) -> str:
        return self.first.cause

    def times(self) -> str:
        count = "once" if self.count == 1 else f"{self.count:,} times"
        return f"{count}, at {self.location}" if self.location else count


class FaultGroups:
    def __init__(self) -> None:
        self._firsts: dict[tuple[str, ...], Fault] = {}
        self._counts: dict[tuple[str, ...], int] = {}

    def add(self, fault: Fault, count: int = 1) -> None:
        key = fault.player, fault.kind, fault.method, _location(fault.traceback), fault.cause
        self._firsts.setdefault(key, fault)
        self._counts[key] = self._counts.get(key, 0) + count

    def __iter__(self) -> Iterator[FaultGroup]:
        """Timeouts and crashes first, since they can stop a bot, and then the commonest."""
        for key in sorted(self._counts, key=lambda key: (key[1] not in _GRAVE, -self._counts[key])):
            player, kind, method, location, _ = key
            yield FaultGroup(player, kind, method, location, self._counts[key], self._firsts[key])


def by_player(groups: Iterable[FaultGroup], order: Iterable[str]) -> dict[str, list[FaultGroup]]:
    """Each player's groups, by name. Players who are not in `order` come last."""
    found: dict[str, list[FaultGroup]] = {name: [] for name in order}
    for group in groups:
        found.setdefault(group.player, []).append(group)
    return {name: each for name, each in found.items() if each}


@lru_cache(maxsize=1024)
def _location(traceback: str) -> str:
    """The last line of the bot's own that was running."""
    frames = _FRAME.findall(traceback)
    own = [
        (path, line)
        for path, line in frames
        if not path.startswith((*INSTALLED, "<"))
        and not is_ours(FrameSummary(path, 0, "", lookup_line=False))
    ]
    return next(
        (f"{PureWindowsPath(path).name}:{line}" for path, line in (own or frames)[::-1]), ""
    )
