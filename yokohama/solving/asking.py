"""What a best response needs of a bot: its answer at a spot, for each hand that it might hold."""

from collections.abc import Callable, Sequence

from yokohama.cards.card import Cards
from yokohama.messages.moves import Bet, Call, Fold, Move
from yokohama.poker.hand import Hand
from yokohama.poker.table import BET, CALL, FOLD, RAISE

# A choice is a move as a number: one of these two, or else the total of a bet or raise.
FOLDS, CALLS = -1, 0

ChoiceChances = dict[int, float]  # the probability of each choice. Equal answers may be one object
# Takes a hand in which the bot is to act, whose hidden cards are only stand-ins.
Ask = Callable[[Hand, Sequence[Cards]], list[ChoiceChances]]


def choice_of(kind: str, total: int) -> int:
    """The choice that an action was."""
    return FOLDS if kind == FOLD else total if kind in (BET, RAISE) else CALLS


def move_for(choice: int) -> Move:
    return Fold() if choice == FOLDS else Call() if choice == CALLS else Bet(choice)


def after(hand: Hand, choice: int) -> Hand:
    """A copy in which the choice has been made. No cards are dealt."""
    child = hand.copy()
    child.act(FOLD if choice == FOLDS else CALL if choice == CALLS else BET, max(0, choice))
    return child
