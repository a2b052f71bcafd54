"""The run's book of recorded calls: it writes them down, serves them again, and counts them.

There is one, in the process that has the run's file. Lives reach it from any thread, worker or
isolated process (guard/call_line.py). A heat is played again from its start, so a call is known by
its place in the heat, its function and its arguments. When the heat is stored, its rows are
replaced by those that this playing of it used, with their hands' numbers.

Past `--max-calls`, a call is refused, and waits. The run stops once the others have ended, so that
none that is paid for is lost.
"""

import json
import sys
import threading
import time
from collections import defaultdict
from typing import Any, NamedTuple

from yokohama.errors import YokohamaError
from yokohama.guard.call_line import CANCELLED, REFUSED, STOPPED, UNFINISHED
from yokohama.records.calls import RecordedCall
from yokohama.records.store import Store
from yokohama.text import counted, say

_BATCH = "next_moves"
_CHANGED = (
    "note: {} made a call whose function or arguments differ from those recorded there, so it is "
    "made afresh: keep the time, and any chance but self.rng, out of them"
)


class Asker(NamedTuple):
    """The life that asks, and the game that it is in."""

    heat: int
    seating: str = ""
    life: str = ""
    player: str = ""
    game: int = 0

    def place(self, method: str, number: int | None, step: int) -> str:
        """Where in the heat a call is. For a batch that is its whole life, as batches vary."""
        when = [] if method == _BATCH or number is None else [self.game, number, step]
        return json.dumps([self.seating, self.life, method, *when])


class _HeatCalls:
    def __init__(self, earlier: list[RecordedCall]) -> None:
        self.unused: dict[str, dict[str, RecordedCall]] = defaultdict(dict)  # by place and key
        self.used: dict[str, dict[str, RecordedCall]] = defaultdict(dict)
        # Ctrl-C cancels calls too, so these are written only when their life is seen to go on.
        self.cancelled: dict[Asker, list[tuple[str, str]]] = defaultdict(list)
        self.is_cut_short = False  # by `--max-calls`, so it must not be stored
        for call in earlier:
            self.unused[call.place][call.key] = call


