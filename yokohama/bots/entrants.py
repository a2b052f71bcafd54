"""A folder or zip file of submissions, as bots and refusals."""

import hashlib
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypeVar

from attrs import evolve

from yokohama.bots.entries import Bot, Entry, load_bot
from yokohama.bots.files import is_clutter, is_run
from yokohama.bots.registry import find_spec
from yokohama.bots.specs.files import FileSpec
from yokohama.bots.specs.imports import local_files, parses
from yokohama.bots.submissions.archives import league_archive
from yokohama.bots.submissions.opening import BOT_MARKS, ENDING, is_zip
from yokohama.errors import InputError, LoadError
from yokohama.settings import Loading, Refusal
from yokohama.text import MAX_NAME, encodable, printable

MAX_ENTRANTS = 200
MAX_ENTRIES = 2000  # with the files that can be no bot
T = TypeVar("T")
_OUR_FILES = ".html", ".sqlite", ".sqlite-wal", ".sqlite-shm", ".lock"


class Submission(NamedTuple):
    """A visible entry of a league's folder."""

    whole_name: str  # without an ending such as .py or .zip
    path: Path
    is_folder: bool

    @property
    def may_be_bot(self) -> bool:
        return self.is_folder or bool(ENDING.search(self.path.name))

    def entry(self) -> Entry:
        """Raises InputError if it can be no bot."""
        if not self.may_be_bot:
            raise InputError(
                f"{self.path.name} is no kind of bot: hand in a .py file, a notebook, a folder or "
                "a zip file"
            )
        return Entry(self.path, short_name(self.whole_name))


class Entrants(NamedTuple):
    bots: list[Bot]
    refused: tuple[Refusal, ...]
    whole_names: dict[str, str]  # of the bots and the refused, by their short names


def entrants_in(folder: str | PathLike[str]) -> list[Submission]:
    """The visible entries of a folder or zip file, in order of name. Raises InputError."""
    top = Path(os.path.expanduser(folder))
    try:
        entries = _in_archive(top) if is_zip(top) else _in_folder(top)
    except OSError as error:
        remedy = "give the folder or zip file that holds the bots"
        raise InputError(f"cannot read {folder}: {error.strerror}; {remedy}") from None
    found = [
        Submission(_whole(path.name if is_folder else ENDING.sub("", path.name)), path, is_folder)
        for path, is_folder in entries.items()
    ]
    if sum(each.may_be_bot for each in found) > MAX_ENTRANTS or len(found) > MAX_ENTRIES:
        raise InputError(
            f"{folder} has over {MAX_ENTRANTS} entrants or {MAX_ENTRIES:,} files: split it into "
            "divisions"
        )
    return sorted(found)


def short_name(whole: str) -> str:
    name = printable(re.sub(r"\s", " ", whole)) if whole.strip() else "_"
    return name if len(name) <= MAX_NAME else f"{name[: MAX_NAME - 1]}…"


def holds_entrants(bot: str) -> bool:
    """Whether it is a folder or zip file of several bots, rather than one bot."""
    if is_zip(Path(os.path.expanduser(bot))):
        entries = [each for each in entrants_in(bot) if each.may_be_bot]
        return len(entries) > 1 and not any(each.path.name in BOT_MARKS for each in entries)
    if not os.path.isdir(os.path.expanduser(bot)):
        return False
    try:
        spec = find_spec(bot)
    except InputError:
        return any(each.may_be_bot for each in entrants_in(bot))
    if not isinstance(spec, FileSpec) or os.path.isfile(os.path.expanduser(Path(bot, "bot.py"))):
        return False
    return any(map(_looks_entered, passed_over(bot)))


def passed_over(bot: str) -> list[Path]:
    """For a folder that is taken for one bot, the other bots in it that this does not import."""
    if not os.path.isdir(os.path.expanduser(bot)) or not isinstance(
        spec := find_spec(bot), FileSpec
    ):
        return []
    main = spec.main_file
    used = {name.partition("/")[0] for name in local_files(main.parent, main)}
    return [
        path
        for path, is_folder in sorted(_in_folder(main.parent).items())
        if path.name not in used and (_is_bot(path) if is_folder else ENDING.search(path.name))
    ]


def tried_by_name(
    entries: list[Submission], attempt: Callable[[Submission], T | Refusal]
) -> Iterator[tuple[str, T | Refusal]]:
    """Each entrant's whole name, with what `attempt` made of it or why it is refused.

    The entries must be in order of name. A folder that holds a file's data is left out.
    """
    for name, alike in groupby(entries, lambda each: each.whole_name):
        yield from _one_each(name, {each: attempt(each) for each in alike})


