"""The public facts of a hand. All are tuples, so that players can share them safely."""

from enum import StrEnum
from typing import Final, NamedTuple

MAX_SEATS = 9
MAX_CHIPS = 10**12

# The kinds of Action.
ANTE: Final = "ante"
BLIND: Final = "blind"
FOLD: Final = "fold"
CHECK: Final = "check"
CALL: Final = "call"
BET: Final = "bet"
RAISE: Final = "raise"
DISCARD: Final = "discard"
RETURN: Final = "return"
# A move, which the history shows as the call, bet or raise that it comes to.
ALL_IN: Final = "all-in"
# The states of a Seat, with ALL_IN.
PLAYING: Final = "playing"
FOLDED: Final = "folded"

BETTING_MOVES = frozenset({FOLD, CHECK, CALL, BET, RAISE})


class Street(StrEnum):
    """Hold'em has hole, flop, turn and river, and Leduc the first two. Draw has hole and draw."""

    HOLE = "hole"
    FLOP = "flop"
    TURN = "turn"
    RIVER = "river"
    DRAW = "draw"


class Rules(NamedTuple):
    """Which poker is played."""

    variant: str = "holdem"  # a key of VARIANTS
    betting: str = "no-limit"  # a key of STRUCTURES
    max_discards: int = 3
    suitless: bool = False
    # For limit betting, by street: the size of a bet in big blinds, and the most bets and raises.
    limit_sizes: tuple[int, ...] = ()
    raise_caps: tuple[int, ...] = ()


DEFAULT_RULES = Rules()


class Stakes(NamedTuple):
    small_blind: int
    big_blind: int
    ante: int = 0

    @property
    def unit(self) -> int:
        """The least bet: the big blind or, where there is none, the ante."""
        return self.big_blind or self.ante


class Setup(NamedTuple):
    """A table as a hand begins. Seats count clockwise from 0."""

    game: int
    number: int
    names: tuple[str, ...]
    purses: tuple[int, ...]
    button: int
    stakes: Stakes
    rules: Rules


class Action(NamedTuple):
    """One step of a hand.

    `chips` went into the pot (for a return it is negative), which made the player's bet on
    this street `total`. For a discard, `total` is the number of cards.
    """

    street: Street
    seat: int
    kind: str
    chips: int
    total: int


History = tuple[Action, ...]


class Seat(NamedTuple):
    """`bet` is on this street. `state` is "playing", "folded" or "all-in"."""

    name: str
    purse: int
    bet: int
    state: str


POSITIONS = ("SB", "BB", "UTG", "UTG+1", "UTG+2", "LJ", "HJ", "CO", "BTN")


def position_of(count: int, button: int, seat: int) -> str:
    """A seat's name. Heads-up they are BTN and BB; the first to act of six or more is UTG."""
    place = (seat - button - 1) % count
    if count == 2:
        return ("BB", "BTN")[place]
    early = 2 if count < 6 else max(3, count - 4)
    return POSITIONS[place if place < early else place - count]
