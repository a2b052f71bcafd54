import json
import os
import signal
import sys
from pathlib import Path

import psutil
import pytest
from support import commands
from support.cli import as_json, refusal, yokohama
from support.programs import acpc, logs, mit

from yokohama import InputError, load_run, resume, run_comparison, run_match, run_tournament
from yokohama.bots.adapters.acpc_game import parse_game

MIT_TABLE = {"big_blinds": 200, "seed": 1, "keep_output": "kept"}
LIMIT = """GAMEDEF
limit
numPlayers = 2
numRounds = 4
blind = 10 5
raiseSize = 10 10 20 20
firstPlayer = 2 1 1 1
maxRaises = 3 4 4 4
numSuits = 4
numRanks = 13
numHoleCards = 2
numBoardCards = 0 3 1 1
END GAMEDEF
"""


def running(pids=None):
    alive = filter(psutil.pid_exists, pids or logs())
    return [pid for pid in alive if psutil.Process(pid).status() != psutil.STATUS_ZOMBIE]


@pytest.mark.parametrize("protocol", [acpc, mit])
@pytest.mark.parametrize(
    ("conduct", "kinds", "words"),
    [
        ("rubbish", "timeout, illegal move", "what?"),
        ("flood", "crash", "flooded"),
        ("hang", "timeout", "no answer within 0.5 s"),
        ("die", "crash", "KeyError: 'my own bug'"),
        ("greedy", "crash", "MemoryError"),
    ],
)
def test_a_wayward_program_has_a_named_fault(protocol, conduct, kinds, words):
    hands, wait = [], 0.5 if conduct in ("hang", "rubbish") else 20
    clocks = {"timeout": wait, "load_timeout": 4 * wait}
    options = MIT_TABLE | clocks | {"duplicate": False, "memory_mb": 200, "on_hand": hands.append}
    result = run_match([protocol(conduct, rounds=8), "maniac"], 8, **options)
    first = result.faults[0]
    assert first.kind in kinds and words in first.detail + first.traceback + first.move
    assert {fault.player for fault in result.faults} == set(result) - {"Maniac"}
    assert result.finished and len(hands) == 8 and not any(sum(hand.net) for hand in hands)
    assert len(logs()) <= 4 and not running()


@pytest.mark.parametrize("protocol", [acpc, mit])
@pytest.mark.parametrize(
    ("conduct", "words"),
    [("absent", "did not connect within 1 s"), ("stillborn", "before it connected.*no model")],
)
def test_a_program_that_never_connects_is_refused(protocol, conduct, words):
    with pytest.raises(InputError, match=words):
        run_match([protocol(conduct), "maniac"], 8, load_timeout=1, **MIT_TABLE)


@pytest.mark.parametrize("protocol", [acpc, mit])
def test_a_program_is_benched_at_its_third_crash_even_if_it_is_checked_for_between(protocol):
    result = run_match([protocol("die", rounds=8), "caller"], 8, duplicate=False, **MIT_TABLE)
    assert [each.kind for each in result.faults] == ["crash"] * 3
    assert ["from now on" in each.detail for each in result.faults] == [False, False, True]
    assert all("my own bug" in each.traceback for each in result.faults)


def test_a_program_that_connects_twice_does_not_play():
    result = run_match([mit("twice"), "maniac"], 8, **MIT_TABLE)
    assert "connected twice" in result.faults[0].detail


@pytest.mark.parametrize("protocol", [acpc, mit])
def test_a_late_answer_costs_one_hand(protocol):
    bots = [f"it={protocol('late', rounds=20)}", "maniac"]
    result = run_match(bots, 20, timeout=1, duplicate=False, **MIT_TABLE)
    assert [fault.kind for fault in result.faults] == ["timeout"] and len(logs()) == 1
    assert result["it"].fault_share == 1 / 20