def load_entrants(folder: str | PathLike[str], loading: Loading) -> Entrants:
    """Every visible entry is a bot, a refusal, or the folder of data of a file with its name."""
    chosen = list(tried_by_name(entrants_in(folder), lambda each: _load(each, loading)))
    names = _distinct([whole for whole, _ in chosen])
    named = [evolve(each, name=name) for name, (_, each) in zip(names, _of_one_length(chosen))]
    return Entrants(
        [each for each in named if isinstance(each, Bot)],
        tuple(each for each in named if isinstance(each, Refusal)),
        {name: whole for name, (whole, _) in zip(names, chosen)},
    )


def _in_folder(folder: Path) -> dict[Path, bool]:
    paths = (path for path in folder.iterdir() if not is_clutter(path.name))
    return {path: os.path.isdir(path) for path in paths if not _is_our_output(path)}


def _in_archive(path: Path) -> dict[Path, bool]:
    """A zip file's entries, below any single folder that zipping put round them."""
    archive, folder = league_archive(path), tuple[str, ...]()
    entries = archive.entries(folder)
    while list(entries.values()) == [True]:
        inner = archive.entries((*folder, *entries))
        if inner.keys() & set(BOT_MARKS):
            break
        folder, entries = (*folder, *entries), inner
    return {path.joinpath(*folder, name): is_folder for name, is_folder in entries.items()}


def _is_our_output(path: Path) -> bool:
    """Stored runs and hand-back pages, which are there if the league is run in its own folder."""
    try:
        if path.is_dir() and (path.name == "runs" or path.name.endswith("-entrants")):
            return all(name.endswith(_OUR_FILES) for name in os.listdir(path))
        return path.is_file() and is_run(path)
    except OSError:
        return False


def _whole(name: str) -> str:
    """The name in one form, so that its deals do not depend on how a system spells accents."""
    return unicodedata.normalize("NFC", encodable(name))


def _looks_entered(path: Path) -> bool:
    """Whether it looks like an entrant: a folder, or a script that does not even parse."""
    return path.is_dir() or (path.suffix.lower() == ".py" and not parses(path))


def _is_bot(path: Path) -> bool:
    try:
        return bool(find_spec(path))
    except InputError:
        return False


def _load(submission: Submission, loading: Loading) -> Bot | Refusal:
    path = submission.path
    try:
        bot = load_bot(submission.entry(), loading)
        bot.launcher.check_parameters({})
        return bot
    except InputError as error:
        reason, line = str(error), error.line if isinstance(error, LoadError) else None
    for folder in os.path.realpath(path.parent), os.path.abspath(path.parent):
        reason = reason.replace(f"{folder}{os.sep}", "")
    return Refusal("", printable(reason), line)


def _one_each(name: str, alike: dict[Submission, T | Refusal]) -> Iterator[tuple[str, T | Refusal]]:
    """Of the entries with one name, at most one plays. The rest go by their file names."""
    bots = [each for each, found in alike.items() if not isinstance(found, Refusal)]
    if len(bots) > 1:
        files = " and ".join(each.path.name + "/" * each.is_folder for each in bots)
        yield name, Refusal("", printable(f"both {files} are bots: remove or rename one"))
        others = [each for each in alike if each not in bots]
    else:
        first, *others = sorted(alike, key=lambda each: (each not in bots, each.is_folder))
        yield name, alike[first]
        if first.path.suffix.lower() != ".zip":  # a folder holds the data of the file with its name
            others = [each for each in others if not each.is_folder]
    for each in others:
        yield _whole(each.path.name) + "/" * each.is_folder, alike[each]


def _of_one_length(chosen: list[tuple[str, Bot | Refusal]]) -> Iterator[tuple[str, Bot | Refusal]]:
    """A league has one length of game, so bots that are built for a rarer one are refused."""
    lengths = Counter(each.spec.game_rounds for _, each in chosen if isinstance(each, Bot))
    usual = max(filter(None, lengths), key=lambda each: (lengths[each], each), default=0)
    for name, each in chosen:
        if isinstance(each, Bot) and each.spec.game_rounds not in (0, usual):
            own = f"it is built for games of {each.spec.game_rounds:,} rounds"
            each = Refusal("", f"{own}, and the league's have {usual:,}: change its NUM_ROUNDS")
        yield name, each


def _distinct(wholes: list[str]) -> list[str]:
    """A short name for each. Any that shortening makes alike end with a hash of the whole."""
    names = list(map(short_name, wholes))
    counts = Counter(names)
    return [
        f"{name[: MAX_NAME - 7]}…{hashlib.sha256(ascii(whole).encode()).hexdigest()[:6]}"
        if counts[name] > 1 and name != whole
        else name
        for name, whole in zip(names, wholes)
    ]
