"""Fits a run to the game that its bots for other engines were written for."""

from collections.abc import Sequence
from typing import TypeVar

from attrs import evolve

from yokohama.bots.entries import Bot
from yokohama.errors import InputError
from yokohama.experiments.labels import listed
from yokohama.settings import MatchSettings

S = TypeVar("S", bound=MatchSettings)


def fitted(settings: S, bots: Sequence[Bot]) -> S:
    """The settings, changed to suit bots for other engines.

    Raises InputError if the bots are built for games of different lengths.
    """
    lengths = {bot.spec.game_rounds: bot.name for bot in bots if bot.spec.game_rounds}
    if len(lengths) > 1:
        told = listed([f"{name} for {rounds:,}" for rounds, name in lengths.items()])
        raise InputError(f"the bots are built for different numbers of rounds, {told}: match them")
    for rounds in lengths:
        settings = evolve(settings, heat_size=rounds, whole_games=True)
    names: dict[str, list[str]] = {}
    for bot in bots:
        names.setdefault(bot.spec.caveat, []).append(bot.name)
    caveats = tuple(f"{listed(each)}: {caveat}." for caveat, each in names.items() if caveat)
    return evolve(settings, keeps_order=any(bot.spec.keeps_order for bot in bots), caveats=caveats)
