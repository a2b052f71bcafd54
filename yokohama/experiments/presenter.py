"""A result as the command prints it, for a terminal, `str(result)` and a notebook.

The kind of run gives the tables, and verdicts.py has the sentences of the verdict.
"""

from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from yokohama import markup
from yokohama.experiments.kinds import kind_named
from yokohama.experiments.recorder import MAX_REMARKS
from yokohama.experiments.results import Result
from yokohama.experiments.text_tables import TextTable
from yokohama.records.fault_groups import by_player
from yokohama.text import counted, printable

IN_PYTHON = "on_hand=print"  # what shows every hand, as --watch does
BOTS_EXPLAINED = 10
GROUPS_EXPLAINED = 8  # of one bot's faults


def as_text(result: Result, watch: str | None = IN_PYTHON, rule: str = "─") -> str:
    """The tables and sentences, with `rule` under each table's headings.

    `watch` is how the reader can ask to see bots' prints, or None if they have been shown.
    """
    parts = []
    for caption, table in _tables(result).items():
        parts += [printable(f"{caption}:")] if caption else []
        parts += [table.as_text(rule), ""]
    lines = [printable(line, keep="\n") for line in _lines(result, watch)]
    if width := kind_named(result.kind).width:
        lines = [_wrapped(line, width) for line in lines]
    return "\n".join(parts + lines)


def as_html(result: Result) -> str:
    tables = [markup.table(*table, caption) for caption, table in _tables(result).items()]
    return markup.block(*tables, markup.lines("\n".join(_lines(result, IN_PYTHON))))


def _wrapped(line: str, width: int) -> str:
    """Wrap a line, with a hanging indent. Rich, unlike textwrap, allows for wide characters."""
    pieces = Text(printable(line)).wrap(Console(), width - 4, overflow="fold")
    return "\n    ".join(piece.plain.rstrip() for piece in pieces)


def _tables(result: Result) -> dict[str, TextTable]:
    """A result's tables by caption. The standings come first, with an empty caption."""
    kind = kind_named(result.kind)
    return ({"": kind.standings(result)} if result.standings else {}) | kind.more_tables(result)


def _lines(result: Result, watch: str | None) -> Iterator[str]:
    kind = kind_named(result.kind)
    yield from kind.findings(result)
    notes = kind.notes(result)
    yield from _account(result, watch) if notes is None else notes
    if watch:
        yield from _dropped_prints(result, watch)
    if result.verdict:
        yield result.verdict
    stored = f", stored in {result.path}" if result.path else ""
    yield f"{kind.length(result)}, seed {result.seed}{stored}"
    if not result.finished:
        yield "Stopped early: these are the standings so far."


def _account(result: Result, watch: str | None) -> Iterator[str]:
    yield from _faults(result)
    if watch and result.printed:
        name, hand = next(iter(result.printed.items()))
        yield f"{name} printed in hand {hand}. To see what bots print, add {watch}."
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
    """The last few frames of a traceback, without its heading or message."""
    return [line[2:] for line in traceback.splitlines() if line.startswith("  ")][-6:]


def _dropped_prints(result: Result, watch: str) -> Iterator[str]:
    dropped = list((result.prints_dropped or {}).items())
    for name, hand in dropped[:BOTS_EXPLAINED]:
        yield (
            f"From hand {hand} to the end of its heat, {name}'s prints are not kept: the limit is "
            f"{MAX_REMARKS:,} characters in each heat, unless you add {watch}."
        )
    if len(dropped) > BOTS_EXPLAINED:
        yield f"...and likewise for {len(dropped) - BOTS_EXPLAINED:,} more players."
