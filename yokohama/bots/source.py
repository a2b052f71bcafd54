"""Where a bot's code is. Nothing here runs it."""

import ast
import hashlib
import pkgutil
import sysconfig
import threading
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from attrs import field, frozen

from yokohama.errors import InputError
from yokohama.text import describe, suggest

HOUSE = "yokohama.players"
INSTALLED = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
MAX_SOURCE = 20 << 20
_parsing = threading.Lock()


@frozen
class Source:
    """A module of the user's under `root`, or, with no root, an installed one."""

    module: str  # a dotted name, or a file's name
    class_name: str = ""  # may be left out if the module has one Player
    root: str = ""
    files: dict[str, bytes] = field(factory=dict, repr=False, hash=False)  # with its imports

    @property
    def is_file(self) -> bool:
        return self.module.endswith(".py")

    @property
    def label(self) -> str:
        """What to call the module in a message."""
        if not self.is_file:
            return self.module
        path = Path(self.root, self.module)
        return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)

    @property
    def spec(self) -> str:
        """Text from which `locate` finds this bot again."""
        module = str(Path(self.root, self.module)) if self.is_file else self.module
        return f"{module}:{self.class_name}"


def house_bots() -> list[str]:
    package = find_spec(HOUSE)
    assert package is not None
    return sorted(each.name for each in pkgutil.iter_modules(package.submodule_search_locations))


def locate(spec: str) -> Source:
    """Read a house bot's name, `file.py`, `file.py:Class` or `module:Class`."""
    try:
        return _locate(spec, Path.cwd())
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"cannot read the bot {describe(spec)}: {cause}; check the path") from None


def _locate(spec: str, base: Path) -> Source:
    target, _, class_name = spec.rpartition(":")
    if not target or not (class_name.isidentifier() or not class_name):
        target, class_name = spec, ""  # no class, or the colon of a Windows drive
    if "\0" not in target and target.endswith(".py"):
        path = (base / Path(target).expanduser()).resolve()
        return Source(path.name, class_name, str(path.parent), local_files(path.parent, path))
    if target.lower() in house_bots():
        return Source(f"{HOUSE}.{target.lower()}", class_name or target.capitalize())
    if target != spec and all(part.isidentifier() for part in target.split(".")):
        paths = list(_files_of(base, target))
        if not paths:
            return Source(target, class_name)
        return Source(target, class_name, str(base), local_files(base, *paths))
    raise InputError(
        f"there is no house bot {describe(spec)} ({suggest(spec, house_bots())}); "
        "give your own as file.py, file.py:Class or module:Class"
    )


def local_files(root: Path, *paths: Path) -> dict[str, bytes]:
    """The given files, and those under `root` that they import, by relative path."""
    files: dict[str, bytes] = {}
    waiting = list(paths)
    while waiting:
        path = waiting.pop()
        name = path.relative_to(root).as_posix()
        if name not in files:
            files[name] = _read(path)
            for module in _imports(files[name], name.split("/")[:-1]):
                waiting.extend(_files_of(root, module))
    return files


def digest_of(files: dict[str, bytes]) -> str:
    """A hash that a change of line endings leaves alone."""
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(hashlib.sha256(files[name].replace(b"\r\n", b"\n")).digest())
    return digest.hexdigest()


def _read(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_SOURCE:
            raise InputError(f"{path} is over {MAX_SOURCE >> 20} MB; keep data in its own file")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read the bot {path}: {error.strerror}; check the path") from None


def _imports(code: bytes, package: list[str]) -> Iterator[str]:
    try:
        tree = _parse(code)
    except (SyntaxError, ValueError, RecursionError):
        return  # loading it reports the error, with its line
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            parts = package[: len(package) + 1 - node.level] if node.level else []
            parts += [node.module] if node.module else []
            yield from (".".join([*parts, alias.name]) for alias in node.names)


def _parse(code: bytes) -> ast.Module:
    """Early releases of Python 3.11 raise SystemError if two threads parse at once (gh-106905).

    Our own threads take turns. Others, such as one that formats a traceback, cost another try.
    """
    with _parsing:
        for _ in range(10):
            with suppress(SystemError):
                return ast.parse(code)
        return ast.parse(code)


def _files_of(root: Path, module: str) -> Iterator[Path]:
    """The files under `root` that importing `module` would run."""
    parts = module.split(".")
    if parts[0] == "yokohama":
        return
    for depth in range(1, len(parts) + 1):
        stem = root.joinpath(*parts[:depth])
        yield from (p for p in (stem / "__init__.py", Path(f"{stem}.py")) if p.is_file())
