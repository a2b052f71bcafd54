"""Starts lives in this process."""

import importlib
import os
from typing import Any

from msgspec.structs import replace

from yokohama.bots.interleaving import changes_folder
from yokohama.bots.launcher import Launcher, Profile, Terms, profile_of
from yokohama.bots.lives import numpy_random
from yokohama.bots.lives.lasting import LastingState
from yokohama.bots.lives.life import Import, Life
from yokohama.bots.loading import import_bot
from yokohama.bots.spec import PlayerSpec
from yokohama.guard.wire import read_wants
from yokohama.player import Player


class LocalLauncher(Launcher[PlayerSpec]):
    _lasting: LastingState | None = None  # once it has been examined in this process

    def examine(self) -> Profile:
        """Import the bot once for no life, which also loads its libraries before any clock runs."""
        spec, self._lasting = self.spec, LastingState()
        code, moves = self._new_import(), False

        def run() -> tuple[object, bool]:
            folder = os.getcwd()
            return spec.run(code.scope), os.getcwd() != folder

        if spec.is_house_bot:
            cls = spec.pick(spec.run(code.scope))
        else:
            importlib.invalidate_caches()
            with numpy_random.seeded(0):
                seconds = self.loading.seconds
                imported, moves = import_bot(run, spec.label, code.scope, seconds)
            cls = code.pick(imported)
            moves |= changes_folder(cls)
            classes = [*spec.given_classes(), *(c for c in cls.__mro__ if issubclass(c, Player))]
            self._lasting.watch_code(classes, code.scope.own_modules)
            self._lasting.watch_code_in(spec.ready_made())
        is_made, needs_digest = spec.ready_made() is not None, not self.manifest.code_digest
        profile = profile_of(cls, is_made=is_made, needs_digest=needs_digest)
        return replace(profile, changes_folder=moves)

    def launch(self, terms: Terms) -> Life:
        if self._lasting is None:  # on a worker
            self.examine()
        if terms.together is None:
            code = self._new_import(terms.is_threaded)
        else:
            entry = self.spec.text or self, repr(terms.parameters)
            code = terms.together.get(entry) or self._new_import(terms.is_threaded)
            terms.together[entry] = code
        parameters = {name: self._own_copy(name, v) for name, v in terms.parameters.items()}
        life = Life(code, read_wants(self.profile.wants), parameters, terms.hands)
        life.overlaps, life.is_interleaved = terms.overlaps, self.interleaves(terms)
        return life

    def carried_over(self) -> str | None:
        return self._lasting.changed() if self._lasting else None

    def _new_import(self, is_threaded: bool = False) -> Import:
        code, lasting = Import(self.spec, self.manifest.note, is_threaded), self._lasting
        assert lasting
        modules = code.scope.own_modules
        code.scope.on_shared = lambda name, value: lasting.watch_shared(
            f"the result of {name}()", value, modules
        )
        return code

    def _own_copy(self, name: str, value: Any) -> Any:
        """Plain containers are copied for each life. Other objects may be large, so are watched."""
        if type(value) is dict:
            return {key: self._own_copy(name, item) for key, item in value.items()}
        if type(value) in (list, tuple, set):
            return type(value)(self._own_copy(name, item) for item in value)
        if self._lasting and not isinstance(value, int | float | str | bytes | None):
            self._lasting.watch(f"the parameter {name}", value)
        return value
