"""Finds the bot in a submission, which is first unpacked or converted if Python cannot import it.

That is done in a temporary folder of its own, ROOT/NUMBER/ and then the submission's whole path. A
run stores the submission's path, so whoever needs the bot again opens it again. The path of an
entrant in a zipped league goes through the archive, as in class.zip/ann.py.
"""

import atexit
import codecs
import errno
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from yokohama.bots.adapters.acpc import STARTER
from yokohama.bots.adapters.mit import COMMANDS
from yokohama.bots.files import MAX_SOURCE, is_clutter, is_in_environment
from yokohama.bots.specs.layout import defines_bot, files_with_bots
from yokohama.bots.submissions.archives import Allowance, SubmittedArchive, league_archive
from yokohama.bots.submissions.notebooks import read_notebook
from yokohama.errors import InputError, RunError
from yokohama.text import read_text

MAX_DEPTH = 8  # of folders, in which a bot is looked for
MAX_NESTING = 3  # of zip files in each other
BOT_MARKS = "bot.py", COMMANDS, STARTER  # a folder with one of these is one bot
ENDING = re.compile(r"(?i)(?<=.)(\.py(\.py|\.txt)*|\.ipynb(\.txt|\.json)?|\.zip)$", re.S)
_PREFIX = ".yokohama-entrants-"  # hidden, so that it is no part of a bot that lies beside it


class Opened(NamedTuple):
    bot: Path  # a file or folder that `find_spec` takes
    folder: str = ""  # the temporary one that holds it, which the caller removes


@cache
def unpacking_root() -> str:
    """A private temporary folder for submissions, which is removed when this process ends."""
    root = os.path.realpath(tempfile.mkdtemp(prefix=_PREFIX))
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    return root


def as_submitted(text: str) -> str:
    """The text, with each path in a temporary folder given as the submission's own."""
    if _PREFIX not in text:
        return text
    temporary = re.escape(os.path.realpath(tempfile.gettempdir()))
    return re.sub(rf"(?:{temporary})?/{re.escape(_PREFIX)}\w+/\w+", "", text)


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip" and os.path.isfile(path)


def open_submission(bot: object, league: str) -> Opened | None:
    """Find the bot in an entry of the folder `league`, or in a file that must be converted.

    Returns None for any other BOT. Raises InputError, or RunError if the disk is full.
    """
    if not isinstance(bot, str | Path) or "\0" in str(bot):
        return None
    path = Path(os.path.abspath(os.path.expanduser(bot)))
    archive = next(filter(is_zip, path.parents), None)
    try:
        if not archive and os.path.isdir(path):
            if not league or path.parent != Path(league):
                return None
            found = _bot_folder(path)
            if found and not any(_kind(each) == "misnamed" for each in found.iterdir()):
                return Opened(found)
            if not any(map(_kind, _files(path))):
                return None
        elif not archive and not (os.path.isfile(path) and _kind(path)):
            return None
        return _unpacked(path, archive)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise RunError(f"cannot unpack {bot}: free some space, or set TMPDIR") from None
        raise InputError(f"cannot read {bot}: {error.strerror}; check its files") from None


def _unpacked(path: Path, archive: Path | None) -> Opened:
    folder, allowance = tempfile.mkdtemp(dir=unpacking_root()), Allowance(path.name)
    copy = Path(folder, *path.parts[1:])
    try:
        copy.parent.mkdir(parents=True)
        _fetch(path, archive, copy, allowance)
        if not copy.exists():
            raise InputError(f"there is no {path}: put it back")
        if copy.is_dir() or is_zip(copy):
            return Opened(_find_in(copy, allowance), folder)
        data = ENDING.sub("", path.name)
        if data != path.name and (archive or os.path.isdir(path.with_name(data))):
            _fetch(path.with_name(data), archive, copy.with_name(data), allowance)
        code = _convert(copy, allowance) if _kind(copy) else copy
        # A notebook may only write the file that has its bot.
        is_elsewhere = not defines_bot(code) and files_with_bots(code.parent)
        return Opened(code.parent if is_elsewhere else code, folder)
    except BaseException as error:
        shutil.rmtree(folder, ignore_errors=True)
        if isinstance(error, InputError):
            raise InputError(as_submitted(str(error))) from None
        raise


