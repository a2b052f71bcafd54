import threading

import attrs
import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st
from support.bots import Folder, Listener, Shared

from yokohama import AllIn, Bet, Call, Check, Discard, Fold, InputError, Player
from yokohama.bots.specs.installed import house_bot, house_bots
from yokohama.testing import assert_legal, decide, play_hand, spot, spot_after, spots
from yokohama.testing.situations import source_of

any_spot = st.one_of(
    spots(),
    spots(drawing=True),
    spots(betting="limit", raise_cap=[3, 4, 4, 4]),
    *(spots(variant=variant) for variant in ("draw", "omaha", "leduc", "kuhn")),
)


def test_a_spot_in_one_line():
    made = spot("AhKh", board="Qh Jh 2c", pot=100, to_call=40)
    assert (made.street, made.pot, made.to_call, made.min_bet, made.max_bet) == (
        "flop",
        100,
        40,
        80,
        200,
    )
    assert (made.position, made.opponents, made.pot_odds) == ("BTN", 1, 40 / 140)


@settings(max_examples=300)
@given(
    st.sampled_from([("AhKh", ""), ("AhKh", "2c3c4c"), ("AhKh", "2c3c4c5c6c"), ("AhKh2c3c4c", "")]),
    st.integers(1, 8),
    st.integers(1, 10),
    st.integers(0, 50),
    st.integers(0, 200),
    st.integers(0, 100),
)
def test_a_made_spot_is_what_was_asked_for_and_agrees_with_itself(
    cards, others, blind, owed, more, spare
):
    pot, purse = (others + 1) * blind + owed + more, max(1, owed) + spare
    made = spot(*cards, pot=pot, to_call=owed, purse=purse, opponents=others, big_blind=blind)
    assert (made.pot, made.to_call, made.purse, made.opponents) == (pot, owed, purse, others)
    assert sum(each.amount for each in made.pots) == pot
    assert made.pot_odds == pytest.approx(owed / (pot + owed))
    assert decide(Folder, made) == Fold()
    assert_legal(Bet(made.min_bet), made)
    with pytest.raises(AssertionError):
        assert_legal(Bet(made.max_bet + 1), made)


@pytest.mark.parametrize(
    "make",
    [
        lambda: spot("AhKh", "Ah 2c 3c"),
        lambda: spot("AhKh", "2c"),
        lambda: spot("Ah"),
        lambda: spot("AhKh", pot=10, to_call=40),
        lambda: spot_after("fold", "AhKh"),
        lambda: spot_after("raise 3", "AhKh"),
        lambda: spot_after("call, check", "AhKh"),
        lambda: spot_after("dance", "AhKh"),
    ],
)
def test_an_impossible_spot_is_refused(make):
    with pytest.raises(InputError):
        make()


@given(any_spot)
def test_a_generated_spot_can_be_written_down_and_is_what_a_table_would_send(made):
    assert eval(source_of(made)) == made
    heard = Shared()
    decide(Listener(heard), made)
    [sent] = [m for _, m in heard if type(m) is type(made) and m.history == made.history]
    assert sent == made


def test_the_strategy_reaches_the_awkward_spots_and_shrinks_them():
    options = settings(max_examples=500, phases=[Phase.generate, Phase.shrink])
    assert source_of(find(spots(), lambda _: True, settings=options)).startswith("spot_after('', ")
    assert len(find(spots(), lambda s: len(s.pots) > 1, settings=options).seats) == 3

    def closed_by_a_short_all_in(s):
        return (
            not s.can_raise
            and s.purse > s.to_call
            and [x.state for x in s.seats].count("playing") > 1
        )

    assert len(find(spots(), closed_by_a_short_all_in, settings=options).seats) <= 4


@pytest.mark.parametrize("name", house_bots())
@settings(max_examples=60)
@given(any_spot)
def test_house_bots_are_legal_everywhere(name, made):
    assert_legal(decide(house_bot(name), made), made)


@pytest.mark.parametrize("move", [Check(), Bet(41), None, Discard(), Bet(2.5)])
def test_assert_legal_says_what_is_allowed(move):
    with pytest.raises(AssertionError, match="fold, call 40 or bet 80 to 200"):
        assert_legal(move, spot("AhKh", "Qh Jh 2c", pot=100, to_call=40))


def test_a_scripted_hand_runs_on_this_thread_with_the_chosen_cards():
    class Here(Player):
        def next_move(self, spot):
            assert threading.current_thread() is main
            return Call()

    main = threading.current_thread()
    hand = play_hand(
        [Here, [Fold()], [AllIn()]], ["AhAs", None, "KhKs"], "2c 7d 9h 3s 8c", purses=[50, 9, 80]
    )
    assert hand.net == (52, -2, -50) and "P1 shows Ah As: pair" in str(hand)
    with pytest.raises(AssertionError, match="below the minimum"):
        play_hand([Here, [Bet(3)]])
    main = None
    with pytest.raises(AssertionError):
        play_hand([Here, Here])


def test_a_hand_of_a_thousand_raises_is_played_and_its_spots_are_those_of_the_helpers():
    seen = []

    class Raiser(Player):
        def next_move(self, spot):
            seen.append(spot)
            return Bet(spot.min_bet)

    assert len(play_hand([Raiser, Raiser], ["AhKh"], purses=2000).history) > 1000
    assert seen[1].cards == ("Ah", "Kh")
    made = spot_after("raise 4", "AhKh", purses=[2000, 2000])
    assert seen[1] == attrs.evolve(made, retries_left=0)
