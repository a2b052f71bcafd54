"""The equity kernel: deals the unknown cards, at random or in every way, and counts showdowns.

Compiled or not, it does the same arithmetic in the same order, so a seed gives the same figure.
Its callers check their input: C arrays have no bounds checks.
"""

from yokohama.cards.card import MASKS
from yokohama.cards.evaluator import score
from yokohama.cards.starting_hands import HANDS
from yokohama.compiled import COMPILED, float_zeros, let_python_run, zeros

MAX_HANDS = 9  # at one showdown

# A linear congruential generator with Knuth's constants. Only its high 32 bits are used.
_MULTIPLIER = 6364136223846793005
_INCREMENT = 1442695040888963407
_ALL_64 = 2**64 - 1
_BITS = sorted(MASKS.values())
_PAIRS = list(HANDS)
# Sampling gives up after this many clashes between ranges, and this many more for each deal.
_CLASHES_AT_FIRST = 100_000
_CLASHES_PER_DEAL = 1_000
_WORTH_LISTING = 3_000  # samples, from which listing the boards first saves time


class Hands:
    """Starting hands to deal from, each a mask with a weight."""

    def __init__(self) -> None:
        self.count = 0
        self.divisor = 1.0  # what `without` divided the weights by
        if not COMPILED:  # compiled, these are C arrays
            self.masks, self.weights = zeros(1326), float_zeros(1326)
            self._ends, self._guide = float_zeros(1326), zeros(1326)

    def fill(self, weights: dict[int, float]) -> "Hands":
        for mask, weight in weights.items():
            self.masks[self.count], self.weights[self.count] = mask, weight
            self.count += 1
        self.is_any = self.count == 1326 and len(set(weights.values())) == 1
        return self

    def listed(self) -> list[int]:
        return [self.masks[i] for i in range(self.count)]

    def without(self, out: int) -> "Hands":
        """Those that need no card of `out`, with the greatest weight scaled to 1."""
        left, count, most = Hands(), 0, 0.0
        for i in range(self.count):
            if not self.masks[i] & out:
                left.masks[count], left.weights[count] = self.masks[i], self.weights[i]
                most = max(most, self.weights[i])
                count += 1
        for i in range(count):
            left.weights[i] /= most
        left.count, left.divisor = count, most
        return left

    def prepare_to_pick(self) -> None:
        """Lay the weights end to end, scaled to a length of `count`.

        The guide has the hand that covers each whole number, so a search takes a step or two.
        """
        total = 0.0
        for i in range(self.count):
            total += self.weights[i]
            self._ends[i] = total
        scale, point = self.count / total, 0
        for i in range(self.count):
            self._ends[i] = self._ends[i] * scale if i < self.count - 1 else self.count
            while point < self._ends[i] and point < self.count:
                self._guide[point] = i
                point += 1

    def pick(self, random_bits: int) -> int:
        """A hand, as likely as its weight, chosen by 32 random bits."""
        scaled = random_bits * self.count
        i = self._guide[scaled >> 32]
        while self._ends[i] * 4294967296.0 <= scaled:
            i += 1
        return self.masks[i]


