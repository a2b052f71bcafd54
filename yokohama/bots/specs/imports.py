"""Finds the files that a bot imports, without running it."""

import ast
import hashlib
import os
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from yokohama.bots.files import hash_code, read_code

_parsing = threading.Lock()


def local_files(root: Path, *paths: Path) -> dict[str, bytes]:
    """The given files, and those under `root` that they import, by relative path."""
    files: dict[str, bytes] = {}
    waiting = list(paths)
    while waiting:
        path = waiting.pop()
        name = path.relative_to(root).as_posix()
        if name not in files:
            files[name] = read_code(path)
            for module in _imports(files[name], tuple(name.split("/")[:-1])):
                waiting.extend(files_of(root, module))
    return files


def digest_of(files: dict[str, bytes]) -> str:
    """One hash of the files' code, whatever their line endings."""
    digest = hashlib.sha256()
    for name in sorted(files):
        digest.update(bytes.fromhex(hash_code(files[name])))
    return digest.hexdigest()


def parses(path: Path) -> bool:
    try:
        return bool(_parse(read_code(path)))
    except (SyntaxError, ValueError, RecursionError):
        return False


def syntax_error_in(code: bytes) -> int | None:
    """The line of the first syntax error, or None if there is none or it has no line."""
    try:
        _parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return getattr(error, "lineno", None)
    return None


@lru_cache(64)  # a program that plays many short runs enters the same bots for each
def _imports(code: bytes, package: tuple[str, ...]) -> tuple[str, ...]:
    try:
        tree = _parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ()  # loading it reports the error, with its line
    modules: list[str] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            parts = package[: len(package) + 1 - node.level] if node.level else ()
            parts += (node.module,) if node.module else ()
            modules += [".".join([*parts, alias.name]) for alias in node.names]
    return tuple(modules)


def _parse(code: bytes) -> ast.Module:
    """Early releases of Python 3.11 raise SystemError if two threads parse at once (gh-106905).

    Our own threads take turns. Others, such as one that formats a traceback, cost another try.
    """
    with _parsing:
        for _ in range(10):
            with suppress(SystemError):
                return ast.parse(code)
        return ast.parse(code)


def files_of(root: Path, module: str) -> Iterator[Path]:
    """The files under `root` that importing `module` would run."""
    parts = module.split(".")
    if parts[0] == "yokohama":
        return
    for depth in range(1, len(parts) + 1):
        stem = root.joinpath(*parts[:depth])
        yield from filter(os.path.isfile, (stem / "__init__.py", Path(f"{stem}.py")))
