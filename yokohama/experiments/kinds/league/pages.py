"""A league's part of the report, and each entrant's own page."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import evolve

from yokohama.experiments.kinds.league.result import League, LeagueStanding
from yokohama.experiments.kinds.league.tally import LeagueTally
from yokohama.experiments.kinds.rates.kind import rate_heading, rates_chart, rates_method
from yokohama.experiments.kinds.rates.result import Pairing
from yokohama.experiments.labels import short_names
from yokohama.experiments.report.mask import Mask
from yokohama.experiments.report.parts import Handout, HeatCell, HeatMap, ReportPart, Section
from yokohama.experiments.text_tables import Column, TextTable, standings_table
from yokohama.experiments.verdicts import MOST_FOLDED

RANKED_BY = {
    "total": "Ranked by winnings from all opponents.",
    "runoff": "Ranked by runoff: the last is dropped, and the rest are ranked again without it.",
}
_RANGES = (
    "An entrant could have any place that no other is surely ahead of or behind. That goes by "
    "intervals which are widened, by Bonferroni's correction, to hold for all entrants at once; "
    "those in the tables are not."
)
_FLAGS = (
    f"An entrant is flagged, and placed after the others, if over {MOST_FOLDED:.0%} of its hands "
    "were folded for it because of a fault."
)


def place_range(standing: LeagueStanding) -> str:
    return " to ".join(map(str, dict.fromkeys(standing.place_range)))


def report(tally: LeagueTally, result: League, columns: Sequence[Column]) -> ReportPart:
    plain = [evolve(each, source=None, parameters=None) for each in result.standings]
    note = f"In {rate_heading(result)}. {RANKED_BY[result.rank_by]}"
    pairings: dict[str, dict[str, Pairing]] = {name: {} for name in result}
    for each in result.cross_table:
        pairings[each.name][each.opponent] = each
    sections = [
        Section("Standings", standings_table(plain, columns), rates_chart(result), note),
        Section(
            "Cross-table",
            heat_map=_heat_map(result, pairings),
            note=f"What the row won from the column, in {rate_heading(result)}: blue for a win and "
            "orange for a loss. A figure is grey where its 95% interval includes zero.",
        ),
    ]
    if result.refused:
        rows = [[each.name, each.reason] for each in result.refused]
        sections.insert(1, Section("Refused", TextTable(["Entrant", "Reason"], rows, 2)))
    return ReportPart(
        title=f"A league of {len(plain)}: {Path(tally.settings.folder).name}",
        sections=sections,
        method=list(_method(tally)),
        estimate=result.estimate,
        has_timeline=False,
        handouts=list(_handouts(tally, result, pairings)),
    )


def _method(tally: LeagueTally, *, gives_names: bool = True) -> Iterator[str]:
    hands = tally.rates.layout.deals * tally.rates.layout.rotations
    yield f"Every two entrants played {hands:,} hands heads-up, on deals of their own."
    yield from rates_method(tally.rates, "", gives_names=gives_names)
    yield from (RANKED_BY[tally.settings.rank_by], _RANGES, _FLAGS)


def _heat_map(result: League, pairings: dict[str, dict[str, Pairing]]) -> HeatMap:
    sizes = sorted(abs(each.bb_per_100) for each in result.cross_table)
    strongest = sizes[len(sizes) * 9 // 10] or 1  # so that a few routs do not bleach the rest
    unit, names = result.unit, list(result)

    def cell(pairing: Pairing | None) -> HeatCell | None:
        if not pairing:
            return None
        rate, (low, high) = pairing.bb_per_100, pairing.ci95
        told = f"{pairing.name} against {pairing.opponent}: {unit.with_margin(rate, pairing.ci95)}"
        shown = rate * unit.factor
        text = f"{shown / 1000:+.1f}k" if abs(shown) >= 999.5 else f"{shown:+z.0f}"
        return HeatCell(text, told, max(-1, min(1, rate / strongest)), low > 0 or high < 0)

    cells = [[cell(pairings[name].get(other)) for other in names] for name in names]
    return HeatMap(short_names(names, 22), cells)


def _handouts(
    tally: LeagueTally, result: League, pairings: dict[str, dict[str, Pairing]]
) -> Iterator[Handout]:
    """Yardsticks keep their names, unless the run does not say which they are."""
    folder, wholes = tally.settings.folder, tally.settings.whole_names
    aliases = {each.name: "another entrant" for each in result.refused}
    for number, name in enumerate(result, 1):
        if name in wholes or not wholes:
            aliases[name] = f"Entrant {number}"
    method = list(_method(tally, gives_names=False))

    def mask(own: str) -> Mask:
        others = {whole: aliases[name] for name, whole in wholes.items() if name != own}
        return Mask(own, others | aliases, folder)

    for each in result.standings:
        handout = _handout(result, each, pairings[each.name], mask(each.name))
        yield evolve(handout, method=method)
    for refusal in result.refused:
        own = mask(refusal.name)
        yield Handout(refusal.name, own, f"It did not play: {own.text(refusal.reason)}")


def _handout(
    result: League, own: LeagueStanding, pairings: dict[str, Pairing], mask: Mask
) -> Handout:
    unit, places = result.unit, {each.name: each.place for each in result.standings}
    verdict = (
        f"Place {own.place} of {len(places)}; the evidence allows {place_range(own)}. It scored "
        f"{unit.show(own.bb_per_100)} {unit.name} (95% interval {unit.span(own.ci95)})."
    )
    if own.games:
        verdict += f" It won {own.game_win_rate:.0%} of its {own.games:,} games."
    if own.remembers:
        verdict += f" It remembers, and was made afresh every {result.life_hands:,} hands."
    if own.flagged:
        verdict += f" It is flagged, and placed last, for faults in {own.fault_share:.1%} of hands."
    rows = [
        [str(places[name]), mask.name(name), unit.show(each.bb_per_100), unit.span(each.ci95)]
        for name, each in pairings.items()
    ]
    table = TextTable(["Place", "Opponent", rate_heading(result), "95% interval"], rows, 2)
    return Handout(own.name, mask, verdict, [Section("Against each opponent", table)])
