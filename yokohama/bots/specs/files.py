"""A bot in the user's own files: a folder, `file.py`, or a module in the current folder."""

import importlib
import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Self

from attrs import evolve, field, frozen

import yokohama
from yokohama.bots.files import files_in, from_current_folder, is_within
from yokohama.bots.lives.hooks import SourceLoader
from yokohama.bots.lives.scopes import FileScope, LifeScope, NoteFile
from yokohama.bots.loading import pick_class
from yokohama.bots.manifest import Manifest
from yokohama.bots.spec import Belongings, PlayerSpec, split_spec
from yokohama.bots.specs import layout as layouts
from yokohama.bots.specs.imports import digest_of
from yokohama.bots.specs.installed import house_bots
from yokohama.bots.specs.layout import SourceLayout
from yokohama.errors import InputError
from yokohama.guard.scope import show_caller
from yokohama.player import Player
from yokohama.text import describe


@frozen(eq=False)
class FileSpec(PlayerSpec):
    where: str  # an absolute path, or the name of a module
    class_name: str  # may be "" if the module has one Player
    layout: SourceLayout = field(repr=False)
    is_folder: bool = False

    @classmethod
    def find(cls, bot: object) -> Self | None:
        where, class_name = split_spec(bot)
        is_house_bot = where.lower() in house_bots() and not (
            isinstance(bot, Path) and bot.is_dir()
        )
        if not where or "\0" in where or is_house_bot:
            return None
        show_caller()
        try:
            if where.endswith(".py"):
                path = Path(where).expanduser()
                path = path.parent.resolve() / path.name
                return cls(str(path), class_name, layouts.of_file(path))
            is_module = where != str(bot) and all(map(str.isidentifier, where.split(".")))
            if is_module and (layout := layouts.of_module(Path.cwd(), where)):
                return cls(where, class_name, layout)
            if not os.path.isdir(given := os.path.expanduser(where)):
                if os.path.dirname(given):
                    os.stat(given)  # so that a missing folder is not taken for a house bot
                return None
            folder = Path(given).resolve()
            return cls(str(folder), class_name, layouts.of_file(layouts.file_in(folder)), True)
        except (OSError, RuntimeError) as error:
            cause = getattr(error, "strerror", error)
            reason = f"cannot read the bot {describe(str(bot))}: {cause}; check the path"
            raise InputError(reason) from None

    @property
    def label(self) -> str:
        if not os.path.isabs(self.where):
            return self.where
        return from_current_folder(Path(self.layout.origin or self.layout.root, self.layout.file))

    @property
    def text(self) -> str:
        return f"{self.where}:{self.class_name}"

    @property
    def main_file(self) -> Path:
        """The file that has the bot's class."""
        return Path(self.layout.root, self.layout.file)

    def manifest(self) -> Manifest:
        made = Manifest(self.layout.root, self.layout.code, digest_of(self.layout.code))
        if self.is_folder:
            made.add_folder(files_in(Path(self.where)))
        return made

    def belongings(self) -> Belongings:
        layout = self.layout
        code = [str(Path(layout.root, name)) for name in dict.fromkeys([layout.file, *layout.code])]
        folders = (os.path.normpath(Path(layout.root, each)) for each in layout.folders)
        elsewhere = [each for each in folders if not is_within(each, {layout.root})]
        return Belongings(layout.root, code, elsewhere, self.is_folder)

    def limited_to(self, submission: Sequence[str]) -> Self:
        layout, own = self.layout, set(map(os.path.realpath, submission))
        code = {
            name: text
            for name, text in layout.code.items()
            if name == layout.file or is_within(os.path.realpath(Path(layout.root, name)), own)
        }
        return evolve(self, layout=layout._replace(code=code))

    def moved_to(self, root: str) -> Self:
        origin = self.layout.origin or self.layout.root
        origin = origin if os.path.exists(os.path.join(origin, self.layout.file)) else ""
        return evolve(self, layout=self.layout._replace(root=root, origin=origin))

    def scope(self, note: NoteFile) -> FileScope:
        layout, names = self.layout, self._own_names()
        if names & sys.stdlib_module_names:  # our own modules must not get the bot's
            for name in dir(yokohama):
                getattr(yokohama, name)
        folders = (os.path.normpath(Path(layout.root, each)) for each in layout.folders)
        code = {str(Path(layout.root, name)): text for name, text in layout.code.items()}
        return FileScope(
            layout.root, note, list(dict.fromkeys(folders)), code, names, layout.origin
        )

    def _own_names(self) -> set[str]:
        return layouts.own_names(self.layout)

    def run(self, scope: LifeScope) -> ModuleType:
        layout, path = self.layout, str(self.main_file)
        assert isinstance(scope, FileScope)
        if layout.package:
            package = ModuleSpec(layout.package, None, is_package=True)
            package.submodule_search_locations = [layout.root]
            sys.modules[layout.package] = module_from_spec(package)
        elif "/" in layout.file or not os.path.isabs(self.where):
            return importlib.import_module(layout.module)
        loader = SourceLoader(scope, layout.module, path)
        spec = spec_from_file_location(layout.module, path, loader=loader)
        assert spec is not None
        module = sys.modules[layout.module] = module_from_spec(spec)
        loader.exec_module(module)
        return module

    def pick(self, imported: ModuleType) -> type[Player]:
        return pick_class(imported, self.class_name, self.label)
