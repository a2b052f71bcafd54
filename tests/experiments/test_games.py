"""Every game goes through every command."""

from pathlib import Path

import pytest
from pokerkit import HandHistory
from support.bots import Wild
from support.cli import as_json, refusal, yokohama

from yokohama import (
    Call,
    Fold,
    InputError,
    load_run,
    run_comparison,
    run_match,
    run_tournament,
    verify,
)
from yokohama.bots.specs.installed import house_bots
from yokohama.testing import decide, play_hand, spot, spot_after

GAMES = {
    "Limit hold": {"betting": "limit", "raise_cap": "3,4,4,4"},
    "Pot-limit hold": {"betting": "pot-limit"},
    "Pot-limit Omaha": {"variant": "omaha"},
    "Limit Omaha": {"variant": "omaha", "betting": "limit"},
    "Limit Leduc": {"variant": "leduc"},
    "Limit Kuhn": {"variant": "kuhn"},
}


@pytest.mark.slow
@pytest.mark.parametrize("title", GAMES)
def test_a_game_is_played_stored_replayed_reported_and_exported(title):
    game = GAMES[title]
    options = [f"--{key.replace('_', '-')}={value}" for key, value in game.items()]
    data = as_json("match", *house_bots(), "--hands", 42, "--seed", 1, "--out", "run", *options)
    assert not data["faults"]
    assert "would play" in yokohama("replay", "run", "--hand", 9, "--as", "Shark").stdout
    run = load_run("run")
    assert title in run.report("run.html").read_text("utf-8") and len(run.export("out", "csv")) == 3
    if "variant" not in game or game["variant"] == "omaha":
        assert verify(*run.export("out.phhs", "phh")).passed == data["hands"] >= 42
    assert "no problems" in yokohama("check", "shark", "--spots", 10, *options).stdout
    tournament = run_tournament(["maniac", Wild, "shark"], seed=1, purse=200, out="t", **game)
    assert tournament.standings[0].purse == 600 and not tournament.faults
    assert run_comparison("shark", "rock", ["mixer"], 40, seed=1, **game).departures


@pytest.mark.parametrize(
    ("game", "code"), [({"betting": "limit"}, "FT"), ({"variant": "omaha"}, "PO")]
)
def test_pokerkit_reads_what_is_exported(game, code):
    run_match([Wild] * 3, 30, seed=1, out="run", **game)
    with load_run("run").export("out.phhs", "phh")[0].open("rb") as file:
        for hand in HandHistory.load_all(file):
            *_, state = hand
            assert hand.variant == code and state.stacks == hand.finishing_stacks


@pytest.mark.parametrize(("betting", "code"), [("limit", "FO"), ("no-limit", "NO")])
def test_omaha_has_the_code_of_pot_limit_only_if_it_is(betting, code):
    run_match([Wild] * 3, 12, seed=1, out="run", variant="omaha", betting=betting)
    text = load_run("run").export("out.phhs", "phh")[0].read_text()
    assert text.count(f'variant = "{code}"') == verify("out.phhs").passed == 12


def test_a_limit_hand_with_a_wrong_size_or_too_many_raises_fails():
    run_match(["maniac"] * 2, 1, duplicate=False, betting="limit", raise_cap=5, out="run")
    text = load_run("run").export("x.phh", "phh")[0].read_text()
    assert verify("x.phh").passed
    for old, new, reason in (
        ("_raise_caps", "_x", "no more"),
        ("big_bet = 4", "big_bet = 3", "above"),
    ):
        Path("x.phh").write_text(text.replace(old, new))
        assert reason in verify("x.phh").failures[0].reason


def test_a_limit_game_allows_only_for_pots_that_it_can_have():
    result = run_match(["caller", "caller"], 300, variant="kuhn")
    assert result["Caller"].ci95 == pytest.approx((-2, 2), abs=0.01)  # three losses of two antes


def test_an_isolated_bot_is_told_the_limits():
    here, there = (
        run_match(["planner", "shark"], 20, variant="leduc", seed=1, isolate=x)
        for x in (False, True)
    )
    assert here == there and not here.faults


def test_the_helpers_know_the_games():
    from yokohama.players.shark import Shark

    assert spot("AhKhQdJd", "2c 3c 4c", pot=30, to_call=10).max_bet == 50
    assert spot("Ks", "Qh", pot=10, to_call=4).max_bet == 8
    assert decide(Shark, spot("Js", to_call=1, variant="kuhn")) == Fold()
    assert decide(Shark, spot("Ks", to_call=1, variant="kuhn")) == Call()
    assert play_hand([[], []], ["Js", "Kh"], "Jh", variant="leduc").net == (1, -1)
    assert spot_after("", "AhKhQh2c3d", variant="draw", ante=5, timeout=3).pot == 10
    for cards, price in ("2s", 2), ("Ks", 3):
        with pytest.raises(InputError):
            spot(cards, to_call=price)


@pytest.mark.parametrize("setting", ['variant = "omaha"', 'betting = "limit"'])
def test_live_play_refuses_what_it_cannot_show(setting):
    Path("contest.toml").write_text(setting)
    assert "live play cannot show" in refusal("serve", "contest.toml", "--port", 0)
