"""Kuhn and Leduc, walked whole in step with OpenSpiel."""

import re
from collections import defaultdict

import pyspiel
import pytest
from open_spiel.python import policy
from open_spiel.python.algorithms.exploitability import exploitability
from support.commands import ROOT
from support.small_games import walk


@pytest.mark.parametrize(
    ("variant", "seats", "keys", "value"),
    [("kuhn", 2, 12, 0.125), ("leduc", 2, 936, -0.078125), ("kuhn", 3, 48, 0.234375)],
)
def test_every_turn_move_key_and_payoff_agrees(variant, seats, keys, value):
    ours, theirs, worth = defaultdict(set), defaultdict(set), 0
    for state, peer, chance in walk(variant, seats):
        assert state.is_over == peer.is_terminal()
        if state.is_over:
            assert list(state.net) == peer.returns()
            worth += chance * state.net[0]
        else:
            assert state.turn == peer.current_player()
            ours[state.key()].add(peer.information_state_string())
            theirs[peer.information_state_string()].add(state.key())
    assert len(ours) == len(theirs) == keys
    assert {len(each) for each in (*ours.values(), *theirs.values())} == {1}
    assert worth == pytest.approx(value)


@pytest.mark.slow
def test_the_cfr_of_the_docs_can_hardly_be_exploited():
    page, example = (ROOT / "docs/guides/learning.md").read_text("utf-8"), {"__name__": "cfr"}
    exec(re.search(r"(?s)# cfr.py\n(.*?)```", page)[1], example)
    ours, game = example["train"](), pyspiel.load_game("leduc_poker")
    theirs = policy.TabularPolicy(game)
    for state, peer, _ in walk("leduc", purses=100):
        if not state.is_over:
            row = theirs.policy_for_key(peer.information_state_string())
            row[peer.legal_actions()] = list(ours[state.key()].values())
    assert exploitability(game, theirs) < 0.05
