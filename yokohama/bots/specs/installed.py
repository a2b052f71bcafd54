"""A bot in a module that Python can import as it is: `module:Class`, or a house bot's name."""

import pkgutil
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Self

from attrs import frozen

from yokohama.bots.loading import pick_class
from yokohama.bots.spec import Belongings, PlayerSpec, split_spec
from yokohama.player import Player

_HOUSE = "yokohama.players"


@cache
def house_bots() -> list[str]:
    package = find_spec(_HOUSE)
    assert package is not None
    return sorted(each.name for each in pkgutil.iter_modules(package.submodule_search_locations))


def house_bot(name: str) -> type[Player]:
    return pick_class(import_module(f"{_HOUSE}.{name}"), name.capitalize(), name)


@frozen
class InstalledSpec(PlayerSpec):
    module: str
    class_name: str  # may be "" if the module has one Player

    @classmethod
    def find(cls, bot: object) -> Self | None:
        module, class_name = split_spec(bot)
        if module.lower() in house_bots():
            return cls(f"{_HOUSE}.{module.lower()}", class_name or module.capitalize())
        is_module = module != str(bot) and all(map(str.isidentifier, module.split(".")))
        return cls(module, class_name) if is_module else None

    @property
    def label(self) -> str:
        return self.module

    @property
    def text(self) -> str:
        return f"{self.module}:{self.class_name}"

    @property
    def is_house_bot(self) -> bool:  # type: ignore[override]
        return self.module.startswith(f"{_HOUSE}.")

    def belongings(self) -> Belongings:
        return Belongings("", [], [])

    def run(self, scope: object) -> ModuleType:
        return import_module(self.module)

    def pick(self, imported: ModuleType) -> type[Player]:
        return pick_class(imported, self.class_name, self.label)
