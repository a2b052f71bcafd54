"""What the specs share whose bot is a program, in any language, rather than a Player."""

import hashlib
import os
import shutil
from abc import abstractmethod
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from yokohama.bots.files import files_in, is_standard_output
from yokohama.bots.manifest import Manifest
from yokohama.bots.processes.program_instance import ProgramInstance, StartProgram
from yokohama.bots.spec import Belongings, Spec
from yokohama.bots.specs.imports import local_files
from yokohama.bots.specs.installed import house_bots
from yokohama.bots.specs.layout import has_player
from yokohama.errors import InputError
from yokohama.settings import MatchSettings, Settings
from yokohama.text import describe

CODE = {".py", ".java", ".c", ".cc", ".cpp", ".h", ".hpp", ".rs", ".go", ".js", ".kt", ".sh"}
# What building leaves behind does not make it another version.
_MADE_FILES = ".class", ".o"
_MADE_FOLDERS = {"build", "target"}


class ProgramSpec(Spec):
    """A bot that is a program. It runs in `folder` or a copy of that, without a shell."""

    is_player = False
    is_folder = True  # whether all of the folder is the bot, or only what its command names
    parameters: tuple[str, ...] = ("stateless",)  # the names of those that it takes

    def __init__(self, name: str, folder: Path, words: list[str], build: list[str]) -> None:
        self.name = name
        self.folder = folder
        self.words = words
        self.build = build
        if os.name != "posix":
            raise InputError(f"{self.label} needs a POSIX system: on Windows, run it under WSL")

    @abstractmethod
    def instance(
        self, start: StartProgram, parameters: Mapping[str, Any], timeout: float
    ) -> ProgramInstance:
        """An instance that speaks the program's protocol, and has yet to be started."""

    @abstractmethod
    def own_table(self) -> dict[str, Any]:
        """The settings of a match that suits it."""

    def paths(self) -> Iterable[Path]:
        """The files that it is made of: not its logs, nor what a build makes."""

        def is_made(path: Path) -> bool:
            top = path.relative_to(self.folder).parts[0]
            return bool(self.build) and (path.suffix in _MADE_FILES or top in _MADE_FOLDERS)

        paths = [p for p in files_in(self.folder) if not is_made(p)] if self.is_folder else []
        paths = paths or self._named()
        return [path for path in paths if path.suffix != ".log" and not is_standard_output(path)]

    def manifest(self) -> Manifest:
        digest = hashlib.sha256(ascii(self.words).encode()).hexdigest()
        made = Manifest(str(self.folder), code_digest=digest)
        made.add_folder(self.paths())
        made.is_whole_folder = self.is_folder
        return made

    def belongings(self) -> Belongings:
        named = self._named()
        for script in [path for path in named if path.suffix == ".py"]:
            named += [script.parent / name for name in local_files(script.parent, script)]
        inside = [str(path) for path in named if path.is_relative_to(self.folder)]
        environments = [p.parents[1] for p in named if (p.parent / "../pyvenv.cfg").exists()]
        outside = [*(path for path in named if str(path) not in inside), *environments]
        is_in_environment = tuple(f"{each}/" for each in environments)
        code = [path for path in inside if not path.startswith(is_in_environment)]
        return Belongings(str(self.folder), code, list(map(str, outside)), self.is_folder)

    def require_program(self, word: str, folder: str = "") -> None:
        """Raises InputError unless `word` can be run, from its own folder or the one given."""
        path = Path(folder or self.folder, word)
        if shutil.which(path if "/" in word else word):
            return
        remedy = "install it, or check its path"
        if os.path.isfile(path):
            remedy = "make it executable, or put its interpreter before it"
            if shutil.which(path):
                remedy = f"write it as ./{word}"
        raise InputError(f"{self.label} cannot run {describe(word)}: {remedy}")

    def match_table(self, table: Settings | None) -> MatchSettings:
        if not isinstance(table, MatchSettings):
            raise InputError(
                f"{self.label} needs equal purses that are restored every hand: play it with "
                "match, compare or league"
            )
        return table

    def check_parameters(self, parameters: Mapping[str, Any]) -> None:
        for name in parameters.keys() & set(self.parameters):
            value = parameters[name]
            if name == "stateless":
                if type(value) is not bool:
                    raise InputError(f"stateless cannot be {describe(value)}: give true or false")
            elif type(value) not in (int, float) or not 0 < value < 1e9:
                raise InputError(f"{name} cannot be {describe(value)}: give a number above 0")

    def _named(self) -> list[Path]:
        """The files that its commands name."""
        paths = (Path(os.path.normpath(self.folder / word)) for word in self.words + self.build)
        return list(filter(os.path.isfile, paths))


def after_prefix(bot: object, prefix: str) -> str | None:
    """The rest of a BOT that begins with a protocol's name, in any letter case."""
    is_ours = isinstance(bot, str) and bot.lower().startswith(f"{prefix}:")
    return str(bot)[len(prefix) + 1 :].strip() if is_ours else None


def folder_with(bot: object, file: str) -> Path | None:
    """The folder that a BOT names, if it has this file and no Player in a bot.py."""
    if not isinstance(bot, str | Path) or (isinstance(bot, str) and bot.lower() in house_bots()):
        return None
    folder = os.path.expanduser(bot)
    if not folder or not os.path.isfile(os.path.join(folder, file)):
        return None
    return None if has_player(Path(folder, "bot.py")) else Path(folder).resolve()
