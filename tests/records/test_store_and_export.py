import csv
import resource
import sqlite3
from collections import Counter
from pathlib import Path

import polars
import pyarrow.parquet
import pytest
from attrs import evolve
from pokerkit import HandHistory
from support import commands
from support.bots import Listener, Shared, Wild
from support.cli import as_json, refusal, yokohama

from yokohama import Entry, InputError, NextMove, load_run, run_match, run_tournament, verify
from yokohama.records.file_format import Header
from yokohama.records.heat import Heat
from yokohama.records.store import Store

NAME = "=1+1 \"'); DROP TABLE bots;-- <b>é😀\\"


class Noisy(Wild):
    def next_move(self, spot):
        print("thinking")
        if self.rng.random() < 0.1:
            raise ValueError("\ud800 @cmd")
        return super().next_move(spot)


@pytest.fixture
def played():
    hands = []
    bots = [Entry(Noisy, NAME), Wild, "rock"]
    return run_match(bots, 450, seed=1, heat_size=60, out="run", on_hand=hands.append), hands


def test_all_that_a_heat_says_of_its_bots_is_stored():
    facts = {"folded_hands": Counter(A=3), "remembering": {"A", "B"}, "carried_over": {"B": "x"}}
    heat = Heat(0, summary=[], prints_dropped={"A": 1}, **facts)
    with Store.create(Path("run"), Header("match", "1", {}, [])) as store:
        store.add(heat)
    with Store(Path("run")) as store:
        [found] = store.heats(list)
        assert evolve(found, fault_groups=heat.fault_groups) == heat


def test_a_stored_run_gives_back_all_that_was_played(played):
    result, hands = played
    run = load_run("run")
    assert (run.standings, run.result.printed) == (result.standings, result.printed)
    for stored, hand in zip(run.hands(), hands, strict=True):
        assert (stored.id, stored.record, stored.adjusted_net) == (
            hand.id,
            hand.record,
            hand.adjusted_net,
        )
        assert (stored.remarks, len(stored.faults)) == (hand.remarks, len(hand.faults))
    assert run.hand(333).record == hands[332].record
    assert len(list(run.faults())) == result[NAME].faults > 20
    assert [path.name for path in Path().iterdir()] == ["run"]
    with pytest.raises(InputError, match="450 hands"):
        run.hand(451)


def test_tables_reach_pandas_polars_csv_and_parquet(played):
    result, hands = played
    run = load_run("run")
    frame = run.table("hands").to_pandas()
    rates = frame.groupby("player").adjusted_net.mean() * 50
    assert rates.to_dict() == pytest.approx({s.name: s.bb_per_100 for s in result.standings})
    assert len(polars.from_arrow(run.table("actions"))) == sum(len(hand.history) for hand in hands)
    for format in "csv", "parquet":
        yokohama("export", "run", "--format", format, "-o", "out")
    for name in "hands", "actions", "faults":
        assert pyarrow.parquet.read_table(f"out/{name}.parquet") == run.table(name)
        with open(f"out/{name}.csv", encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
        assert len(rows) == len(run.table(name)) and f"'{NAME}" in {row["player"] for row in rows}


@pytest.mark.filterwarnings("ignore:There is no reason")
def test_exported_phh_passes_verify_and_pokerkit_reaches_the_same_stacks(played):
    load_run("run").export("out.phhs", "phh")
    assert verify("out.phhs").passed == 450
    with open("out.phhs", "rb") as file:
        histories = list(HandHistory.load_all(file))
    for history, hand in zip(histories[:200], played[1]):
        odd = sum(award.amount % len(award.winners) for award in hand.awards)
        if odd < 2:  # it gives several odd chips to one winner
            assert list(history)[-1].stacks == history.finishing_stacks
    assert NAME in histories[0].players


def test_a_tournaments_short_blinds_and_antes_survive_phh():
    result = run_tournament([Wild] * 3, config="turbo", seed=1, repeat=5, max_hands=200, out="run")
    load_run("run").export("out.phhs", "phh")
    assert verify("out.phhs").passed == result.hands


def test_a_run_is_stored_by_default_and_never_overwritten():
    path = as_json("match", "rock", "mixer", "--hands", 10)["path"]
    before = Path(path).read_bytes()
    assert Path(path).parent.name == "runs"
    assert "never overwrites" in refusal("match", "rock", "mixer", "--out", path)
    assert "never overwritten" in refusal("report", path, "-o", path)
    assert "never overwritten" in refusal("export", path, "--format", "phh", "-o", path)
    assert as_json("resume", path)["hands"] == 10 and Path(path).read_bytes() == before
    as_json("match", "rock", "mixer", "--hands", 10, "--no-store")
    assert len(list(Path("runs").iterdir())) == 1


@pytest.mark.parametrize("data", [b"", b"hello" * 500])
def test_a_file_that_is_no_run(data):
    Path("junk").write_bytes(data)
    assert "not a Yokohama run" in refusal("resume", "junk")
    assert Path("junk").read_bytes() == data


def test_a_newer_format_and_a_damaged_file(played):
    Path("cut").write_bytes(Path("run").read_bytes()[:30_000])
    assert "damaged" in refusal("report", "cut")
    db = sqlite3.connect("run")
    db.execute("PRAGMA user_version = 4")
    db.close()
    assert "upgrade" in refusal("report", "run")


def test_a_full_disk_gets_one_line_and_loses_nothing():
    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (250_000, 250_000))

    match = "match", "mixer", "rock", "--hands", 6000, "--seed", 1
    assert "yokohama resume run" in commands.refusal(*match, "--out", "run", preexec_fn=fill)
    run = load_run("run")
    assert 0 < run.result.hands == len(list(run.hands())) < 6000
    assert as_json("resume", "run")["standings"] == as_json(*match, "--no-store")["standings"]


def test_an_export_goes_through_a_link_and_a_bad_path_gets_one_line(played):
    Path("link").symlink_to("target")
    load_run("run").export("link", "phh")
    assert Path("link").is_symlink() and verify("target").passed == 450
    assert "exists" in refusal("match", "rock", "rock", "--out", ".")
    assert "folder" in refusal("match", "rock", "rock", "--out", "run/x")


@pytest.mark.parametrize("variant", ["holdem", "draw"])
def test_the_actions_table_has_the_pot_and_the_price_that_each_spot_had(variant):
    heard = Shared()
    bots = [Entry(Listener, count=5, parameters={"heard": heard})]
    levels = [{"small_blind": 5, "big_blind": 10, "ante": 2}]
    run_tournament(
        bots, seed=1, repeat=8, purse=40, levels=levels, variant=variant, out="run", workers=1
    )
    spots = [(name, each.pot, each.to_call) for name, each in heard if isinstance(each, NextMove)]
    rows = load_run("run").table("actions").to_pylist()
    moves = [row for row in rows if row["kind"] in ("fold", "check", "call", "bet", "raise")]
    assert [(row["player"], row["pot"], row["to_call"]) for row in moves] == spots != []
