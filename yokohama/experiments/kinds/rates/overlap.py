"""Plays a run's games at the same time, and reports them as if they had been played in turn.

A game is one rotation of a heat's deals, with lives of its own. Each is played on its own thread
and runtime, and what it records is kept. The run's thread takes those records in the usual order,
so no hand and no figure depends on what overlapped.

A hand waits for one decision at a time, so the limit on calls in flight is a limit on hands. The
oldest game gets as many as it can use, and later ones start as hands become free.
"""

import gc
import threading
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from yokohama.actors.context import HandLimit
from yokohama.experiments.recorder import HeatRecorder
from yokohama.guard.faults import Fault, Recorder, Remark
from yokohama.poker.record import HandRecord
from yokohama.records.heat import Heat

_LOOK_SECONDS = 0.02
# Hands in flight outlive the collector's young generations. At Python's usual threshold, they
# would have it go through all of a library such as PyTorch several times a second.
_NEW_OBJECTS = 50_000


class PlannedGame(NamedTuple):
    heat: int
    hands: int
    most_at_once: int  # hands
    has_batches: bool  # if so, it spares no hands near its end, since the next would start small
    # Takes a Heat for what is seen of the lives, and a function to call as the watchdog ticks.
    play: Callable[[Heat, Recorder, Callable[[], None], HandLimit | None], None]


class _Stopped(BaseException):
    """Ends a game whose run is over."""


class _GameThread(threading.Thread):
    """It is the Recorder of its game."""

    def __init__(self, game: PlannedGame, changed: threading.Event) -> None:
        super().__init__(name="yokohama-game", daemon=True)
        self.game, self.heat = game, Heat(game.heat)
        self.limit = HandLimit(changed.set)
        self.records: deque[tuple[str, Any]] = deque()  # each with the Recorder's method for it
        self.error: BaseException | None = None
        self.is_over = self.is_stopped = False
        self._changed = changed

    def run(self) -> None:
        try:
            self.game.play(self.heat, self, self._tick, self.limit)
        except BaseException as error:
            self.error = error
        self.is_over = True
        self._changed.set()

    def hand(self, record: HandRecord) -> None:
        self.records.append(("hand", record))

    def fault(self, fault: Fault) -> None:
        self.records.append(("fault", fault))

    def remark(self, remark: Remark) -> None:
        self.records.append(("remark", remark))

    def _tick(self) -> None:
        if self.is_stopped:
            raise _Stopped


class Overlap:
    """Call it only from the run's thread, and `close` it afterwards."""

    def __init__(
        self, games: Iterator[PlannedGame], hands: int, most_games: int, take_turns: bool
    ) -> None:
        """At most `hands` are played at once, in at most `most_games`.

        With `take_turns`, no two games of a heat are played at once.
        """
        self._take_turns = take_turns
        self._games, self._hands, self._most_games = games, hands, most_games
        self._begun: deque[_GameThread] = deque()  # or awaiting their turn, and not yet collected
        self._changed = threading.Event()
        self._thresholds = gc.get_threshold()
        if self._thresholds[0]:
            gc.set_threshold(max(self._thresholds[0], _NEW_OBJECTS))

    def collect(self, recorder: HeatRecorder, tick: Callable[[], None]) -> None:
        """Give the recorder the next game's hands as they end. Raises what that game raised."""
        self._share_out()
        thread, is_over, recorded = self._begun[0], False, 0
        assert thread.game.heat == recorder.heat.index
        while not is_over:
            self._changed.clear()
            is_over = thread.is_over
            self._share_out()
            for _ in range(len(thread.records)):
                method, record = thread.records.popleft()
                getattr(recorder, method)(record)
                recorded += method == "hand"
            recorder.hands_ahead = sum(each.limit.ended for each in self._begun) - recorded
            tick()
            if not is_over:
                self._changed.wait(_LOOK_SECONDS)
        self._begun.popleft()
        if thread.error:
            raise thread.error
        heat, seen = recorder.heat, thread.heat
        heat.remembering |= seen.remembering
        heat.stateless |= seen.stateless
        for name, seconds in seen.loading_seconds.items():
            heat.loading_seconds[name] = heat.loading_seconds.get(name, 0.0) + seconds

    def close(self) -> None:
        gc.set_threshold(*self._thresholds)
        for thread in self._begun:
            thread.is_stopped = True
        for thread in self._begun:
            if thread.ident:
                thread.join()

    def _share_out(self) -> None:
        playing = [each for each in self._begun if each.ident and not each.is_over]
        free = self._hands
        for each in playing:
            game = each.game
            wanted = min(
                game.most_at_once, game.hands - (0 if game.has_batches else each.limit.ended)
            )
            each.limit.change(min(free, max(1, wanted)))
            free -= each.limit.hands
        # Lives are made one game after another, so that none is late for want of a processor.
        has_room = len(playing) < self._most_games and all(each.limit.wake for each in playing)
        if free and has_room and (thread := self._next_game(playing)):
            thread.limit.change(min(free, thread.game.most_at_once))
            thread.start()

    def _next_game(self, playing: list[_GameThread]) -> _GameThread | None:
        busy = {each.game.heat for each in playing if self._take_turns}
        waiting = [each for each in self._begun if not each.ident]
        for thread in waiting:
            if thread.game.heat not in busy:
                return thread
        for planned in self._games if len(self._begun) - len(waiting) < 2 * self._hands else ():
            self._begun.append(thread := _GameThread(planned, self._changed))
            if planned.heat not in busy:
                return thread
        return None
