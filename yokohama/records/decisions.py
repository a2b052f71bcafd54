"""The spots of a finished hand, made again from its record."""

from collections.abc import Container, Iterator

from yokohama.messages import Move, NextDraw, NextMove
from yokohama.messages.mixing import move_behind
from yokohama.messages.rebuilding import replayed
from yokohama.messages.views import question
from yokohama.poker.chance import Chance
from yokohama.poker.hand import Deck, Hand
from yokohama.poker.record import HandRecord
from yokohama.poker.table import BETTING_MOVES, DISCARD
from yokohama.settings import RETRIES, TIMEOUT_SECONDS

Decision = tuple[NextMove | NextDraw, Move]


def hand_before(record: HandRecord, step: int) -> Hand:
    """The hand as it stood before the action at index `step` of its history."""
    later = record.board + tuple(card for each in record.exchanges for card in each.drawn)
    deck = Deck(sum(record.dealt, ()) + later, Chance())
    discards = {each.seat: each.discarded for each in record.exchanges}
    return replayed(record.setup, deck, None, record.history[:step], discards)


def decisions(record: HandRecord, seat: int, left_out: Container[int]) -> Iterator[Decision]:
    """A seat's spots and moves, but for those whose index in the history is `left_out`."""
    # Only the whole history shows by which rule a hand of limit was played.
    record = record._replace(setup=hand_before(record, len(record.history)).setup)
    discarded = next((each.discarded for each in record.exchanges if each.seat == seat), ())
    for step, (_, actor, kind, _, total) in enumerate(record.history):
        if actor != seat or kind not in (*BETTING_MOVES, DISCARD) or step in left_out:
            continue
        hand = hand_before(record, step)
        if hand.turn != seat:  # it was folded out of turn, as it left a live table
            continue
        yield question(hand, TIMEOUT_SECONDS, RETRIES, ""), move_behind(kind, total, discarded)
