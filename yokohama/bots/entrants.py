"""A folder of submissions, as bots and refusals."""

import os
import re
import unicodedata
from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from yokohama.bots.entries import Bot, Entry, load_bot
from yokohama.bots.registry import find_spec
from yokohama.bots.specs.files import FileSpec
from yokohama.bots.specs.imports import local_files, parses
from yokohama.errors import InputError
from yokohama.settings import Loading, Refusal
from yokohama.text import MAX_NAME, clip, printable

MAX_ENTRANTS = 200


def entrants_in(folder: str | PathLike[str]) -> list[tuple[str, Path]]:
    """Each Python file and sub-folder with its name, in order. Raises InputError."""
    try:
        paths = list(filter(_is_entrant, Path(os.path.expanduser(folder)).iterdir()))
    except OSError as error:
        remedy = "give the folder that holds the bots"
        raise InputError(f"cannot read {folder}: {error.strerror}; {remedy}") from None
    if len(paths) > MAX_ENTRANTS:
        raise InputError(f"{folder} has over {MAX_ENTRANTS} entrants: split it into divisions")
    # A name decides its deals, however a system spells an accent.
    names = [unicodedata.normalize("NFC", p.name if p.is_dir() else p.name[:-3]) for p in paths]
    return sorted(zip(names, paths))


def holds_entrants(bot: str) -> bool:
    """Whether it is a folder of several bots, rather than one bot."""
    if not os.path.isdir(os.path.expanduser(bot)):
        return False
    try:
        spec = find_spec(bot)
    except InputError:
        return bool(entrants_in(bot))
    if not isinstance(spec, FileSpec) or os.path.isfile(os.path.expanduser(Path(bot, "bot.py"))):
        return False
    return any(map(_looks_entered, passed_over(bot)))


def passed_over(bot: str) -> list[Path]:
    """The entrants of a folder that are no part of its code, if it is taken for one bot."""
    if not os.path.isdir(os.path.expanduser(bot)) or not isinstance(
        spec := find_spec(bot), FileSpec
    ):
        return []
    main = spec.main_file
    used = {name.partition("/")[0] for name in local_files(main.parent, main)}
    paths = filter(_is_entrant, sorted(main.parent.iterdir()))
    return [p for p in paths if p.name not in used and (not p.is_dir() or _is_bot(p))]


def _looks_entered(path: Path) -> bool:
    """A bot's own scripts are not bots, and do parse."""
    return path.is_dir() or not parses(path)


def load_entrants(
    folder: str | PathLike[str], loading: Loading
) -> tuple[list[Bot], tuple[Refusal, ...]]:
    found: dict[str, list[Bot | Refusal]] = {}
    for name, path in entrants_in(folder):
        found.setdefault(name, []).append(_load(name, path, loading))
    chosen = list(_one_each(found))
    refused = tuple(each for each in chosen if isinstance(each, Refusal))
    return [each for each in chosen if isinstance(each, Bot)], refused


def _is_entrant(path: Path) -> bool:
    if path.name.startswith((".", "__")) or path.name == "node_modules":
        return False
    if not path.is_dir():
        return path.suffix.lower() == ".py"
    is_ours = path.name == "runs" or path.name.endswith("-entrants")  # stored runs, and pages
    return not os.path.exists(path / "pyvenv.cfg") and (not is_ours or _is_bot(path))


def _is_bot(path: Path) -> bool:
    try:
        return bool(find_spec(path))
    except InputError:
        return False


def _load(name: str, path: Path, loading: Loading) -> Bot | Refusal:
    try:
        if not path.is_dir() and path.suffix != ".py":
            raise InputError(f"Python cannot import {path.name}: rename it to end in .py")
        return load_bot(Entry(path, name), loading)
    except InputError as error:
        reason = printable(str(error)).replace(f"{path.parent.resolve()}{os.sep}", "")
        line = re.search(r"(?:, line |\.\w{1,4}:)(\d{1,9})\b", reason)
        return Refusal(clip(printable(name), MAX_NAME), reason, int(line[1]) if line else None)


def _one_each(found: dict[str, list[Bot | Refusal]]) -> Iterator[Bot | Refusal]:
    """A folder may only hold the data of the file with its name."""
    for name, alike in found.items():
        bots = [each for each in alike if isinstance(each, Bot)]
        if len(bots) > 1:
            yield Refusal(name, f"both {name}.py and {name}/ are bots: remove or rename one")
        else:
            yield bots[0] if bots else alike[-1]
