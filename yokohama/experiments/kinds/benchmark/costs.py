"""Sorts a heat's decisions by street, position and kind, and keeps the worst."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from heapq import nlargest, nsmallest
from typing import TYPE_CHECKING, Any, TypedDict

from attrs import asdict

from yokohama.experiments.kinds.benchmark.result import Mistake
from yokohama.messages.moves import Bet, Move
from yokohama.messages.views import NextMove
from yokohama.statistics.sums import Sums, summarise

if TYPE_CHECKING:
    from yokohama.statistics.luck.decisions import Decision

EXAMPLES = 3  # hands of each group
WORST = 10
_SLIGHT = 0.05  # big blinds: a lesser loss is not listed

GroupKey = tuple[str, str]  # a CostGroup's `by` and `name`


class CostGroup(TypedDict):
    by: str  # the field of the result that it goes in
    name: str
    count: int
    sums: Sums  # of what it gained in each hand
    examples: list[tuple[float, int]]  # the big blinds lost, and the hand's number in the heat


class Costs:
    """Adds up what a heat's decisions gained, by group.

    `close_look` measures a decision's gain precisely. It is slow, so only the worst get one.
    """

    def __init__(self, hands: int, close_look: Callable[["Decision"], float]) -> None:
        self._close_look = close_look
        self._gains: dict[GroupKey, list[float]] = defaultdict(lambda: [0.0] * hands)
        self._counts: Counter[GroupKey] = Counter()
        self._suspects: dict[GroupKey, list[Decision]] = defaultdict(list)

    def add(self, decisions: Sequence["Decision"]) -> None:
        """Count the decisions of one hand."""
        for each in decisions:
            for key in _keys(each):
                self._gains[key][each.spot.setup.number - 1] += each.gain
                self._counts[key] += 1
                if each.gain < 0:
                    suspects = [*self._suspects[key], each]
                    self._suspects[key] = nsmallest(EXAMPLES, suspects, lambda one: one.gain)

    def summary(self) -> dict[str, Any]:
        """The heat's `costs`, and the fields of its `worst`. Hands are numbered within the heat."""
        suspects = {id(each): each for group in self._suspects.values() for each in group}.values()
        found = [(_mistake(each, self._close_look(each)), _keys(each)) for each in suspects]
        # The expert's own choice can lose by its values too, but there is nothing to learn from it.
        found = [
            (m, keys)
            for m, keys in found
            if m.big_blinds_lost > _SLIGHT and m.move != m.expert_move
        ]

        def group(key: GroupKey) -> CostGroup:
            (by, name), own = key, worst_of([each for each, keys in found if key in keys])
            return {
                "by": by,
                "name": name,
                "count": self._counts[key],
                "sums": summarise([self._gains[key]]),
                "examples": [(each.big_blinds_lost, each.hand) for each in own[:EXAMPLES]],
            }

        worst = worst_of([each for each, _ in found])
        return {"costs": list(map(group, self._counts)), "worst": list(map(asdict, worst))}


def worst_of(mistakes: list[Mistake]) -> list[Mistake]:
    """The WORST greatest mistakes, the greatest first, with at most one from a hand."""
    by_hand = {each.hand: each for each in sorted(mistakes, key=lambda each: each.big_blinds_lost)}
    return nlargest(WORST, by_hand.values(), lambda each: each.big_blinds_lost)


def _keys(decision: "Decision") -> list[GroupKey]:
    spot = decision.spot
    names = str(spot.street), spot.position, _kind(spot, decision.move)
    return list(zip(("streets", "positions", "moves"), names))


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


def _mistake(decision: "Decision", gain: float) -> Mistake:
    from yokohama.solving.strategy import shipped  # NumPy is slow to import

    spot, move = decision.spot, decision.move
    moves, chances = shipped().answer_with(spot, [spot.cards])
    return Mistake(
        hand=spot.setup.number,
        street=str(spot.street),
        cards=" ".join(spot.cards),
        board=" ".join(spot.board),
        move=_in_words(spot, move),
        expert_move=_in_words(spot, moves[chances[0].argmax()]),
        big_blinds_lost=-gain / spot.big_blind,
    )
