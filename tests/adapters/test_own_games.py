"""Bots for other engines get the game that they were written for."""

import os
from itertools import pairwise
from pathlib import Path

import pytest
from support.cli import refusal, yokohama
from support.league import write
from support.programs import CLIENT, acpc, logs, mit

from yokohama import load_run, resume, run_comparison, run_league, run_match

MIT_TABLE = {"big_blinds": 200, "seed": 1, "workers": 1}
STREETS = "def proceed_street(self):\n"
PLAIN = f"{STREETS}    if self.street == 5: pass\n"


def lives(bots, hands, **options):
    played, found = [], {}
    result = run_match(bots, hands, on_hand=played.append, **options)
    for hand in played:
        found.setdefault((hand.heat, hand.game), []).append(hand)
    return result, list(found.values())


def test_an_mit_bot_lives_for_whole_games_and_its_wins_are_counted():
    bots = [mit(rounds=7), "mixer"]
    result, games = lives(bots, 30, keep_output="kept", out="run", **MIT_TABLE)
    assert [text.count(" H") for text in logs().values()] == [7] * 6 and result.hands == 42
    nets = [sum(hand.net[hand.players.index("mitbot")] for hand in game) for game in games]
    won = sum(1 if net > 0 else 0.5 * (net == 0) for net in nets) / 6
    assert 0 < won < 1 and (result["mitbot"].games, result["mitbot"].game_win_rate) == (6, won)
    assert result["Mixer"].game_win_rate == pytest.approx(1 - won)
    assert "games of 7 rounds, so hands are rounded up" in result.verdict
    assert load_run("run").result == result and resume("run", hands=43).hands == 56


@pytest.mark.slow
def test_the_default_match_has_enough_games_for_a_verdict():
    output = yokohama("match", mit(rounds=1000), "rock", "--big-blinds", 200, "--no-store").stdout
    assert "Games won" in output and "of 10 " in output and " beats " in output


def test_a_comparison_plays_whole_games():
    result = run_comparison(mit(rounds=5), "caller", ["rock"], 4, **MIT_TABLE)
    assert (result.hands, result["mitbot"].games) == (20, 2)


def test_one_run_has_one_length_of_game():
    bots = [mit(folder=f"class/{name}", rounds=n) for name, n in zip("abc", (3, 3, 900))]
    assert "a for 3 and c for 900" in refusal("match", bots[0], bots[2], "--big-blinds", 200)
    result = run_league("class", hands=2, allow_read=CLIENT, out="run", csv="g", **MIT_TABLE)
    assert Path("g").read_text().splitlines()[0].endswith(",game_win_rate")
    assert result.hands == 6 and "games of 900 rounds" in result.refused[0].reason
    assert run_league("class", hands=2, reuse="run").played_pairings == 0


@pytest.mark.parametrize(
    ("skeleton", "year"),
    [
        (f"{PLAIN}STARTING_STACK = 200", "2020"),
        (f"{PLAIN}STARTING_STACK = 200\nif clause[0] == 'U': pass", "2022"),
        (f"{STREETS}    # if self.street == 5:", "2023"),
        (PLAIN, None),
    ],
)
def test_a_skeleton_of_another_year_is_pointed_out(skeleton, year):
    bot, purse = mit(states=skeleton), 100 if "200" in skeleton else 200
    verdict = run_match([bot, "rock"], 2, big_blinds=purse).verdict
    for text in verdict, yokohama("check", bot, "--spots", 2).stdout:
        assert f"game of {year}" in text if year else "plain hold'em" not in text


@pytest.mark.parametrize("duplicate", [True, False])
def test_heads_up_the_button_alternates(duplicate):
    for life in lives(["rock", "caller"], 60, duplicate=duplicate)[1]:
        assert all(one.players == other.players[::-1] for one, other in pairwise(life))


def test_three_seats_keep_their_order_only_for_an_acpc_program():
    # It connects, and ends at once, so its hands are folded for it.
    Path("gone.sh").write_text("""exec bash -c 'echo VERSION:2.0.0 > /dev/tcp/$0/$1' "$@" """)

    def goes_round(bot):
        games = lives([bot, "rock", "caller"], 36, seed=1)[1]
        pairs = [pair for life in games for pair in pairwise(life)]
        return all((*one.players[1:], one.players[0]) == other.players for one, other in pairs)

    assert goes_round("acpc:sh gone.sh") and not goes_round("mixer")


@pytest.mark.parametrize(("answers", "is_named"), [("r," * 9, True), ("r,", False)])
def test_an_acpc_program_whose_moves_are_mostly_mended_is_told_of_acpc_game(answers, is_named):
    output = yokohama("match", acpc(answers), "caller", "--hands", 20, "--no-store").stdout
    assert ("--acpc-game" in output) == is_named


def fork(folder, legal='{"action": "raise", "amount": {"min": 1, "max": 2}}'):
    (top := Path(folder, "pypokerengine")).joinpath("engine").mkdir(parents=True)
    (top / "__init__.py").write_text("")
    (top / "engine/action_checker.py").write_text(f"def legal_actions(): return [{legal}]")
    (top / "players.py").write_text(
        "COURSE = 'call'\nclass BasePokerPlayer:\n    def set_uuid(self, uuid): pass\n"
        "    def receive_notification(self, message): pass\n"
        "    def respond_to_ask(self, message): return self.declare_action(message)\n"
    )


def student(path, move="return COURSE"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(
        "import os\nfrom pypokerengine.players import COURSE, BasePokerPlayer\n"
        f"class Mine(BasePokerPlayer):\n    def declare_action(self, asked):\n        {move}\n"
    )
    return path


@pytest.mark.parametrize("isolate", [False, True])
@pytest.mark.parametrize("place", ["course/week", "."])
def test_a_fork_is_found_beside_the_bots_folder_or_in_the_current_one(place, isolate, monkeypatch):
    fork(place)
    bots = [student("course/week/submission/mine.py"), student(f"{place}/example.py")]
    assert not run_match(bots, 4, isolate=isolate, out="run").faults
    monkeypatch.chdir("course")
    assert not resume("../run", hands=8).faults


@pytest.mark.parametrize("place", [".", "class"])
def test_an_entrant_gets_the_fork_and_nothing_beside_it(place):
    fork(place)
    Path(marks := f"{place}/marks").write_text("secret")
    student("class/ann.py")
    student("class/nosy.py", f"return open({os.path.abspath(marks)!r})")
    write("class/own.py")
    result = run_league("class", hands=4)
    assert set(result) == {"ann", "nosy", "own"}
    assert {fault.player for fault in result.faults} == {"nosy"}
    assert "PermissionError" in result.faults[0].detail


def test_a_fork_that_plays_only_limit_needs_limit():
    fork("bot", '{"action": "raise"}')
    bot = student("bot/mine.py", "print(len(asked['valid_actions'])); return 'raise'")
    assert "--betting limit" in refusal("match", bot, "maniac")
    result, games = lives([bot, bot], 8, betting="limit")
    offered = {n for life in games for h in life for each in h.remarks for n in each.text.split()}
    assert offered == {"2", "3"} and not result.faults
