import random
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest
from support.bots import Wild
from support.cli import refusal
from support.commands import ROOT
from support.stored import reseal

from yokohama import InputError, load_run, run_match
from yokohama.records import blocks
from yokohama.records.heat import Heat
from yokohama.records.store import Store


class Noisy(Wild):
    def next_move(self, spot):
        print("thinking")
        return 1 / 0 if self.rng.random() < 0.2 else super().next_move(spot)


@pytest.fixture
def db():
    run_match([Noisy, Wild], 40, seed=1, heat_size=10, out="run")
    with closing(sqlite3.connect("run", isolation_level=None)) as db:
        db.create_function("compress", 1, lambda text: zlib.compress(text.encode()))
        db.create_function("decompress", 1, lambda data: zlib.decompress(data).decode())
        yield db


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM run",
        "UPDATE run SET seed = NULL",
        "UPDATE run SET settings = NULL",
        "UPDATE run SET settings = '{'",
        "UPDATE run SET settings = '[]'",
        "UPDATE bots SET name = NULL",
        "UPDATE bots SET parameters = 'x'",
        "DELETE FROM heats WHERE heat = 0",
        "UPDATE heats SET hands = NULL",
        "UPDATE heats SET summary = NULL",
        "UPDATE heats SET summary = '{}'",
        "UPDATE heats SET fault_counts = '3'",
        "UPDATE heats SET printed = '[]'",
        "UPDATE faults SET hand = 'x'",
        "DELETE FROM blocks WHERE heat = 0",
        "DELETE FROM blocks WHERE heat = 1",
        "UPDATE blocks SET hands = NULL",
        "UPDATE blocks SET data = NULL",
        "UPDATE blocks SET data = 'text'",
        "UPDATE blocks SET data = substr(data, 1, 50)",
        "UPDATE blocks SET data = compress('{')",
        "UPDATE blocks SET data = compress('[]')",
        "UPDATE blocks SET data = compress('[3]')",
        "UPDATE blocks SET data = compress('[[[], null, []]]')",
        "UPDATE blocks SET data = compress(replace(decompress(data), '[0,', '[7,'))",
        """UPDATE blocks SET data = compress(replace(decompress(data), 'c"', 'x"'))""",
    ],
)
def test_damage_gets_one_line_even_with_the_right_checksums(db, damage):
    db.execute(damage)
    reseal(db)
    assert "run is damaged" in refusal("export", "run", "--format", "phh", "-o", "out")


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE run SET seed = '3'",
        "UPDATE bots SET name = 'Wile' WHERE name = 'Wild'",
        "UPDATE heats SET summary = replace(summary, '1', '3')",
        "UPDATE blocks SET heat = 5",
        "UPDATE faults SET step = step + 1",
        "UPDATE tracebacks SET text = text || '.'",
        "DELETE FROM tracebacks",
        "DELETE FROM heats WHERE heat = 1",
        "ALTER TABLE heats RENAME heat TO heap",
    ],
)
def test_damage_that_is_well_formed_is_found(db, damage):
    db.execute(damage)
    assert "run is damaged" in refusal("export", "run", "--format", "phh", "-o", "out")


def everything():
    run = load_run("run")
    return run.result, run.settings, list(run.hands()), list(run.faults())


def old_contest():
    Path("run").write_bytes((ROOT / "tests/records/fixtures/contest-1.sqlite").read_bytes())


def test_a_contest_gains_checksums_when_it_carries_on():
    old_contest()
    before = everything()
    Store(Path("run"), writing=True).close()
    assert everything() == before
    with closing(sqlite3.connect("run")) as db, db:
        db.execute("UPDATE live SET value = replace(value, '80', '90') WHERE key = 'accounts'")
    with pytest.raises(InputError, match="run is damaged"):
        Store(Path("run"), writing=True)


def test_format_1_with_sums_of_the_wrong_shape_is_damaged():
    Path("run").write_bytes((ROOT / "tests/records/fixtures/match-1.sqlite").read_bytes())
    with closing(sqlite3.connect("run")) as db, db:
        db.execute("UPDATE heats SET summary = json_remove(summary, '$.raw.products[1]')")
    assert "run is damaged" in refusal("resume", "run")


def test_a_flipped_bit_is_refused_or_changes_nothing(db):
    whole, right = Path("run").read_bytes(), everything()
    rng = random.Random(1)
    for at in rng.sample([at for at, byte in enumerate(whole) if byte], 200):
        damaged = bytearray(whole)
        damaged[at] ^= 1 << rng.randrange(8)
        Path("run").write_bytes(damaged)
        try:
            assert everything() == right, at
        except InputError as error:
            assert "damaged" in str(error)


def test_an_error_that_quotes_the_file_is_still_one_line(db):
    db.execute("UPDATE run SET seed = CAST(x'0aff0a' AS TEXT)")
    with pytest.raises(InputError, match="run is damaged") as refused:
        load_run("run")
    assert "\n" not in str(refused.value)


def test_settings_that_cannot_be_used_name_the_file(db):
    db.execute("UPDATE run SET settings = json_set(settings, '$.seats', 'six')")
    reseal(db)
    assert "settings in run (seats must be a whole number" in refusal("resume", "run")


@pytest.mark.parametrize("variant", ["holdem", "draw"])
def test_a_stored_hand_reads_as_it_was_played_and_may_lack_its_last_fields(variant):
    played = []
    run_match([Noisy, Wild], 100, seed=1, variant=variant, out="run", on_hand=played.append)
    assert list(load_run("run").hands()) == played
    record = played[0].record
    assert blocks.unpack(blocks.pack([(record,)]).data) == [(record, None, ())]


def test_a_bug_in_reading_is_not_called_damage(db, monkeypatch):
    monkeypatch.setattr(blocks, "_read_hands", lambda: None)
    with pytest.raises(TypeError):
        load_run("run").hand(1)


def test_a_bug_in_writing_is_not_called_damage(db, tmp_path):
    with Store(tmp_path / "run", writing=True) as store:
        with pytest.raises(TypeError):
            store.add(Heat(2, summary=object()))
        with pytest.raises(sqlite3.ProgrammingError):
            store.add(Heat(2, hands=object()))
