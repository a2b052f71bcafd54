import csv
import json
import os
import random
import re
import signal
from pathlib import Path

import pytest
from rich.cells import cell_len
from support import commands
from support.cli import as_json, refusal, yokohama
from support.league import HTML_NAME, playing, write, write_class
from support.programs import CLIENT, mit

from yokohama import load_run, resume, run_league
from yokohama.statistics.moments import Estimate
from yokohama.statistics.ranks import by_runoff, by_total

QUICK = {"isolate": False, "seed": "secret-seed", "workers": 1}


def small_class(count=4):
    for number in range(count):
        write(f"class/s{number}.py", playing((number + 1) / 5))
    return "class"


@pytest.mark.slow
def test_a_class_of_30_survives_a_kill_and_ranks_the_28_that_load():
    write_class(Path("class"))
    table = ["--hands", 8, "--seed", 1, "--load-timeout", 1.5, "--no-isolate", "--workers", 1]
    process = commands.start("league", "class", *table, "--out", "run")
    commands.wait_until(lambda: os.path.exists("run") and load_run("run").result.hands, 90)
    process.send_signal(signal.SIGKILL)
    process.communicate()
    assert not load_run("run").result.finished
    result = commands.as_json("resume", "run", "--workers", 1, "--csv", "grades.csv")
    assert (result["hands"], result["played_pairings"]) == (378 * 8, 378)
    whole = commands.as_json("league", "class", *table, "--no-store")
    assert result["standings"] == whole["standings"] and len(result["standings"]) == 28
    assert [(each["name"], each["line"]) for each in result["refused"]] == [
        ("endless", 2),
        ("notes.txt", None),
        ("syntax", 5),
    ]
    by_name = {each["name"]: each for each in result["standings"]}
    assert by_name["ann"]["bb_per_100"] != by_name["bo"]["bb_per_100"] and HTML_NAME in by_name
    assert [name for name, each in by_name.items() if each["flagged"]] == ["=crash"]
    assert (by_name["=crash"]["place"], by_name["ann"]["source"]) == (28, "class/ann")
    with open("grades.csv", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [row["name"] for row in rows[-4:]] == ["'=crash", "endless", "notes.txt", "syntax"]
    assert float(rows[0]["bb_per_100"]) == round(result["standings"][0]["bb_per_100"], 3)


@pytest.mark.slow
def test_every_kind_of_entrant_plays_in_fresh_processes():
    write("class/own.py", "print(os.getpid()); return Call()", "import os")
    Path("class/fish.py").write_text(
        "from pypokerengine.players import BasePokerPlayer\nclass Fish(BasePokerPlayer):\n"
        "    def declare_action(self, *_):\n        return 'call'\n"
    )
    write("class/loop.py", top="while True: pass")
    mit(folder="class/em")
    mit("stillborn", "class/unborn")
    Path("class/ace").mkdir()
    Path("class/ace/startme.sh").write_text(f'exec python3 "{CLIENT}" acpc plain "$@"\n')
    hands, table = [], {"big_blinds": 200, "duplicate": False, "load_timeout": 4}
    result = run_league("class", hands=4, on_hand=hands.append, allow_read=CLIENT, **table)
    assert sorted(result) == ["ace", "em", "fish", "own"] and not result.faults
    loop, unborn = result.refused
    assert loop.line == 2 and "ImportError: no model" in unborn.reason
    assert len({each.text for hand in hands for each in hand.remarks}) == 3


def test_a_pairing_does_not_depend_on_who_else_entered():
    def cells(result):
        return {(each.name, each.opponent): each for each in result.cross_table}

    few = run_league(small_class(3), ["mixer"], 60, heat_size=10, **QUICK)
    write("class/a-newcomer.py")
    more = run_league("class", ["mixer"], 60, heat_size=10, **QUICK | {"workers": 2})
    assert cells(few).items() < cells(more).items()
    assert (
        cells(few)["s0", "Mixer"]
        != cells(run_league("class", ["mixer"], 60, **QUICK | {"seed": 2}))["s0", "Mixer"]
    )


@pytest.mark.parametrize("workers", [1, 2])
def test_reuse_plays_only_what_changed_and_equals_playing_afresh(workers):
    write("class/faulty.py", "return Call() if spot.number % 7 else print('oops')")
    run_league(small_class(), hands=40, heat_size=10, out="old", **QUICK)
    write("class/s1.py", playing(0.9))
    write("class/new.py", playing(0.3))
    os.remove("class/s3.py")
    reused = run_league("class", reuse="old", out="reused", workers=workers)
    afresh = run_league("class", hands=40, heat_size=10, out="afresh", **QUICK)
    assert (reused.played_pairings, afresh.played_pairings) == (7, 10)
    for field in "standings", "cross_table", "faults", "fault_groups", "printed", "seed":
        assert getattr(reused, field) == getattr(afresh, field)
    assert list(load_run("reused").hands()) == list(load_run("afresh").hands())
    assert run_league("class", reuse="reused", rank_by="runoff").played_pairings == 0


def test_reuse_notices_a_file_that_is_read_only_in_play():
    read = "return Call() if (Path(__file__).parent / 'style.txt').read_text() else Fold()"
    write("class/reader.py", read, "from pathlib import Path")
    Path("class/style.txt").write_text("loose")
    table = ["league", small_class(2), "--hands", 4, "--no-isolate"]
    commands.yokohama(*table, "--out", "one")
    assert commands.as_json(*table, "--reuse", "one", "--out", "two")["played_pairings"] == 0
    Path("class/style.txt").write_text("")
    assert commands.as_json(*table, "--reuse", "two")["played_pairings"] == 2


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--reuse", "old", "--seed", 2], "whose seed is another"),
        (["--reuse", "old", "--hands", 6], "whose hands is another"),
        (["--reuse", "old", "--isolate"], "whose isolate is another"),
        (["--reuse", "match"], "takes a stored league"),
        (["--rank-by", "run-off"], "did you mean 'runoff'"),
        (["--csv", "old"], "a stored run"),
        (["--bot", "s0=rock", "--no-isolate"], "rename the yardstick"),
    ],
)
def test_bad_options_are_refused(options, words):
    run_league(small_class(2), hands=4, out="old", **QUICK)
    yokohama("match", "rock", "rock", "--hands", 2, "--out", "match")
    assert words in refusal("league", "class", *options)


