"""One life of a Player in this process: it imports the bot, makes it, and watches what it keeps."""

import gc
import random
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from itertools import islice
from pathlib import Path
from time import perf_counter
from typing import Any

from yokohama.bots.files import files_in, stamp_of
from yokohama.bots.lives import hooks, numpy_random
from yokohama.bots.lives.dispatcher import Dispatcher, RandomByCall
from yokohama.bots.lives.fingerprint import Fingerprint, Fingerprinter
from yokohama.bots.lives.overlapping import Overlapping
from yokohama.bots.lives.scopes import GLOBAL_RANDOM, FileScope, LifeScope, NoteFile, position_of
from yokohama.bots.manifest import Use
from yokohama.bots.spec import PlayerSpec
from yokohama.errors import InputError
from yokohama.guard.instance import Answered, Equipment, LocalInstance
from yokohama.guard.memory import Memory
from yokohama.guard.protocol import Letter
from yokohama.guard.scope import CALLER, Scope, shown
from yokohama.messages import StartGame
from yokohama.player import Player, takes_batches
from yokohama.poker.streams import SharedRandom

_LARGE = 1 << 18  # bytes. A larger state is looked at only as a life begins and ends
_MAX_PARTS = 1000  # of a shared result, that a life may hold without their being hashed again


class Import:
    """One import of a bot's code, in a scope of its own. It is run when it is first needed."""

    def __init__(self, spec: PlayerSpec, note: NoteFile, is_threaded: bool = False) -> None:
        if not spec.is_house_bot:
            hooks.install()
        self.spec = spec
        self.scope = spec.scope(note)
        self.shown: Scope | None = self.scope  # during its calls
        if spec.is_house_bot:
            self.shown = None
        elif is_threaded and not isinstance(self.scope, FileScope):
            self.shown = CALLER  # since calls in different scopes could not overlap
        self.first_position = 0  # of the `random` module's generator
        self._cls: type[Player] | None = None
        self._lock = threading.Lock()

    def load(self, seed: int) -> type[Player]:
        """The bot's class. Call it with the scope shown. The first call seeds `random`."""
        with self._lock:
            if self._cls is None:
                if self.shown is self.scope:
                    random.seed(seed)
                    self.first_position = position_of(GLOBAL_RANDOM)
                self._cls = self.pick(self.spec.run(self.scope))
            return self._cls

    def pick(self, imported: Any) -> type[Player]:
        """The bot's class. The files that it declares are noted. Raises InputError."""
        cls = self.spec.pick(imported)
        if isinstance(self.scope, FileScope):
            _note_declared(cls, Path(imported.__file__).parent, self.scope.note)
        return cls


