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
    )
    from yokohama.bots.entries import BotLike
    from yokohama.errors import InputError
    from yokohama.schema import check_range, structure
    from yokohama.settings import Settings
    from yokohama.testing.check import MAX_SPOTS, check_bot
    from yokohama.text import say

    chosen = options.keywords(shared)
    parameters = chosen.pop("parameters", None)
    structure(chosen, Settings)  # so that a wrong option is not blamed on each bot
    check_range("spots", spots, 1, MAX_SPOTS)
    # Each with its label, and any league that it is in.
    tried: list[tuple[str, BotLike | Submission, str]] = []
    for bot in bots:
        if entrants or holds_entrants(bot):
            tried += [(short_name(each.whole_name), each, bot) for each in entrants_in(bot)]
        else:
            tried.append((bot, bot, ""))
            if others := [p.name for p in passed_over(bot) if not p.name.startswith("test_")]:
                say(
                    f"Taking {bot} for one bot, which does not import {', '.join(others[:5])}. "
                    "For a league's folder, give --entrants."
                )
    is_one, failed = len(tried) == 1 and not tried[0][2], 0
    if not tried:
        raise InputError(f"{bots[0]} has no entrants: give the folder that holds the bots")
    if parameters and not is_one:
        raise InputError("--set is for one bot here: check that one by itself")
    with TemporaryDirectory() as scratch:
        set_hypothesis_home_dir(scratch)  # or it leaves a folder in the user's
        for label, each, league in tried:
            try:
                settings = {"isolate": bool(league)} | chosen
                each = each.entry() if isinstance(each, Submission) else each
                found = check_bot(each, spots, parameters=parameters, league=league, **settings)
            except InputError as error:
                if is_one:
                    raise
                say(f"{label}: refused: {error}")
                failed += 1
            else:
                say(_told(found, found.bot if is_one else label))
                failed += bool(found.problems)
    if not is_one:
        say(f"{len(tried) - failed} of {len(tried)} passed.")
    raise Exit(1 if failed else 0)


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
