"""Works out how plain Python would import a bot's file. Nothing here runs it."""

import os
import re
import sys
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from yokohama.bots.files import ENVIRONMENT, is_users_module, read_code
from yokohama.bots.specs.imports import files_of, local_files
from yokohama.errors import InputError

_PLAYER_CLASS = re.compile(
    rb"^class\s+\w+\s*\([^)]*Player\b|^from yokohama\.players|^def setup_ai\b", re.M
)
_IMPORTS_US = re.compile(rb"^(from|import) yokohama\b", re.M)
_RELATIVE_IMPORT = re.compile(rb"^[ \t]*from[ \t]+\.", re.M)


class SourceLayout(NamedTuple):
    """Paths are from `root`, so that a cluster's worker can put that anywhere."""

    root: str
    file: str  # the one with the bot's class
    module: str  # its name when imported
    folders: tuple[str, ...]  # for sys.path
    code: dict[str, bytes]  # that file, and those that its import statements name
    package: str = ""  # made up, for relative imports in a folder that is no package
    origin: str = ""  # the user's own folder, if `root` is a copy of it


def of_file(path: Path) -> SourceLayout:
    """For a link, `__file__` is the link, and imports are found beside it or its target."""
    link, target = path.parent.resolve() / path.name, path.resolve()
    layout = _of_path(target)
    is_in_package = layout.package or "/" in layout.file  # which its imports need
    if link == target or is_in_package:
        return layout
    layout = _of_path(link)
    return layout._replace(folders=(*layout.folders, os.path.relpath(target.parent, layout.root)))


def _of_path(path: Path) -> SourceLayout:
    top, code = path.parent, local_files(path.parent, path)
    text = b"\n".join(code.values())
    while (top / "__init__.py").is_file() and (top.parent / "__init__.py").is_file():
        top = top.parent
    is_relative = bool(_RELATIVE_IMPORT.search(code[path.name])) or path.stem == "__init__"
    by_name = re.search(rb"(from|import)[ \t]+%s\b" % re.escape(os.fsencode(top.name)), text)
    if (top / "__init__.py").is_file() and (is_relative or by_name) and "." not in top.name:
        root, file = top.parent, path.relative_to(top.parent)
        module = ".".join(file.with_suffix("").parts).removesuffix(".__init__")
        code = local_files(root, path, *files_of(root, module))
        return SourceLayout(str(root), file.as_posix(), module, (".", file.parent.as_posix()), code)
    module = path.stem.replace(".", "_")
    if is_relative:
        package = re.sub(r"\W", "_", path.parent.name) + "_bot"
        return SourceLayout(
            str(path.parent), path.name, f"{package}.{module}", (".",), code, package
        )
    if _is_taken(module):  # such as random.py, which would hide the one that everything uses
        module += "_bot"
    return SourceLayout(str(path.parent), path.name, module, (".",), code)


def of_module(root: Path, module: str) -> SourceLayout | None:
    paths = list(files_of(root, module))
    if not paths:
        return None
    file = paths[-1].relative_to(root).as_posix()
    return SourceLayout(str(root), file, module, (".",), local_files(root, *paths))


def file_in(folder: Path) -> Path:
    """The one file of a folder that has its bot."""
    if (folder / "bot.py").is_file():
        return folder / "bot.py"
    found = files_with_bots(folder)
    if len(found) == 1:
        return found[0]
    # PyPokerEngine's usual pair: a class, and the file that imports it for setup_ai().
    for path in found:
        is_setup = re.search(rb"^def setup_ai\b", read_code(path), re.M)
        if is_setup and {each.name for each in found} <= local_files(folder, path).keys():
            return path
    if not found and (folder / ENVIRONMENT).exists():
        raise InputError(f"{folder} is a virtual environment with no bot beside it: move it away")
    if not found:
        raise InputError(f"{folder} has no bot: put a subclass of yokohama.Player in its bot.py")
    names = ", ".join(path.name for path in found[:5])
    raise InputError(f"{folder} has several bots ({names}): give one file, or name it bot.py")


def files_with_bots(folder: Path) -> list[Path]:
    files = [p for p in sorted(folder.glob("*.py")) if not re.match(r"test_|conftest|\.", p.name)]
    return [path for path in files if path.is_file() and defines_bot(path)]


def defines_bot(path: Path) -> bool:
    return bool(_PLAYER_CLASS.search(read_code(path)))


def has_player(path: Path) -> bool:
    """Whether a file seems to hold a bot that runs in Python's own process."""
    try:
        code = read_code(path)
    except InputError:
        return False
    return bool(_PLAYER_CLASS.search(code) or _IMPORTS_US.search(code))


def own_names(layout: SourceLayout) -> set[str]:
    """The top-level modules that must be the bot's own, even if the caller has imported others."""
    root, names = Path(layout.root), {layout.module.partition(".")[0]}
    for name, text in layout.code.items():
        top = name.partition("/")[0].removesuffix(".py")
        if not (_is_taken(top) and (name == layout.file or _PLAYER_CLASS.search(text))):
            names.add(top)
    users = users_modules()
    nearby = [root, *(root / each for each in layout.folders)]
    nearby += [Path(each) for each in os.scandir(root) if each.is_dir()] if users else []
    return names | {name for name in users if any(any(files_of(f, name)) for f in nearby)}


def users_modules() -> list[str]:
    """The top-level modules of the user's own that have been imported."""
    return _users_modules(len(sys.modules), next(reversed(sys.modules)))


@lru_cache(maxsize=1)
def _users_modules(count: int, last: str) -> list[str]:
    """Slow, so it is cached by the size of `sys.modules` and the last name there."""
    return [name for name in list(sys.modules) if "." not in name and _is_users(name)]


def _is_users(name: str) -> bool:
    return name != "__main__" and is_users_module(name)


def _is_taken(name: str) -> bool:
    is_installed = name in sys.modules and not _is_users(name)
    return name in sys.stdlib_module_names or is_installed or name in ("__main__", "yokohama")
