"""Files from each format that has been released. They must open for ever, and never be remade."""

import json
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path
from typing import Any

import httpx
import pytest
from support.live import serve

from yokohama import InputError, load_run, verify
from yokohama.records import migrations
from yokohama.records.store import Store

FIXTURES = Path(__file__).parent / "fixtures"
RUNS = sorted(path.stem for path in FIXTURES.glob("*.json"))


@pytest.mark.parametrize("name", RUNS)
def test_a_stored_run_opens_whole(name):
    expected = json.loads((FIXTURES / f"{name}.json").read_text())
    run = load_run(shutil.copy(FIXTURES / f"{name}.sqlite", "."))
    standings = json.loads(json.dumps(run.result.as_dict()["standings"]))
    for found, stored in zip(standings, expected["standings"], strict=True):
        assert all(found[key] == pytest.approx(value) for key, value in stored.items())
    assert all(
        getattr(run.result, k) == pytest.approx(v) for k, v in expected.get("more", {}).items()
    )
    hands = list(run.hands())
    assert len(hands) == expected["hands"] and len(list(run.faults())) == expected["faults"]
    assert sum(len(hand.remarks) for hand in hands) == expected["remarks"]
    rules = expected["last"][0][-1]
    rules[1] = {False: "no-limit", True: "contest"}.get(rules[1], rules[1])  # format 1 had a flag
    rules += [[]] * (6 - len(rules))  # and no limits
    last = hands[-1].record._replace(actions=hands[-1].history)
    assert json.loads(json.dumps(last)) == [*expected["last"], []]  # with no mixes
    assert len(run.table("actions")) == expected["actions"]
    if run.settings["variant"] == "holdem":
        assert verify(*run.export("out.phhs", "phh")).passed == len(hands)


def test_a_match_in_format_1_is_labelled_with_what_was_done_to_it():
    run = load_run(shutil.copy(FIXTURES / "match-1.sqlite", "."))
    page = run.report("old.html").read_text("utf-8")
    assert run.result.estimate == "all-in luck removed" and "format 1" in run.result.verdict
    assert "all-in luck removed" in page
    assert not [
        words
        for words in ("card luck", "same random numbers", "greatest possible")
        if words in page
    ]


def copy_of(name):
    return Path(shutil.copy(FIXTURES / f"{name}.sqlite", "run"))


def everything(path):
    run = load_run(path)
    with Store(path) as store:
        heats = [(heat.summary, heat.folded_hands) for heat in store.heats(Any)]
        return store.header, heats, run.result, list(run.hands()), list(run.faults())


@pytest.mark.parametrize("name", RUNS)
def test_reading_changes_nothing_and_writing_upgrades_in_place(name):
    path = copy_of(name)
    stored, before = path.read_bytes(), everything(path)
    assert path.read_bytes() == stored and before[2].method == int(name[-1])
    Store(path, writing=True).close()
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (3,)
    assert everything(path) == before


def test_an_upgrade_that_fails_at_the_end_leaves_the_file_as_it_was(monkeypatch):
    stored = copy_of("contest-1").read_bytes()
    monkeypatch.setattr(migrations, "INDEXES", ["CREATE INDEX x ON nothing (x)"])
    with pytest.raises(InputError):
        Store(Path("run"), writing=True)
    assert Path("run").read_bytes() == stored


@pytest.mark.parametrize("is_upgraded", [False, True])
@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE run SET seed = 'other'",
        "UPDATE heats SET summary = replace(summary, '1', '3')",
        "UPDATE faults SET step = step + 1",
        "UPDATE blocks SET heat = 5",
        "DELETE FROM heats",
    ],
)
def test_an_upgrade_does_not_hide_damage(damage, is_upgraded):
    with closing(sqlite3.connect(copy_of("benched-2"))) as db, db:
        assert db.execute(damage).rowcount
    with pytest.raises(InputError, match="run is damaged"):
        Store(Path("run"), writing=is_upgraded).close()
        everything(Path("run"))


def test_old_faults_gain_causes_and_old_heats_their_folded_hands():
    """Hung times out three times from each seat, Unmade's constructor raises, and Low bets 1."""
    _, heats, result, hands, _ = everything(copy_of("benched-2"))
    folds = Counter(
        hand.players[each.seat] for hand in hands for each in hand.history if each.kind == "fold"
    )
    assert sum((folded for _, folded in heats), Counter()) == folds
    assert folds["Hung"] > result["Hung"].faults and folds["Unmade"] > result["Unmade"].faults
    causes = {group.cause for group in result.fault_groups if group.player != "Hung"}
    assert causes == {"KeyError", "a bet of N is below the standing bet of N"}


def test_stored_rooms_reopen():
    with serve("--out", shutil.copy(FIXTURES / "rooms-1.sqlite", "."), "--pace", 60) as server:
        [room] = httpx.get(f"{server.url}/rooms").json()["rooms"]
    assert sorted(seat["name"] for seat in room["seats"] if seat) == ["Ann", "Rock"]
    assert sum(seat["money"] for seat in room["seats"] if seat) == 2000
