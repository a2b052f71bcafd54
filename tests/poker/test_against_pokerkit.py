"""Random hands, played in step with PokerKit, round only its known departures from our rules."""

import random
from collections import Counter
from functools import cache

import pytest
from pokerkit import (
    Automation,
    FixedLimitTexasHoldem,
    Mode,
    NoLimitTexasHoldem,
    PotLimitOmahaHoldem,
)
from support.hands import new_hand, random_move, turns

from yokohama.poker.table import BET, CALL, FOLD
from yokohama.settings import RuleSettings

AUTOMATIC = tuple(set(Automation) - {Automation.HOLE_DEALING, Automation.BOARD_DEALING})


def remembering(hand_type):
    """PokerKit's own ranking, which it would work out again many times in each showdown."""
    best = cache(hand_type.from_game)

    class Remembering(hand_type):
        @classmethod
        def from_game(cls, hole_cards, board_cards=()):
            return best(tuple(hole_cards), tuple(board_cards))

    return Remembering


def oracle_for(hand):
    small, big, ante = hand.setup.stakes
    automatic = tuple(each for each in AUTOMATIC if each is not Automation.CARD_BURNING)
    game, *bets = {
        "no-limit": (NoLimitTexasHoldem, big),
        "pot-limit": (PotLimitOmahaHoldem, big),
        "limit": (FixedLimitTexasHoldem, big, 2 * big),
    }[hand.setup.rules.betting]
    game = game(automatic, True, ante, (small, big), *bets, mode=Mode.TOURNAMENT)
    game.hand_types = tuple(map(remembering, game.hand_types))
    state = game(hand.setup.purses, len(hand.cards))
    for cards in hand.cards:
        state.deal_hole("".join(cards))
    return state


def catch_up(state, hand, seen):
    acted = any(
        each.kind in ("check", "call", "raise")
        for each in hand.history
        if each.seat == state.actor_index
    )
    spare = state.actor_index is not None and state.actor_index != hand.turn
    if state.actor_index is not None and (spare or hand.board) and not state.board_cards:
        # It asks for a check from a blind whose only opponents are all-in for less.
        assert not acted and state.checking_or_calling_amount == 0
        state.check_or_call()
        seen["spare check"] += 1
    while len(state.board_cards) < len(hand.board):
        dealt = len(state.board_cards)
        state.burn_card("??")
        state.deal_board("".join(hand.board[dealt : dealt + (1 if dealt else 3)]))


def raising_departs(hand, seat):
    """Whether PokerKit may disagree with us on whether this seat can raise."""
    others = [hand.bets[other] + hand.purses[other] for other in hand.live if other != seat]
    if max(others) <= hand.standing:
        return True
    street = [each for each in hand.history if each.street == hand.street]
    sizes = hand.setup.rules.limit_sizes or (1,) * 4
    standing, full, short_all_in = 0, hand.setup.stakes.big_blind * sizes[hand.street_number], False
    for action in street:
        if action.kind in ("bet", "raise"):
            short_all_in |= action.total - standing < full
            full = max(full, action.total - standing)
        standing = max(standing, action.total)
    if short_all_in and hand.setup.rules.betting == "limit":
        return True  # it counts any all-in towards the cap
    return short_all_in and any(a.seat == seat and a.kind not in ("blind", "ante") for a in street)


def play_both(seed, seen, rules):
    rng = random.Random(seed)
    count, ante = rng.randint(2, 9), rng.choice([0, 0, 2])
    purses = [rng.randint(1, rng.choice([30, 150, 2000])) for _ in range(count)]
    big_blind = 0 if count == 2 else 1
    purses[big_blind] = max(purses[big_blind], 10 + ante)  # it calls a short one at the short price
    hand = new_hand(purses, (5, 10, ante), seed=str(seed), rules=rules)
    state = oracle_for(hand)
    for seat in turns(hand):
        catch_up(state, hand, seen)
        assert (state.actor_index, state.stacks) == (seat, hand.purses)
        assert state.checking_or_calling_amount == hand.to_call
        can_raise = state.can_complete_bet_or_raise_to()
        if can_raise != hand.can_raise:
            assert raising_departs(hand, seat)
            seen["raising departs"] += 1
        elif hand.incomplete or (hand.unposted and hand.setup.rules.betting == "pot-limit"):
            can_raise = False  # it has another size, so neither raises
        elif can_raise:
            # Its least raise is capped at what an opponent could match.
            reach = max(hand.bets[o] + hand.purses[o] for o in hand.live if o != seat)
            assert state.min_completion_betting_or_raising_to_amount in (
                hand.min_bet,
                min(reach, hand.min_bet),
            )
            assert state.max_completion_betting_or_raising_to_amount == hand.max_bet
        seen["capped"] += hand.raises == 4 and not can_raise
        kind, amount = random_move(hand, rng)
        if kind == FOLD:
            state.fold()
        elif kind != CALL and can_raise and hand.can_raise:
            kind, amount = BET, amount or hand.max_bet
            state.complete_bet_or_raise_to(amount)
        else:
            kind = CALL
            state.check_or_call()
        hand.act(kind, amount)
    catch_up(state, hand, seen)
    record = hand.settle()
    assert not state.status
    splits = [award for award in record.awards if len(award.winners) > 1]
    odd = sum(award.amount % len(award.winners) for award in splits)
    # It gives several odd chips to one winner, and merges pots before it splits them.
    slack = odd if odd > 1 else 0
    assert all(abs(ours - its) <= slack for ours, its in zip(record.purses, state.stacks))
    seen.update({"side pots": len(record.awards) > 1, "splits": bool(splits), "slack": bool(slack)})


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:A card being dealt")
@pytest.mark.parametrize(
    ("game", "hands"),
    [({}, 450), ({"betting": "limit"}, 200), ({"variant": "omaha"}, 100)],
    ids=str,
)
def test_pokerkit_agrees_on_every_offer_and_result(game, hands):
    seen = Counter()
    for seed in range(hands):
        play_both(seed, seen, RuleSettings(**game).rules)
    assert seen["side pots"] > 0.25 * hands
    assert seen["splits"] > 0.02 * hands
    assert seen["capped"] or game != {"betting": "limit"}
    assert seen["slack"] < 20
