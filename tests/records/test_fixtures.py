"""Every kind of run, as tests/tools/make_fixtures.py stored it. These must open for ever."""

import json
import shutil
from pathlib import Path

import pytest
from support.cli import yokohama
from support.commands import wait_until
from support.contest import fold_turns, host
from support.fixtures import facts_of
from support.live import Entrant, Guest, calling, client, serve

from yokohama import load_run
from yokohama.experiments.kinds import KINDS
from yokohama.records.file_format import FORMAT

FIXTURES = Path(__file__).parent / "fixtures"


def fixtures(is_wanted):
    paths = [path for path in sorted(FIXTURES.glob("format-*/*.sqlite")) if is_wanted(path.stem)]
    assert paths
    return pytest.mark.parametrize("path", paths, ids=lambda p: f"{p.parent.name}/{p.stem}")


def stored(path):
    """Copies it to `run`, and gives what was noted of it."""
    shutil.copy(path, "run")
    return json.loads(path.with_suffix(".json").read_text())


def assert_holds(found, noted, place=""):
    """Fields may have been added since."""
    if isinstance(noted, dict):
        for name, value in noted.items():
            assert_holds(found[name], value, f"{place}.{name}")
    elif isinstance(noted, list):
        for ours, value in zip(found, noted, strict=True):
            assert_holds(ours, value, place)
    else:
        assert found == pytest.approx(noted, nan_ok=True), place


def test_the_present_format_has_a_fixture_of_every_kind():
    notes = [json.loads(path.read_text()) for path in FIXTURES.glob(f"format-{FORMAT}/*.json")]
    assert {each["result"]["kind"] for each in notes if "result" in each} == set(KINDS)


@fixtures(lambda name: name != "rooms")
def test_a_run_opens_whole_and_is_left_as_it_was(path):
    noted = stored(path)
    assert_holds(facts_of(load_run("run")), {name: noted[name] for name in ("result", "tables")})
    assert yokohama("replay", "run", "--hand", 1).stdout
    assert Path("run").read_bytes() == path.read_bytes()


@fixtures(lambda name: name == "contest")
def test_a_contest_carries_on_with_its_keys_and_chips(path):
    noted = stored(path)
    with serve("contest", "--out", "run") as server, client(server.url) as http:
        teams = [Entrant(http, **each) for each in noted["teams"]]
        host(server, "resume")
        wait_until(lambda: fold_turns(teams))
    result = load_run("run").result
    assert result.hands > noted["result"]["hands"] > 0 and result.standings[0].purse == 150


@fixtures(lambda name: name == "rooms")
def test_rooms_carry_on_with_their_seats_and_chips(path):
    noted = stored(path)
    with serve("--out", "run", "--pace", 0) as server:
        ann = Guest(server.url, "Ann", cookies=noted["cookies"])
        players = ann.until("new-game")["players"]
        ann.until("game-over", calling)
        ann.close()
    assert {each["name"]: each["money"] for each in players} == noted["purses"]
