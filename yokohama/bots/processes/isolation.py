"""Plays a bot from a process of its own."""

import base64
import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from yokohama.bots.pickling import pickle_with_classes
from yokohama.bots.processes.process import BotProcess
from yokohama.bots.sources.source import Isolated, Source
from yokohama.errors import InputError
from yokohama.guard import explain
from yokohama.guard.explain import BotError
from yokohama.guard.instance import Equipment, Instance, RemoteInstance
from yokohama.guard.wire import Wire, read_move, read_wants
from yokohama.messages import Move
from yokohama.poker.streams import NO_ADDRESS, SharedRandom
from yokohama.runtime.actor import stop_request
from yokohama.schema import survives_json
from yokohama.settings import Loading
from yokohama.text import MAX_NAME, clip, is_printable, printable

START_SECONDS = 60  # to start the interpreter and import Yokohama
MAX_PROCESSES = 200


class Order(NamedTuple):
    """All that a bot's process needs to load it."""

    source: Source
    parameters: dict[str, Any] | None  # None if they are not to be checked
    loading: Loading

    def load_in(self, process: BotProcess) -> Any:
        """Raises BotError."""
        pickled = pickle_with_classes(self.source, self.source.classes_to_ship())
        order = {"source": base64.b64encode(pickled).decode(), "parameters": self.parameters}
        process.note_files = self.source.note_files
        text = json.dumps(order | {"memory_mb": self.loading.memory_mb})
        process.call("prepare", 0, text, START_SECONDS)
        return process.call("load", 0, self.loading.seconds, self.loading.seconds + 0.5)


def examine(order: Order) -> Isolated:
    """Load a bot in a process of its own, to learn its name and hooks. Raises InputError."""
    label = order.source.label
    if not survives_json(order.parameters):
        raise InputError(
            f"an isolated bot's parameters must be JSON: give {label} only numbers, text, lists "
            "and dicts with text keys"
        )
    process = BotProcess()
    try:
        found = order.load_in(process)
    except BotError as error:
        advice = "raise --load-timeout" if error.kind == "timeout" else "fix it or leave it out"
        found = {"error": f"{label} cannot be loaded: {error.detail}; {advice}"}
    finally:
        process.kill()
    match found:
        case {
            "name": str(name),
            "digest": str(digest),
            "wants": list(wants),
            "figures": list(figures),
        } if is_printable(name):
            name = name.strip()[:MAX_NAME] or "Bot"
            return Isolated(
                name, printable(digest[:64]), read_wants(wants), frozenset(map(str, figures))
            )
        case {"error": str(reason)}:
            raise InputError(printable(clip(reason, 500)))
    raise InputError(f"{label} sent garbage while it was loading: leave it out")


class SeatProcess:
    """The process of one seat. It serves one heat after another, as starting it is slow."""

    def __init__(self, order: Order) -> None:
        self._order = order
        self._is_closed = False
        self.process = BotProcess()

    def ready(self) -> BotProcess:
        if self._is_closed:
            raise BotError("crash", "the run is over")
        if not self.process.is_alive:
            self.process = BotProcess()
        if not self.process.is_loaded:
            match self._order.load_in(self.process):
                case {"error": str(error)}:
                    self.process.kill()
                    raise explain.raised(error, "")
            self.process.is_loaded = True
        return self.process

    def close(self) -> None:
        self._is_closed = True
        self.process.end()


class SeatProcesses:
    """A run's processes, by the key of the player. A copy of it starts with none."""

    def __init__(self) -> None:
        self._seats: dict[str, SeatProcess] = {}

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return SeatProcesses, ()

    def instance(self, key: str, order: Order, wants: frozenset[type], timeout: float) -> Instance:
        if key not in self._seats:
            if len(self._seats) >= MAX_PROCESSES:
                raise InputError(f"at most {MAX_PROCESSES} bots can be isolated: enter fewer")
            self._seats[key] = SeatProcess(order)
        return IsolatedInstance(self._seats[key], order.parameters, wants, timeout)

    def take(self, key: str) -> SeatProcess | None:
        """Hand over a player's process, for the caller to close."""
        return self._seats.pop(key, None)

    def close(self, keep: Iterable[str] = ()) -> None:
        seats = [self._seats.pop(key) for key in self._seats.keys() - set(keep)]
        for seat in seats:
            seat.process.ask_to_end()  # so that they all end at the same time
        for seat in seats:
            seat.close()


class IsolatedInstance(RemoteInstance):
    """Waits for its process in its own turn, so messages keep the order they have without it."""

    def __init__(
        self, seat: SeatProcess, parameters: object, wants: frozenset[type], timeout: float
    ) -> None:
        super().__init__(wants)
        self._parameters = json.dumps(parameters)
        self._seat = seat
        self._timeout = timeout
        self._process: BotProcess | None = None  # once the bot has been constructed in it

    def construct(self, purse: int, equipment: Equipment) -> None:
        """At first, and again after its process is killed."""
        self._equipment, self._process, self._wire = equipment, None, Wire()
        self._cursor = equipment.rng.cursor if isinstance(equipment.rng, SharedRandom) else None
        rng = self._cursor.own if self._cursor else equipment.rng
        process, state = self._seat.ready(), rng.getstate()[1]
        rng.seed(rng.getrandbits(256))  # so that a restarted bot does not repeat itself
        order = equipment.name, self._parameters, state, bool(self._cursor)
        process.call("construct", purse, order, self.load_timeout)
        self._process = process

    def start(self, purse: int) -> None:
        self._call("start", purse, None, self.load_timeout)

    def stop(self, purse: int) -> None:
        if self._process and self._process.is_alive:
            self._process.call("stop", purse, None, self._timeout)

    def send(self, purse: int, message: Any) -> Move | None:
        if not (self._process and self._process.is_alive):
            self.construct(purse, self._equipment)
            self.start(purse)
        order = self._wire.write(message), self._cursor.address if self._cursor else NO_ADDRESS
        answer = self._call("call", purse, order, self._timeout)
        try:
            return None if answer is None else read_move(answer)
        except ValueError:
            raise self._seat.process.garbled() from None

    def _call(self, method: str, purse: int, argument: object, seconds: float) -> Any:
        assert self._process
        try:
            return self._process.call(method, purse, argument, seconds)
        finally:
            if self._process.is_stopping and self._equipment.mailbox:
                self._equipment.mailbox.put(stop_request())
