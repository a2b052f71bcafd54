"""Tries a bot on generated spots, and shrinks each kind of failure to its smallest."""

import os
import random
import shutil
from contextlib import suppress
from time import monotonic
from typing import Any

import hypothesis
from attrs import evolve, fields_dict, frozen
from hypothesis import strategies as st

from yokohama.bots.entries import Bot, BotLike, Entry, as_entries
from yokohama.bots.parameters import Parameters, enter_with
from yokohama.bots.registry import find_spec
from yokohama.bots.specs.programs import ProgramSpec
from yokohama.bots.submissions.opening import as_submitted, open_submission
from yokohama.errors import InputError
from yokohama.experiments.execution.options import RunOptions
from yokohama.experiments.execution.runner import run_plan
from yokohama.experiments.kinds import kind_named
from yokohama.guard.faults import BENCHED, Fault
from yokohama.keywords import naming_keywords
from yokohama.messages import Move
from yokohama.messages.answers import spell
from yokohama.messages.mix import Mix
from yokohama.poker.variants import VARIANTS
from yokohama.schema import check_range, structure
from yokohama.settings import Loading, MatchSettings, RuleSettings, Settings
from yokohama.testing.guarded import ask_guarded
from yokohama.testing.helpers import why_illegal
from yokohama.testing.script import Script, Spot
from yokohama.testing.situations import source_of
from yokohama.testing.stateless import broken_promise
from yokohama.testing.strategies import spots as reachable

SLOW = 0.2  # of the timeout: a move that takes longer may miss it on a busy machine
MAX_SPOTS = 10**6
BUDGET_SECONDS = 60
SHRINK_SECONDS = 10


@frozen
class Counterexample:
    # "illegal move", "exception", "timeout", "crash", "slow move", "unrepeatable", "not stateless"
    kind: str
    detail: str
    traceback: str
    spot: Spot | None = None  # a program has none
    seed: int = 0
    test: str = ""  # source code that fails until the problem is fixed, for a Player


@frozen
class Checkup:
    bot: str
    spots: int
    slowest: float | None  # seconds, for a move. A program's are not timed
    problems: tuple[Counterexample, ...]
    caveat: str = ""  # how the game here differs from the one that it was written for


@naming_keywords()
def check_bot(
    bot: BotLike,
    spots: int = 500,
    *,
    parameters: Parameters | None = None,
    league: str = "",
    **settings: Any,
) -> Checkup:
    """Look for illegal moves, exceptions, slow moves, and play that a seed does not repeat.

    A bot that declares `stateless` is also held to that. `settings` are those of the rules, the
    timeouts and isolation. An entrant of the folder `league` is confined as it would be there.
    It tries about `spots` spots, and returns what it found. Raises InputError for a bad setting, or
    a bot that does not load.
    """
    check_range("spots", spots, 1, MAX_SPOTS)
    chosen = structure(settings, Settings)
    folder = league and os.path.abspath(os.path.expanduser(league))
    if program := _program(as_entries([bot])[0], folder):
        table = program[0] | settings | {"parameters": parameters}
        return evolve(_check_program(bot, spots, table, folder), caveat=program[1])
    rules = {name: getattr(chosen, name) for name in fields_dict(RuleSettings)}
    strategy = reachable(**rules)
    if VARIANTS[chosen.variant].has_draw:
        strategy |= reachable(drawing=True, **rules)
    entered = enter_with([bot], 1, _in_league(chosen.loading, folder), parameters)[0]
    search = _CounterexampleSearch(entered, chosen.timeout)
    while search.find(st.tuples(strategy, st.integers(0, 99)), spots):
        pass
    if entered.is_stateless and not search.problems:
        for detail in broken_promise(entered, chosen, spots):
            search.problems.append(Counterexample("not stateless", detail, ""))
    return Checkup(search.bot.name, len(search.tried), search.slowest, tuple(search.problems))


def _program(entry: Entry, league: str) -> tuple[dict[str, Any], str] | None:
    """A program's own table and its caveat, or None for a bot that is no program."""
    opened = open_submission(entry.bot, league)
    try:
        spec = find_spec(opened.bot if opened else entry.bot)
        return (spec.own_table(), spec.caveat) if isinstance(spec, ProgramSpec) else None
    except InputError as error:
        raise InputError(as_submitted(str(error))) from None
    finally:
        if opened and opened.folder:
            shutil.rmtree(opened.folder, ignore_errors=True)


def _check_program(bot: BotLike, hands: int, settings: dict[str, Any], league: str) -> Checkup:
    """Check another engine's program by a match, as it cannot be put in a made-up spot."""
    others = [Entry("mixer", count=settings.get("seats", 2) - 1)]
    parameters = settings.pop("parameters")
    table = structure(settings | {"hands": hands}, MatchSettings)
    bots = enter_with([bot, *others], 1, _in_league(table.loading, league), parameters)
    result = run_plan(kind_named("match").plan("0", bots, table), RunOptions(workers=1))
    name = next(each.name for each in result.standings if each.source != "mixer")
    problems = [
        Counterexample(each.kind, f"{each.first.detail} ({each.times()})", each.first.traceback)
        for each in result.fault_groups
    ]
    return Checkup(name, result.hands, None, tuple(problems))


