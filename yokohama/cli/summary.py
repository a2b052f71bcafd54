"""A result, for a terminal."""

from collections.abc import Iterator
from textwrap import TextWrapper
from typing import TextIO

from yokohama.cli.table import show_table
from yokohama.experiments.kinds import KINDS
from yokohama.experiments.recorder import MAX_REMARKS
from yokohama.experiments.results import Result
from yokohama.records.fault_groups import by_player
from yokohama.text import counted, printable, say

BOTS_EXPLAINED = 10
GROUPS_EXPLAINED = 8  # of one bot's faults


def show_result(result: Result, file: TextIO, watched: bool = False) -> None:
    kind = KINDS[result.kind]
    if result.standings:
        show_table(kind.standings(result), file)
    for caption, table in kind.more_tables(result).items():
        say(f"{caption}:", file)
        show_table(table, file)
    notes = kind.notes(result)
    lines = list(_account(result, watched) if notes is None else notes)
    lines += [] if watched else _dropped_prints(result)
    if result.verdict:
        lines.append(result.verdict)
    stored = f", stored in {result.path}" if result.path else ""
    lines.append(f"{kind.length(result)}, seed {result.seed}{stored}")
    if not result.finished:
        lines.append("Stopped early: these are the standings so far.")
    if kind.width:
        wrapper = TextWrapper(kind.width, "", "    ", break_long_words=False)
        wrapper.break_on_hyphens = False
        lines = [wrapper.fill(printable(line)) for line in lines]
    say("\n".join(lines), file)


def _account(result: Result, watched: bool) -> Iterator[str]:
    yield from _faults(result)
    yield from [] if watched else _prints(result)
    for each in result.last_words[:BOTS_EXPLAINED]:
        yield f"{each.player}: {each.text.rstrip()}"
    if (rest := len(result.last_words) - BOTS_EXPLAINED) > 0:
        yield f"...and {counted(rest, 'more print')} after the last hand, in result.last_words."


def _faults(result: Result) -> Iterator[str]:
    faulty = list(by_player(result.fault_groups, list(result)).values())
    traced = set()
    for groups in faulty[:BOTS_EXPLAINED]:
        for group in groups[:GROUPS_EXPLAINED]:
            fault = group.first
            tried = f" (it returned {fault.move})" if fault.move else ""
            yield f"{fault}{tried} [{group.times()}]"
            if fault.traceback and fault.traceback not in traced:
                traced.add(fault.traceback)
                yield from (f"    {line}" for line in _frames(fault.traceback))
        if rest := sum(group.count for group in groups[GROUPS_EXPLAINED:]):
            yield f"...and {counted(rest, 'other fault')}, which the report lists."
    if len(faulty) > BOTS_EXPLAINED:
        yield f"...and faults by {len(faulty) - BOTS_EXPLAINED:,} more players."
    if faulty:
        yield ""


def _frames(traceback: str) -> list[str]:
    """Where it happened: the last few frames."""
    return [line[2:] for line in traceback.splitlines() if line.startswith("  ")][-6:]


def _dropped_prints(result: Result) -> Iterator[str]:
    dropped = list((result.prints_dropped or {}).items())
    for name, hand in dropped[:BOTS_EXPLAINED]:
        yield (
            f"From hand {hand} to the end of its heat, {name}'s prints are not kept: the limit is "
            f"{MAX_REMARKS:,} characters in each heat, unless you add --watch."
        )
    if len(dropped) > BOTS_EXPLAINED:
        yield f"...and likewise for {len(dropped) - BOTS_EXPLAINED:,} more players."


def _prints(result: Result) -> Iterator[str]:
    if result.printed:
        name, hand = next(iter(result.printed.items()))
        yield f"{name} printed in hand {hand}. To see what bots print, add --watch."
