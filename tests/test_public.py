"""What programs may rely on. A line of public.txt is a promise: add lines, and never remove one."""

import inspect
import re
import subprocess
import sys
from enum import IntEnum, StrEnum
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import attrs
import typer
from fastapi.routing import APIRoute
from support.commands import ROOT

import yokohama
import yokohama.envs
import yokohama.testing
from yokohama.cli import app
from yokohama.experiments.execution.options import RunOptions
from yokohama.experiments.grades import COLUMNS as GRADES
from yokohama.experiments.results import Departure, Opponent
from yokohama.live.broker import Broker
from yokohama.live.options import RepositoryOptions
from yokohama.live.rooms.room import GAME_TYPES
from yokohama.live.web.app import make_app
from yokohama.poker.structures import STRUCTURES
from yokohama.poker.variants import VARIANTS
from yokohama.records.fault_groups import FaultGroup
from yokohama.records.tables import COLUMNS
from yokohama.runtime.actor import LazyActor
from yokohama.schema import OWN_SETTINGS
from yokohama.settings import (
    LeagueSettings,
    MatchSettings,
    Refusal,
    TournamentSettings,
)
from yokohama.testing.check import Checkup, Counterexample

UNPROMISED = {"setup", "record", "printed", "last_words", "unit"}
UNPROMISED_OF = {"HandState": {"hand"}, "IllegalMove": {"text"}}
# Inherited from Result, and never set.
UNPROMISED_OF |= {name: {"tournaments", "cross_table"} for name in ("Comparison", "Sweep")}
UNPROMISED_OF["League"] = {"tournaments", "more_hands", "plain_hands"}
UNPROMISED_OF |= {name: {"node", "solver", "worths"} for name in ("Point", "Solution")}
CONSTRUCTED = "Entry", "Range", "Tournament"
FIXED = "league folder", "league seats", "league until_decided"
BASES = LazyActor, tuple, str, StrEnum, IntEnum, BaseException
MODULES = yokohama, yokohama.envs, yokohama.testing


def arguments(name, function):
    """Compiled functions too. A keyword's place, and the name of a `**`, are no promise."""
    if not inspect.isroutine(function):
        return
    listed = [x for x in inspect.signature(function).parameters.values() if x.name != "self"]
    for i, each in enumerate(listed):
        if each.kind is each.KEYWORD_ONLY:
            yield f"{name}() keyword {each.name}"
        elif each.kind is not each.VAR_KEYWORD:
            yield f"{name}() argument {i}: {each.name}"


def set_on_instances():
    """What the docs name, and a class does not show."""

    class Bot(yokohama.Player):
        def next_move(self, spot):
            seen.update(filter(partial(hasattr, self), ("name", "purse", "rng", "log")))
            return yokohama.Call()

    seen = set()
    with TemporaryDirectory() as folder:
        yokohama.run_match([Bot, "caller"], 2, out=Path(folder, "run"))
        run = yokohama.load_run(Path(folder, "run"))
    yield from (f"Player.{name}" for name in seen)
    yield from (f"Run.{n}" for n in ("result", "seed", "settings", "version") if hasattr(run, n))
    solution = yokohama.solve("Ks 9h 4d 2c 7s", ["AA", "QQ"], pot=2, purse=1)
    yield from (
        f"Solution.{n}" for n in {"value", "exploitability", "iterations"} & {*vars(solution)}
    )
    for part in Checkup, Counterexample:
        yield from (f"{part.__name__}.{field}" for field in attrs.fields_dict(part))
    yield f"grades: {' '.join(GRADES)}"


def surface():
    for module in MODULES:
        for name in module.__all__:
            value = getattr(module, name)
            yield f"{module.__name__}.{name}"
            yield from arguments(name, value)
            if isinstance(value, type):
                inherited = {
                    each for base in BASES if issubclass(value, base) for each in dir(base)
                }
                own = {*vars(value), *dir(value)} - inherited - UNPROMISED
                for member in own - UNPROMISED_OF.get(name, set()):
                    if member[0] != "_":
                        yield f"{name}.{member}"
                        yield from arguments(f"{name}.{member}", getattr(value, member))
                if name in CONSTRUCTED:
                    yield from arguments(name, value.__init__)
    for part in Departure, Opponent, Refusal, FaultGroup:
        yield from (f"JSON {part.__name__}.{field}" for field in attrs.fields_dict(part))
    yield from set_on_instances()
    for name, command in typer.main.get_command(app).commands.items():
        yield from (f"{name} {o}" for each in command.params for o in each.opts if o[0] == "-")
        yield name
    server = make_app(Broker())
    for path, methods in server.openapi()["paths"].items():
        yield from (f"{method.upper()} {path}" for method in methods)
    routes = [each for each in server.routes if isinstance(each, APIRoute)]
    pages = [r.path for r in routes if "GET" in r.methods and not r.include_in_schema]
    yield from (f"page {path}" for path in pages if "oauth" not in path)
    yield from (f"WebSocket /poker/{kind}" for kind in GAME_TYPES)
    keywords = {
        "tournament": TournamentSettings,
        "match": MatchSettings,
        "league": LeagueSettings,
        "run": RunOptions,
        "serve": RepositoryOptions,
    }
    for call, cls in keywords.items():
        yield from (
            f"{call} keyword {field}"
            for field in attrs.fields_dict(cls)
            if field not in OWN_SETTINGS and f"{call} {field}" not in FIXED
        )
    yield from (f"table {name}: {' '.join(columns)}" for name, columns in COLUMNS.items())


def test_the_public_surface_is_as_pinned():
    assert sorted(surface()) == Path(__file__).with_name("public.txt").read_text().splitlines()


def test_the_docs_list_every_public_name_and_option():
    reference = (ROOT / "docs/reference.md").read_text()
    assert not [name for m in MODULES for name in m.__all__ if f"`{name}`" not in reference]
    docs = "".join(page.read_text("utf-8") for page in (ROOT / "docs").glob("*.md"))
    options = {flag for line in surface() for flag in re.findall(r" (--[\w-]+)$", line)}
    assert not [flag for flag in options if flag not in docs]


def test_help_names_every_variant_and_betting_structure():
    helps = {p.name: p.help for p in typer.main.get_command(app).commands["match"].params}
    for option, names in ("variant", VARIANTS), ("betting", STRUCTURES):
        assert set(names) <= set(re.findall(r"[\w-]+", helps[option]))


def test_help_loads_nothing_heavy():
    code = "import sys, yokohama.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pykka", "attr", "structlog", "yokohama.cards", "fastapi", "pyarrow"} & set(loaded)
