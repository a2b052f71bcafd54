"""Stores a small run of every kind, with what it gives, in tests/records/fixtures/format-N/.

Run it when a format is about to be released. The fixtures of a released one are never made again.
"""

import json
import sqlite3
import sys
import tempfile
from contextlib import chdir, closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.commands import ROOT, write_bot, yokohama
from support.contest import config, host, on_turn
from support.fixtures import facts_of
from support.league import write
from support.live import Entrant, Guest, calling, client, serve
from support.stored import reseal

from yokohama import load_run
from yokohama.records.file_format import FORMAT

FOLDER = ROOT / f"tests/records/fixtures/format-{FORMAT}"
FAULTY = """
luck = self.rng.random()
if luck < 0.1:
    print("déjà vu")
return 1 / 0 if luck < 0.02 else Bet(1) if luck < 0.04 else Mix({Call(): 0.9, Fold(): 0.1})
"""
ASKING = """
stateless = True
@recorded
def ask(self, card):
    if card[0] in "23":
        raise KeyError(card)
    return {"reply": "I call."}
def reply(self, spot):
    try:
        return self.ask(str(spot.cards[0]))["reply"]
    except KeyError:
        return "Fold."
"""
RUNS = {
    "tournament": "run heads-up --bot faulty.py --bot maniac",
    "repeated": "run heads-up --bot caller --bot maniac --repeat 3",
    "match": "match faulty.py profiler rock --hands 90 --heat-size 5",
    "draw": "match faulty.py rock --variant draw --hands 20",
    "omaha": "match faulty.py caller --variant omaha --hands 20",
    "exact": "match caller maniac --variant kuhn --exact --heat-size 10",
    "recorded": "match asking.py mixer --hands 20 --concurrency 4",
    "unfinished": "match asking.py mixer --hands 100 --heat-size 5 --max-calls 40",
    "comparison": "compare faulty.py caller --against mixer --hands 120 --heat-size 6",
    "sweep": "sweep shark --vary bluff=0,0.5 --against caller --hands 20",
    "league": "league class --bot rock --hands 20",
    "benchmark": "benchmark rock --hands 60",
    "exploit": "exploit rock --hands 60 --from-street river",
    "exploit-exact": "exploit caller --variant leduc --heat-size 10",
}


def keep(name, facts):
    target = FOLDER / f"{name}.sqlite"
    target.unlink(missing_ok=True)
    with closing(sqlite3.connect(name)) as db:
        db.executescript("PRAGMA journal_mode = DELETE; PRAGMA page_size = 512")
        db.execute("VACUUM INTO ?", [str(target)])
    assert bytes(ROOT) not in target.read_bytes(), f"{name} names this checkout"
    target.with_suffix(".json").write_text(json.dumps(facts) + "\n")


def runs():
    write_bot(FAULTY, file="faulty.py")
    write_bot("return spot.parse_move(self.reply(spot))", file="asking.py", extra=ASKING)
    write("class/ann.py")
    write("class/bo/bot.py", "return 1 / 0")
    write("class/cy.py", "return (")
    for name, command in RUNS.items():
        status = 130 if name == "unfinished" else 0
        yokohama(*command.split(), "--seed", 1, "--workers", 1, "--out", name, status=status)
        with closing(sqlite3.connect(name)) as db, db:  # take out the path of this checkout
            for table, column in ("run", "settings"), ("bots", "spec"), ("bot_files", "files"):
                db.execute(f"UPDATE {table} SET {column} = replace({column}, ?, '')", [str(ROOT)])
            reseal(db)
        keep(name, facts_of(load_run(name)))


def contest():
    """It is killed in the middle of a hand."""
    server = serve(config(purse=50, timeout=60, hands_per_level=1), "--out", "contest")
    with client(server.url) as http:
        teams = [Entrant(http, name) for name in ("Ann", "Bo", "Cy")]
        host(server, "start")
        for _ in range(3):
            on_turn(*teams).move("fold")
        on_turn(*teams)
        server.kill()
    keep("contest", facts_of(load_run("contest")) | {"teams": [team.me for team in teams]})


def rooms():
    """They are killed at Ann's turn, once somebody is ahead."""
    server = serve("--out", "rooms", "--pace", 0)
    ann = Guest(server.url, "Ann", "den")
    ann.seat("add-bot", "rock")
    purses = {"Ann": 1000}
    while purses["Ann"] == 1000:
        purses = {each["name"]: each["money"] for each in ann.until("new-game", calling)["players"]}
    while not ann.is_asked(frame := ann.receive()):
        if frame.get("event") == "new-game":
            purses = {each["name"]: each["money"] for each in frame["players"]}
    server.kill()
    ann.close()
    keep("rooms", {"cookies": ann.cookies, "purses": purses})


FOLDER.mkdir(exist_ok=True)
with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
    runs()
    contest()
    rooms()
