"""Plays a bot from a process of its own, through a stand-in at the table."""

import base64
import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from yokohama.actors import mishaps
from yokohama.actors.host import Blueprint
from yokohama.actors.mishaps import Mishap, StandInFault
from yokohama.actors.wire import Wire, read_move, read_wants
from yokohama.bots.pickling import pickle_with_classes
from yokohama.bots.process import BotProcess
from yokohama.bots.source import Source
from yokohama.errors import InputError
from yokohama.messages import Move, NextMove
from yokohama.player import HOOKS, Player
from yokohama.schema import survives_json
from yokohama.text import MAX_NAME, clip, is_printable, printable

START_SECONDS = 60  # to start the interpreter and import the bot, which is off its clock
MAX_PROCESSES = 200


class Isolated(NamedTuple):
    """All that a bot's process needs to load it, and what it said of itself when it did."""

    order: str  # JSON
    class_name: str
    digest: str
    wants: frozenset[type]


def examine(bot: Source | type[Player], parameters: dict[str, Any], memory_mb: int) -> Isolated:
    """Load a bot in a process of its own, to learn its name and hooks. Raises InputError."""
    order: dict[str, Any] = {"parameters": parameters, "memory_mb": memory_mb}
    if isinstance(bot, Source):
        files = {name: base64.b64encode(code).decode() for name, code in bot.files.items()}
        label, order["source"] = bot.label, (bot.module, bot.class_name, bot.root, files)
    else:
        pickled = pickle_with_classes(bot, [bot])
        label, order["pickle"] = bot.__name__, base64.b64encode(pickled).decode()
    if not survives_json(parameters):
        raise InputError(
            f"an isolated bot's parameters must be JSON: give {label} only numbers, text, lists "
            "and dicts with text keys"
        )
    text = json.dumps(order)
    process = BotProcess()
    try:
        found = process.call("load", 0, text, START_SECONDS)
    except StandInFault as fault:
        cause = fault.mishap.detail
        found = {"error": f"{label} cannot be loaded: {cause}; fix it or leave it out"}
    finally:
        process.kill()
    match found:
        case {"name": str(name), "digest": str(digest), "wants": list(wants)} if is_printable(name):
            name = name.strip()[:MAX_NAME] or "Bot"
            return Isolated(text, name, printable(digest[:64]), read_wants(wants))
        case {"error": str(error)}:
            raise InputError(printable(clip(error, 500)))
    raise InputError(f"{label} sent garbage while it was loading: leave it out")


class Cell:
    """The process of one seat. It serves one heat after another, as starting it is slow."""

    def __init__(self, bot: Isolated) -> None:
        self.bot = bot
        self._is_closed = False
        self.process = BotProcess()

    def ready(self) -> BotProcess:
        if self._is_closed:
            raise StandInFault(Mishap("crash", "the run is over"))
        if not self.process.is_alive:
            self.process = BotProcess()
        if not self.process.is_loaded:
            match self.process.call("load", 0, self.bot.order, START_SECONDS):
                case {"error": str(error)}:
                    self.process.kill()
                    raise StandInFault(mishaps.raised(error, ""))
            self.process.is_loaded = True
        return self.process

    def close(self) -> None:
        self._is_closed = True
        self.process.kill()


class Cells:
    """A run's processes, by the key of the player. A copy of it starts with none."""

    def __init__(self) -> None:
        self._cells: dict[str, Cell] = {}

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Cells, ()

    def blueprint(self, key: str, bot: Isolated, timeout: float) -> Blueprint:
        if key not in self._cells:
            if len(self._cells) >= MAX_PROCESSES:
                raise InputError(f"at most {MAX_PROCESSES} bots can be isolated: enter fewer")
            self._cells[key] = Cell(bot)
        parameters = {"cell": self._cells[key], "timeout": timeout}
        return Blueprint(StandIn, parameters, bot.wants, is_stand_in=True)

    def take(self, key: str) -> Cell | None:
        """Hand over a player's process, for the caller to close."""
        return self._cells.pop(key, None)

    def close(self, keep: Iterable[str] = ()) -> None:
        for key in self._cells.keys() - set(keep):
            self._cells.pop(key).close()


class StandIn(Player):
    """Waits for its process in its own turn, so messages keep the order they have without it."""

    def __init__(self, cell: Cell, timeout: float) -> None:
        self._cell = cell
        self._timeout = timeout
        self._process: BotProcess | None = None
        self._wire = Wire()
        self._make()

    def on_start(self) -> None:
        self._call("hook", "on_start")

    def on_stop(self) -> None:
        if self._process and self._process.is_alive:
            self._call("hook", "on_stop")

    def next_move(self, spot: NextMove) -> Move:
        raise NotImplementedError("on_receive takes every message")

    def on_receive(self, message: Any) -> Move | None:
        if type(message) in HOOKS and type(message) not in self._cell.bot.wants:
            return None
        if not (self._process and self._process.is_alive):
            self._make()
            self.on_start()
        answer = self._call("tell", self._wire.write(message))
        try:
            return None if answer is None else read_move(answer)
        except ValueError:
            raise self._cell.process.garbled() from None

    def _make(self) -> None:
        """Construct the bot, at first and again after its process is killed."""
        self._process, self._wire = None, Wire()
        process, state = self._cell.ready(), self.rng.getstate()[1]
        self.rng.seed(self.rng.getrandbits(256))  # so that a restarted bot does not repeat itself
        process.call("make", self.purse, (self.name, state), self._timeout)
        self._process = process

    def _call(self, method: str, argument: object) -> Any:
        assert self._process
        return self._process.call(method, self.purse, argument, self._timeout)
