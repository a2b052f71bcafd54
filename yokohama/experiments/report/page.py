"""Writes the report: the part that the kind of run gives, and the sections that all have."""

import re
from collections.abc import Collection, Iterable
from functools import cache
from importlib.resources import files
from itertools import chain, count, islice
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
from attrs import evolve

from yokohama.errors import InputError, RunError
from yokohama.experiments.report import breakdowns, charts, fitting, replays
from yokohama.experiments.report.mask import Mask
from yokohama.experiments.report.parts import DETAILED, Handout
from yokohama.experiments.report.totals import HandTotals
from yokohama.experiments.tallied import Tallied
from yokohama.experiments.units import Unit, unit_of
from yokohama.poker.variants import VARIANTS
from yokohama.records.fault_groups import FaultGroup, by_player
from yokohama.records.file_format import Header
from yokohama.records.files import HTML, check_replaceable, replacing
from yokohama.records.played import PlayedHand
from yokohama.statistics.luck import RAW
from yokohama.text import printable

_HANDOUT = re.compile(r'<p class="facts">.* · one of \d+ in a league · Yokohama '.encode())


def write_report(header: Header, run: Tallied, hands: Iterable[PlayedHand], path: Path) -> None:
    result = run.tally.result()
    if not result.hands:
        raise InputError("this run has no hands yet: let it play, or resume it")
    leaders, unit = result.standings[:DETAILED], unit_of(run.settings)
    faults, template = by_player(result.fault_groups, list(result)), _template()
    with replacing(path, HTML) as draft:
        part = run.kind.report(run.tally, run.settings, result)
        estimate = part.estimate if VARIANTS[run.settings.variant].board_size else RAW
        names = [each.name for each in leaders]
        totals = HandTotals(
            hands,
            list(result) if part.handouts else names,
            part.in_chips,
            run.tally.remembering,
            run.tally.carried_over.keys(),
            result.life_hands,
            {hand for pair in part.pairs for hand in pair.hands},
        )
        lives = {n: totals.lives[n] for n in (*result, *sorted(totals.lives)) if n in totals.lives}
        shown, own_pages = totals.only(names), _own_pages(part.handouts, path)
        for own_page in own_pages.values():
            check_replaceable(own_page, HTML)
        shared: dict[str, Any] = {"game": run.settings.title, "estimate": estimate}
        shared |= {"unit": unit.name, "stake": unit.stake, "has_blinds": run.settings.has_blinds}
        shared |= {"version": header.version, "day": header.created[:10]}
        shared |= {"is_finished": result.finished}
        won = "Chips" if part.in_chips else f"{unit.stake.capitalize()}s"
        players = len(result.standings)
        page = template.render(
            shared | _breakdowns(shown, unit),
            title=part.title,
            facts=[run.kind.length(result), f"seed {header.seed}" if header.seed else "no seed"],
            verdict=result.verdict,
            sections=part.sections,
            winnings=part.has_timeline and charts.winnings(shown, won, estimate, players),
            lives=lives and charts.lives(lives, won, estimate),
            left_out=players - len(leaders),
            faults=list(islice(faults.items(), DETAILED)),
            more_faulty=max(0, len(faults) - DETAILED),
            pairs=[replays.of_pair(pair, totals.kept) for pair in part.pairs],
            pots=list(map(replays.of_hand, totals.biggest)),
            method=part.method,
            header=header,
            links={name: quote(f"{own.parent.name}/{own.name}") for name, own in own_pages.items()},
        )
        draft.write_text(page, "utf-8", "backslashreplace")
    for handout in part.handouts:
        name, mask, own = handout.name, handout.mask, totals.only([handout.name])
        biggest = sorted(own.players[name].biggest, reverse=True) if own.players else []
        own_faults = [_masked(each, mask) for each in faults.get(name, ())]
        page = template.render(
            shared | _breakdowns(own, unit),
            title=name,
            facts=[f"one of {players} in a league"],
            verdict=handout.verdict,
            sections=handout.sections,
            winnings=None,
            lives=None,
            left_out=0,
            faults=[(name, own_faults)] if own_faults else [],
            more_faulty=0,
            pairs=[],
            pots=[replays.of_hand(hand, name, mask) for *_, hand in biggest],
            method=handout.method,
            header=None,
            links={},
        )
        with replacing(own_pages[name], HTML) as draft:
            draft.write_text(page, "utf-8", "backslashreplace")
    _remove_former_pages(handouts_beside(path), own_pages.values())


def _remove_former_pages(folder: Path, current: Collection[Path]) -> None:
    """Remove the pages of entrants who have gone. The host's own files there are left alone."""
    for path in set(folder.glob("*.html")) - set(current):
        try:
            # A file system that ignores letter case keeps a page's earlier name.
            is_former = path.is_file() and not any(map(path.samefile, current))
            if is_former and _HANDOUT.search(path.read_bytes()):
                path.unlink()
        except OSError as error:
            raise RunError(f"cannot remove the former page {path}: {error.strerror}") from None


def _masked(group: FaultGroup, mask: Mask) -> FaultGroup:
    return evolve(group, location=mask.text(group.location), first=mask.fault(group.first))


def handouts_beside(report: Path) -> Path:
    return report.with_name(f"{report.stem}-entrants")


def _breakdowns(totals: HandTotals, unit: Unit) -> dict[str, Any]:
    return {
        "rests_on_heats": any(each.met_memory for each in totals.players.values()),
        "styles": breakdowns.styles(totals),
        "tendencies": breakdowns.tendencies(totals),
        "ranges": breakdowns.first_moves(totals),
        "positions": breakdowns.positions(totals, unit),
        "endings": breakdowns.endings(totals, unit),
        "grids": breakdowns.starting_hands(totals, unit),
    }


def _own_pages(handouts: Iterable[Handout], report: Path) -> dict[str, Path]:
    """The path of each entrant's page, named so that no file system takes two for one."""
    taken, pages = set(), {}
    for name in sorted(each.name for each in handouts):
        stem = re.sub(r"[^\w.-]+", "_", name).strip(".")[:50] or "_"
        numbered = chain([stem], (f"{stem}-{number}" for number in count(2)))
        free = next(each for each in numbered if each.casefold() not in taken)
        taken.add(free.casefold())
        pages[name] = handouts_beside(report) / f"{free}.html"
    return pages


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined)
    environment.filters["thousands"] = "{:,}".format
    environment.filters["percent"] = "{:.0%}".format
    environment.filters["printable"] = lambda text: printable(text, keep="\n")
    environment.filters["in_pieces"] = fitting.in_pieces
    environment.filters["heat_pieces"] = fitting.heat_pieces
    environment.globals |= {"LONG": fitting.LONG, "NOISE": breakdowns.NOISE}
    environment.globals["static"] = lambda name: _text("yokohama", f"static/{name}")
    return environment.from_string(_text("yokohama.experiments.report", "report.html"))


def _text(package: str, name: str) -> str:
    return (files(package) / name).read_text("utf-8")
