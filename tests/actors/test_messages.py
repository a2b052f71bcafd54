import contextlib
import copy
import gc
import random

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.bots import Listener, Shared, Wild
from support.hands import purses

from yokohama import (
    Bet,
    Call,
    Card,
    Check,
    Deal,
    Entry,
    Fold,
    NextMove,
    RequestStatus,
    Status,
    UpdatePurse,
    run_tournament,
)
from yokohama.poker.actions import ActionLog

runtimes = pytest.mark.parametrize("runtime", ["simulated", "threaded"])


def listen(moves, players=2, **settings):
    heard = Shared()
    bots = [Entry(Listener, "P", players, {"heard": heard, "moves": Shared(moves)})]
    return heard, run_tournament(bots, seed=1, max_hands=1, **settings)


def test_the_order_of_messages_in_a_hand():
    heard, _ = listen([Call(), Check(), Bet(20), Call(), Check(), Bet(50), Fold()])
    big, small = heard[0][1].players
    role = {big: "big", small: "small"}

    def brief(name, message):
        detail = f" {message.reason} {message.change:+}" if type(message) is UpdatePurse else ""
        return f"{role[name]} {type(message).__name__}{detail}"

    assert [brief(*each) for each in heard] == [
        *("big StartGame", "small StartGame"),
        *("big StartRound", "small StartRound"),
        *("small UpdatePurse blind -5", "big UpdatePurse blind -10"),
        *("big Deal", "small Deal"),
        *("small NextMove", "small UpdatePurse call -5", "big NextMove"),
        *("big Status", "small Status", "big NextTurn", "small NextTurn"),
        *(
            "big NextMove",
            "big UpdatePurse bet -20",
            "small NextMove",
            "small UpdatePurse call -20",
        ),
        *("big Status", "small Status", "big NextTurn", "small NextTurn"),
        *("big NextMove", "small NextMove", "small UpdatePurse bet -50", "big NextMove"),
        "small UpdatePurse return +50",
        *("big Status", "small Status"),
        "small UpdatePurse win +60",
        *("big StopRound", "small StopRound"),
        *("big EndGame", "small EndGame"),
    ]
    last = [message for _, message in heard if isinstance(message, Status)][-1]
    assert (last.winners, last.shown, last.last_action.kind) == ((small,), {}, "return")


def test_an_illegal_move_is_asked_again_with_the_reason():
    heard, result = listen([Check(), Bet(11), Call(), Bet(3)])
    spots = [message for _, message in heard if isinstance(message, NextMove)]
    assert [spot.retries_left for spot in spots[:5]] == [2, 1, 0, 2, 1]
    assert "cannot check" in spots[1].message and "minimum of 20" in spots[2].message
    assert spots[3].message == ""
    assert not result.faults


def test_a_status_can_be_asked_for_but_not_for_ever():
    heard, result = listen([RequestStatus()] * 6)
    kinds = [type(message) for _, message in heard if isinstance(message, NextMove | Status)]
    assert kinds[:9] == [NextMove, Status] * 3 + [NextMove] * 3
    assert [fault.move for fault in result.faults] == ["RequestStatus()"]


def reachable(value, seen):
    """Every object that a message refers to, by any attribute."""
    if id(value) not in seen and not isinstance(value, type):
        seen[id(value)] = value
        if not isinstance(value, str):
            for each in gc.get_referents(value):
                reachable(each, seen)
    return seen.values()