@pytest.mark.parametrize("protocol", [acpc, mit])
def test_a_sound_program_plays_as_a_caller_and_leaves_no_child(protocol):
    bots, promise = [f"it={protocol('parent', rounds=50)}", "mixer"], {"it.stateless": True}
    result = run_match(bots, 100, parameters=promise, **MIT_TABLE)
    expected = run_match(["it=caller", "mixer"], 100, **MIT_TABLE)
    rates = [
        [(s.name, s.bb_per_100, s.ci95) for s in each.standings] for each in (result, expected)
    ]
    assert rates[0] == rates[1] and len(logs()) == 4
    commands.wait_until(lambda: not running())


def test_prints_are_kept_with_their_hand_up_to_a_limit():
    hands = []
    result = run_match([mit("chatty"), "caller"], 4, on_hand=hands.append, **MIT_TABLE)
    assert not result.faults
    assert all(0 < sum(len(each.text) for each in hand.remarks) < 20_000 for hand in hands)


def test_a_bot_whose_game_clock_runs_out_checks_or_folds():
    hands, options = [], MIT_TABLE | {"parameters": {"mitbot.game_clock": 0.12}}
    result = run_match(
        [mit("slow", rounds=8), "caller"], 8, on_hand=hands.append, duplicate=False, **options
    )
    assert {(each.kind, "game clock" in each.detail) for each in result.faults} == {
        ("timeout", True)
    }
    kinds = {a.kind for h in hands[2:] for a in h.history if h.players[a.seat] == "mitbot"}
    assert kinds - {"blind"} == {"check", "fold"} and len(logs()) == 1


@pytest.mark.slow
def test_a_jvm_runs_under_the_cap():
    commands.program("javac")
    Path("j").mkdir()
    Path("j/Bot.java").write_text(
        "import java.io.*; public class Bot { public static void main(String[] a) throws Exception "
        '{ var s = new java.net.Socket("localhost", Integer.parseInt(a[0])); String line;'
        " var in = new BufferedReader(new InputStreamReader(s.getInputStream()));"
        ' while (!(line = in.readLine()).equals("Q")) s.getOutputStream().write('
        '(line.matches(".* [HR][^ ]*") ? "C\\n" : "K\\n").getBytes()); } }'
    )
    commands_file = {"build": ["javac", "Bot.java"], "run": ["java", "Bot"]}
    Path("j/commands.json").write_text(json.dumps(commands_file))
    result = run_match(["mit:j", "mixer"], 20, memory_mb=512, **MIT_TABLE)
    assert result.hands == 2000 and not result.faults and not result.printed


def test_programs_play_in_a_comparison_on_workers():
    bots, options = (f"new={mit(rounds=5)}", f"old={acpc()}", ["mixer"]), MIT_TABLE
    result = run_comparison(*bots, 80, workers=2, **options)
    assert (result.hands, result.difference, result.faults) == (80, 0, ())


