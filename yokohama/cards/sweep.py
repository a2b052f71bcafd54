"""Exact equity of every hand in one range against another, without trying each pair.

On each board, both ranges are sorted into scores. Going up through the scores, a running total
has the opponent's weight so far, and one for each card has the part of it that needs that card.
The weight that a hand beats is the total, less the parts that need its own two cards.
"""

from itertools import combinations
from math import comb

from yokohama.cards.card import MASKS
from yokohama.cards.deals import Hands
from yokohama.cards.evaluator import score
from yokohama.compiled import COMPILED, let_python_run, zeros

# Weights become whole numbers, so that subtracting loses nothing. Their sums stay below 2**63.
_UNIT = 2.0**40
_FEW_UNITS = 2**24  # in a smaller total, the rounding of the weights would show


class _Sorted:
    """A range's hands, in a linked list for each score. A link is a hand's index plus one."""

    def __init__(self, hands: Hands) -> None:
        if not COMPILED:  # compiled, these are C arrays
            self.first, self.after = zeros(7463), zeros(1326)
            self.low, self.high, self.weights = zeros(1326), zeros(1326), zeros(1326)
        self.hands = hands
        for i, mask in enumerate(hands.listed()):
            self.low[i], self.high[i] = (mask & -mask).bit_length() - 1, mask.bit_length() - 1
            self.weights[i] = max(1, round(self.hands.weights[i] * _UNIT))

    def sort(self, board: int) -> None:
        for i in range(self.hands.count):
            if not self.hands.masks[i] & board:
                place = score(board | self.hands.masks[i])
                self.after[i], self.first[place] = self.first[place], i + 1


class RangeShowdown:
    """`out` has the board and the dead cards, and no hand of either range needs any of it."""

    def __init__(self, ours: Hands, theirs: Hands) -> None:
        if not COMPILED:  # compiled, these are C arrays
            self._same, self._halves, self._by_card = zeros(1326), zeros(1326), zeros(52)
        self._ours, self._theirs, self._total = _Sorted(ours), _Sorted(theirs), 0
        theirs_at = {mask: i for i, mask in enumerate(theirs.listed())}
        for i, mask in enumerate(ours.listed()):
            self._same[i] = self._theirs.weights[theirs_at[mask]] if mask in theirs_at else 0

    def run(self, board: int, missing: int, out: int) -> list[tuple[float, float, float]]:
        """For each of our hands: its own weight, and the weight of the deals won and played."""
        rest = [card for card in MASKS.values() if not out & card]
        for runout in combinations(rest, missing):
            let_python_run()
            self._play(board | sum(runout))
        self._clear()
        for i in range(self._theirs.hands.count):
            self._add_theirs(i)
        boards, rows = comb(len(rest) - 4, missing), []
        for i in range(self._ours.hands.count):
            met = self._met(i, True)
            won, played = self._halves[i] * 0.5, float(met) * boards
            if 0 < met < _FEW_UNITS:
                won, played = self._run_alone(self._ours.hands.masks[i], board, missing, out)
            rows.append((self._ours.hands.weights[i], won, played))
        return rows

    def _run_alone(self, hand: int, board: int, missing: int, out: int) -> tuple[float, float]:
        """For a hand that blocks all but tiny weights: without the others, they are scaled up."""
        theirs = self._theirs.hands.without(hand)
        _, won, played = RangeShowdown(Hands().fill({hand: 1.0}), theirs).run(board, missing, out)[
            0
        ]
        return won * theirs.divisor, played * theirs.divisor

    def _play(self, board: int) -> None:
        ours, theirs = self._ours, self._theirs
        ours.sort(board)
        theirs.sort(board)
        self._clear()
        for place in range(1, 7463):
            if ours.first[place] or theirs.first[place]:
                # Half a pot for each hand below this score, and half for each up to it.
                self._credit(ours.first[place], False)
                link = theirs.first[place]
                while link:
                    self._add_theirs(link - 1)
                    link = theirs.after[link - 1]
                self._credit(ours.first[place], True)
                ours.first[place] = theirs.first[place] = 0

    def _clear(self) -> None:
        self._total = 0
        for card in range(52):
            self._by_card[card] = 0

    def _add_theirs(self, i: int) -> None:
        self._total += self._theirs.weights[i]
        self._by_card[self._theirs.low[i]] += self._theirs.weights[i]
        self._by_card[self._theirs.high[i]] += self._theirs.weights[i]

    def _credit(self, link: int, has_same: bool) -> None:
        while link:
            self._halves[link - 1] += self._met(link - 1, has_same)
            link = self._ours.after[link - 1]

    def _met(self, i: int, has_same: bool) -> int:
        """The opponent's weight so far that can be held beside our hand `i`."""
        blocked = self._by_card[self._ours.low[i]] + self._by_card[self._ours.high[i]]
        # The very same hand is in both cards' parts, so it has been taken off twice.
        return self._total - blocked + (self._same[i] if has_same else 0)
