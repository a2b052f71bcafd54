"""A league as a kind of run: who enters it, and how it is shown."""

from collections.abc import Iterable, Iterator, Sequence
from os import PathLike

from attrs import evolve
from rich.cells import cell_len

from yokohama.bots.adapters.acpc import OTHER_GAME
from yokohama.bots.entrants import MAX_ENTRANTS, load_entrants
from yokohama.bots.entries import Bot, BotLike, checked, load_bots
from yokohama.bots.parameters import Parameters, with_parameters
from yokohama.bots.processes.sandbox.sandbox import require_confinement
from yokohama.errors import InputError
from yokohama.experiments.kinds.league import pages
from yokohama.experiments.kinds.league.plan import LeaguePlan
from yokohama.experiments.kinds.league.result import League
from yokohama.experiments.kinds.league.tally import LeagueTally
from yokohama.experiments.kinds.rates.kind import RateKind, games_won, rate_heading
from yokohama.experiments.labels import short_names
from yokohama.experiments.report.parts import ReportPart
from yokohama.experiments.text_tables import (
    FAULTS,
    PLAYER,
    Column,
    TextTable,
    format_share,
    standings_table,
)
from yokohama.records.fault_groups import by_player
from yokohama.settings import LeagueSettings
from yokohama.text import MAX_NAME, clip, counted, describe

COLUMNS = 100  # of a terminal


class LeagueKind(RateKind[LeagueSettings, LeagueTally, League]):
    name = LeagueTally.kind
    settings_class = LeagueSettings
    tally_class = LeagueTally
    width = COLUMNS

    def gather(
        self,
        folder: str | PathLike[str],
        yardsticks: Iterable[BotLike],
        settings: LeagueSettings,
        parameters: Parameters | None,
    ) -> tuple[list[Bot], LeagueSettings]:
        """Load the entrants and yardsticks. Return them, and settings that list the refused."""
        require_confinement(settings.loading)
        extra = load_bots(yardsticks, 1, settings.loading)
        entrants, refused, whole_names = load_entrants(folder, settings.loading)
        taken = {each.name for each in entrants} | {each.name for each in refused}
        for bot in extra:
            if bot.name in taken:
                raise InputError(
                    f"an entrant is named {describe(bot.name)} too: rename the yardstick, as in "
                    f"--bot yardstick={bot.typed}"
                )
        bots = checked(with_parameters([*entrants, *extra], parameters))
        if len(bots) < 2:
            why = f" ({refused[0].reason})" if refused else ""
            raise InputError(
                f"a league needs two bots, and {folder} has "
                f"{counted(len(entrants), 'entrant')} that can play{why}: add files, or a --bot"
            )
        if len(extra) > MAX_ENTRANTS:
            raise InputError(f"a league takes at most {MAX_ENTRANTS} yardsticks: give fewer")
        settings = evolve(settings, refused=refused, whole_names=whole_names)
        return sorted(bots, key=lambda bot: bot.name), settings

    def enter(
        self,
        bots: Iterable[BotLike],
        copies: int,
        settings: LeagueSettings,
        parameters: Parameters | None = None,
    ) -> list[Bot]:
        return self.gather(settings.folder, bots, settings, parameters)[0]

    def plan(self, seed: str, bots: Sequence[Bot], settings: LeagueSettings) -> LeaguePlan:
        return LeaguePlan(seed, bots, settings)

    def columns(self, result: League) -> Sequence[Column]:
        _, rate, interval, *_ = super().columns(result)
        columns = [
            Column("Place", lambda each: str(each.place)),
            Column("Could be", pages.place_range),
            PLAYER,
            rate._replace(heading=result.unit.name),
            interval,
            *games_won(result),
            FAULTS,
        ]
        flag = Column("", lambda each: "flagged" if each.flagged else "")
        return [*columns, flag] if any(each.flagged for each in result.standings) else columns

    def standings(self, result: League) -> TextTable:
        """Long names are shortened until the table fits in COLUMNS."""
        plain = [evolve(each, source=None, parameters=None) for each in result.standings]
        table = standings_table(plain, self.columns(result))
        at, names = table.texts - 1, list(result)
        widths = [max(map(cell_len, cells)) for cells in zip(table.headings, *table.rows)]
        room = COLUMNS - sum(widths) + widths[at] - 3 * (len(widths) - 1)
        limit = MAX_NAME
        while limit > 8 and max(map(cell_len, names)) > room:
            limit -= 1
            names = short_names(list(result), limit)
        return table._replace(
            rows=[[*row[:at], name, *row[at + 1 :]] for row, name in zip(table.rows, names)]
        )

    def notes(self, result: League) -> Iterator[str]:
        yield f"In {rate_heading(result)}. {pages.RANKED_BY[result.rank_by]}"
        for name, groups in by_player(result.fault_groups, list(result)).items():
            share = format_share(result[name].fault_share or 0)
            first = min(groups, key=lambda group: group.first.hand or 0)  # the cause of the rest
            where = f" at {first.location}" if first.location else ""
            told = f"{first.kind}{where}: {clip(first.first.detail, 120)}"
            yield f"{name} had faults, which cost {share} of its hands, such as: {told}"
            if any(group.cause == OTHER_GAME for group in groups):
                yield f"{name} may expect another game: give its game file with --acpc-game"
        for each in result.refused:
            yield f"Refused {each.name}: {each.reason}"

    def length(self, result: League) -> str:
        pairings = len(result.cross_table) // 2
        reused = pairings - result.played_pairings
        again = f" ({result.played_pairings:,} played, {reused:,} reused)" if reused else ""
        return f"{counted(result.hands, 'hand')} in {counted(pairings, 'pairing')}{again}"

    def report(self, tally: LeagueTally, settings: LeagueSettings, result: League) -> ReportPart:
        return pages.report(tally, result, self.columns(result))