def _fetch(path: Path, archive: Path | None, copy: Path, allowance: Allowance) -> None:
    if archive:
        league_archive(archive).unpack(copy, allowance, path.relative_to(archive).parts)
        return
    files = list(_files(path)) if path.is_dir() else [path]
    allowance.spend(len(files), sum(each.stat().st_size for each in files))
    for each in files:
        target = copy / each.relative_to(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(each, target)
        target.chmod(0o755 if os.access(each, os.X_OK) else 0o644)


def _find_in(top: Path, allowance: Allowance) -> Path:
    """Notebooks and archives are opened only while there is no bot, as they may be just notes."""
    if not top.is_dir():
        _convert(top, allowance)
    for kind in ("misnamed", "notebook", "zip") * MAX_NESTING + ("misnamed", "notebook"):
        if kind == "misnamed" or not _bot_folder(top):
            for path in [each for each in _files(top) if _kind(each) == kind]:
                _convert(path, allowance)
    found = _bot_folder(top)
    if not found and any(_kind(each) == "zip" for each in _files(top)):
        raise InputError(f"{top} has zip files over {MAX_NESTING} deep: zip the files themselves")
    return found or top


def _kind(path: Path) -> str:
    """How a file is converted: as "misnamed" Python, a "notebook" or a "zip", or else not."""
    if not (found := ENDING.search(path.name)) or (path.suffix == ".py" and not _is_utf16(path)):
        return ""
    ending = found[0].lower()
    return "misnamed" if ending.startswith(".py") else "zip" if ending == ".zip" else "notebook"


def _is_utf16(path: Path) -> bool:
    """Notepad and PowerShell can save a file so, and Python cannot import it."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def _convert(path: Path, allowance: Allowance) -> Path:
    """In a temporary folder, replace a file by its Python, or by a folder of its contents."""
    kind, stem = _kind(path), ENDING.sub("", path.name)
    code = path.with_name("bot.py" if stem.lower() == "bot" else f"{stem}.py")
    if kind == "zip":
        with tempfile.TemporaryDirectory(dir=unpacking_root()) as aside:
            archive = SubmittedArchive(path.rename(Path(aside, path.name)))
            path.mkdir()
            archive.unpack(path, allowance)
        return path
    if kind == "notebook":
        text, files = read_notebook(path)
        path.unlink()
        while code.name in files or code.exists():
            code = code.with_stem(f"{code.stem}_notebook")
        for name, content in (files | {code.name: text}).items():
            allowance.spend(1, len(content))
            path.with_name(name).write_text(content, "utf-8")
    elif not code.exists() or code.samefile(path):
        path.rename(code)
        if _is_utf16(code):
            code.write_text(read_text(code, MAX_SOURCE), "utf-8")
    return code


def _bot_folder(top: Path) -> Path | None:
    """The outermost folder that holds a bot. Raises InputError if several do."""
    for level in _levels(top, MAX_DEPTH):
        found = [
            folder
            for folder in level
            if any((folder / name).is_file() for name in BOT_MARKS) or files_with_bots(folder)
        ]
        if len(found) > 1:
            names = ", ".join(each.relative_to(top).as_posix() for each in found[:5])
            raise InputError(f"{top} has several bots ({names}): keep one")
        if found:
            return found[0]
    return None


def _levels(top: Path, most: int) -> Iterator[list[Path]]:
    level = [top]
    while level and most:
        yield level
        level, most = [p for folder in level for p in _entries(folder) if p.is_dir()], most - 1


def _files(top: Path) -> Iterator[Path]:
    for level in _levels(top, -1):
        yield from (path for folder in level for path in _entries(folder) if path.is_file())


def _entries(folder: Path) -> list[Path]:
    """What a folder holds, less clutter, and less links, which could lead to others' files."""
    paths = (path for path in sorted(folder.iterdir()) if not path.is_symlink())
    return [path for path in paths if not is_clutter(path.name) and not is_in_environment(path)]