def test_a_folder_with_too_few_bots_says_why():
    write("class/one.py", "return (")
    assert "one.py, line 5" in refusal("league", "class", "--no-isolate")
    assert "cannot read nowhere" in refusal("league", "nowhere")


def test_a_bot_that_is_benched_is_flagged_though_it_has_few_faults():
    write("class/unmade.py", "return Call()\n    def __init__(self): 1 / 0")
    standing = run_league(small_class(2), hands=200, **QUICK)["unmade"]
    assert (standing.faults, standing.flagged, standing.place) == (4, True, 3)


def test_a_runoff_is_not_decided_by_fleecing_the_weakest():
    write(
        "class/fleecer.py",
        "return AllIn() if 'weakest' in spot.setup.names and preflop_top(spot.cards) < 0.3 "
        "else Fold()",
    )
    write("class/solid.py", "return Call()")
    write("class/weakest.py", "return Call()")
    total = run_league("class", hands=600, out="run", **QUICK)
    runoff = run_league("class", reuse="run", rank_by="runoff")
    assert (list(total), total.winner) == (["fleecer", "solid", "weakest"], "fleecer")
    assert [(each.name, each.place_range) for each in runoff.standings[:2]] == [
        ("solid", (1, 1)),
        ("fleecer", (2, 2)),
    ]


def test_ranges_of_places_cover_the_true_places():
    rng, truth, missed = random.Random(1), [0, 0.1, 0.2, 3, 3.1, 12], 0
    for _ in range(400):
        margin = 2.64  # for 95% over six at once
        ranks = by_total({n: Estimate(rng.gauss(true, 1), margin) for n, true in enumerate(truth)})
        missed += any(not ranks[n].best <= 6 - n <= ranks[n].worst for n in range(6))
    assert missed <= 20 and ranks[5] == (1, 1, 1)


def test_those_who_are_exactly_level_share_a_place():
    scores = {"a": Estimate(5, 1), "b": Estimate(0, 1), "c": Estimate(0, 1)}
    runoff = by_runoff(list(scores), lambda field: {name: scores[name] for name in field})
    assert by_total(scores) == runoff == {"a": (1, 1, 1), "b": (2, 2, 3), "c": (2, 2, 3)}


