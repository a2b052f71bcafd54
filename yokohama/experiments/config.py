"""Tournaments and matches in TOML files."""

import os
import unicodedata
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from attrs import evolve, fields_dict, frozen

from yokohama.bots.entries import Entry
from yokohama.bots.registry import SPECS
from yokohama.bots.spec import check_text, split_spec
from yokohama.bots.specs.imports import files_of
from yokohama.bots.specs.installed import house_bots
from yokohama.errors import InputError
from yokohama.schema import check_choice, check_keys, parse_toml, structure
from yokohama.settings import MatchSettings, Settings, TournamentSettings
from yokohama.text import describe, read_text, suggest

T = TypeVar("T")
VERSION = 1
MAX_CONFIG = 16 << 20
_KINDS: dict[type[Settings], str] = {TournamentSettings: "tournament", MatchSettings: "match"}
_COMMANDS = {"tournament": "run", "match": "match"}


@frozen(kw_only=True)
class _ConfigKeys:
    """The keys of a config file that are not settings, such as its players and seed."""

    version: int = VERSION
    kind: str | None = None  # so that the wrong command can name the right one
    seed: int | str | None = None
    players: tuple[Entry, ...] = ()


@frozen
class Config:
    settings: dict[str, Any]  # only those that the file sets
    players: tuple[Entry, ...] = ()
    seed: int | str | None = None
    path: str = ""  # absolute

    def under(self, options: dict[str, Any]) -> dict[str, Any]:
        """The settings of a run: these, with the options laid over them."""
        return self.settings | options | {"config_path": self.path}


def ready_made() -> dict[str, Path]:
    folder = Path(str(files("yokohama.config")))
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


def is_config(name: str) -> bool:
    """Whether an argument names a config, rather than a bot."""
    return name.lower().endswith(".toml") or (name in ready_made() and not os.path.lexists(name))


def read_config(name: str | PathLike[str], cls: type[Settings] = TournamentSettings) -> Config:
    """Read a file, or a ready-made config by name. Raises InputError."""
    path = Path(name)
    if not os.path.isfile(name) and str(name).removesuffix(".toml") in ready_made():
        path = ready_made()[str(name).removesuffix(".toml")]
    elif path.suffix == ".py":
        raise InputError(f"{path} is a bot, not a config: pass it as --bot {path}")
    elif not (name and os.path.exists(name)) and not path.suffix:
        hint = suggest(str(name), ready_made())
        raise InputError(f"there is no config {describe(str(name))}: {hint}")
    return parse_config(read_text(path, MAX_CONFIG), path, cls)


def parse_config(text: str, path: Path, cls: type[Settings] = TournamentSettings) -> Config:
    data = parse_toml(text, str(path))
    if isinstance(version := data.get("version"), int) and version != VERSION:
        raise InputError(f"{path} is not in config format {VERSION}: upgrade Yokohama to read it")
    kind = str(data.get("kind", _KINDS[cls])).lower()
    if kind != _KINDS[cls] and kind in _COMMANDS:
        raise InputError(f"{path} is the config of a {kind}: give it to yokohama {_COMMANDS[kind]}")
    settings = {key: value for key, value in data.items() if key in fields_dict(cls)}
    try:
        check_choice("kind", kind, _COMMANDS)
        check_keys(data, cls, _ConfigKeys)
        checked = structure(settings | _paths_beside(settings, path.parent), cls)
        file = structure({key: data[key] for key in data if key not in settings}, _ConfigKeys)
        players = tuple(_beside(entry, path.parent) for entry in file.players)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    settings = {key: getattr(checked, key) for key in settings}
    players = tuple(evolve(each, name=_composed(each.name)) for each in players)
    return Config(settings, players, _composed(file.seed), os.path.abspath(path))


def _paths_beside(settings: dict[str, Any], folder: Path) -> dict[str, Any]:
    """The settings that are paths, with relative ones taken to start at the config's folder."""

    def beside(given: Any) -> Any:
        if isinstance(given, list):
            return list(map(beside, given))
        return folder / os.path.expanduser(given) if isinstance(given, str) else given

    return {key: beside(settings[key]) for key in settings.keys() & {"allow_read", "keep_output"}}


def _composed(value: T) -> T | str:
    """The text in one Unicode form, so that how an editor saves accents changes no hand."""
    return unicodedata.normalize("NFC", value) if isinstance(value, str) else value


def _beside(entry: Entry, folder: Path) -> Entry:
    """A bot's file is found from the config's folder, wherever the command is run."""
    if not isinstance(entry.bot, str):
        raise InputError(f"bot must be text in quotes, not {describe(entry.bot)}")
    check_text(entry.bot)
    for kind in SPECS:
        if moved := kind.seen_from(entry.bot, folder):
            return evolve(entry, bot=moved)
    spec = entry.bot.replace("\\", "/")
    where = split_spec(spec)[0]
    is_module = where != spec and "/" not in where and any(files_of(folder, where))
    is_folder = (
        where.lower() not in house_bots() and not is_module and os.path.isdir(folder / where)
    )
    if not where.endswith(".py") and not is_folder:
        return entry
    path = spec if spec.startswith("~") else str(folder / spec)
    if is_folder and not os.path.dirname(path):
        path = f"./{path}"  # or it could be taken for a house bot or a module
    return evolve(entry, bot=path)
