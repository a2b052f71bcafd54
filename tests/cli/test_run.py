import json
import signal
import unicodedata
from pathlib import Path

import pytest
from support import commands
from support.cli import as_json, refusal, yokohama
from support.commands import start, write_bot

from yokohama import run_tournament


def test_the_default_tournament_is_played_to_a_winner():
    result = as_json("run", "--seed", 7)
    assert result["seed"] == "7" and len(result["standings"]) == 27
    assert {"place": 1, "purse": 27_000, "faults": 0}.items() <= result["standings"][0].items()


def test_watch_tells_each_hand_and_keeps_a_bots_text_as_text():
    bot = write_bot('print("[red]hi \\x1b[2J"); return AllIn()')
    out = yokohama("run", "--bot", bot, "--bot", "caller", "--watch", "--seed", 1).stdout
    assert all(word in out for word in ("Hand 1", "is all-in", "Flop", "shows", "wins", "Place"))
    assert "Mine: [red]hi \\x1b[2J" in out and "\x1b" not in out


@pytest.mark.parametrize("runtime", ["simulated", "threaded"])
@pytest.mark.parametrize(
    "body",
    [
        "time.sleep(1e6)",
        "while True:\n    try:\n        while True: print('x')\n    except BaseException: pass",
        "import threading; threading.Thread(target=time.sleep, args=[1e6], daemon=False).start()\n"
        "os.write(1, b'junk'); sys.stdout.close(); sys.exit()",
    ],
    ids=["sleeps", "swallows", "litters"],
)
def test_the_process_ends_by_itself_with_clean_json(runtime, body):
    options = "--timeout", 0.3, "--load-timeout", 1, "--runtime", runtime, "--strict", "--seed", 1
    result = commands.as_json(
        "run", "--bot", write_bot(body), "--bot", "maniac", *options, status=1
    )
    faults = {each["name"]: each["faults"] for each in result["standings"]}
    assert faults["Mine"] >= 1 and faults["Maniac"] == 0
    assert sum(each["purse"] for each in result["standings"]) == 2000


def test_the_summary_shows_the_fault_after_which_a_bot_folds():
    bot = write_bot("os._exit(1)")
    out = yokohama("run", "--bot", bot, "--bot", "maniac", "--isolate", "--seed", 1).stdout
    crashes = [line for line in out.splitlines() if line.startswith("Mine: crash")]
    assert sorted("folds from now on" in line for line in crashes) == [False, True]


def test_the_summary_shows_one_exception_for_a_method_whatever_they_say():
    bot = write_bot("raise ValueError(['once', 'twice in a row'][spot.number > 3])")
    out = yokohama("run", "--bot", bot, "--bot", "maniac", "--seed", 1).stdout
    assert out.count("Mine: exception") == 1


@pytest.mark.cold
def test_the_process_exits_with_2_after_one_line():
    assert "'rock'" in commands.refusal("run", "--bot", "rok")


def test_the_summary_names_the_fault_and_its_line():
    out = yokohama("run", "--bot", write_bot("return {}['x']"), "--bot", "maniac").stdout
    assert "Mine: exception in next_move in hand" in out and 'mine.py", line 5' in out


@pytest.mark.parametrize("runtime", ["simulated", "threaded"])
def test_ctrl_c_gives_the_standings_so_far_and_blames_no_bot(runtime):
    bot = write_bot("if spot.number == 3: os.write(2, b'now\\n'); time.sleep(1e6)\nreturn Fold()")
    process = start("run", "--bot", bot, "--copies", 3, "--runtime", runtime, "--json")
    assert process.stderr.readline() == "now\n"
    process.send_signal(signal.SIGINT)
    out, err = process.communicate(timeout=30)
    result = json.loads(out)
    assert (process.returncode, result["hands"], result["faults"]) == (130, 2, [])
    assert sum(each["purse"] for each in result["standings"]) == 3000 and "Traceback" not in err


def test_logs_as_json_lines_carry_game_hand_and_player():
    bot = write_bot("self.log.info('thinking'); return AllIn()")
    err = commands.yokohama("run", "--bot", bot, "--copies", 2, "--log-format", "json").stderr
    event = next(each for each in map(json.loads, err.splitlines()) if each["event"] == "thinking")
    assert (event["game"], event["hand"], event["player"][:4]) == (1, 1, "Mine")


PLAYER = "from yokohama import Player\n"
MOVES = "(Player):\n    def next_move(self, spot): pass\n"


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (None, "No such file"),
        ("x = 1\ndef f(:\n", "line 2: SyntaxError"),
        ("import sys\n\nsys.exit(4)\n", "line 3: SystemExit"),
        (PLAYER, "no Player in it"),
        (f"{PLAYER}class A{MOVES}class B{MOVES}", "several Players (A, B)"),
        (f"{PLAYER}class A(Player): pass", "no next_move"),
    ],
)
def test_a_bad_bot_file_gets_one_line(source, words):
    if source:
        Path("bot.py").write_text(source)
    assert words in refusal("run", "--bot", "bot.py", "--bot", "rock")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("timout = 3", "did you mean 'timeout'"),
        ("[[players]]\nbot = 'rock'\ncuont = 2", "did you mean 'count'"),
        ("seats = '6'", "seats must be a whole number"),
        ("purse = true", "purse must be a whole number"),
        ("levels = [{big_blind = 2.5}]", "levels[1].big_blind must be a whole number"),
        ("seats = 10", "from 2 to 9"),
        ("[[players]]\nbot = 'rock'", "at least two players"),
        ("[[players]]\ncount = 2", "players[1] has no 'bot'"),
        ("seats = ", "not valid TOML"),
        ("version = 2", "upgrade"),
        ("version = '1'", "version must be a whole number"),
        ("seats =\xa06", "no-break spaces"),
    ],
)
def test_a_bad_config_gets_one_line(text, words):
    Path("t.toml").write_text(text, "utf-8")
    assert words in refusal("run", "t.toml")


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ("--bot rok", "'rock'"),
        ("turbu", "'turbo'"),
        ("--copies x", "--copies"),
        ("--sed 1", "--seed"),
    ],
)
def test_bad_arguments_get_one_line(args, words):
    assert words in refusal("run", *args.split())


def test_a_config_saved_on_windows_reads_the_same_and_finds_its_bots():
    write_bot("return AllIn()", file="sub/mine.py")
    text = "seed = 4\n[[players]]\nbot = 'mine.py'\nname = 'Zoë 👩\u200d💻'\ncount = 3\n"
    Path("sub/a.toml").write_text(text, "utf-8")
    Path("sub/b.toml").write_text(text, "utf-8-sig", newline="\r\n")
    assert as_json("run", "sub/a.toml")["standings"] == as_json("run", "sub/b.toml")["standings"]


def test_bots_lists_the_house_bots_and_configs():
    out = yokohama("bots").stdout
    assert all(name in out for name in ("caller", "maniac", "mixer", "rock", "heads-up"))


def test_an_accent_plays_the_same_however_it_is_saved():
    config = 'seed = "é"\n[[players]]\nbot = "mixer"\nname = "Zoë"\ncount = 3'
    results = []
    for form in "NFC", "NFD":
        Path("club.toml").write_text(unicodedata.normalize(form, config), "utf-8")
        results.append(run_tournament(config="club.toml"))
    assert results[0] == results[1] and "Zoë" in results[1]
