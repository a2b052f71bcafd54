"""A tournament whose players can change while it runs."""

import threading
from collections.abc import Iterable
from typing import Any

from attrs import evolve

from yokohama import sigterm
from yokohama.actors.repository import Withdraw
from yokohama.bots.entries import Bot, BotLike, enter, hide_from_each_other
from yokohama.errors import InputError
from yokohama.experiments.kinds.tournament.plan import TournamentPlan
from yokohama.experiments.lives import Lives
from yokohama.experiments.plan import HeatInterrupted
from yokohama.experiments.recorder import HeatRecorder, OnHand
from yokohama.experiments.results import Interrupted, Result
from yokohama.experiments.stored_bots import origins
from yokohama.experiments.tally import Tally
from yokohama.keywords import naming_keywords
from yokohama.poker.chance import seed_text
from yokohama.schema import structure
from yokohama.settings import TournamentSettings
from yokohama.text import describe, suggest


class Tournament:
    """One tournament that players can join or leave while it runs, from any thread.

    `bots`, `seed`, `on_hand` and `settings` are as for `run_tournament`. Raises InputError for a
    bad bot or setting.
    """

    @naming_keywords()
    def __init__(
        self,
        bots: Iterable[BotLike] = (),
        *,
        seed: str | int | None = None,
        on_hand: OnHand | None = None,
        **settings: Any,
    ) -> None:
        self._bots: list[Bot] = []
        self._plan = TournamentPlan(
            seed_text(seed), self._bots, structure(settings, TournamentSettings)
        )
        if self._plan.settings.repeat > 1:
            raise InputError("a Tournament is played once: use run_tournament to repeat")
        self._recorder = HeatRecorder(0, False, on_hand)
        self._actors = self._plan.actors(self._recorder)
        self._lives = Lives(self._recorder.heat, self._plan.settings)
        self._lock = threading.Lock()
        self._has_run = self._is_over = False
        self.register(bots)

    @naming_keywords()
    def register(self, bots: Iterable[BotLike], copies: int = 1) -> list[str]:
        """Add players, who are seated in the next wave, and return their names.

        Raises InputError if a bot cannot play, or the tournament is over.
        """
        if self._is_over:
            raise InputError("the tournament is over: nobody can join it now")
        with self._lock:
            new = enter(
                bots, copies, self._plan.settings.loading, [each.name for each in self._bots]
            )
            self._bots += new
            hide_from_each_other(self._bots)
        self._actors.register(self._plan.new_players(new, self._lives))
        return [each.name for each in new]

    def leave(self, name: str) -> None:
        """Have a player fold and leave with their purse, placed as if eliminated.

        Raises InputError if nobody has that name.
        """
        names = [each.name for each in self._bots]
        if name not in names:
            raise InputError(f"there is no player {describe(name)}: {suggest(name, names)}")
        self._actors.repository(Withdraw(name))

    @sigterm.as_interrupt()
    def run(self) -> Result:
        """Play to the end, once, and return the places. Raises Interrupted on Ctrl-C."""
        tally = self._plan.tally()
        if self._has_run:
            raise InputError("a Tournament is played once: make another")
        self._has_run = True
        try:
            with self._lives.playing(self._plan.chance(0).at("numpy")):
                tally.add(self._plan.play_on(self._actors, self._recorder, None))
        except HeatInterrupted as interruption:
            tally.add(interruption.heat)
            raise Interrupted(evolve(self._result(tally), finished=False)) from None
        finally:
            self._is_over = True
        return self._result(tally)

    def _result(self, tally: Tally) -> Result:
        tally.origins = origins(self._bots)
        return tally.result()
