"""Gives parameters to bots by name, which they may have only once they are loaded."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from attrs import evolve

from yokohama.bots.entries import Bot, BotLike, checked, load_bots
from yokohama.bots.typed import Word
from yokohama.errors import InputError
from yokohama.settings import Loading
from yokohama.text import describe, suggest

Parameters = Mapping[str, Any]  # by "NAME.PARAMETER"


def enter_with(
    bots: Iterable[BotLike],
    copies: int,
    loading: Loading,
    parameters: Parameters | None,
    roles: Sequence[str] = (),
) -> list[Bot]:
    """Load and name the bots, as `enter` does, and give each its `parameters`."""
    return checked(with_parameters(load_bots(bots, copies, loading), parameters, roles))


def with_parameters(
    bots: Sequence[Bot], parameters: Parameters | None, roles: Sequence[str] = ()
) -> list[Bot]:
    """The bots with `parameters` laid over their own. They have yet to be `checked`.

    `roles`, such as "new" and "old", are further names for the first bots. What is given to the
    first copy of an entry goes to the others too.
    """
    if parameters is None:
        return list(bots)
    if not isinstance(parameters, Mapping):
        raise InputError('parameters must be a dict, such as {"new.bluff": 0.3}')
    changes: dict[str, dict[str, Any]] = {bot.name: {} for bot in bots}
    seen = set()
    for key, value in parameters.items():
        name, _, parameter = str(key).rpartition(".")
        if not name or not parameter:
            example = f"{bots[0].name}.{parameter or 'bluff'}" if bots else "new.bluff"
            raise InputError(f"{describe(key)} must name a bot and a parameter, as in {example}")
        bot = _named(name, bots, roles)
        if (bot.name, parameter) in seen:
            raise InputError(f"{bot.name}'s {parameter} is given twice: keep one")
        seen.add((bot.name, parameter))
        copies = [each for each in bots if each.launcher is bot.launcher]
        if bot is copies[0]:
            for each in copies[1:]:
                changes[each.name].setdefault(parameter, value)
        changes[bot.name][parameter] = value
    return [given(bot, changes[bot.name]) for bot in bots]


def given(bot: Bot, parameters: Mapping[str, Any]) -> Bot:
    """One bot with more parameters, by their plain names."""
    plain = {name: _plain_value(bot, name, value) for name, value in parameters.items()}
    return evolve(bot, parameters=bot.parameters | plain)


def _plain_value(bot: Bot, parameter: str, value: Any) -> Any:
    numeric = (each.name for each in bot.launcher.profile.parameters if each.is_numeric)
    if isinstance(value, Word) and parameter in numeric:
        raise InputError(
            f"{bot.name}'s {parameter} cannot be {describe(str(value))}: give a number, true or "
            "false, or else text in quotes"
        )
    return str(value) if isinstance(value, Word) else value


def _named(name: str, bots: Sequence[Bot], roles: Sequence[str]) -> Bot:
    by_name = dict(zip(roles, bots)) | {bot.name: bot for bot in bots}
    if name in by_name:
        return by_name[name]
    firsts = {bot.launcher: bot for bot in reversed(bots)}.values()
    near = {bot.name for bot in bots if bot.name.lower() == name.lower()}
    near |= {bot.name for bot in firsts if bot.typed == name}
    if len(near) > 1:
        raise InputError(f"{describe(name)} could be {' or '.join(sorted(near))}: say which")
    if not near:
        raise InputError(f"no bot is named {describe(name)}: {suggest(name, by_name)}")
    return by_name[near.pop()]
