"""A sweep as a kind of run: a grid of one bot's parameters, and then the best one again."""

import json
from collections.abc import Iterable, Sequence

from attrs import evolve

from yokohama.bots.entries import Bot, BotLike, checked, load_bots
from yokohama.bots.parameters import Parameters, given, with_parameters
from yokohama.errors import InputError
from yokohama.experiments.kinds.rates.kind import (
    RateKind,
    games_won,
    rate_heading,
    rates_chart,
    rates_method,
)
from yokohama.experiments.kinds.rates.versions import VersionsPlan, lineup
from yokohama.experiments.kinds.sweep.result import Sweep, SweepStanding
from yokohama.experiments.kinds.sweep.tally import SweepTally
from yokohama.experiments.plan import Progress
from yokohama.experiments.recorder import HeatRecorder
from yokohama.experiments.report.parts import ReportPart, Section
from yokohama.experiments.results import Standing
from yokohama.experiments.tally import Tally
from yokohama.experiments.text_tables import FAULTS, Column, TextTable, standings_table
from yokohama.records.heat import Heat
from yokohama.settings import SweepSettings
from yokohama.text import MAX_NAME, describe, is_printable

_METHOD = (
    "Every setting played the same deals from the same seats, each against instances of the "
    "opponents that were its own. The best then played as many fresh deals, which the sections "
    "from Winnings over time on count too."
)
_NOTE = "The best of many is flattered by luck. This is its score on deals that did not choose it."


class SweepPlan(VersionsPlan):
    settings: SweepSettings
    tally_class = SweepTally

    def expected_hands(self) -> int:
        return self.settings.hands * len(self.versions)

    def begin_stage(self, tally: Tally) -> None:
        assert isinstance(tally, SweepTally)
        self.versions = [tally.best] if tally.best else tally.rates.names

    def play(self, recorder: HeatRecorder, progress: Progress | None = None) -> Heat:
        return recorder.close(self.play_versions(recorder, progress))


class SweepKind(RateKind[SweepSettings, SweepTally, Sweep]):
    name = SweepTally.kind
    settings_class = SweepSettings
    tally_class = SweepTally
    why_not_extended = "a sweep cannot be extended, as its best may change: start a longer one"

    def enter(
        self,
        bots: Iterable[BotLike],
        copies: int,
        settings: SweepSettings,
        parameters: Parameters | None = None,
    ) -> list[Bot]:
        entries = lineup(bots, 1, copies, settings.seats)
        entered = load_bots(entries, 1, settings.loading)
        bot, *opponents = with_parameters(entered, parameters)
        for key in settings.vary:
            if bot.parameters.get(key) is not entered[0].parameters.get(key):
                raise InputError(f"{describe(key)} is both set and varied: leave out one")
        grid = settings.grid()
        names = [" ".join(f"{key}={_spelt(value)}" for key, value in each.items()) for each in grid]
        taken = {*names, *(each.name for each in opponents)}
        if len(taken) < len(names) + len(opponents) or not all(map(_will_do, names)):
            names = [f"setting {number}" for number in range(1, len(grid) + 1)]
        versions = [evolve(given(bot, each), name=name) for each, name in zip(grid, names)]
        return checked([*versions, *opponents])

    def plan(self, seed: str, bots: Sequence[Bot], settings: SweepSettings) -> SweepPlan:
        return SweepPlan(seed, bots, settings)

    def columns(self, result: Sweep) -> Sequence[Column]:
        unit = result.unit

        def behind(each: SweepStanding) -> str:
            if each.difference is None or not each.difference_ci95:
                return ""
            return unit.with_margin(each.difference, each.difference_ci95)

        _, rate, interval, *_ = super().columns(result)
        return [
            _SETTING,
            rate,
            interval,
            Column("Less the best", behind),
            *games_won(result),
            FAULTS,
        ]

    def more_tables(self, result: Sweep) -> dict[str, TextTable]:
        if not result.confirmation:
            return {}
        _, *columns, _ = super().columns(result)
        table = standings_table([result.confirmation], [_SETTING, *columns])
        return {"The best again, on fresh deals": table}

    def report(self, tally: SweepTally, settings: SweepSettings, result: Sweep) -> ReportPart:
        note = (
            f"In {rate_heading(result)}. The settings share their deals, so the gaps between them "
            "are surer than their own intervals suggest."
        )
        sections = [
            Section("Settings", self.standings(result), rates_chart(result), note),
            *(Section(name, table, note=_NOTE) for name, table in self.more_tables(result).items()),
        ]
        return ReportPart(
            title=f"A sweep of {result.standings[0].source}: {', '.join(settings.vary)}",
            sections=sections,
            method=[_METHOD, *rates_method(tally.rates, "setting")],
            estimate=result.estimate,
        )


def _setting(standing: Standing) -> str:
    """A setting's name and, if it is named by a number as in "setting 3", its values."""
    values = standing.parameters if "=" not in standing.name else None
    return " ".join([standing.name, *(f"{k}={_spelt(v)}" for k, v in (values or {}).items())])


_SETTING = Column("Setting", _setting)


def _spelt(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _will_do(name: str) -> bool:
    return len(name) <= MAX_NAME and is_printable(name)
