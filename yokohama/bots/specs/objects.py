"""A bot that is given in Python: as its class, or already made."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from attrs import frozen

from yokohama.bots.loading import check_class
from yokohama.bots.manifest import Manifest
from yokohama.bots.pickling import pickle_with_classes
from yokohama.bots.spec import PlayerSpec
from yokohama.bots.specs.digest import class_digest
from yokohama.errors import InputError
from yokohama.guard.instance import copy_player
from yokohama.player import Player
from yokohama.text import describe


@frozen(eq=False)
class ClassSpec(PlayerSpec):
    cls: type[Player]

    @classmethod
    def find(cls, bot: object) -> Self | None:
        return None if isinstance(bot, str | Path) else cls(check_class(bot))

    @property
    def label(self) -> str:
        return self.cls.__name__

    def manifest(self) -> Manifest:
        return Manifest(str(Path.cwd()), code_digest=class_digest(self.cls))

    def pick(self, imported: None) -> type[Player]:
        return self.cls

    def given_classes(self) -> list[type]:
        return [self.cls]


@frozen(eq=False)
class InstanceSpec(ClassSpec):
    """Each life is a copy of the instance."""

    original: Player  # itself a copy, so that the run does not see what happens to the user's own

    @classmethod
    def find(cls, bot: object) -> Self | None:
        if not isinstance(bot, Player):
            return None
        name = check_class(type(bot)).__name__
        try:
            return cls(type(bot), copy_player(bot))
        except Exception as error:
            raise InputError(
                f"this {name} cannot be copied for each seat ({describe(error)}): give its class"
            ) from None

    def manifest(self) -> Manifest:
        digest = hashlib.sha256(class_digest(self.cls).encode())
        try:
            digest.update(pickle_with_classes(vars(self.original), ()))
        except InputError:
            digest.update(str(id(self)).encode())  # so that nothing else passes for it
        return Manifest(str(Path.cwd()), code_digest=digest.hexdigest())

    def check_parameters(self, parameters: Mapping[str, Any]) -> None:
        if parameters:
            raise InputError(f"this {self.label} is made already: give its class, or no parameters")

    def ready_made(self) -> Player:
        return copy_player(self.original)
