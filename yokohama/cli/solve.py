import math
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from yokohama.cli import options
from yokohama.errors import InputError

if TYPE_CHECKING:
    from yokohama.solving.solution import Point, Solution

_RANGE = 'to act: "QQ+, AKs:0.5", or a file with a range.'


def solve(
    first: Annotated[str, Argument(metavar="FIRST", help=f"The range of the first {_RANGE}")],
    second: Annotated[str, Argument(metavar="SECOND", help="The range of the second.")],
    board: Annotated[str, Option(metavar="CARDS", help="The flop, the turn or the river.")],
    pot: Annotated[int, Option(metavar="CHIPS", help="The pot as the street begins.")],
    purse: Annotated[int, Option(metavar="CHIPS", help="What each player has left.")],
    bets: Annotated[
        str, Option(metavar="SIZES", help='Fractions of the pot, beside all-in; "" for none.')
    ] = "0.5,1",
    raises: Annotated[str, Option(metavar="SIZES", help="The same, for raises.")] = "1",
    target: Annotated[
        str, Option(metavar="SHARE", help="The exploitability to reach, as a share of the pot.")
    ] = "0.5%",
    seconds: Annotated[
        float | None, Option(metavar="N", help="Stop after this long, even short of the target.")
    ] = None,
    threads: Annotated[int | None, Option(metavar="N", help="Default: every core.")] = None,
    memory: Annotated[int, Option(metavar="MB", help="Refuse a tree that needs more.")] = 4096,
    line: Annotated[
        str, Option(metavar="MOVES", help='Print the strategy after these: "check, bet 100".')
    ] = "",
    out: Annotated[
        str | None,
        Option("--out", "-o", metavar="FILE", help="The page (default: solution-BOARD.html)."),
    ] = None,
    json: options.Json = False,
) -> None:
    """Solve a heads-up hold'em spot. Print the strategy, and write a page to click through."""
    import sys
    from json import dumps

    from yokohama.cards.card import parse_cards
    from yokohama.cards.matchup import read_range_or_file
    from yokohama.cli.streams import rule_for
    from yokohama.compiled import advise_if_slow
    from yokohama.records.files import HTML, check_writable, replacing
    from yokohama.solving import page, summary
    from yokohama.solving.solve import solve as solved
    from yokohama.solving.solve import solving_bar
    from yokohama.text import say

    path = Path(out or f"solution-{''.join(parse_cards(board))}.html")
    check_writable(path, HTML, "--out")
    ranges = [read_range_or_file(first), read_range_or_file(second)]
    aim = _target(target)
    sizes: dict[str, Any] = {"bets": _sizes("--bets", bets), "raises": _sizes("--raises", raises)}
    limits: dict[str, Any] = {"seconds": seconds, "threads": threads, "memory_mb": memory}
    began = time.monotonic()
    with solving_bar(aim) as show:

        def watch(done: int, reached: float) -> None:
            advise_if_slow(time.monotonic() - began)
            show(done, reached)

        solution = solved(
            board, ranges, pot=pot, purse=purse, target=aim, progress=watch, **sizes, **limits
        )
    with replacing(path, HTML, "--out") as draft:
        draft.write_text(page.page_of(solution), "utf-8")
    try:
        point = solution.after(line)
        point.mix()
    except InputError as error:
        raise InputError(f"--line: {error}. The whole solution is in {path}") from None
    if json:
        print(dumps(_as_dict(solution, point) | {"path": str(path)}))
        return
    print(summary.as_text(point, rule_for(sys.stdout)), summary.outcome(solution, aim), sep="\n\n")
    say(f"Wrote {path}", sys.stdout)


def _number(option: str, text: str) -> float:
    """From "0.5", "50%" or "1/2"."""
    from fractions import Fraction

    from yokohama.text import describe

    text = text.strip()
    try:
        number = float(Fraction(text)) if "/" in text else float(text.removesuffix("%"))
    except (ValueError, ArithmeticError):
        raise InputError(f"{option} takes numbers like 0.5 or 50%, not {describe(text)}") from None
    return number / 100 if text.endswith("%") else number


def _target(text: str) -> float:
    """Other solvers take 0.5 for half of one percent, and as a share it would solve nothing."""
    share = _number("--target", text)
    if share >= 0.1 and not set(text) & set("%/"):
        choices = f"{share:g}% or {share * 100:g}%"
        raise InputError(f"--target {share:g} could be read in two ways: write {choices}")
    return share


def _sizes(option: str, text: str) -> list[float]:
    words = text.lower().replace(",", " ").replace(";", " ").split()
    return [_number(option, word) for word in words if word not in ("all-in", "allin", "none")]


def _as_dict(solution: "Solution", point: "Point") -> dict[str, Any]:
    assert point.turn is not None
    held = point.ranges[point.turn]
    hands = {
        "".join(cards): {
            "weight": held.weight(cards),
            "mix": list(point.mix(cards).values()),
            "worth": [None if math.isnan(each) else each for each in point.worth(cards).values()],
        }
        for cards in held
    }
    return {
        "value": solution.value,
        "exploitability": solution.exploitability,
        "iterations": solution.iterations,
        "turn": point.turn,
        "moves": point.names,
        "mix": list(point.mix().values()),
        "hands": hands,
    }
