"""The calls that run an experiment."""

import json
import threading
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from attrs import evolve, fields_dict

import yokohama
from yokohama.actors.repository import Withdraw
from yokohama.bots.entries import BotLike, Contestant, as_entries, enter, find_code
from yokohama.errors import InputError, Interrupted
from yokohama.experiments.conductor import Conduct, conduct, stored_bots
from yokohama.experiments.config import Config, read_config
from yokohama.experiments.match import MatchPlan
from yokohama.experiments.plan import Plan
from yokohama.experiments.recorder import OnHand, Recorder
from yokohama.experiments.results import Result
from yokohama.experiments.settings import MatchSettings, TournamentSettings
from yokohama.experiments.stored import settings_of, tally_of
from yokohama.experiments.tournament import TournamentPlan
from yokohama.poker.chance import seed_text
from yokohama.poker.table import MAX_SEATS
from yokohama.records.store import Store, StoredBot
from yokohama.schema import check_keys, structure
from yokohama.text import describe, suggest


def run_tournament(
    bots: Iterable[BotLike] | None = None,
    *,
    config: str | PathLike[str] | None = None,
    copies: int = 1,
    seed: str | int | None = None,
    **options: Any,
) -> Result:
    """Play a tournament to its end, or `repeat` of them.

    `options` are settings, and `out`, `workers`, `cluster`, `strict`, `pdb`, `on_hand` and
    `progress`. Raises InputError for bad input, and Interrupted on Ctrl-C.
    """
    check_keys(options, Conduct, TournamentSettings)
    how = _take_conduct(options)
    if config is None and bots is None:
        config = "default"
    file = Config({}) if config is None else read_config(config)
    settings = structure(file.settings | options, TournamentSettings)
    contestants = enter([*file.players, *as_entries(bots or ())], copies, settings.isolation)
    seed = seed_text(file.seed if seed is None else seed)
    return conduct(TournamentPlan(seed, contestants, settings), how)


def run_match(
    bots: Iterable[BotLike],
    hands: int = 10_000,
    *,
    copies: int = 1,
    seed: str | int | None = None,
    **options: Any,
) -> Result:
    """Measure bots against each other in bb/100. `options` and errors are as for a tournament."""
    check_keys(options, Conduct, MatchSettings)
    how = _take_conduct(options)
    settings = structure(options | {"hands": hands}, MatchSettings)
    contestants = enter(bots, copies, settings.isolation)
    if len(contestants) > MAX_SEATS and "seats" not in options:
        raise InputError(f"a table takes at most {MAX_SEATS} bots: give --seats for a round robin")
    return conduct(MatchPlan(seed_text(seed), contestants, settings), how)


def resume(
    path: str | PathLike[str], bots: Iterable[BotLike] = (), *, copies: int = 1, **options: Any
) -> Result:
    """Finish an interrupted run. Give its `bots` again if they were classes, or have moved.

    Raises InputError if a bot has changed.
    """
    how = _take_conduct(options)
    if options:
        raise InputError(f"a resumed run keeps its settings: leave out {', '.join(options)}")
    with Store(Path(path)) as store:
        header, tally, settings = store.header, tally_of(store), settings_of(store)
    if tally.is_finished():
        return evolve(tally.result(), path=Path(path))
    if header.kind == "contest":
        raise InputError(f"a contest carries on with: yokohama serve contest --out {path}")
    if header.version != yokohama.__version__:
        raise InputError(
            f"{path} was begun by Yokohama {header.version}, whose hands may differ from this "
            "version's: install that one to resume it"
        )
    if bots:
        contestants = enter(bots, copies, settings.isolation)
    else:
        contestants = [recall(bot, settings.isolation) for bot in header.bots]
    _require_unchanged(header.bots, contestants)
    with Store(Path(path), writing=True) as store:
        plan: Plan
        if isinstance(settings, MatchSettings):
            plan = MatchPlan(header.seed, contestants, settings)
        else:
            plan = TournamentPlan(header.seed, contestants, settings)
        return conduct(plan, how, (store, tally_of(store)))


def _take_conduct(options: dict[str, Any]) -> Conduct:
    return Conduct(**{name: options.pop(name) for name in fields_dict(Conduct) if name in options})


def recall(bot: StoredBot, isolation: int | None) -> Contestant:
    if bot.spec is None:
        raise InputError(f"{bot.name} was given in Python: use yokohama.resume(path, bots)")
    parameters = json.loads(bot.parameters)
    return Contestant(bot.name, find_code(bot.spec, parameters, isolation), parameters, bot.purse)


def _require_unchanged(stored: Iterable[StoredBot], contestants: list[Contestant]) -> None:
    before, now = list(stored), stored_bots(contestants)
    if [bot.name for bot in before] != [bot.name for bot in now]:
        raise InputError("these are not the run's bots: give the same ones, in the same order")
    for old, new in zip(before, now):
        if old._replace(spec=None) != new._replace(spec=None):
            raise InputError(
                f"{old.name} has changed since the run began, so its hands would not compare: "
                "restore it, or start a new run"
            )


class Tournament:
    """One tournament that players can join or leave while it runs, from any thread."""

    def __init__(
        self,
        bots: Iterable[BotLike] = (),
        *,
        seed: str | int | None = None,
        on_hand: OnHand | None = None,
        **settings: Any,
    ) -> None:
        self._bots: list[Contestant] = []
        self._plan = TournamentPlan(
            seed_text(seed), self._bots, structure(settings, TournamentSettings)
        )
        if self._plan.settings.repeat > 1:
            raise InputError("a Tournament is played once: use run_tournament to repeat")
        self._recorder = Recorder(0, False, on_hand)
        self._stage = self._plan.stage(self._recorder)
        self._lock = threading.Lock()
        self._has_run = self._is_over = False
        self.register(bots)

    def register(self, bots: Iterable[BotLike], copies: int = 1) -> list[str]:
        """Add players, who are seated in the next wave. Return their names."""
        if self._is_over:
            raise InputError("the tournament is over: nobody can join it now")
        with self._lock:
            new = enter(
                bots, copies, self._plan.settings.isolation, [each.name for each in self._bots]
            )
            self._bots += new
        self._stage.register(self._plan.entrants(new))
        return [each.name for each in new]

    def leave(self, name: str) -> None:
        """Have a player fold and leave with their purse, placed as if eliminated."""
        names = [each.name for each in self._bots]
        if name not in names:
            raise InputError(f"there is no player {describe(name)}: {suggest(name, names)}")
        self._stage.repository.tell(Withdraw(name))

    def run(self) -> Result:
        tally = self._plan.tally()
        if self._has_run:
            raise InputError("a Tournament is played once: make another")
        self._has_run = True
        try:
            tally.add(self._plan.play_on(self._stage, self._recorder, None))
        except Interrupted as interruption:
            tally.add(interruption.result)
            raise Interrupted(evolve(tally.result(), finished=False)) from None
        finally:
            self._is_over = True
            self._plan.cells.close()
        return tally.result()
