from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from yokohama.cli import options

if TYPE_CHECKING:
    from yokohama.testing.check import Checkup


@options.takes(f"{options.RULES} {options.ISOLATION} no_isolate sets timeout load_timeout")
def check(
    bots: Annotated[
        list[str],
        Argument(metavar="BOT...", help=f"Each is {options.BOT}, or a folder of entrants."),
    ],
    spots: Annotated[int, Option(metavar="N", help="How many spots to try.")] = 500,
    entrants: Annotated[
        bool, options.flag("--entrants", "Each is a league's folder, whatever it looks like.")
    ] = False,
    **shared: Any,
) -> None:
    """Try bots on awkward spots, and print the smallest that each gets wrong."""
    from tempfile import TemporaryDirectory

    from hypothesis.configuration import set_hypothesis_home_dir

    from yokohama.bots.entrants import (
        Submission,
        entrants_in,
        holds_entrants,
        passed_over,
        short_name,
        tried_by_name,
    )
    from yokohama.errors import InputError
    from yokohama.schema import check_range, structure
    from yokohama.settings import Refusal, Settings
    from yokohama.testing.check import MAX_SPOTS, Checkup, check_bot
    from yokohama.text import say

    chosen = options.keywords(shared)
    parameters = chosen.pop("parameters", None)
    structure(chosen, Settings)  # so that a wrong option is not blamed on each bot
    check_range("spots", spots, 1, MAX_SPOTS)
    leagues = {bot: entrants_in(bot) for bot in bots if entrants or holds_entrants(bot)}
    for bot in bots:
        if bot in leagues and not leagues[bot]:
            raise InputError(f"{bot} has no entrants: give the folder that holds the bots")
        if bot not in leagues and (
            others := [p.name for p in passed_over(bot) if not p.name.startswith("test_")]
        ):
            say(
                f"Taking {bot} for one bot, which does not import {', '.join(others[:5])}. "
                "For a league's folder, give --entrants."
            )
    is_one, passes = len(bots) == 1 and not leagues, []
    if parameters and not is_one:
        raise InputError("--set is for one bot here: check that one by itself")

    def attempt(each: str | Submission, league: str = "") -> Checkup | Refusal:
        try:
            bot = each.entry() if isinstance(each, Submission) else each
            settings = {"isolate": bool(league)} | chosen
            return check_bot(bot, spots, parameters=parameters, league=league, **settings)
        except InputError as error:
            if is_one:
                raise
            return Refusal("", str(error))

    def outcomes(bot: str) -> Iterator[tuple[str, Checkup | Refusal]]:
        if bot in leagues:
            for name, found in tried_by_name(leagues[bot], lambda each: attempt(each, bot)):
                yield short_name(name), found
        else:
            yield bot, attempt(bot)

    with TemporaryDirectory() as scratch:
        set_hypothesis_home_dir(scratch)  # or it leaves a folder in the user's
        for label, found in chain.from_iterable(map(outcomes, bots)):
            if isinstance(found, Refusal):
                say(f"{label}: refused: {found.reason}")
            else:
                say(_told(found, found.bot if is_one else label))
            passes.append(isinstance(found, Checkup) and not found.problems)
    if not is_one:
        say(f"{sum(passes)} of {len(passes)} passed.")
    raise Exit(0 if all(passes) else 1)


def _told(found: "Checkup", label: str) -> str:
    from textwrap import indent

    from yokohama.text import counted

    lines = [f"{label} is {found.caveat}."] * bool(found.caveat)
    for problem in found.problems:
        told = [f"{problem.kind.capitalize()}: {problem.detail}"]
        told += [f"  at {problem.spot}"] if problem.spot else []
        lines += [*told, indent(problem.traceback, "  "), *[problem.test, ""] * bool(problem.test)]
    if any(problem.test for problem in found.problems):
        lines.append(
            "These tests need an import of the bot's class, and: "
            "from yokohama.testing import assert_legal, decide, spot_after"
        )
    verdict = counted(len(found.problems), "problem") if found.problems else "no problems"
    tried = counted(found.spots, "hand")
    if found.slowest is not None:
        slowest = f"its slowest move took {found.slowest * 1000:,.1f} ms"
        tried = f"{counted(found.spots, 'spot')}; {slowest}"
    return "\n".join([*lines, f"{label}: {verdict} in {tried}."])
