"""Takes the luck of the board out of a hand's result.

As each street is dealt, a seat's luck is every pot that it can win, times the change in its share
of that pot against the cards really held, times a weight. The pots, the players and the weight are
fixed before the cards fall, so luck averages zero, and taking it off leaves the mean as it was.

A share is counted over every board, or else a uniform sample. Samples depend only on the deal's
key and the hand so far, so two hands that are played alike have exactly the same luck.
"""

from collections.abc import Sequence

from yokohama import native
from yokohama.cards.card import MASKS, mask_of
from yokohama.cards.evaluator import score, score_together
from yokohama.compiled import COMPILED, float_zeros, zeros
from yokohama.poker.actions import CHIPS, KIND, NUMBER_OF, SEAT, STREET, WIDTH
from yokohama.poker.pots import build_pots
from yokohama.poker.record import HandRecord
from yokohama.poker.streams import mix
from yokohama.poker.table import FOLD, MAX_SEATS, Rules, Street
from yokohama.poker.variants import VARIANTS
from yokohama.statistics.luck.estimator import Estimator

# Boards in a sample: the error grows with the pot, so that is where the time is spent.
LEAST_BOARDS = 4
BOARDS_PER_BLIND = 1
MOST_BOARDS = 200
# Luck also wins a part of the bets to come, unless somebody is all-in. These lie between the best
# weights for bots that look at their cards (about 2) and for those that do not (about 1).
WEIGHTS = {Street.FLOP: 1.5, Street.TURN: 1.75, Street.RIVER: 1.4}

