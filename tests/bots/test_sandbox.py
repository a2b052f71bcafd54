"""What a confined bot cannot do, and still can. Each tries it on this test's own things."""

import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
import textwrap
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from support import league
from support.commands import program, wait_until
from support.real_bots import bot

from yokohama import InputError, run_league, run_match
from yokohama.bots.processes import supervisor
from yokohama.bots.processes.protocol import MAX_WRITTEN
from yokohama.bots.processes.sandbox import landlock, sandbox

pytestmark = pytest.mark.skipif(
    not landlock.version() and not os.environ.get("CI"), reason="this system has no Landlock"
)


def attempt(code, bots=("caller",), file="hero/bot.py", **options):
    """What one confined life prints in running the code, and its fault if it has one."""
    body = f"def on_start_round(self, notice):\n{textwrap.indent(textwrap.dedent(code), '    ')}"
    Path(file).parent.mkdir(exist_ok=True)
    Path(file).write_text(bot(top="import socket, subprocess, tempfile", body=body))
    hands, settings = [], {"isolate": True, "duplicate": False, "timeout": 60} | options
    result = run_match([file, *bots], settings.pop("hands", 1), on_hand=hands.append, **settings)
    printed = "".join(r.text for hand in hands for r in hand.remarks if r.player == "B")
    return printed.strip(), result.faults[0].detail if result.faults else ""


@pytest.fixture
def secret(tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (path := tmp_path / "elsewhere/secret").write_text("hidden")
    return path


@pytest.fixture(params=["this kernel", "the first Landlock"])
def kernel(request, monkeypatch):
    if request.param != "this kernel":
        monkeypatch.setattr(landlock, "version", lambda: 1)


def test_it_cannot_read_elsewhere_unless_allowed(secret, kernel):
    code = f"print(open({str(secret)!r}).read())"
    printed, fault = attempt(code)
    assert not printed and f"--allow-read {secret}" in fault
    assert attempt(code, allow_read=secret.parent) == ("hidden", "")
    assert attempt(code, sandbox=False) == ("hidden", "")


@pytest.mark.parametrize(
    "code",
    [
        "open(PATH, 'w')",
        "os.remove(PATH)",
        "os.rename(PATH, PATH + '2')",
        "os.truncate(PATH, 0)",
        "os.chmod(PATH, 0o777); raise OSError",
        "os.utime(PATH, (0, 0)); raise OSError",
        "os.link(PATH, HERE / 'mine'); open(HERE / 'mine', 'w')",
        "os.symlink(PATH, HERE / 'mine'); open(HERE / 'mine', 'w')",
        "subprocess.run(['sh', '-c', 'echo x > ' + PATH], check=True)",
        "os.mkdir(PATH + '2')",
    ],
)
def test_it_cannot_change_what_it_may_read(code, secret):
    before = secret.stat()
    assert attempt(code.replace("PATH", repr(str(secret))), allow_read=secret.parent)[1]
    after = secret.stat()
    assert list(secret.parent.iterdir()) == [secret] and secret.read_text() == "hidden"
    assert (after.st_mode, after.st_mtime_ns) == (before.st_mode, before.st_mtime_ns)


@pytest.mark.parametrize("mode", ["O_RDONLY", "O_ACCMODE"])
def test_it_cannot_empty_a_file_by_opening_it(mode, secret, kernel):
    code = f"open('own', 'w'); print('ok'); os.open({str(secret)!r}, os.{mode} | os.O_TRUNC)"
    printed, fault = attempt(code, allow_read=secret.parent)
    assert printed == "ok" and fault and secret.read_text() == "hidden"


@pytest.mark.parametrize("name", ["run.sqlite", "rival.py", ".env", "runs/old", "match.toml"])
def test_its_folder_lacks_runs_hidden_files_and_other_bots(name, tmp_path):
    Path("hero/runs").mkdir(parents=True)
    for each in ".env", "runs/old", "data":
        Path("hero", each).write_text("text")
    Path("hero/match.toml").write_text("seed = 'private'")
    Path("hero/rival.py").write_text(bot().replace("class B", "class Rival"))
    code = f"""
        print((HERE / "data").read_text(), (HERE / {name!r}).exists())
        open({str(tmp_path / "hero" / name)!r})
    """
    printed, fault = attempt(
        code, ["hero/rival.py"], out="hero/run.sqlite", config="hero/match.toml"
    )
    assert printed == "text False" and "PermissionError" in fault


def test_in_the_home_it_has_only_its_modules(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "hero"))
    Path("hero").mkdir()
    Path("hero/taxes").touch()
    Path("hero/helper.py").touch()
    assert attempt("import helper; print(*sorted(os.listdir(HERE)))") == ("bot.py helper.py", "")