def _in_league(loading: Loading, league: str) -> Loading:
    return loading._replace(league=league, secrets=(league,)) if league else loading


class _Enough(BaseException):
    """Time is up. Hypothesis would take an Exception for a failure to shrink."""


def _size(case: tuple[Spot, int]) -> tuple[int, int, int]:
    spot, seed = case
    return len(spot.setup.names) + len(spot.history), len(source_of(spot)), seed


class _CounterexampleSearch:
    def __init__(self, bot: Bot, timeout: float) -> None:
        self.bot = bot
        self.problems: list[Counterexample] = []
        self.slowest = 0.0
        # Cached, because Hypothesis gives up on a test whose outcome varies for one input.
        self.tried: dict[tuple[str, int], dict[str, tuple[str, str]]] = {}
        self._timeout = timeout
        self._deadline = monotonic() + BUDGET_SECONDS

    def find(self, cases: st.SearchStrategy[tuple[Spot, int]], count: int) -> bool:
        """Add the smallest case of a new kind of problem. Return whether to look for more."""
        known, kind, deadline = {each.kind for each in self.problems}, "", self._deadline

        smallest: list[tuple[Spot, int]] = []

        def fails(case: tuple[Spot, int]) -> bool:
            nonlocal kind, deadline
            if monotonic() > deadline:
                raise _Enough
            key = source_of(case[0]), case[1]
            if key not in self.tried:
                self.tried[key] = self._try(*case)
            found = [each for each in self.tried[key] if each not in known]
            if found and not kind:
                kind = found[0]
                deadline = monotonic() + (0 if kind == "timeout" else SHRINK_SECONDS)
            if kind in found:
                smallest[:] = [min([*smallest, case], key=_size)]
            return kind in found

        # Its "explain" phase takes longer than shrinking, for notes that nobody would see.
        phases = hypothesis.Phase.generate, hypothesis.Phase.shrink
        options = hypothesis.settings(
            max_examples=count, database=None, deadline=None, phases=phases
        )
        with suppress(hypothesis.errors.NoSuchExample, _Enough):
            hypothesis.find(cases, fails, settings=options, random=random.Random(0))
        for spot, seed in smallest:
            detail, trace = self.tried[source_of(spot), seed][kind]
            test = _test(kind, self.bot, spot, seed, self._timeout) * self.bot.spec.is_player
            self.problems.append(Counterexample(kind, detail, trace, spot, seed, test))
        return kind not in ("", "timeout", "slow move")

    def _try(self, spot: Spot, seed: int) -> dict[str, tuple[str, str]]:
        script, step = Script.of_spot(spot), len(spot.history)
        found: dict[str, tuple[str, str]] = {}
        answers: list[Move | Mix] = []
        for _ in range(2):
            trial = script, spot.seat, seed, self._timeout, step
            heard, seconds, _ = ask_guarded(self.bot, *trial)
            for fault in heard.faults:
                found.setdefault(
                    fault.kind, (f"in {fault.method}: {fault.detail}", fault.traceback)
                )
            failures = {at: answer for at, answer in heard.asked if isinstance(answer, Fault)}
            for at, failure in failures.items():
                if failure.kind == BENCHED:  # because of a fault that has been reported
                    continue
                # An exception at an earlier spot is left to be found at that spot.
                if failure.kind != "exception" or at == min(failures) == step:
                    found.setdefault(failure.kind, (failure.detail, failure.traceback))
            if found or failures:
                return found
            answers += [
                move for at, move in heard.asked if at == step and not isinstance(move, Fault)
            ]
            self.slowest = max(self.slowest, seconds[step])
            if seconds[step] > SLOW * self._timeout:
                return {"slow move": (f"{seconds[step]:.2f} s of {self._timeout:g} s", "")}
        if reason := why_illegal(script.play(), answers[0]):
            found["illegal move"] = f"{spell(answers[0])}: {reason}", ""
        if answers[0] != answers[1]:
            both = " and then ".join(map(spell, answers))
            advice = "draw from self.rng, and keep all state on self"
            found["unrepeatable"] = f"one seed gave {both}: {advice}", ""
        return found


def _test(kind: str, bot: Bot, spot: Spot, seed: int, timeout: float) -> str:
    given = ", ".join(f"{name}={value!r}" for name, value in bot.parameters.items())
    player = f"{bot.class_name}({given})" if given else bot.class_name
    ask = f"decide({player}, spot{f', seed={seed}' if seed else ''})"
    body = [f"assert_legal({ask}, spot)"]
    if kind == "unrepeatable":
        body = [f"assert len({{repr({ask}) for _ in range(200)}}) == 1"]
    elif kind == "slow move":
        body = ["import time", "start = time.monotonic()", ask]
        body.append(f"assert time.monotonic() - start < {SLOW * timeout:g}")
    elif kind in ("timeout", "crash"):  # which would take the test run with them
        body = ["import multiprocessing"]
        arguments = f"({player}, spot, {seed})"
        body += [f"trial = multiprocessing.Process(target=decide, args={arguments}, daemon=True)"]
        body += ["trial.start()", f"trial.join({timeout + 2:g})", "trial.kill()"]
        body += ["assert trial.exitcode == 0"]
    lines = [f"def test_{kind.replace(' ', '_')}():", f"spot = {source_of(spot)}", *body]
    return "\n    ".join(lines)
