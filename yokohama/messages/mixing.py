"""A Mix at a table: what its moves come to there, and which of them a random number picks."""

from yokohama.cards.card import Cards
from yokohama.errors import IllegalMove
from yokohama.messages.answers import play, spell
from yokohama.messages.mix import Mix
from yokohama.messages.moves import Bet, Call, Check, Discard, Fold, Move
from yokohama.poker.actions import KINDS, NUMBER_OF
from yokohama.poker.hand import Hand
from yokohama.poker.record import Option
from yokohama.poker.table import BET, CHECK, DISCARD, FOLD, RAISE


def option_of(hand: Hand, move: Move) -> Option:
    """What a copied move would come to. The hand is not changed. Raises IllegalMove."""
    after, step = hand.copy(), hand.actions.count
    play(after, move)
    _, _, kind, _, total = after.actions.numbers(step, step + 1)
    return Option(KINDS[kind], total, 1.0, tuple(sorted(getattr(move, "cards", ()))))


def options_of(hand: Hand, mix: Mix) -> tuple[Option, ...]:
    """The moves of a copied Mix that can be drawn. Raises IllegalMove if any move is illegal.

    Moves that come to the same are joined. They run from a fold to the largest bet, whatever their
    order in the Mix, so that two versions of a bot mostly draw the same move from one number.
    """
    chances: dict[Option, float] = {}
    for move, chance in mix.items():
        try:
            option = option_of(hand, move)
        except IllegalMove as error:
            words = f"{spell(move)} in the Mix: {error.reason.words}"
            chips, legal = error.reason.chips, hand.legal()
            raise IllegalMove(words, *chips, legal=legal, cause=error.cause) from None
        if chance:
            chances[option] = chances.get(option, 0.0) + chance
    in_order = sorted(chances, key=lambda each: (NUMBER_OF[each.kind], each))
    return tuple([Option(o.kind, o.total, chances[o], o.discarded) for o in in_order])


def picked(options: tuple[Option, ...], uniform: float) -> Move:
    """The move that a random number from 0 to 1 picks."""
    for option in options:
        uniform -= option.probability
        if uniform < 0:
            break
    return move_behind(option.kind, option.total, option.discarded)


def move_behind(kind: str, total: int, discarded: Cards = ()) -> Move:
    """The move that a history shows as a fold, check, call, bet, raise or discard of `total`."""
    if kind in (BET, RAISE):
        return Bet(total)
    if kind == DISCARD:
        return Discard(discarded)
    return Fold() if kind == FOLD else Check() if kind == CHECK else Call()