@settings(max_examples=25)
@pytest.mark.parametrize("variant", ["holdem", "draw"])
@given(st.lists(purses, min_size=2, max_size=14), st.integers(2, 9), st.integers(0, 999))
def test_through_the_actors_chips_seats_and_secrets_are_kept(variant, chips, seats, seed):
    heard, hands = Shared(), {}
    bots = [Entry(Listener, purse=purse, parameters={"heard": heard}) for purse in chips]
    result = run_tournament(
        bots,
        seed=f"secret {seed}",
        seats=seats,
        variant=variant,
        hands_per_level=2,
        on_hand=lambda hand: hands.update({(hand.game, hand.number): hand}),
    )
    assert not result.faults and result.hands == len(hands)
    assert sorted(each.purse for each in result.standings) == [0] * (len(chips) - 1) + [sum(chips)]

    game, number = {}, {}
    for name, message in heard:
        match type(message).__name__:
            case "StartGame":
                assert name not in game, "seated at two tables"
                game[name] = message.game
            case "EndGame":
                del game[name]
            case "StartRound":
                number[name] = message.number
        parts = reachable(message, {})
        kinds = tuple | dict | str | int | float | None | ActionLog  # to which Python cannot add
        assert all(isinstance(part, kinds) or part is message for part in parts)
        assert f"secret {seed}" not in [part for part in parts if isinstance(part, str)]
        if cards := {part for part in parts if isinstance(part, Card)}:
            hand = hands[game[name], number[name]]
            own = hand.players.index(name)
            allowed = {*hand.cards[own], *hand.record.cards(own)}
            if not isinstance(message, Deal):
                allowed |= set(
                    hand.board[: {"hole": 0, "flop": 3, "turn": 4}.get(message.street, 5)]
                )
            if isinstance(message, Status) and message.awards:
                allowed |= {card for seat in hand.record.shown for card in hand.record.cards(seat)}
            assert cards <= allowed
    assert not game


def stories(bots, **options):
    hands = []
    run_tournament(bots, on_hand=hands.append, **options)
    return [hand.record for hand in hands]


def test_one_seed_gives_the_same_hands_and_another_does_not():
    assert stories(None, seed=7) == stories(None, seed="7") != stories(None, seed=8)


class Meddler(Wild):
    def next_move(self, spot):
        random.seed(len(spot.history))
        random.random()
        return super().next_move(spot)


class Vandal(Wild):
    def on_receive(self, message):
        move = super().on_receive(message)
        for field in attrs.fields(type(message)):
            for part in reachable(getattr(message, field.name), {}):
                for name in getattr(part, "_fields", ("rank",)):
                    with contextlib.suppress(AttributeError):
                        object.__setattr__(part, name, 0)
                if isinstance(part, dict):
                    part.clear()
            setattr(message, field.name, None)
        self.purse = 10**9
        return move


@runtimes
@pytest.mark.parametrize("bot", [Wild, Meddler, Vandal])
def test_no_runtime_or_bot_changes_the_cards_or_what_others_hear(runtime, bot):
    def play(bot, runtime):
        heard = Shared()
        bots = [Entry(bot, "Bot", 4), Entry(Listener, parameters={"heard": heard})]
        return stories(bots, seed=3, runtime=runtime), heard

    assert play(bot, runtime) == play(Wild, "simulated")


def test_a_kept_spot_stays_as_it_was():
    kept = []

    class Keeper(Wild):
        def next_move(self, spot):
            assert self.purse == spot.purse == spot.seats[spot.seat].purse
            kept.append((spot, copy.deepcopy((spot, spot.seats, spot.pots))))
            return super().next_move(spot)

    assert not run_tournament([Keeper], copies=5, seed=1).faults
    assert kept and all((spot, spot.seats, spot.pots) == then for spot, then in kept)


def test_every_instance_has_a_stream_of_its_own():
    draws = []

    class Drawer(Wild):
        def __init__(self):
            draws.append(self.rng.random())

    run_tournament([Drawer], copies=20, seed=1, max_hands=1)
    assert len(set(draws)) == 20


def test_bet_pot_is_always_legal():
    class Sizer(Wild):
        def next_move(self, spot):
            return spot.bet_pot(self.rng.choice([-1, 0, 0.01, 0.5, 1, float("inf")]))

    assert not run_tournament([Sizer, Wild], copies=6, seed=1, retries=0).faults
    heard, _ = listen([], players=3)
    first = next(message for _, message in heard if isinstance(message, NextMove))
    assert first.bet_pot() == Bet(35)