def test_the_terminal_fits_100_columns():
    for name in "横" * 50 + "1", "横" * 50 + "2", "x" * 60:
        write(f"class/{name}.py", "return AllIn()")
    write("class/bad.py", "return 1 / 0")
    write("class/worse.py", "return (")
    output = yokohama("league", "class", "--hands", 20, "--no-isolate", "--no-store").stdout
    assert max(map(cell_len, output.splitlines())) <= 100
    assert "横1" in output and "横2" in output and "flagged" in output and "Refused worse" in output


def test_an_entrants_page_has_neither_the_seed_nor_hidden_cards(new_page):
    write(f"class/{HTML_NAME}.py", playing(0.6))
    write("class/leaky.py", "raise ValueError(f'private {spot.cards}')")
    write("class/broken.py", "return (")
    run_league(small_class(2), ["maniac"], 60, out="run", **QUICK)
    yokohama("report", "run")
    page = new_page(Path("run.html").absolute().as_uri())
    assert page.locator(".heat td[title]").count() == 20 and not page.locator("h2 ~ p img").count()
    links = page.locator("a[href^=run-entrants]")
    pages = dict(zip(links.all_inner_texts(), [a.get_attribute("href") for a in links.all()]))
    assert set(pages) == {HTML_NAME, "leaky", "broken", "s0", "s1", "Maniac"}
    assert "line 5: SyntaxError" in Path(pages["broken"]).read_text()
    own = new_page(Path(pages[HTML_NAME]).absolute().as_uri())
    assert own.locator("h1").inner_text() == HTML_NAME

    text, run = Path(pages["Maniac"]).read_text(), load_run("run")
    assert "secret-seed" not in text and "private" not in text
    replays = json.loads(re.search(r'id="replays".*?>(.*?)</script>', text)[1])
    hands = [run.hand(int(each["title"].split()[1][:-1])) for each in replays]
    assert len({(hand.heat, hand.number) for hand in hands}) == 10
    for hand, replay in zip(hands, replays):
        other, (*before, last) = 1 - hand.players.index("Maniac"), replay["scenes"]
        assert not any(card in json.dumps(before).split('"') for card in hand.cards[other])
        assert any(last["seats"][other]["cards"]) == bool(hand.record.shown)


def test_a_league_can_be_extended():
    run_league(small_class(3), hands=20, heat_size=4, out="run", **QUICK)
    longer = run_league("class", hands=40, heat_size=4, **QUICK)
    rates = {each.name: each.bb_per_100 for each in resume("run", hands=40).standings}
    assert rates == {each.name: each.bb_per_100 for each in longer.standings}


def test_check_takes_a_folder_and_several_bots():
    write("class/good.py")
    write("class/bad.py", "return 1 / 0")
    write("class/syntax.py", "return (")
    output = yokohama("check", "class", "rock", "--spots", 5, "--no-isolate", status=1).stdout
    for words in "bad: 1 problem", "good: no problems", "syntax: refused", "2 of 4 passed":
        assert words in output


def test_json_has_the_standings_fields():
    result = as_json("league", small_class(2), "--hands", 4, "--no-isolate", "--no-store")
    fields = {"place", "place_range", "bb_per_100", "ci95", "faults", "source"}
    assert fields < result["standings"][0].keys() and result["refused"] == []


def test_check_does_not_pass_a_class_by_taking_it_for_one_bot():
    write("class/ann.py")
    Path("class/cy.py").write_text("def (")
    check = ["check", "class", "--spots", 5, "--no-isolate"]
    assert "1 of 2 passed" in yokohama(*check, status=1).stdout
    write("class/bot.py")
    assert "does not import ann.py, cy.py" in yokohama(*check).stdout
    assert "2 of 3 passed" in yokohama(*check, "--entrants", status=1).stdout


def test_a_programs_faults_are_summed_up_by_their_cause():
    mit("die", "class/dying")
    table = ["--hands", 40, "--big-blinds", 200, "--allow-read", CLIENT, "--no-store"]
    output = " ".join(yokohama("league", "class", "--bot", "rock", *table).stdout.split())
    assert "dying had faults" in output and "status 1" in output
