"""Sorts a heat's decisions by street, position and kind, and keeps the worst."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from heapq import nlargest, nsmallest
from typing import TYPE_CHECKING, Any, TypedDict

from attrs import asdict

from yokohama.cards.card import Cards
from yokohama.experiments.kinds.benchmark.result import Mistake
from yokohama.messages.moves import Bet, Move
from yokohama.messages.views import NextMove
from yokohama.statistics.sums import Sums, summarise

if TYPE_CHECKING:
    from yokohama.statistics.luck.decisions import Decision

EXAMPLES = 3  # hands of each group
WORST = 10
_SLIGHT = 0.05  # big blinds: a lesser loss is not listed


class CostGroup(TypedDict):
    by: str  # the field of the result that it goes in
    name: str
    count: int
    sums: Sums  # of what it gained in each hand
    examples: list[tuple[float, int]]  # chips, and the hand's number in the heat


class Costs:
    def __init__(self, hands: int) -> None:
        self._gains: dict[tuple[str, str], list[float]] = defaultdict(lambda: [0.0] * hands)
        self._counts: Counter[tuple[str, str]] = Counter()
        self._worst: list[Mistake] = []  # at most one from a hand

    def add(self, decisions: Sequence["Decision"]) -> None:
        """Those of one hand."""
        for spot, move, gain in decisions:
            names = str(spot.street), spot.position, _kind(spot, move)
            for group in zip(("streets", "positions", "decisions"), names):
                self._gains[group][spot.setup.number - 1] += gain
                self._counts[group] += 1
        least = self._worst[-1].big_blinds if len(self._worst) == WORST else _SLIGHT
        losses = [each for each in decisions if -each.gain > least * each.spot.big_blind]
        # The expert's own choice can lose by its values too, but there is nothing to learn from it.
        mistakes = [each for each in map(_mistake, losses) if each.move != each.instead]
        self._worst = worst_of(self._worst + worst_of(mistakes)[:1])

    def groups(self) -> list[CostGroup]:
        return [
            {
                "by": by,
                "name": name,
                "count": self._counts[by, name],
                "sums": summarise([gains]),
                "examples": nsmallest(
                    EXAMPLES, ((g, n) for n, g in enumerate(gains, 1) if g <= -1)
                ),
            }
            for (by, name), gains in self._gains.items()
        ]

    def worst(self) -> list[dict[str, Any]]:
        """The fields of each Mistake, with hands numbered within the heat."""
        return list(map(asdict, self._worst))


def worst_of(mistakes: list[Mistake]) -> list[Mistake]:
    return nlargest(WORST, mistakes, lambda each: each.big_blinds)


def _kind(spot: NextMove, move: Move) -> str:
    if isinstance(move, Bet):
        if move.amount == spot.max_bet:
            return "all-in"
        return "raise" if spot.to_call or not spot.board else "bet"
    kind = type(move).__name__.lower()
    if kind == "call" and spot.history[-1].kind == "blind":
        return "limp"
    return "call an all-in" if kind == "call" and spot.to_call == spot.purse else kind


def _in_words(spot: NextMove, move: Move) -> str:
    kind = _kind(spot, move)
    if isinstance(move, Bet) and kind != "all-in":
        return f"{'raise to' if kind == 'raise' else kind} {move.amount:,}"
    return kind


def _mistake(decision: "Decision") -> Mistake:
    from yokohama.solving.strategy import shipped  # NumPy is slow to import

    spot, move, gain = decision
    moves, chances = shipped().answer_with(spot, [spot.cards])
    return Mistake(
        hand=spot.setup.number,
        street=str(spot.street),
        cards=_text(spot.cards),
        board=_text(spot.board),
        move=_in_words(spot, move),
        instead=_in_words(spot, moves[chances[0].argmax()]),
        big_blinds=-gain / spot.big_blind,
    )


def _text(cards: Cards) -> str:
    return " ".join(map(str, cards))