@pytest.mark.slow
def test_a_killed_run_leaves_no_program_and_resumes_from_another_folder(monkeypatch):
    bots, table = [mit("slow", rounds=2), acpc()], ["--big-blinds", 200, "--seed", 1]
    process = commands.start("match", *bots, *table, "--hands", 16, "--workers", 1, "--out", "run")
    commands.wait_until(lambda: os.path.exists("run") and load_run("run").result.hands)
    children = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(signal.SIGKILL)
    process.communicate()
    commands.wait_until(lambda: not running([child.pid for child in children]))
    assert not load_run("run").result.finished
    mit("slow", rounds=2, states="# edited")
    with pytest.raises(InputError, match=r"has changed.*states\.py"):
        resume("run")
    mit("slow", rounds=2)
    monkeypatch.chdir("mitbot")
    result = resume("../run")
    assert (result.hands, result.faults) == (16, ())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (lambda: [mit(), "rock"], "--blinds 1/2 --big-blinds 200"),
        (
            lambda: [mit(states="STARTING_STACK = 100\nBIG_BLIND = 4"), "rock"],
            "1/4 --big-blinds 25",
        ),
        (lambda: [mit(), "rock", "rock", "--big-blinds", 200], "--seats 2"),
        (lambda: [mit(states="BidAction = 1"), "rock"], "auction variant"),
        (lambda: [mit(states="bounty_hits = 1"), "rock"], "bounty variant"),
        (lambda: [mit(states="DiscardAction = 1"), "rock"], "discard variant"),
        (lambda: [mit(build=["no-such-make"]), "rock", "--big-blinds", 200], "cannot run 'no-such"),
        (
            lambda: [mit(build=[sys.executable, "-c", "1/0"]), "rock", "--big-blinds", 200],
            "ZeroDiv",
        ),
        (lambda: ["mit:nowhere", "rock"], "no folder with a commands.json"),
        (lambda: [acpc(), "rock", "--copies", 2], "--seats 2 or --seats 3"),
        (lambda: [acpc(), "rock", "--ante", 1], "leave out --ante"),
        (lambda: [acpc(), "rock", "--variant", "omaha"], "--variant holdem, leduc or kuhn"),
        (lambda: [acpc(), "rock", "--set", "client.x=1"], "has no parameter 'x'"),
        (lambda: [acpc("limit.game"), "rock"], "--acpc-game limit.game"),
        (lambda: ["rock", "rock", "--acpc-game", "limit.game", "--blinds", "1/2"], "out --blinds"),
        (lambda: ["acpc:'open", "rock"], "check its quotes"),
        (lambda: ["acpc:touch;made", "rock"], "cannot run 'touch;made'"),
    ],
)
def test_what_cannot_be_played_is_refused_before_play(arguments, words):
    Path("limit.game").write_text(LIMIT)
    assert words in refusal("match", *arguments())
    assert not logs() and not os.path.exists("runs")


def test_a_tournament_is_refused():
    with pytest.raises(InputError, match=r"equal purses.*match, compare or league"):
        run_tournament([acpc(), "rock"])


def test_a_game_definition_sets_the_match():
    Path("limit.game").write_text(LIMIT)
    table = ["--acpc-game", "limit.game", "--hands", 40, "--out", "run"]
    assert not as_json("match", acpc("limit.game"), "maniac", *table)["faults"]
    hand = load_run("run").hand(1)
    assert hand.record.setup.rules.raise_caps == (3, 4, 4, 4) and hand.big_blind == 10


def test_a_game_definition_as_people_type_it():
    typed = "# mine\n\n" + LIMIT.upper().replace(" = ", "\t").replace("10 5", "10, 5  # reversed")
    assert parse_game(typed) == parse_game(LIMIT)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("10 5", "5 10", "blind = 5 10 cannot be played: use 10 10"),
        ("2 1 1 1", "1 1 1 1", "firstPlayer = 1 1 1 1 cannot be played: use 2 1 1 1"),
        ("10 10 20 20", "10 10 10 10", "raiseSize"),
        ("Players = 2", "Players = 6", "numPlayers is 6"),
        ("Ranks = 13", "Ranks = 9", "numRanks 9"),
        ("limit\n", "nolimit\nstack = 200 200\n", "maxRaises"),
        ("limit\n", "limit\nstack = 200 100\n", "stack = 200 100 cannot be played: use 200 200"),
        ("numSuits = 4\n", "", "numSuits needs 1 number"),
        ("blind =", "blinds =", "line 5: unknown .* 'blind'"),
    ],
)
def test_a_game_that_cannot_be_played_is_named(old, new, words):
    with pytest.raises(InputError, match=words):
        parse_game(LIMIT.replace(old, new))


def test_check_plays_a_program_at_its_own_table():
    output = yokohama("check", mit(), mit("die", "dying"), "--spots", 16, status=1).stdout
    assert "mit:mitbot: no problems in 16 hands" in output and "KeyError" in output


def test_a_config_finds_programs_beside_itself():
    mit(folder="there/bot")
    players = f"[[players]]\nbot = 'mit:bot'\n[[players]]\nbot = {json.dumps(acpc())}\n"
    kept = "keep_output = 'kept'\n"
    Path("there/match.toml").write_text(f"big_blinds = 200\nhands = 4\n{kept}{players}")
    assert not run_match(config="there/match.toml").faults
    assert len(list(Path("there/kept").rglob("heard-*"))) == 4