class Life(LocalInstance):
    # Without a __dict__, compiled code need not look for an override of `call` at every call.
    __slots__ = (
        *("gathers_notices", "ignored_text", "_code", "_parameters", "_hands", "_memory"),
        *("_first", "_rng", "_seed", "_fingerprinter", "_module_count", "_dispatcher"),
    )

    def __init__(
        self, code: Import, wants: frozenset[type], parameters: dict[str, Any], hands: int | None
    ) -> None:
        """`hands` is how many it will play. With None, it is not checked for remembering."""
        LocalInstance.__init__(self, wants, code.shown)
        self.gathers_notices = isinstance(code.shown, FileScope)
        self.ignored_text = ""  # left out of its hashes, such as its private folder's name
        self.closes_loop = isinstance(code.scope, FileScope)
        self._dispatcher: Dispatcher | None = None
        self._code: Import | None = code
        self._parameters, self._hands = parameters, hands
        self._memory = Memory()
        self._first: Fingerprint | None = None  # of its state before its first hand

    def construct(self, purse: int, equipment: Equipment) -> None:
        code, rng, started = self._code, equipment.rng, perf_counter()
        assert code
        self._rng = rng.cursor.own if isinstance(rng, SharedRandom) else rng
        self._fingerprinter = Fingerprinter(code.scope.own_modules, self.ignored_text)
        self._fingerprinter.leave_out(rng)
        self._seed, numpy_position = position_of(self._rng), numpy_random.position()
        cls, made = code.load(self._seed), code.spec.ready_made()
        if self.is_interleaved:
            equipment = equipment._replace(rng=RandomByCall(self._rng))
            self._dispatcher, self.takes_batches = Dispatcher(self), takes_batches(cls)
        told = code.spec.told(self._hands) if self._hands else {}
        self.adopt(made or cls.__new__(cls, **self._parameters), purse, equipment, told)
        if made is None:
            self.run(partial(cls.__init__, self.player, **self._parameters))
        self.find_handlers()
        self._memory.loading_seconds = perf_counter() - started - code.scope.shared_seconds
        self._memory.remembers = numpy_random.position() != numpy_position

    def start(self, purse: int) -> None:
        if self.overlaps and self.scope is not None:  # from the next call on
            self.scope = Overlapping(self.scope)
        numpy_position = numpy_random.position()
        LocalInstance.start(self, purse)
        assert self._code
        self._code.scope.mute_the_engine()
        self._memory.remembers |= numpy_random.position() != numpy_position
        if self._hands and self.player.stateless is not True:
            born = self._fingerprint()
            self._memory.birth = born.digest.hex()
            self._first = None if StartGame in self.wants else born

    def exchange(self, game: int, letters: Sequence[Letter], seconds: float) -> list[Answered]:
        assert self._dispatcher
        return self._dispatcher.exchange(game, letters, seconds)

    def look(self, is_last: bool) -> Memory:
        memory = self._memory
        if self._code and self.player is not None:
            memory.is_stateless = self.player.stateless is True
            with self._code.shown or nullcontext():
                self._compare(is_last)
        return memory

    @property
    def own_modules(self) -> Mapping[str, object]:
        """The life's modules by name. While it is shown, the newest are only in `sys.modules`."""
        if not (code := self._code):
            return {}
        return (sys.modules if shown() is code.scope else {}) | code.scope.own_modules

    def release(self) -> None:
        if self._dispatcher:
            self._dispatcher.close()
        self._code = self._dispatcher = None
        self._fingerprinter = Fingerprinter()
        LocalInstance.release(self)

    def _compare(self, is_last: bool) -> None:
        memory, is_first = self._memory, not self._memory.looks
        memory.looks += 1
        assert self._code
        if is_first or is_last:
            is_own = isinstance(self._code.shown, LifeScope)
            drew = is_own and position_of(GLOBAL_RANDOM) != self._code.first_position
            memory.uses_global_random = drew or numpy_random.position() is not None
            memory.uses_rng = position_of(self._rng) != self._seed
            memory.remembers |= is_first and (drew or memory.uses_rng)
        if memory.remembers or memory.is_stateless or not self._hands:
            return
        files = self._code.scope.stamps_when_read
        if is_first:
            files.clear()
            self._first = self._first or self._fingerprint()
            self._module_count = len(self._modules())
            memory.remembers = not self._first.is_whole
        elif any(stamp_of(path) != stamp for path, stamp in list(files.items())):
            memory.remembers = True
        elif self._first and (is_last or self._first.size < _LARGE):
            memory.remembers = self._fingerprint(self._module_count) != self._first
            if not memory.remembers and len(self._modules()) > self._module_count:
                self._first, self._module_count = self._fingerprint(), len(self._modules())

    def _modules(self) -> list[object]:
        assert self._code
        return list(self._code.scope.own_modules.values())

    def _fingerprint(self, modules: int | None = None) -> Fingerprint:
        """Hash the bot and its modules. `modules` counts those from before it imported more."""
        assert self._code
        scope = self._code.scope
        if self.scope is not None:
            scope.adopt_new_modules()
        for result in scope.shared_results.values():  # which the launcher watches
            if result.classes:  # this life has its own copy
                continue
            for part in result.value, *islice(gc.get_referents(result.value), _MAX_PARTS):
                # Its class is one of this life's own only if this life made the result.
                if not isinstance(part, int | float | str | type | None):
                    self._fingerprinter.leave_out(part)
        return self._fingerprinter.take([self.player, *self._modules()[:modules]])


def _note_declared(cls: type[Player], folder: Path, note: NoteFile) -> None:
    for pattern in _patterns(cls, "output_files"):
        note(str(folder / pattern), Use.OUTPUT)
    for pattern in _patterns(cls, "data_files"):
        found = list(folder.glob(pattern))
        if not found:
            raise InputError(f"{cls.__name__}.data_files has {pattern!r}, which is not in {folder}")
        for path in found:
            for each in files_in(path) if path.is_dir() else [path]:
                note(str(each), Use.READ)


def _patterns(cls: type[Player], name: str) -> list[str]:
    given = getattr(cls, name, ())
    given = [given] if isinstance(given, str) else given if isinstance(given, list | tuple) else ()
    return [each for each in given if isinstance(each, str) and each and not Path(each).anchor]