class CallBook:
    """Lives call it, as the `ask` of their plan. `most` is the limit on calls that are made."""

    def __init__(self, store: Store | None, most: int | None) -> None:
        self._store, self._most = store, most
        self._is_used = False  # until then, a bot's faults are no business of the book's
        self._made = self._served = 0
        self._heats: dict[int, _HeatCalls] = {}
        self._open: dict[tuple[int, str, str], float] = {}  # when each began: by heat, place, key
        self._taken: set[int] = set()  # heats
        # The bots that have called otherwise than before, and whether that has been said.
        self._changed: dict[str, bool] = {}
        self._is_refusing = self._is_closed = False
        self._error: YokohamaError | None = None
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return type(None), ()  # a worker asks through its pipe instead

    def __call__(self, method: str, asker: Any, *arguments: Any) -> Any:
        """The way in to `begin`, `end`, `failed` and `lost`."""
        asker = Asker(*asker)
        with self._lock:
            self._is_used |= method == "begin"
            if not self._is_used:
                return None
            try:
                if not self._is_closed and asker.heat not in self._taken:
                    return getattr(self, method)(asker, self._heat(asker.heat), *arguments)
            except YokohamaError as error:  # such as a full disk, which is not the bot's fault
                self._error, self._is_closed = error, True
        return STOPPED

    def begin(
        self,
        asker: Asker,
        heat: _HeatCalls,
        method: str,
        number: int | None,
        step: int,
        key: str,
        function: str,
        arguments: str,
        is_afresh: bool,
    ) -> tuple[str, str, float, float] | None:
        """None if the call is to be made. Or else its outcome, value, seconds and time limit."""
        for cancelled in heat.cancelled.pop(asker, ()):
            self._write(heat, heat.used[cancelled[0]][cancelled[1]])
        place = asker.place(method, number, step)
        unused, used = heat.unused[place], heat.used[place]
        call = unused.pop(key, None) or used.get(key)
        if call and not is_afresh and (call.outcome != UNFINISHED or call.time_limit):
            used[key] = call._replace(number=number, step=step)
            for inner in [each for each in unused if each.startswith(f"{key}/")]:
                used[inner] = unused.pop(inner)
            self._served += 1
            return call.outcome, call.value, call.seconds, call.time_limit
        # A call of no method is from a thread of the bot's own, and those come in any order.
        if method and not call and any(each.outcome != UNFINISHED for each in unused.values()):
            self._changed.setdefault(asker.player, False)
        if self._made == self._most:
            self._is_refusing = heat.is_cut_short = True
            for outer in [each for each in used if key.startswith(f"{each}/")]:
                self._open.pop((asker.heat, place, outer), None)  # which can now never end
            return REFUSED, "", 0, 0
        who = asker.heat, place, key, asker.seating, asker.player, asker.game
        what = step, method, function, arguments, UNFINISHED
        self._write(heat, RecordedCall(*who, number, *what))
        self._made += 1
        self._open[asker.heat, place, key] = time.monotonic()
        return None

    def end(
        self,
        asker: Asker,
        heat: _HeatCalls,
        method: str,
        number: int | None,
        step: int,
        key: str,
        outcome: str,
        value: str,
    ) -> None:
        place = asker.place(method, number, step)
        if call := heat.used[place].get(key):
            call = self._closed(call)._replace(outcome=outcome, value=value)
            if outcome != CANCELLED:
                self._write(heat, call)
            elif self._is_refusing:
                heat.is_cut_short = True
            else:
                heat.used[place][key] = call
                heat.cancelled[asker].append((place, key))

    def failed(
        self,
        asker: Asker,
        heat: _HeatCalls,
        method: str,
        number: int | None,
        step: int,
        limit: float,
    ) -> None:
        """The bot's method ran out of its time `limit` or, if that is 0, its process died."""
        batches = heat.used[asker.place(_BATCH, None, 0)].values()
        calls = [*heat.used[asker.place(method, number, step)].values()]
        calls += [each for each in batches if (each.number, each.step) == (number, step)]
        unfinished = [each for each in calls if (each.heat, each.place, each.key) in self._open]
        # Once calls are refused, one of those may have held it up, as by blocking an event loop.
        heat.is_cut_short |= self._is_refusing
        for call in map(self._closed, unfinished or calls[-1:]):
            if not self._is_refusing:
                self._write(heat, call._replace(time_limit=limit))

    def lost(self, asker: Asker, _: _HeatCalls) -> None:
        """The worker that had this heat has died, with any calls that it was making."""
        self._forget(asker.heat)

    def check(self) -> None:
        """Raises KeyboardInterrupt once `--max-calls` has stopped the run, or the file's error.

        It is for the run's own thread, where what is printed is not taken for a bot's.
        """
        for player, is_said in self._changed.copy().items():
            if not is_said:
                self._changed[player] = True
                _say(_CHANGED.format(player))
        if self._error:
            raise self._error
        if self._is_refusing and not self._open:
            raise KeyboardInterrupt

    def take(self, index: int) -> list[RecordedCall]:
        """The calls of a heat that has been played. Raises as `check` does, if it is not whole."""
        with self._lock:
            heat = self._heats.get(index) or _HeatCalls([])
        while heat.is_cut_short or self._error:
            self.check()
            time.sleep(0.02)
        with self._lock:
            self._taken.add(index)
            self._forget(index)
        return [call for calls in heat.used.values() for call in calls.values()]

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
        if self._is_refusing:
            _say(f"Stopped at the limit of {counted(self._made, 'call')}.")

    def __str__(self) -> str:
        """For the progress bar."""
        served = f", {self._served:,} from the file" if self._served else ""
        return counted(self._made, "call") + served if self._is_used else ""

    def _heat(self, index: int) -> _HeatCalls:
        if index not in self._heats:
            self._heats[index] = _HeatCalls(self._store.calls_in(index) if self._store else [])
        return self._heats[index]

    def _forget(self, index: int) -> None:
        self._heats.pop(index, None)
        self._open = {each: began for each, began in self._open.items() if each[0] != index}

    def _closed(self, call: RecordedCall) -> RecordedCall:
        began = self._open.pop((call.heat, call.place, call.key), None)
        return call._replace(seconds=round(time.monotonic() - began, 4)) if began else call

    def _write(self, heat: _HeatCalls, call: RecordedCall) -> None:
        if self._store:
            self._store.add_call(call)
        heat.used[call.place][call.key] = call


def _say(text: str) -> None:
    if sys.stderr and sys.stderr.isatty():
        sys.stderr.write("\r\x1b[K")  # wipes the progress bar, which is then drawn below
    say(text, sys.stderr)
