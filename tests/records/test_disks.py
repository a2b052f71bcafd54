"""Runs on shared and read-only disks."""

import os
import shutil
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path, PurePosixPath, PureWindowsPath
from tempfile import TemporaryDirectory

import psutil
import pytest
from support.commands import ROOT

from yokohama import InputError, load_run, run_match
from yokohama.records import connection


def play(**options):
    return run_match(["mixer", "rock"], 40, seed=1, heat_size=10, out="run", **options)


@contextmanager
def read_only(*files):
    """Copies, in a folder that cannot be written to, even when the tests run as root."""
    with TemporaryDirectory() as folder:
        for file in files:
            os.chmod(shutil.copy(file, folder), 0o444)
        os.chmod(folder, 0o555)
        user = os.geteuid()
        os.seteuid(user or 65534)
        try:
            yield Path(folder)
        finally:
            os.seteuid(user)


def test_a_run_that_ends_while_it_is_being_read_is_whole_and_opens_read_only():
    with closing(sqlite3.connect(":memory:")) as reader:

        def read(done, total):
            if len(reader.execute("PRAGMA database_list").fetchall()) == 1:
                reader.execute("ATTACH 'run' AS run")

        standings = play(progress=read).standings
        assert load_run("run").standings == standings
        with read_only("run") as folder:
            assert load_run(folder / "run").standings == standings


@pytest.mark.parametrize("name", ["match-1.sqlite", "contest-1.sqlite", "league-2.sqlite"])
def test_an_old_format_opens_from_a_read_only_folder(name):
    old = ROOT / "tests/records/fixtures" / name
    hands = list(load_run(shutil.copy(old, ".")).hands())
    with read_only(old) as folder:
        assert list(load_run(folder / name).hands()) == hands


def test_a_killed_run_in_a_read_only_folder_says_what_to_copy():
    play()
    with closing(sqlite3.connect("run")) as db:
        db.executescript("PRAGMA journal_mode = WAL; CREATE TABLE more (x)")
        with read_only("run", "run-wal") as folder, pytest.raises(InputError, match="and run-wal"):
            load_run(folder / "run")


def test_a_windows_network_path_is_no_host_to_sqlite():
    address = connection.address(PureWindowsPath(r"\\lab\runs\a #1.sqlite"))
    assert address == "file:////lab/runs/a%20%231.sqlite"
    assert connection.address(PureWindowsPath(r"C:\a")) == "file:///C:/a"
    assert connection.is_on_shared_disk(PureWindowsPath(r"\\lab\runs\a"))


@pytest.fixture
def mounts(monkeypatch, tmp_path):
    """The table of mounts that psutil reads on Linux."""
    if not psutil.LINUX:
        pytest.skip("it stands in for /proc")
    monkeypatch.setattr(psutil, "PROCFS_PATH", str(tmp_path))
    (tmp_path / "self").mkdir()
    return tmp_path / "self/mounts"


def test_the_nearest_mount_decides_whether_a_disk_is_shared(mounts):
    mounts.write_text("a / ext4 rw\nb /our\\040lab lustre rw\nc /our\\040lab/tmp xfs rw\n")
    paths = "/run", "/our lab/x/run", "/our lab/tmp/run", "/our labs/run"
    found = [connection.is_on_shared_disk(PurePosixPath(path)) for path in paths]
    assert found == [False, True, False, False]


@pytest.mark.parametrize(("kind", "has_wal"), [("ext4", True), ("nfs4", False)])
def test_a_shared_disk_gets_no_write_ahead_log(mounts, kind, has_wal):
    mounts.write_text(f"disk / {kind} rw 0 0\n")
    seen = []
    play(progress=lambda *_: seen.append(Path("run-wal").exists()))
    assert any(seen) == has_wal


def test_half_a_transaction_in_a_journal_is_undone():
    standings = play().standings
    with closing(sqlite3.connect("run")) as db:
        db.execute("PRAGMA cache_size = 1")  # so that the change reaches the file
        db.execute("UPDATE blocks SET data = zeroblob(100000)")
        shutil.copy("run", "killed")
        shutil.copy("run-journal", "killed-journal")
    assert load_run("killed").standings == standings
