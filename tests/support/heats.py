"""Tallies that are fed made-up heats, which is far quicker than playing them."""

from collections import Counter

from yokohama.experiments.kinds.comparison.tally import ComparisonTally
from yokohama.experiments.kinds.league.tally import LeagueTally
from yokohama.experiments.kinds.match.tally import MatchTally
from yokohama.experiments.kinds.sweep.tally import SweepTally
from yokohama.records.heat import Heat
from yokohama.settings import ComparisonSettings, LeagueSettings, MatchSettings, SweepSettings


def match(names="AB", **settings):
    return MatchTally("1", list(names), MatchSettings(**settings))


def comparison(opponents="X", **settings):
    return ComparisonTally("1", ["A", "B", *opponents], ComparisonSettings(**settings))


def sweep(names="ABC", **settings):
    return SweepTally("1", [*names, "X"], SweepSettings(vary={"n": list(names)}, **settings))


def league(names="ABC", **settings):
    return LeagueTally("1", list(names), LeagueSettings(**settings))


def steady(deals, chips):
    """The sums of a heat in which each bot won the same in every deal."""
    products = [[deals * a * b for b in chips[: i + 1]] for i, a in enumerate(chips)]
    return {"sums": [deals * each for each in chips], "products": products}


def feed(tally, won, remembering="", folded=None, carried_over=None, departures=None):
    """`won(table, round)` gives the scored bots' chips a deal. At 1/2, a chip is 25 bb/100."""
    layout = tally.rates.layout
    while not tally.is_finished():
        table, deals = layout.heat(tally.heats % layout.heats)
        turn = tally.heats // len(layout.tables)
        chips = won(table, turn)
        sums = steady(deals, chips)
        summary = {
            "deals": deals,
            "estimates": {"raw": sums, "card luck removed": sums},
            "squares": [deals * 200.0] * len(chips),
            "departures": departures(deals, turn) if departures else [],
            "reused": False,
        }
        heat = Heat(tally.heats, deals * layout.rotations, summary)
        if tally.kind in ("comparison", "sweep"):
            heat.hands *= len(chips)
        heat.remembering, heat.carried_over = set(remembering), carried_over or {}
        heat.folded_hands = Counter(folded(turn) if folded else {})
        tally.add(heat)
    return tally.result()
