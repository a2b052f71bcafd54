"""What the kinds of run that are scored in bb/100 show in the same way."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from attrs import evolve

from yokohama.errors import InputError
from yokohama.experiments.kinds.base import Kind
from yokohama.experiments.kinds.rates.rates import Rates
from yokohama.experiments.kinds.rates.result import RateResult, RateStanding
from yokohama.experiments.kinds.rates.tally import RateTally
from yokohama.experiments.labels import listed
from yokohama.experiments.report.parts import DETAILED, Chart
from yokohama.experiments.text_tables import FAULTS, PLAYER, Column
from yokohama.records.store import Store
from yokohama.settings import MatchSettings, Method
from yokohama.statistics.lives import MIN_HEATS
from yokohama.statistics.luck import ESTIMATORS, RAW
from yokohama.text import counted

S = TypeVar("S", bound=MatchSettings)
T = TypeVar("T", bound=RateTally)
R = TypeVar("R", bound=RateResult)


class RateKind(Kind[S, T, R]):
    tally_class: Callable[[str, Sequence[str], S], T]  # takes the seed, names and settings
    why_not_extended = ""  # the refusal, if `resume --hands` is not for this kind

    def tally(self, store: Store, settings: S) -> T:
        return self.tally_class(
            store.header.seed, [bot.name for bot in store.header.bots], settings
        )

    def columns(self, result: R) -> Sequence[Column]:
        unit = result.unit
        best = [
            Column(rate_heading(result), lambda each: unit.show(each.bb_per_100)),
            Column("95% interval", lambda each: unit.span(each.ci95)),
        ]
        raw = [
            Column("Raw", lambda each: unit.show(each.raw_bb_per_100)),
            Column("95% interval", lambda each: unit.span(each.raw_ci95)),
        ]
        return [PLAYER, *best, *(raw if result.estimate != RAW else ()), *games_won(result), FAULTS]

    def length(self, result: R) -> str:
        worth = f" (worth {result.plain_hands:,} dealt plainly)" if result.plain_hands else ""
        return super().length(result) + worth

    def extension(self, store: Store, settings: S, hands: int) -> tuple[S, int]:
        if self.why_not_extended:
            raise InputError(self.why_not_extended)
        if settings.method != Method():
            raise InputError(
                f"{store.path} has the statistics of method {settings.method.number}, which new "
                f"hands cannot join: start a new {self.name} of {hands:,} hands"
            )
        longer = evolve(settings, hands=hands, extended=True)
        if hands < settings.hands:
            raise InputError(
                f"--hands counts all the hands, and this run has asked for {settings.hands:,} "
                "already: give more than that"
            )
        before = self.tally(store, settings).rates.layout
        if self.tally(store, longer).rates.layout.deals == before.deals:
            return settings, before.heats
        return longer, before.whole_heats


def games_won(result: RateResult) -> list[Column]:
    """The column of games won, or none unless the bots play for whole games."""

    def share(each: RateStanding) -> str:
        return f"{each.game_win_rate:.0%} of {each.games:,}" if each.games else ""

    return [Column("Games won", share)] * any(each.games for each in result.standings)


def rate_heading(result: RateResult) -> str:
    return f"{result.unit.name}, {result.estimate}"


def rates_chart(result: RateResult) -> Chart:
    from yokohama.experiments.report import charts  # Matplotlib is slow to import

    played = [each for each in result.standings[:DETAILED] if each.hands]
    series = {
        str(result.estimate).capitalize(): [(each.bb_per_100, each.ci95) for each in played],
        RAW.capitalize(): [(each.raw_bb_per_100, each.raw_ci95) for each in played],
    }
    names, unit = [each.name for each in played], result.unit
    out_of = sum(bool(each.hands) for each in result.standings)
    return charts.intervals(
        names, series, f"Won, in {unit.name}", factor=unit.factor, out_of=out_of
    )


def rates_method(rates: Rates, ranked: str = "bot", *, gives_names: bool = True) -> Iterator[str]:
    """The report's sentences on the method. The verdict compares pairs of `ranked`, if given."""
    settings, board = rates.settings, rates.board
    small, big, ante = settings.stakes
    stakes = [f"blinds of {small:,} and {big:,}"] if big else []
    if ante:
        stakes.append(f"an ante of {ante:,}")
    purse = counted(settings.big_blinds, rates.unit.stake)
    yield f"Every hand began with {purse} in each purse, and had {' and '.join(stakes)}."
    if goes_round := settings.method.moves_button and (
        rates.layout.seats == 2 or settings.keeps_order
    ):
        yield "The button moved one seat round after every hand."
    if settings.duplicate:
        which = (
            "Each deal" if goes_round else "For each deal the seating was shuffled, and the deal"
        )
        yield (
            f"{which} was played once for each rotation of the seats, by separate instances of "
            "the bots."
        )
    else:
        yield "Deals were not played again from other seats."
    if settings.shares_streams and (settings.duplicate or rates.opponents):
        yield "Whoever held a seat of a deal drew the same random numbers at the same decision."
    yield ESTIMATORS[board.best].explanation
    yield f"Bots were made afresh every {settings.heat_size:,} deals (a heat)."
    yield "Intervals are Student's t over deals or, given ten heats, over heats if that is wider."
    if board.rare_pot:
        yield (
            "Intervals have fewer degrees of freedom when a few pots make most of the variance, "
            "and are never narrower than three of the greatest possible losses, over all the hands."
        )
    if board.remembering:
        who = f" ({listed(sorted(board.remembering))})" * gives_names
        yield (
            f"Where a bot remembers{who}, only heats are "
            "independent, so the intervals at its tables are also at least Student's t over heats. "
            f"Under {MIN_HEATS} heats they are all that the purses allow, and a figure is unsure."
        )
    if board.is_watched:
        why = "was extended" if settings.extended else "could stop as soon as it was decided"
        yield f"Intervals are widened to stay valid at every look: the run {why}."
    if len(rates.names) > 2 and ranked:
        yield (
            f"The verdict allows for every pair of {ranked}s by Bonferroni's correction; the "
            "intervals in the tables do not."
        )
