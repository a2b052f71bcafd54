"""An ACPC game definition, as the settings of a match."""

import re
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Any

from yokohama.errors import InputError
from yokohama.poker.variants import VARIANTS
from yokohama.schema import structure
from yokohama.settings import MAX_RAISES, MatchSettings
from yokohama.text import clip, describe, read_text, suggest

MAX_SEATS = 3
MAX_GAME = 1 << 20
GAMES = "holdem", "leduc", "kuhn"
BETTING = {"limit": "limit", "nolimit": "no-limit"}
_KEYS = (
    *("numPlayers", "numRounds", "numSuits", "numRanks", "numHoleCards", "numBoardCards"),
    *("stack", "blind", "raiseSize", "firstPlayer", "maxRaises"),
)
_LINE = re.compile(r"([a-z]+)[\s=]*((?:[0-9]{1,12}(?:[\s,;]+|$))*)")


def read_game(path: str | PathLike[str]) -> dict[str, Any]:
    """The settings in a game file. Raises InputError, naming whatever cannot be played."""
    return parse_game(read_text(Path(path), MAX_GAME), str(path))


def parse_game(text: str, where: str = "the game") -> dict[str, Any]:
    betting, given = _read(text, where)
    try:
        return _settings(betting, given)
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def _settings(betting: str, given: dict[str, list[int]]) -> dict[str, Any]:
    def numbers(key: str, count: int, default: int | None = None) -> list[int]:
        found = given.get(key, [])[:count]
        if len(found) < count and default is None:
            raise InputError(f"{key} needs {count} number{'s' * (count > 1)}: add that line")
        return found + [default or 0] * (count - len(found))

    [seats], [rounds] = numbers("numPlayers", 1), numbers("numRounds", 1)
    if not 2 <= seats <= MAX_SEATS:
        raise InputError(f"numPlayers is {seats}: ACPC games are played with 2 or 3")
    if not 1 <= rounds <= 4:
        raise InputError(f"numRounds is {rounds}: give 4 for hold'em, 2 for Leduc or 1 for Kuhn")
    cards = [numbers(key, 1)[0] for key in ("numSuits", "numRanks", "numHoleCards")]
    name = _variant([*cards, *numbers("numBoardCards", rounds)], seats)
    variant, blinds = VARIANTS[name], numbers("blind", seats)
    unit = max(blinds)
    settings: dict[str, Any] = {"variant": name, "betting": betting, "seats": seats}
    if variant.stakes.big_blind:
        small = blinds[1 if seats == 2 else 0]
        wanted = [unit, small] if seats == 2 else [small, unit, 0]
        _require("blind", blinds, wanted)
        _require("firstPlayer", numbers("firstPlayer", rounds, 1), [seats, 1, 1, 1])
        settings |= {"blinds": (small, unit), "ante": 0}
    else:
        _require("blind", blinds, [unit] * seats)
        _require("firstPlayer", numbers("firstPlayer", rounds, 1), [1] * rounds)
        settings["ante"] = unit
    if not unit:
        raise InputError("every blind is 0: give some stakes")
    caps = numbers("maxRaises", rounds, MAX_RAISES)
    if betting == "limit":
        sizes = [unit * size for size in variant.limit_sizes]
        _require("raiseSize", numbers("raiseSize", rounds), sizes)
        most = 1 + sum(size * cap for size, cap in zip(variant.limit_sizes, caps))
        settings |= {"raise_cap": tuple(caps), "big_blinds": max(100, most)}
    elif min(caps) < MAX_RAISES:
        raise InputError("no-limit with maxRaises cannot be played: leave that line out")
    if "stack" in given or betting != "limit":
        stacks = numbers("stack", seats)
        _require("stack", stacks, [max(unit, stacks[0] // unit * unit)] * seats)
        if betting != "limit" or stacks[0] < unit * settings["big_blinds"]:
            settings["big_blinds"] = stacks[0] // unit
    structure(settings, MatchSettings)
    return settings


def differences(game: dict[str, Any], table: MatchSettings) -> list[str]:
    """The names of the settings in which a game and a table differ, apart from `seats`."""
    wanted, given = _terms(structure(game, MatchSettings)), _terms(table)
    return [name for name in wanted if wanted[name] != given[name]]


def _terms(table: MatchSettings) -> dict[str, object]:
    """What a game file decides, by the name of the setting, in a form that can be compared."""
    return {
        "variant": table.variant,
        "betting": table.betting,
        "blinds": table.stakes[:2],
        "ante": table.stakes.ante,
        "raise_cap": table.rules.raise_caps,
        "big_blinds": table.most_lost,
    }


def _read(text: str, where: str) -> tuple[str, dict[str, list[int]]]:
    keys = {key.lower(): key for key in _KEYS}
    betting, given = set(), dict[str, list[int]]()
    for number, whole in enumerate(text.split("\n"), 1):
        line = whole.partition("#")[0].strip().lower()
        if re.fullmatch(r"end\s*gamedef", line):
            break
        if line.replace("-", "") in BETTING:
            betting.add(BETTING[line.replace("-", "")])
        elif line not in ("", "gamedef"):
            found, shown = _LINE.fullmatch(line), describe(clip(whole.strip(), 40))
            at = f"{where}, line {number}"
            if not found:
                raise InputError(f"{at}: cannot read {shown}; write it as blind = 2 1")
            if found[1] not in keys:
                raise InputError(f"{at}: unknown {shown}; {suggest(found[1], keys)}")
            values = list(map(int, re.findall("[0-9]+", found[2])))
            if given.setdefault(keys[found[1]], values) != values:
                raise InputError(f"{at}: {keys[found[1]]} is given twice; keep one")
    if len(betting) > 1:
        raise InputError(f"{where}: it is both limit and nolimit: keep one")
    return betting.pop() if betting else "limit", given


def _variant(cards: list[int], seats: int) -> str:
    for name in GAMES:
        variant, deck = VARIANTS[name], VARIANTS[name].deck_for(seats)
        sizes = [0, *(size for _, size in variant.streets)]
        boards = [after - before for before, after in pairwise(sizes)]
        kinds = len({card.suit for card in deck}), len({card.rank for card in deck})
        if cards == [*kinds, variant.cards_each, *boards]:
            return name
    suits, ranks, each, *boards = cards
    raise InputError(
        f"a game of numSuits {suits}, numRanks {ranks}, numHoleCards {each} and numBoardCards "
        f"{_spelt(boards)} cannot be played by {seats}: use hold'em, Leduc or Kuhn"
    )


def _require(key: str, given: list[int], wanted: list[int]) -> None:
    if given != wanted:
        raise InputError(f"{key} = {_spelt(given)} cannot be played: use {_spelt(wanted)}")


def _spelt(numbers: list[int]) -> str:
    return " ".join(map(str, numbers))
