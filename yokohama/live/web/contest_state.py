"""The parts of `/game_state` that come from a hand."""

import json
from functools import lru_cache

from msgspec import to_builtins

from yokohama.live.messages import HandUpdate
from yokohama.live.web.contest_moves import Offer
from yokohama.live.web.schemas import GameState, Json
from yokohama.poker.phrases import phrase
from yokohama.poker.record import HandRecord
from yokohama.poker.structures import STRUCTURES
from yokohama.poker.table import ANTE, DISCARD, FOLDED, Street
from yokohama.poker.variants import variant_of
from yokohama.text import counted

RESULTS_KEPT = 10
EMPTY_STATE: Json = to_builtins(GameState())


def winnings(record: HandRecord) -> list[str]:
    """The lines that a hand adds to `round_summary`."""
    won: dict[int, int] = {}
    for award in record.awards:
        for seat, share in zip(award.winners, award.shares):
            won[seat] = won.get(seat, 0) + share
    return [
        f"{record.setup.names[seat]} won {chips} chips"
        + (f" with {json.dumps(record.cards(seat))}" if record.shown else "")
        + f" for Hand#{record.setup.number}"
        for seat, chips in won.items()
    ]


@lru_cache(maxsize=256)
def _shared_state(hand: HandUpdate) -> Json:
    """The part of the state that the whole table shares."""
    names, turn = hand.setup.names, hand.turn
    betting, replacing = [], []
    for action in hand.history:
        if action.kind == DISCARD:
            replacing.append(f"{names[action.seat]} replaces {counted(action.total, 'card')}")
        elif action.kind != ANTE:
            betting.append(f"{names[action.seat]} {phrase(action)}")
    return {
        "replacement": bool(turn and turn.drawing),
        "max_replace": hand.setup.rules.max_discards if turn and turn.drawing else 0,
        "current_player": names[turn.seat] if turn else "",
        "pot": sum(action.chips for action in hand.history),
        "betting_summary": betting,
        "replacement_summary": replacing,
    } | ({"board": hand.board} if variant_of(hand.setup).board_size else {})


@lru_cache(maxsize=1024)
def state_in_hand(hand: HandUpdate, name: str) -> Json:
    """Cached, because an entrant polls many times between two steps of a hand."""
    seat, seats = hand.keys.index(name), hand.seats
    own = seats[seat]
    most = own.bet + own.purse
    blind = hand.setup.stakes.big_blind if hand.street is Street.HOLE else 0
    reach = min(most, max(blind, *(each.bet for each in seats)))
    least = 0
    if (turn := hand.turn_of(name)) and not turn.drawing:
        most, least = turn.max_bet, Offer.of(hand, turn).least
    elif STRUCTURES[hand.setup.rules.betting].cuts_down_bets:
        most = min(most, *(each.bet + each.purse for each in seats if each.state != FOLDED))
    limits = {"max_bet": max(0, most - own.bet), "max_raise": max(0, most - reach)}
    limits["min_raise"] = least
    mine = {"hand": hand.cards[seat], "stack": own.purse, "bet": own.bet, "min_bet": reach}
    return _shared_state(hand) | mine | limits
