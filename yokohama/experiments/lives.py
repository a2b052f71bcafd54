"""The lives of one heat: beginning them, seeing which remember, and clearing up after them."""

import gc
import os
import random
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from time import perf_counter
from typing import Any

from yokohama.actors.context import Dealer
from yokohama.bots.entries import Bot
from yokohama.bots.lives import numpy_random
from yokohama.bots.lives.ending import flush_bots_files
from yokohama.guard.instance import Instance
from yokohama.poker.chance import Chance
from yokohama.poker.hand import Deck
from yokohama.poker.table import Setup
from yokohama.records.heat import Heat
from yokohama.settings import Settings

# Every life is looked at before its first hand and after its last. Those of a heat's first game are
# also looked at before these hands, which catches a state that changes and then changes back.
_LOOKS = frozenset({1, 2, 8, 32, 128})


class _Collector:
    """Frees dead lives' modules, which refer to themselves, and so wait for Python's collector.

    A collection takes milliseconds, so it is held to a small share of the time: half of that spent
    on slow imports, which may have loaded a large model, and 1/300 of that spent on playing.
    """

    _earned, _cost = 0.0, 0.02

    def collect_if_due(self, loading_seconds: float, playing_seconds: float) -> None:
        self._earned += max(0.0, loading_seconds - 0.005) / 2 + playing_seconds / 300
        if self._earned > self._cost:
            started = perf_counter()
            gc.collect()
            self._earned, self._cost = 0.0, perf_counter() - started


_collector = _Collector()


class Lives:
    """Begins the lives of one game or tournament, watches them for memory, and releases them.

    It writes what it sees to the heat's `remembering`, `stateless` and `loading_seconds`.
    """

    def __init__(
        self, heat: Heat, settings: Settings, births: dict[str, str] | None = None, **terms: Any
    ) -> None:
        """`terms` are fields of Terms, for every life.

        `births` has a hash of each bot's state as it was made. The games of a heat share it.
        """
        self._heat, self._timeout, self._terms = heat, settings.timeout, terms
        self._is_threaded = settings.runtime == "threaded"
        self._living: list[Instance] = []
        self._watched: list[tuple[str, Instance]] = []  # not yet known to remember, or not to
        self._births = {} if births is None else births  # by bot
        self._together: dict[Hashable, Any] = {}
        self._variables: dict[str, str] = {}  # os.environ, as last seen

    def begin(self, bot: Bot, game: int, hands: int) -> Instance:
        """A life that shares nothing with another, and is watched for so many hands."""
        instance = self._begin(bot, hands=hands, title=f"heat-{self._heat.index + 1}-game-{game}")
        self._watched.append((bot.name, instance))
        return instance

    def begin_together(self, bot: Bot) -> Instance:
        """A life where no deal recurs, so that the copies of an entry may share their modules."""
        return self._begin(bot, together=self._together, title=f"heat-{self._heat.index + 1}")

    def _begin(self, bot: Bot, **terms: Any) -> Instance:
        terms |= self._terms
        self._living.append(bot.instance(self._timeout, is_threaded=self._is_threaded, **terms))
        return self._living[-1]

    @contextmanager
    def playing(self, chance: Chance) -> Iterator[None]:
        """Seeds `numpy.random`. Afterwards every life has ended, and `os.environ` is as it was."""
        self._variables = variables = os.environ.copy()
        started, loading = perf_counter(), sum(self._heat.loading_seconds.values())
        # Where games overlap, restoring the process's state would disturb the others.
        seed, is_alone = chance.keys(1)[0], not self._terms.get("overlaps")
        callers = random.getstate() if is_alone and self._is_threaded else None
        try:
            if callers:  # on threads, bots that were given in Python have no `random` of their own
                random.seed(seed)
            with numpy_random.seeded(seed, restores=is_alone):
                yield
        finally:
            if callers:
                random.setstate(callers)
            for instance in self._living:
                instance.release()
            self._living, self._watched, self._together = [], [], {}
            flush_bots_files()
            if is_alone:
                _restore_variables(variables)
        loading = sum(self._heat.loading_seconds.values()) - loading
        _collector.collect_if_due(loading, (perf_counter() - started) * is_alone)

    def watching(self, dealer: Dealer) -> Dealer:
        """The same dealer, but looking at the lives between some of its hands."""
        return _WatchingDealer(dealer, self)

    def look(self, is_first: bool, is_last: bool) -> None:
        """Between two hands, note which lives remember. Those need no further looks."""
        heat, undecided = self._heat, []
        before, self._variables = self._variables, os.environ.copy()
        is_in_variables = not is_first and self._variables != before  # by any bot
        for name, instance in self._watched:
            memory = instance.look(is_last)
            if memory and is_first:
                seconds = heat.loading_seconds.get(name, 0.0)
                heat.loading_seconds[name] = seconds + memory.loading_seconds
                # Lives that begin unlike each other have drawn on chance in some way of their own.
                if memory.birth and self._births.setdefault(name, memory.birth) != memory.birth:
                    memory.remembers = True
            if memory and memory.is_stateless:
                heat.stateless.add(name)
            elif is_in_variables or (memory and memory.remembers):
                heat.remembering.add(name)
            elif name not in heat.remembering:
                undecided.append((name, instance))
        self._watched = undecided


@contextmanager
def variables_restored() -> Iterator[None]:
    """For games that overlap, which cannot each put `os.environ` back."""
    variables = os.environ.copy()
    try:
        yield
    finally:
        _restore_variables(variables)


def _restore_variables(variables: dict[str, str]) -> None:
    if (now := os.environ.copy()) != variables:
        for name in now.keys() - variables.keys():
            del os.environ[name]
        os.environ.update(variables)


class _WatchingDealer:
    def __init__(self, dealer: Dealer, lives: Lives) -> None:
        self._next_hand, self._look = dealer.next_hand, lives.look
        self._dealt = 0

    def next_hand(self, game: int, purses: Mapping[str, int]) -> tuple[Setup, Deck] | None:
        deal = self._next_hand(game, purses)
        if deal is None or not self._dealt or (game == 1 and self._dealt in _LOOKS):
            self._look(not self._dealt, deal is None)
        self._dealt += 1
        return deal
