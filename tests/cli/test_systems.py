"""Commands under schedulers, in pipelines and in other shells."""

import io
import multiprocessing
import os
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from support.commands import start, wait_until, write_bot
from support.live import serve

from yokohama import Interrupted, Tournament, load_run, resume, run_match, run_tournament
from yokohama.cli.streams import rule_for
from yokohama.experiments.text_tables import TextTable
from yokohama.text import quoted


def terminate(*_):
    assert signal.getsignal(signal.SIGTERM) != signal.SIG_DFL  # which would end the tests
    os.kill(os.getpid(), signal.SIGTERM)


@pytest.mark.parametrize("how", [["--workers", 1], ["--workers", 2], ["--workers", 2, "--isolate"]])
def test_sigterm_to_a_whole_job_leaves_one_whole_file(how):
    bot = write_bot("return Call()")
    process = start("match", bot, "rock", "--hands", 10**7, "--out", "run", *how)
    try:
        wait_until(lambda: Path("run").exists() and load_run("run").result.hands)
        job = psutil.Process(process.pid)
        for each in [job, *job.children(recursive=True), job]:
            with suppress(psutil.NoSuchProcess):
                each.terminate()
        out, err = process.communicate(timeout=30)
    finally:
        process.kill()
    assert process.returncode == 130 and err.endswith("To finish it: yokohama resume run\n")
    assert "Traceback" not in err
    assert "bb/100" in out and list(Path().glob("run*")) == [Path("run")]
    assert load_run("run").result.hands and not load_run("run").result.faults


@pytest.mark.parametrize("config", [[], ["contest"]])
def test_sigterm_stops_a_server_and_leaves_one_whole_file(config):
    with serve(*config, "--out", "live") as server:
        os.kill(server.process.pid, signal.SIGTERM)
        assert server.process.wait(15) == 130
        assert not list(Path().glob("live-*"))


def test_sigterm_interrupts_a_call_and_the_handler_is_restored():
    for play in [
        lambda: run_match(["mixer", "rock"], 400, heat_size=20, out="run", progress=terminate),
        lambda: resume("run", progress=terminate),
        lambda: run_tournament(["mixer", "rock"], repeat=3, progress=terminate),
        lambda: Tournament(["mixer", "rock"], on_hand=terminate).run(),
    ]:
        with pytest.raises(Interrupted):
            play()
        assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


def test_the_callers_handler_is_left_alone():
    seen = []
    signal.signal(signal.SIGTERM, lambda *_: seen.append(1))
    try:
        assert run_match(["mixer", "rock"], 4, progress=terminate).finished and seen
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


def test_a_run_off_the_main_thread_needs_no_handler():
    with ThreadPoolExecutor() as threads:
        assert threads.submit(run_match, ["mixer", "rock"], 4).result().finished


def test_a_forked_child_still_dies_of_sigterm():
    statuses = []

    def fork(*_):
        context = multiprocessing.get_context("fork")
        child = context.Process(target=signal.raise_signal, args=[signal.SIGTERM])
        child.start()
        child.join()
        statuses.append(child.exitcode)

    run_match(["mixer", "rock"], 2, progress=fork)
    assert set(statuses) == {-signal.SIGTERM}


@pytest.mark.parametrize("is_closed", [False, True])
@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("--help", 0),
        ("bots", 0),
        ("match rock mixer --hands 4", 0),
        ("match rock mixer --hands 4 --json", 0),
        ("match mine.py rock --hands 4 --strict", 1),
    ],
)
def test_the_status_is_the_same_when_nobody_reads_the_output(command, status, is_closed):
    write_bot("return 1 / 0")
    reading, writing = os.pipe()
    os.close(reading)
    close = (lambda: os.close(1)) if is_closed else None
    process = start(*command.split(), stdout=writing, preexec_fn=close)
    os.close(writing)
    assert (process.communicate(timeout=60)[1], process.returncode) == ("", status)


def test_watching_stops_when_its_reader_does():
    with start("match", "rock", "mixer", "--hands", 10**8, "--watch") as process:
        try:
            process.stdout.readline()
            process.stdout.close()
            assert (process.wait(60), process.stderr.read()) == (0, "")
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("system", "path", "expected"),
    [
        ("win32", r"runs\a-1.sqlite", r"runs\a-1.sqlite"),
        ("win32", r"my runs\a&b", r'"my runs\a&b"'),
        ("linux", "my run", "'my run'"),
        ("linux", "-run", "./-run"),
    ],
)
def test_a_path_is_quoted_for_the_systems_shell(monkeypatch, system, path, expected):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", system)
        found = quoted(Path(path))
    assert found == expected


@pytest.mark.parametrize(
    ("encoding", "expected"),
    [
        ("utf-8", ["Player       Won", "─" * 16, "横浜           5", "Longer one    10"]),
        ("ascii", ["Player       Won", "-" * 16, "??           5", "Longer one    10"]),
    ],
)
def test_a_table_is_aligned_in_any_encoding(encoding, expected):
    file = io.TextIOWrapper(io.BytesIO(), encoding, "replace")
    table = TextTable(["Player", "Won"], [["横浜", "5"], ["Longer one", "10"]])
    print(table.as_text(rule_for(file)), file=file)
    file.seek(0)
    assert file.read().splitlines() == expected
