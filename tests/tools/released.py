"""Holds this code to a release: released.py OLD_CHECKOUT OLD_PYTHON [PART...], in a scratch folder.

The parts are `examples`, which runs the release's own docs on this code; `runs`, in which the
release stores each kind of run, and this code must read the same from a read-only folder; and
`live`, in which the release begins a contest and rooms, and this code carries them on.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from contextlib import chdir, contextmanager
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from support import commands
from support.commands import start, wait_until, write_bot, yokohama
from support.contest import fold_turns, host, on_turn
from support.live import Entrant, Guest, calling, client, serve
from test_docs import run_blocks

checkout, old_python = Path(sys.argv[1]).resolve(), os.path.abspath(sys.argv[2])
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
READ = """
import json, sys, yokohama
def read(run):
    fields = "id heat game number players button purses cards board history awards net adjusted_net"
    hands = [
        {"text": str(hand)} | {name: list(map(str, value)) if name == "history" else repr(value)
        for name in fields.split() for value in [getattr(hand, name)]}
        for hand in run.hands()
    ]
    result = run.result.as_dict()
    del result["path"]
    result.pop("verdict", None)  # whose wording may change
    tables = {name: run.table(name).to_pydict() for name in ("hands", "actions", "faults")}
    return {"result": result, "hands": hands, "tables": tables}
print(json.dumps({name: read(yokohama.load_run(name)) for name in sys.argv[1:]}))
"""
USE = """
import os, sys, tempfile
from yokohama.cli import exit_status
for name in sys.argv[1:]:
    assert not os.access(os.path.dirname(name), os.W_OK)
    with tempfile.TemporaryDirectory() as out:
        for command in (
            f"report {name} -o {out}/a.html",
            f"replay {name} --hand 2",
            f"export {name} --format csv -o {out}/csv",
            f"export {name} --format parquet -o {out}/parquet",
            *[f"export {name} --format phh -o {out}/a.phhs", f"verify {out}/a.phhs"]
            * all(game not in name for game in ("draw", "kuhn", "leduc", "contest")),
        ):
            assert exit_status(command.split()) == 0, command
"""
FAULTY = """
print("thinking é", spot.cards)
luck = self.rng.random()
return 1 / 0 if luck < 0.02 else Bet(1) if luck < 0.04 else Call() if spot.to_call else Check()
"""
RUNS = {  # those that a release does not know are passed over
    "match": "match shark rock faulty.py --hands 300",
    "pairs": "match rock mixer caller --seats 2 --hands 300",
    "plain": "match rock faulty.py --hands 200 --no-duplicate --isolate",
    "decided": "match maniac mixer --hands 3000 --until-decided",
    "draw": "match rock faulty.py --variant draw --suitless --hands 200",
    "tournament": "run turbo --bot faulty.py --bot rock --copies 5 --seats 6",
    "repeated": "run heads-up --repeat 4",
    "unfinished": "match rock faulty.py --hands 100000000 --heat-size 50 --workers 1",
    "omaha": "match caller maniac --variant omaha --hands 100",
    "limit": "match rock faulty.py --betting limit --ante 1 --hands 200 --own-streams",
    "kuhn": "match mixer faulty.py --variant kuhn --hands 200",
    "leduc": "match mixer faulty.py --variant leduc --hands 200",
    "comparison": "compare faulty.py rock --against mixer profiler --hands 400",
    "sweep": "sweep shark --vary bluff=0,0.5 --against faulty.py --hands 200",
    "league": "league class --bot rock --hands 100",
    "reused": "league class --bot rock --bot mixer --reuse runs/league",
}
FAILED = []


@contextmanager
def as_released():
    commands.COMMAND[0] = old_python
    try:
        yield
    finally:
        commands.COMMAND[0] = sys.executable


def run_console(block):
    for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, *shown = example.splitlines()
        done = subprocess.run(command, shell=True, capture_output=True, text=True)
        expected = re.search(r"# exits with (\d+)", command)
        assert done.returncode == (int(expected[1]) if expected else 0), (command, done.stderr)
        for line in shown:
            if line.strip(". ") not in done.stdout + done.stderr:
                print(f"  no longer printed by {command}:\n    {line}")


def examples():
    for page in checkout / "README.md", *sorted(checkout.glob("docs/**/*.md")):
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            script = run_blocks(page, run_console)
            subprocess.run([sys.executable, "-c", script], check=True, stdout=subprocess.DEVNULL)
        print(f"{page.name} runs", flush=True)


def differences(old, new, place=""):
    """Where something that the release gave is missing or changed. Fields may be added."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            yield from differences(value, new.get(key, "missing"), f"{place}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for theirs, ours in zip(old, new):
            yield from differences(theirs, ours, place)
    elif old != new:
        yield place, f"{old!r:.300} is now {new!r:.300}"