_WHOLE = 2520  # a pot, in parts that up to nine seats can share equally
_PARTS = [_WHOLE // max(1, sharing) for sharing in range(MAX_SEATS + 1)]
_FOLD = NUMBER_OF[FOLD]
_ALL_64 = 2**64 - 1
_MULTIPLIER = 6364136223846793005
_INCREMENT = 1442695040888963407


class CardLuck(Estimator):
    """For matches. Its attributes hold the working of the hand that it is adjusting."""

    name = "card luck removed"
    explanation = (
        "As each street was dealt, every pot times the change in a seat's share of it, "
        "against the cards really held, times a fixed weight, was taken off as luck. That change "
        "averages zero, so the estimate is unbiased."
    )

    def __init__(self, rules: Rules, seats: int, keys: Sequence[int]) -> None:
        """`keys` has 64 random bits for each deal, from which its boards are sampled."""
        variant = VARIANTS[rules.variant]
        deck = variant.deck_for(seats)
        if not COMPILED:  # compiled, these are C arrays
            self._deck, self._rest = zeros(52), zeros(52)
            self._held, self._scores = zeros(MAX_SEATS), zeros(MAX_SEATS)
            self._paid, self._parts = zeros(MAX_SEATS), zeros(MAX_SEATS)
            self._playing = zeros(MAX_SEATS)
            self._luck = float_zeros(MAX_SEATS)
            self._boards_by_size = zeros(6)
        self._seats, self._keys = seats, keys
        self._streets = tuple([(NUMBER_OF[street], size) for street, size in variant.streets])
        self._weights = tuple([WEIGHTS.get(street, 1.0) for street, _ in variant.streets])
        self._ranking = variant.ranking(rules)
        self._is_usual = self._ranking is score_together  # which can be called in C
        self._board_size, self._deck_size = variant.board_size, len(deck)
        for at, card in enumerate(deck):
            self._deck[at] = MASKS[card]

    def adjusted_net(self, record: HandRecord) -> tuple[float, ...] | None:
        board, actions, setup = record.board, record.actions, record.setup
        if not board:
            return None
        dealt, before, after = record.dealt, setup.purses, record.purses
        if len(dealt) != self._seats or len(board) > 5:  # C arrays have no bounds checks
            raise ValueError("this hand is from another table")
        _, blind, ante = native.fields_of(setup.stakes)
        self._key, self._out, self._blind = self._keys[setup.number - 1], 0, blind or ante
        for size in range(len(board)):
            card = MASKS[board[size]]
            self._boards_by_size[size + 1] = self._boards_by_size[size] | card
        for seat in range(self._seats):
            self._held[seat] = mask_of(dealt[seat])
            self._out |= self._held[seat]
            self._paid[seat] = 0
            self._luck[seat] = 0.0
        live, at = (1 << self._seats) - 1, 0
        for number in range(len(self._streets) - 1):
            street, known = self._streets[number]
            while at < len(actions):
                on, seat = actions[at + STREET], actions[at + SEAT]
                kind, chips = actions[at + KIND], actions[at + CHIPS]
                if on != street:
                    break
                self._paid[seat] += chips
                if kind == _FOLD:
                    live &= ~(1 << seat)
                at += WIDTH
            if known == len(board):
                break
            # With no action to come, the streets' changes add up to one.
            is_last = at == len(actions)
            shown = len(board) if is_last else self._streets[number + 1][1]
            self._add_street(before, live, known, shown, self._weights[number + 1])
            if is_last:
                break
        nets = []
        for seat in range(self._seats):
            chips = after[seat] - before[seat]
            nets.append(chips - self._luck[seat])
        return tuple(nets)

    def _add_street(
        self, purses: tuple[int, ...], live: int, known: int, shown: int, weight: float
    ) -> None:
        """Add the luck of the board's growing from `known` cards to `shown`."""
        pot, has_all_in = 0, False
        for seat in range(self._seats):
            pot += self._paid[seat]
            purse = purses[seat]
            has_all_in = has_all_in or self._paid[seat] == purse
        if has_all_in:
            for pot, seats in self._side_pots(purses, live):
                self._add_shares(seats, shown, pot, 1.0)
                self._add_shares(seats, known, pot, -1.0)
        else:
            self._add_shares(live, shown, pot, weight)
            self._add_shares(live, known, pot, -weight)

    def _side_pots(self, purses: tuple[int, ...], live: int) -> list[tuple[int, int]]:
        paid = [self._paid[seat] for seat in range(self._seats)]
        left = [purses[seat] - paid[seat] for seat in range(self._seats)]
        pots = build_pots(paid, [seat for seat in range(self._seats) if live >> seat & 1], left)
        return [(pot.amount, sum([1 << seat for seat in pot.seats])) for pot in pots]

    def _add_shares(self, live: int, size: int, pot: int, weight: float) -> None:
        """Add to each seat's luck its share of `pot`, given the board's first `size` cards."""
        board, missing = self._boards_by_size[size], self._board_size - size
        self._players = self._boards = 0
        for seat in range(self._seats):
            self._playing[self._players], self._parts[seat] = self._held[seat], 0
            self._players += live >> seat & 1
        if missing:
            self._deal(board, missing, LEAST_BOARDS + BOARDS_PER_BLIND * pot // self._blind)
        else:
            self._showdown(board)
        at, each_part = 0, weight * pot / (_WHOLE * self._boards)
        for seat in range(self._seats):
            if live >> seat & 1:
                self._luck[seat] += self._parts[at] * each_part
                at += 1

    def _deal(self, board: int, missing: int, boards: int) -> None:
        left, out = 0, self._out | board
        for at in range(self._deck_size):
            self._rest[left] = self._deck[at]
            left += not self._deck[at] & out
        if missing == 1 and left <= boards:
            for at in range(left):
                self._showdown(board | self._rest[at])
            return
        state = mix(self._key ^ board)
        for _ in range(min(boards, MOST_BOARDS)):
            whole = board
            for at in range(missing):
                state = (state * _MULTIPLIER + _INCREMENT) & _ALL_64
                other = at + ((state >> 32) * (left - at) >> 32)
                self._rest[at], self._rest[other] = self._rest[other], self._rest[at]
                whole |= self._rest[at]
            self._showdown(whole)

    def _showdown(self, board: int) -> None:
        best, sharing, players = -1, 0, self._players
        for at in range(players):
            own = self._playing[at]
            found = score(own | board) if self._is_usual else self._ranking(own, board)
            self._scores[at] = found
            best = max(best, found)
        for at in range(players):
            sharing += self._scores[at] == best
        for at in range(players):
            self._parts[at] += _PARTS[sharing] * (self._scores[at] == best)
        self._boards += 1
