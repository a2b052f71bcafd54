"""A kind of run that the package does not have, added as docs/design/contributing.md says."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from attrs import frozen
from support.cli import as_json, refusal, yokohama
from support.commands import ROOT
from support.stored import reseal

from yokohama import Interrupted, Result, Standing, load_run, run_match
from yokohama.bots.entries import enter
from yokohama.experiments.execution.options import RunOptions
from yokohama.experiments.execution.runner import run_plan
from yokohama.experiments.kinds import KINDS, kind_named
from yokohama.experiments.kinds.base import Kind
from yokohama.experiments.kinds.tournament.plan import TournamentPlan
from yokohama.experiments.report.parts import ReportPart, Section
from yokohama.experiments.tally import Tally
from yokohama.experiments.text_tables import PLAYER, Column
from yokohama.settings import TournamentSettings


@frozen(kw_only=True)
class RaceSettings(TournamentSettings):
    """Tournaments are played until one bot has won `target` of them."""

    target: int = 2


@frozen(kw_only=True)
class RaceStanding(Standing):
    wins: int


@frozen(kw_only=True, repr=False)
class RaceResult(Result):
    lead: int


class RaceTally(Tally):
    kind = "race"
    summary_type = str  # the winner

    def __init__(self, seed, bots, settings):
        super().__init__(seed)
        self.planned = len(bots) * settings.target
        self._target = settings.target
        self._wins = {bot.name: 0 for bot in bots}

    def is_finished(self):
        return self._target in self._wins.values()

    def _add(self, heat):
        self._wins[heat.summary] += 1

    def result(self):
        names = sorted(self._wins, key=self._wins.get, reverse=True)
        standings = tuple(
            RaceStanding(**self.standing_fields(name), wins=self._wins[name]) for name in names
        )
        lead = standings[0].wins - standings[1].wins
        return RaceResult(**self.result_fields(), standings=standings, lead=lead)


class RacePlan(TournamentPlan):
    def tally(self):
        return RaceTally(self.seed, self.bots, self.settings)

    def play(self, recorder, progress=None):
        heat = super().play(recorder)
        heat.summary = heat.summary[0][0]
        return heat


class RaceKind(Kind):
    name = RaceTally.kind
    settings_class = RaceSettings

    def plan(self, seed, bots, settings):
        return RacePlan(seed, bots, settings)

    def tally(self, store, settings):
        return RaceTally(store.header.seed, store.header.bots, settings)

    def columns(self, result):
        return PLAYER, Column("Tournaments won", lambda each: str(each.wins))

    def report(self, tally, settings, result):
        return ReportPart(
            title=f"First to {settings.target}",
            sections=[Section("The race", self.standings(result), note="<a note>")],
            method=["Nothing was estimated."],
        )


def race(**options):
    plan = RacePlan("1", enter(["maniac", "caller"]), RaceSettings(target=3))
    return run_plan(plan, RunOptions(workers=1, **options))


def test_a_new_kind_is_stored_resumed_loaded_and_reported(monkeypatch):
    monkeypatch.setitem(KINDS, RaceKind.name, f"{__name__}:RaceKind")

    def stop(done, total):
        raise KeyboardInterrupt

    whole = race()
    with pytest.raises(Interrupted):
        race(out="run", progress=stop)
    assert 0 < load_run("run").result.hands < whole.hands

    assert "Tournaments won" in yokohama("resume", "run", "--workers", 1).stdout
    run = load_run("run")
    assert run.standings == whole.standings and len(list(run.hands())) == whole.hands
    data = as_json("resume", "run")
    assert (data["kind"], data["lead"], data["standings"][0]["wins"]) == ("race", whole.lead, 3)
    page = run.report("race.html").read_text("utf-8")
    for text in "<h1>First to 3", "Tournaments won", "&lt;a note&gt;", "Nothing was estimated.":
        assert text in page


@pytest.mark.parametrize("command", ["resume", "report"])
def test_an_unknown_kind_gets_one_line(command):
    run_match(["rock", "mixer"], 2, out="run")
    with closing(sqlite3.connect("run")) as db, db:
        db.execute("UPDATE run SET kind = 'race'")
        reseal(db)
    assert "unknown kind of run, 'race': upgrade" in refusal(command, "run")


def test_resuming_an_unfinished_contest_says_how_to_serve_it():
    shutil.copy(ROOT / "tests/records/fixtures/contest-1.sqlite", "run")
    with closing(sqlite3.connect("run")) as db, db:
        db.execute("""UPDATE live SET value = '{"is_over": false}' WHERE key = 'progress'""")
    assert "yokohama serve contest --out run" in refusal("resume", "run")


def test_only_a_kind_that_has_a_verdict_has_a_winner_in_its_json():
    assert as_json("match", "rock", "mixer", "--hands", 2)["winner"] is None
    assert "winner" not in as_json("run", "--bot", "maniac", "--copies", 2)


def test_each_kind_is_listed_under_the_name_that_it_stores():
    assert [kind_named(name).name for name in KINDS] == list(KINDS)


def test_a_field_of_a_kind_that_is_not_yet_imported_is_none(tmp_path, monkeypatch):
    code = "import yokohama\nclass Relay(yokohama.Standing):\n    laps: int\nRelayKind = object\n"
    (tmp_path / "relay_kind.py").write_text(code)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(KINDS, "relay", "relay_kind:RelayKind")
    standing = Standing(name="Ann", faults=0)
    assert standing.laps is None
    assert not hasattr(standing, "lapse")