def test_an_entrant_has_only_its_own_submission(tmp_path):
    tries = "print(*sorted(os.listdir(os.path.dirname(__file__)))); return Call()"
    league.write("class/ann.py", tries, "import os")
    league.write("class/bo/bot.py", tries, "import os")
    Path("class/bo/data").touch()
    Path("class/bo/link").symlink_to(tmp_path / "class/ann.py")
    league.write("class/copier.py", top="import ann")
    league.write("class/linker/bot.py", top="import ann")
    Path("class/linker/ann.py").symlink_to("../ann.py")
    league.write("class/reader.py", top=f"open({str(tmp_path / 'class/ann.py')!r})")
    hands = []
    result = run_league("class", hands=2, on_hand=hands.append)
    listed = {(r.player, r.text.strip()) for hand in hands for r in hand.remarks}
    assert listed == {("ann", "ann.py"), ("bo", "bot.py data")}
    assert [each.name for each in result.refused] == ["copier", "linker", "reader"]


def test_what_it_writes_is_private_and_kept_only_on_request():
    code = """
        for path in HERE / "notes", Path(tempfile.gettempdir(), "scratch"):
            print(path.exists(), end=" ")
            path.write_text("x")
        (HERE / "data").write_text("changed")
    """
    Path("hero").mkdir()
    Path("hero/data").write_text("original")
    builds = set(os.listdir(supervisor.scratch_folder()))  # of programs not yet collected
    assert attempt(code, hands=2, heat_size=1) == ("False False False False", "")
    assert sorted(os.listdir("hero")) == ["bot.py", "data"]
    assert set(os.listdir(supervisor.scratch_folder())) <= builds
    attempt(code, keep_output="kept")
    kept = {str(path) for path in Path("kept").rglob("*") if path.is_file()}
    assert kept == {f"kept/B/heat-1-game-1/{name}" for name in ("data", "notes", "tmp/scratch")}
    assert Path("hero/data").read_text() == "original"


def test_a_large_file_is_shared_and_read_only():
    Path("hero").mkdir()
    Path("hero/model").write_bytes(bytes(2 << 20))
    printed, fault = attempt("print(len((HERE / 'model').read_bytes())); open(HERE / 'model', 'w')")
    assert int(printed) == Path("hero/model").stat().st_size == 2 << 20 and "large files" in fault


def test_what_it_writes_has_a_limit(monkeypatch):
    assert "File too large" in attempt(f"open(HERE / 'big', 'w').truncate({MAX_WRITTEN + 1})")[1]
    monkeypatch.setattr(supervisor, "MAX_WRITTEN", 1 << 20)
    fills = (
        "for n in range(30): (HERE / str(n)).write_bytes(bytes(99_999))\nos.read(os.pipe()[0], 1)"
    )
    assert "to its private folders, and was killed" in attempt(fills)[1]


@pytest.mark.parametrize(
    "code",
    [
        "os.kill(PID, 15)",
        "print(open('/proc/PID/cmdline').read())",
        "print(open('/proc/PID/environ').read())",
        "open('/proc/PID/mem', 'rb')",
        "os.setpriority(os.PRIO_PROCESS, PID, 19)",
        "import resource; resource.prlimit(PID, resource.RLIMIT_NOFILE, (1, 1))",
    ],
)
def test_it_cannot_signal_or_inspect_a_process(code, kernel):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
        printed, fault = attempt(code.replace("PID", str(other.pid)))
        assert fault and not printed and other.poll() is None


def test_it_cannot_leave_a_process_behind():
    pid, fault = attempt("print(subprocess.Popen(['sleep', '999'], start_new_session=True).pid)")
    assert not fault
    wait_until(lambda: not psutil.pid_exists(int(pid)), 10)


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM], ids=["tcp", "udp"])
def test_it_cannot_use_the_network_unless_allowed(kind, kernel):
    with socket.socket(type=kind) as server:
        server.bind(("127.0.0.1", 0))
        if kind == socket.SOCK_STREAM:
            server.listen()
        code = f"socket.socket(type={int(kind)}).connect({server.getsockname()})"
        assert "--allow-network" in attempt(code)[1]
        assert not attempt(code, allow_network=True)[1]


def test_it_cannot_reach_a_local_socket(tmp_path):
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as server:
        server.bind(f"{folder}/s")
        server.listen()
        assert "Permission" in attempt(f"socket.socket(socket.AF_UNIX).connect('{folder}/s')")[1]


