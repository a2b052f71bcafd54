"""Tells bots apart for a reader, where their names do not."""

import re
from collections.abc import Sequence

from yokohama.experiments.results import Standing
from yokohama.text import clip, describe

MAX_LISTED = 6


def origin(standing: Standing) -> str:
    """The BOT as typed, with its parameters."""
    given = [f"{key}={describe(value)}" for key, value in (standing.parameters or {}).items()]
    return " ".join([standing.source or "", clip(" ".join(given), 80)]).strip()


def unclear_names(standings: Sequence[Standing]) -> set[str]:
    """Names such as Hero and Hero-2 that belong to different bots, rather than to copies."""
    families: dict[str, list[Standing]] = {}
    for each in standings:
        families.setdefault(re.sub(r"-\d+$", "", each.name), []).append(each)
    return {
        each.name
        for stem, family in families.items()
        if any(each.name == stem for each in family) and len(set(map(origin, family))) > 1
        for each in family
    }


def labels(standings: Sequence[Standing]) -> dict[str, str]:
    """What a sentence should call each bot."""
    unclear = unclear_names(standings)
    return {
        each.name: f"{each.name} ({origin(each)})" if each.name in unclear else each.name
        for each in standings
    }


def short_names(names: Sequence[str], limit: int) -> list[str]:
    """The names, cut in the middle to `limit` characters, and numbered if two are then alike."""
    head = limit // 3
    short = [n if len(n) <= limit else f"{n[:head]}…{n[head + 1 - limit :]}" for n in names]
    return [
        f"{each[: limit - 4]} ({place})" if short.count(each) > 1 else each
        for place, each in enumerate(short, 1)
    ]


def listed(names: Sequence[str]) -> str:
    if len(names) > MAX_LISTED:
        names = [*names[: MAX_LISTED - 1], f"{len(names) - MAX_LISTED + 1} others"]
    return f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]