class Deals:
    """The showdowns of one seat against the others.

    Seats are numbered in the order: `known` hands, `ranges`, then `unknown` random hands. `out`
    has the board, the known hands and the dead cards, and no hand of the ranges needs any of it.
    """

    def __init__(
        self,
        board: int,
        missing: int,
        out: int,
        known: list[int],
        ranges: list[Hands],
        unknown: int,
        watched: int,
    ) -> None:
        if not COMPILED:  # compiled, these are C arrays
            self._held, self._tally = zeros(MAX_HANDS), float_zeros(MAX_HANDS + 1)
            self._boards, self._own_scores = zeros(1326), zeros(1326)
        self._board, self._missing, self._out, self._watched = board, missing, out, watched
        self._ranges = ranges
        self._first_ranged = len(known)
        self._first_unknown = len(known) + len(ranges)
        self._seats = len(known) + len(ranges) + unknown
        self._steps = self._state = self._listed = 0
        for seat in range(len(known)):
            self._held[seat] = known[seat]

    def tally(self) -> list[float]:
        """The weight of the deals that the seat lost, won alone, shared two ways, and so on."""
        return [self._tally[sharing] for sharing in range(self._seats + 1)]

    def sample(self, samples: int, seed: int) -> bool:
        """Count random deals. Returns False on giving up, as the ranges clash too often."""
        for hands in self._ranges:
            hands.prepare_to_pick()
        if self._missing == 2 and self._watched < self._first_ranged and samples >= _WORTH_LISTING:
            self._list_boards()
        self._state = seed
        done = clashes = 0
        while done < samples:
            if not (done + clashes) & 0xFFFF:
                let_python_run()
            used = self._out
            for seat in range(self._first_ranged, self._first_unknown):
                hands = self._ranges[seat - self._first_ranged]
                self._held[seat] = hand = hands.pick(self._random_bits())
                if used & hand:
                    # All start again: to redraw this hand alone would favour the earlier seats.
                    clashes += 1
                    if clashes > _CLASHES_AT_FIRST + _CLASHES_PER_DEAL * done:
                        return False
                    break
                used |= hand
            else:
                for seat in range(self._first_unknown, self._seats):
                    self._held[seat] = hand = self._draw(2, used)
                    used |= hand
                self._count_random_board(used)
                done += 1
        return True

    def enumerate(self) -> None:
        """Count every deal, by the product of its hands' weights. No seat may be unknown."""
        self._each_hand(self._first_ranged, self._out, 1.0)

    def _list_boards(self) -> None:
        """From a flop, there are few enough boards to score a known hand on each of them once."""
        for pair in range(1326):
            if not _PAIRS[pair] & self._out:
                self._boards[self._listed] = board = self._board | _PAIRS[pair]
                self._own_scores[self._listed] = score(board | self._held[self._watched])
                self._listed += 1

    def _count_random_board(self, used: int) -> None:
        if not self._listed:
            board = self._board | self._draw(self._missing, used)
            self._count(board, score(board | self._held[self._watched]), 1.0)
            return
        at, held = self._random_bits() * self._listed >> 32, used ^ self._out
        while self._boards[at] & held:
            at = self._random_bits() * self._listed >> 32
        self._count(self._boards[at], self._own_scores[at], 1.0)

    def _random_bits(self) -> int:
        self._state = state = (self._state * _MULTIPLIER + _INCREMENT) & _ALL_64
        return state >> 32

    def _draw(self, count: int, used: int) -> int:
        """`count` random cards that are not in `used`. Two at a time takes half the steps."""
        taken, state = used, self._state
        while count:
            state = (state * _MULTIPLIER + _INCREMENT) & _ALL_64
            bits = state >> 32
            cards = _PAIRS[bits * 1326 >> 32] if count > 1 else _BITS[bits * 52 >> 32]
            if not taken & cards:
                taken |= cards
                count = count - 2 if count > 1 else 0
        self._state = state
        return taken ^ used

    def _each_hand(self, seat: int, used: int, weight: float) -> None:
        if seat == self._seats:
            self._each_board(self._board, self._missing, 52, used, weight)
            return
        hands = self._ranges[seat - self._first_ranged]
        for i in range(hands.count):
            self._step()
            self._held[seat] = hand = hands.masks[i]
            if not used & hand:
                self._each_hand(seat + 1, used | hand, weight * hands.weights[i])

    def _each_board(self, board: int, missing: int, below: int, used: int, weight: float) -> None:
        if not missing:
            self._step()
            self._count(board, score(board | self._held[self._watched]), weight)
            return
        for card in range(missing - 1, below):
            if not used & _BITS[card]:
                self._each_board(board | _BITS[card], missing - 1, card, used, weight)

    def _step(self) -> None:
        if not self._steps & 0xFFFF:
            let_python_run()
        self._steps += 1

    def _count(self, board: int, ours: int, weight: float) -> None:
        """Tally one showdown, at which the watched seat's score is `ours`."""
        sharing, is_best = 1, 1
        for seat in range(self._seats):
            if seat != self._watched:
                theirs = score(board | self._held[seat])
                sharing += theirs == ours
                is_best &= theirs <= ours
        self._tally[sharing * is_best] += weight