def test_a_program_reaches_only_its_own_port_and_its_build_is_confined(secret):
    from support.programs import mit

    with socket.create_server(("127.0.0.1", 0)) as server:
        connects = f"import socket; socket.create_connection({server.getsockname()})"
        Path("p.py").write_text(connects)
        with pytest.raises(InputError, match=r"PermissionError.*allow_network|allow_net.*Perm"):
            run_match([f"acpc:{sys.executable} p.py", "caller"], 2)
    build = [sys.executable, "-c", f"open({str(secret)!r})"]
    with pytest.raises(InputError, match=r"does not build: PermissionError.*`allow_read`"):
        run_match([mit(build=build), "caller"], 2, big_blinds=200)


def test_a_build_cannot_open_the_users_file_to_others(secret):
    from support.programs import mit

    secret.chmod(0o600)
    run_match([mit(build=["chmod", "755", str(secret)]), "caller"], 2, big_blinds=200)
    assert secret.stat().st_mode & 0o777 == 0o600


def test_a_program_is_built_once_in_a_copy():
    from support.programs import mit

    program("cc")
    folder = Path(mit(build=["sh", "-c", "cc -o made main.c && ./made"]).removeprefix("mit:"))
    (folder / "main.c").write_text("int main(void) { return 0; }")
    assert not run_match([folder, "caller"], 2, big_blinds=200).faults
    assert not (folder / "made").exists()


@pytest.mark.parametrize(
    "code",
    [
        "import numpy; print(int(numpy.linalg.det(2 * numpy.eye(2)).round()))",
        "import sqlite3; print(*sqlite3.connect(HERE / 'db').execute('select 4').fetchone())",
        "print(subprocess.getoutput(sys.executable + ' -c \"print(4)\"'))",
        "import multiprocessing; print(*multiprocessing.Pool(1).map(abs, [-4]))",
        "import asyncio; print(asyncio.run(asyncio.sleep(0, 4)))",
        "open('relative', 'w').write('4'); print(open('relative').read())",
        "import shutil; shutil.copy2(__file__, tempfile.mkdtemp()); print(4)",
        "import faulthandler; faulthandler.enable(); print(4)",
    ],
)
def test_what_it_still_can(code):
    assert attempt(code) == ("4", "")


def test_it_can_start_a_program_on_the_users_path(tmp_path, monkeypatch):
    Path("tools").mkdir()
    Path("tools/solver").write_text("#!/bin/sh\necho 4")
    Path("tools/solver").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "tools"), prepend=os.pathsep)
    assert attempt("print(subprocess.getoutput('solver'))") == ("4", "")


def test_it_can_read_a_large_database_in_wal_mode():
    Path("hero").mkdir()
    with closing(sqlite3.connect("hero/db")) as made:
        made.executescript("pragma journal_mode = wal; create table t as select zeroblob(2000000)")
    code = "import sqlite3; print(*sqlite3.connect(HERE / 'db').execute('select 4 from t'))"
    assert attempt(code) == ("(4,)", "")


def test_an_ordinary_user_is_confined_too():
    if os.geteuid():
        pytest.skip("every other test here is running as one")
    # Root's own folders may hold the interpreter, so the user is given the right to pass through.
    setpriv, folder = program("setpriv"), Path(tempfile.mkdtemp())
    try:
        (folder / "hero").mkdir()
        (folder / "secret").write_text("hidden")
        (folder / "hero/bot.py").write_text(bot(f"open({str(folder / 'secret')!r}) and Call()"))
        shutil.chown(folder, 65534)
        user = "--reuid=65534", "--regid=65534", "--clear-groups"
        rights = "--inh-caps=+dac_override", "--ambient-caps=+dac_override"
        match = sys.executable, "-B", "-m", "yokohama", "match", "hero", "caller", "--hands", "2"

        def output(*options):
            command = [setpriv, *user, *rights, *match, "--isolate", "--no-store", *options]
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
            return done.stdout

        assert "--allow-read" in output() and "Error" not in output("--allow-read", "secret")
    finally:
        shutil.rmtree(folder)


def test_where_files_cannot_be_confined_a_league_refuses_and_named_bots_run(monkeypatch, capsys):
    monkeypatch.setattr(landlock, "version", lambda: 0)
    sandbox._say_shortcomings.cache_clear()
    league.write("class/ann.py")
    with pytest.raises(InputError, match="`sandbox=False`"):
        run_league("class", ["caller"], 2)
    assert run_league("class", ["caller"], 2, sandbox=False).finished
    assert not capsys.readouterr().err
    assert run_match(["class/ann.py", "caller"], 2, isolate=True).finished
    assert capsys.readouterr().err.count("not confined") == 1


def test_an_older_kernel_says_what_it_leaves_free(monkeypatch, capsys):
    monkeypatch.setattr(landlock, "version", lambda: 3)
    sandbox._say_shortcomings.cache_clear()
    attempt("pass")
    assert "can still use the network, if it is an ACPC" in capsys.readouterr().err