def check_read_whole(folder):
    paths = [str(path) for path in sorted(folder.iterdir()) if path.name.isalpha()]
    stored = {path: path.read_bytes() for path in folder.iterdir() if path.name[-4:] != "-shm"}
    folder.chmod(0o555)
    # Without this capability, root too is bound by the folder's mode.
    python = [*["setpriv", "--bounding-set=-dac_override"] * (not os.getuid()), sys.executable]
    new = json.loads(subprocess.check_output([*python, "-c", READ, *paths]))
    used = subprocess.run([*python, "-c", USE, *paths], capture_output=True, text=True)
    assert not used.returncode, used.stderr
    folder.chmod(0o755)
    assert all(path.read_bytes() == data for path, data in stored.items())
    for path, old in json.loads(subprocess.check_output([old_python, "-c", READ, *paths])).items():
        changed = dict(differences(old, new[path]))
        print(f"{path}: {len(old['hands']):,} hands, {len(changed)} fields changed", flush=True)
        for place, change in changed.items():
            print(f"    {place}: {change}")
        assert old["hands"]
        FAILED.extend(changed)


def runs():
    for file in "faulty.py", "class/ann.py", "class/bo.py":
        write_bot(FAULTY, file=file)
    Path("class/cy.py").write_text("def (")
    for name, command in RUNS.items():
        with as_released(), start(*command.split(), "--out", f"runs/{name}") as process:
            if name == "unfinished":
                log = Path(f"runs/{name}-wal")
                wait_until(lambda log=log: log.exists() and log.stat().st_size > 100_000)
                process.kill()
            errors = process.communicate()[1]
            if process.returncode > 0:
                print(f"{name} was not stored: {errors.strip()}")
    check_read_whole(Path("runs"))


def live():
    write_bot(FAULTY, file="faulty.py")
    contest = "contest", "--out", "live/contest"
    with as_released():
        server = serve(*contest, "--timeout", 60, "--bot", "faulty.py")
    with client(server.url) as http:
        teams = [Entrant(http, name) for name in ("Ann", "Bo")]
        host(server, "start")
        for _ in range(7):
            on_turn(*teams).move("fold")
        on_turn(*teams)
        server.kill()
    check_read_whole(Path("live"))
    with serve(*contest) as server, client(server.url) as http:
        teams = [Entrant(http, **team.me) for team in teams]
        host(server, "resume")
        wait_until(lambda: fold_turns(teams), 120)
        assert sum(each["purse"] for each in http.get("/standings").json()["standings"]) == 3000
        print("the contest carried on:", teams[0].state()["winning_summary"])
    yokohama("report", "live/contest")

    rooms = "--out", "rooms", "--pace", 0
    with as_released():
        server = serve(*rooms)
    ann = Guest(server.url, "Ann", "den")
    ann.seat("add-bot", "rock")
    while {each["money"] for each in ann.until("new-game", calling)["players"]} == {1000}:
        pass
    while not ann.is_asked(ann.receive()):
        pass
    server.kill()
    before = [frame for frame in ann.frames if frame.get("event") == "new-game"][-1]["players"]
    old_url, old_id = server.url, ann.id
    with serve(*rooms) as server:
        ann.path = ann.path.replace(old_url[4:], server.url[4:])
        ann.connect()
        after = ann.until("new-game")["players"]
        ann.until("game-over", calling)
        ann.close()
    purses = [{each["name"]: each["money"] for each in players} for players in (before, after)]
    assert ann.id == old_id and purses[0] == purses[1], purses
    print("the rooms carried on:", purses[1])


for part in sys.argv[3:] or ("examples", "runs", "live"):
    {"examples": examples, "runs": runs, "live": live}[part]()
sys.exit(bool(FAILED))
