"""What programs may rely on: public.txt pins the names that the docs show.

A line of it is a promise. `python tests/test_public.py` writes the file again.
"""

import ast
import inspect
import re
import subprocess
import sys
import tomllib
from collections import Counter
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
from yokohama.experiments.kinds.benchmark.result import Cost, Mistake
from yokohama.experiments.kinds.comparison.result import Departure, Opponent
from yokohama.experiments.kinds.league.grades import COLUMNS as GRADES
from yokohama.experiments.kinds.league.result import LeagueStanding
from yokohama.experiments.kinds.match.result import MatchResult
from yokohama.experiments.kinds.rates.result import RateStanding
from yokohama.experiments.kinds.sweep.result import SweepStanding
from yokohama.experiments.kinds.tournament.result import (
    RepeatedStanding,
    RepeatedTournaments,
    TournamentStanding,
)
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
UNPROMISED_OF["League"] = UNPROMISED_OF["Exploitation"] = {"more_hands", "plain_hands"}  # never set
UNPROMISED_OF |= {name: {"node", "solver", "worths"} for name in ("Point", "Solution")}
# The docs give these classes' fields as those of their public base.
KINDS_OF = {
    "Result": [MatchResult, RepeatedTournaments],
    "Standing": [RateStanding, LeagueStanding, SweepStanding, TournamentStanding, RepeatedStanding],
}
PINNED = Path(__file__).with_name("public.txt")
FOR_MAINTAINERS = "architecture", "contributing"
CONSTRUCTED = "Entry", "Range", "Tournament"
FIXED = "league folder", "league seats", "league until_decided"
BASES = LazyActor, tuple, str, StrEnum, IntEnum, BaseException
MODULES = yokohama, yokohama.envs, yokohama.testing


def arguments(name, function):
    """Compiled functions too. A keyword's place, and the name of a `**`, are no promise."""
    if not (inspect.isroutine(function) and callable(function)):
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
    for name, parts in KINDS_OF.items():
        fields = {field for part in parts for field in attrs.fields_dict(part)}
        yield from (f"{name}.{field}" for field in fields - UNPROMISED)
    for part in Cost, Mistake, Departure, Opponent, Refusal, FaultGroup:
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


def words_in_docs():
    """Every name and option that is written as code, whole: `--output` does not give `--out`."""
    pages = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
    text = "\n".join(p.read_text("utf-8") for p in pages if p.stem not in FOR_MAINTAINERS)
    code = " ".join(re.findall(r"```.*?```|`[^`]+`", text, re.DOTALL))
    return set(re.findall(r"(?<![\w-])--?[a-z][\w-]*|\w+", code))


def promised():
    """The surface, less the members and keywords that no doc shows, even as an option."""
    words = {word.lstrip("-").replace("-", "_") for word in words_in_docs()}
    member = re.compile(r"(?:[A-Z]\w*\.|keyword )([a-z_]+?)(?:_ci95)?\b")
    return sorted({line for line in surface() if words.issuperset(member.findall(line)[-1:])})


def test_the_public_surface_is_as_pinned():
    assert promised() == PINNED.read_text().splitlines()


def test_the_docs_list_every_public_name_and_option():
    reference = (ROOT / "docs/reference/public.md").read_text()
    assert not [name for m in MODULES for name in m.__all__ if f"`{name}`" not in reference]
    options = {flag for line in surface() for flag in re.findall(r" (--[\w-]+)$", line)}
    assert not options - words_in_docs()


def test_no_class_name_is_defined_twice():
    files = [*(ROOT / "yokohama").rglob("*.py"), *(ROOT / "players").glob("*.py")]
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_bytes())))
    names = Counter(node.name.lstrip("_") for node in nodes if isinstance(node, ast.ClassDef))
    assert not [name for name, count in names.items() if count > 1]


def test_help_names_every_variant_and_betting_structure():
    helps = {p.name: p.help for p in typer.main.get_command(app).commands["match"].params}
    for option, names in ("variant", VARIANTS), ("betting", STRUCTURES):
        assert set(names) <= set(re.findall(r"[\w-]+", helps[option]))


def test_a_wheel_has_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = (path.parent.relative_to(ROOT) for path in ROOT.glob("yokohama/**/__init__.py"))
    assert {".".join(folder.parts) for folder in folders} <= set(listed)


def test_help_loads_nothing_heavy():
    code = "import sys, yokohama.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pykka", "attr", "structlog", "yokohama.cards", "fastapi", "pyarrow"} & set(loaded)


if __name__ == "__main__":
    PINNED.write_text("".join(f"{line}\n" for line in promised()))
