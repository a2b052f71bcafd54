"""A variant, a betting structure or a source of bots is one class and one line in a registry."""

from itertools import combinations
from pathlib import Path

import pytest
from attrs import frozen
from support.bots import Wild

from yokohama import Bet, Call, Player, best_hand, load_run, run_match, run_tournament, verify
from yokohama.bots.registry import SPECS
from yokohama.bots.spec import PlayerSpec
from yokohama.cards.card import DECK, cards_in
from yokohama.poker.structures import STRUCTURES, NoLimit
from yokohama.poker.variants import VARIANTS
from yokohama.poker.variants.holdem import Holdem
from yokohama.testing import assert_legal, check_bot, replay_hand, spot_after


class Pineapple(Holdem):
    """Three cards each from a short deck, of which any two may be used."""

    title = "short pineapple"
    cards_each = 3
    deck = DECK[16:]
    phh_codes = (("half-pot", "XP"),)

    def ranking(self, rules):
        return lambda own, board: best_of(cards_in(own), cards_in(board)).score

    def hand_name(self, cards, board, rules):
        return best_of(cards, board).name


def best_of(own, board):
    return max(best_hand(two, board) for two in combinations(own, 2))


class HalfPot(NoLimit):
    title = "half-pot"

    def most_bet(self, betting, all_in):
        return min(all_in, betting.standing + max(betting.full_raise, betting.pot // 2))


@pytest.fixture
def new_game(monkeypatch):
    monkeypatch.setitem(VARIANTS, "pineapple", Pineapple())
    monkeypatch.setitem(STRUCTURES, "half-pot", HalfPot())
    return {"variant": "pineapple", "betting": "half-pot"}


def test_a_new_game_is_played_stored_reported_exported_and_verified(new_game):
    bots = [Wild, "maniac", "caller"]
    result = run_match(bots, 60, seed=1, big_blinds=15, out="run", **new_game)
    run = load_run("run")
    hands = list(run.hands())
    assert not result.faults and any(hand.adjusted_net != hand.net for hand in hands)
    for hand in hands:
        best = {seat: best_of(hand.cards[seat], hand.board) for seat in hand.record.shown}
        assert not best or {best[seat] for seat in hand.awards[0].winners} == {max(best.values())}
        assert all(f"{' '.join(hand.cards[seat])}: {best[seat].name}" in str(hand) for seat in best)
    assert verify(*run.export("out.phhs", "phh")).passed == 60
    assert "Half-pot short pineapple" in Path(run.report("report.html")).read_text()
    assert "would play" in replay_hand("run", 1, bot="caller")
    assert not check_bot("planner", 5, **new_game).problems
    assert run_tournament(bots, seed=1, **new_game).standings[0].purse == 3000


def test_a_structure_sets_the_most_that_can_be_bet(new_game):
    spot = spot_after("", "Ah Kh Qd", purses=[200] * 3, ante=3, **new_game)
    assert (spot.min_bet, spot.max_bet) == (4, 8)
    with pytest.raises(AssertionError, match="above the maximum of 8"):
        assert_legal(Bet(9), spot)


@frozen
class Always(PlayerSpec):
    """`always:N` bets N whenever that is legal."""

    amount: int

    @classmethod
    def find(cls, bot):
        return cls(int(bot[7:])) if str(bot).startswith("always:") else None

    @property
    def text(self):
        return f"always:{self.amount}"

    label = text

    def pick(self, imported):
        def next_move(_, spot):
            return Bet(self.amount) if spot.min_bet <= self.amount <= spot.max_bet else Call()

        return type("Always", (Player,), {"next_move": next_move})


def test_a_new_source_of_bots_plays_and_is_found_again(monkeypatch):
    monkeypatch.setattr("yokohama.bots.registry.SPECS", [Always, *SPECS])
    run_match(["always:9", "caller"], 2, seed=1, out="run")
    assert "Always would play Bet(9)" in replay_hand("run", 1, player="Always")
