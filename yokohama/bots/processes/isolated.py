"""Plays each life of a Player from a process of its own."""

import json
import os
import sys
from collections import deque
from collections.abc import Mapping
from functools import partial
from typing import Any

import msgspec

from yokohama.bots.launcher import Launcher, Profile, Terms
from yokohama.bots.manifest import Use
from yokohama.bots.pickling import pickle_with_classes
from yokohama.bots.processes import supervisor
from yokohama.bots.processes.channel import MAX_REPLY, Channel
from yokohama.bots.processes.protocol import Order
from yokohama.bots.processes.sandbox.private_folder import PrivateFolder
from yokohama.bots.processes.sandbox.sandbox import Sandbox, sandbox_for
from yokohama.bots.spec import PlayerSpec
from yokohama.errors import InputError
from yokohama.guard.explain import BotError, raised, timed_out
from yokohama.guard.instance import Batch, Equipment, Outcome, RemoteInstance
from yokohama.guard.memory import Memory
from yokohama.guard.wire import Wire, read_move, read_wants, write_many
from yokohama.messages import Move
from yokohama.messages.answers import copy_move
from yokohama.messages.mix import Mix
from yokohama.player import QUESTIONS
from yokohama.poker.streams import NO_ADDRESS, SharedRandom
from yokohama.runtime.actor import stop_request
from yokohama.schema import survives_json
from yokohama.text import MAX_NAME, clip, is_printable, printable

START_SECONDS = 60  # for the warm parent to import Yokohama
MAX_PROCESSES = 200
_BYTES_A_MOVE = 8000  # in the reply to a batch, which is room for a Mix of 200 moves


class IsolatedLauncher(Launcher[PlayerSpec]):
    _sandbox: Sandbox | None = None

    def examine(self) -> Profile:
        """In a process that is no life's. The bot's code is never run in this one."""
        label, seconds = self.spec.label, self.loading.seconds
        process = Process(self)
        process.channel.shows_prints = False
        try:
            process.channel.call("greet", 0, None, START_SECONDS)
            order = seconds, not self.manifest.code_digest
            found = process.channel.call("examine", 0, order, seconds + 0.5)
            if isinstance(found, str):
                raise InputError(printable(clip(found, 500)))
            profile = msgspec.convert(found, Profile)
        except BotError as error:
            advice = "raise --load-timeout" if error.kind == "timeout" else "fix it or leave it out"
            raise InputError(f"{label} cannot be loaded: {error.detail}; {advice}") from None
        except msgspec.ValidationError:
            raise InputError(f"{label} sent garbage while it was loading: leave it out") from None
        finally:
            process.end(at_once=True)
        name = profile.class_name.strip()[:MAX_NAME]
        name = name if name and is_printable(name) else "Bot"
        return msgspec.structs.replace(
            profile, class_name=name, digest=printable(profile.digest[:64])
        )

    def check_parameters(self, parameters: Mapping[str, Any]) -> None:
        if not survives_json(parameters):
            raise InputError(
                f"an isolated bot's parameters must be JSON: give {self.spec.label} only numbers, "
                "text, lists and dicts with text keys"
            )
        super().check_parameters(parameters)

    def launch(self, terms: Terms) -> "IsolatedInstance":
        return IsolatedInstance(self, terms)

    def sandbox(self) -> Sandbox | None:
        if self._sandbox is None or self._sandbox.loading != self.loading:
            self._sandbox = sandbox_for(self.spec.belongings(), self.loading)
        return self._sandbox


class Process:
    """One that has been started, with its private folder unless the sandbox is off."""

    def __init__(self, launcher: IsolatedLauncher) -> None:
        spec, sandbox = launcher.spec, launcher.sandbox()
        folder = self._folder = sandbox.new_folder(os.getcwd()) if sandbox else None
        environment = supervisor.environment(is_program=False)
        order = Order(os.getcwd(), environment, launcher.loading.memory_mb, None)
        if sandbox and folder:
            spec = spec.moved_to(folder.root)
            order = sandbox.confined(order, folder)
        paths = [os.path.abspath(path) for path in sys.path]
        order = order._replace(paths=paths, spec=pickle_with_classes(spec, spec.given_classes()))
        child = supervisor.Child(order)
        self.channel = Channel(child, partial(_note_file, launcher, folder))

    def end(self, *, at_once: bool = False, keep_in: str | None = None) -> None:
        self.channel.close(at_once=at_once)
        if self._folder:
            self._folder.discard(keep_in)


def _note_file(
    launcher: IsolatedLauncher, folder: PrivateFolder | None, path: str, word: str
) -> None:
    """What it writes in its private folder is discarded, so it changes none of the user's files."""
    use, sandbox = Use(word), launcher.sandbox()
    original = folder.original(path) if folder else None
    if original is not None and use in (Use.WRITTEN, Use.OUTPUT):
        return
    if original is None and not (sandbox and sandbox.is_enforced):
        launcher.manifest.note(path, use)
    elif sandbox and use not in (Use.WRITTEN, Use.OUTPUT) and sandbox.is_data(original or path):
        launcher.manifest.note(original or path, Use.READ if use is Use.DATABASE else use)


def _outcome(written: Any, seconds: float) -> Outcome:
    """Raises ValueError for what a BotServer cannot have written."""
    if isinstance(written, list) and written[:1] == ["fault"]:
        _, kind, detail, trace, cause = msgspec.convert(written, list[str])
        return timed_out(seconds) if kind == "timeout" else raised(detail, trace, cause)
    return None if written is None else copy_move(read_move(written))


class IsolatedInstance(RemoteInstance):
    """Waits for its process in its own turn, so messages keep the order they have without it."""

    sends_ahead = True

    def __init__(self, launcher: IsolatedLauncher, terms: Terms) -> None:
        super().__init__(read_wants(launcher.profile.wants))
        self._launcher, self._terms = launcher, terms
        self._process: Process | None = Process(launcher)  # now, so that a table's start together
        self._channel: Channel | None = None  # once the bot has been constructed
        self._name = ""
        self._ahead: deque[tuple[object, int]] = deque()  # messages, with their requests

    def construct(self, purse: int, equipment: Equipment) -> None:
        """At first, and again after its process has died."""
        self._equipment, self._name, self._wire = equipment, equipment.name, Wire()
        self._ahead.clear()
        if self._process is None:
            raise BotError("crash", "the run is over", is_final=True)
        if not self._process.channel.is_open:
            self._end_process()
            self._process = Process(self._launcher)
        self._cursor = equipment.rng.cursor if isinstance(equipment.rng, SharedRandom) else None
        rng = self._cursor.own if self._cursor else equipment.rng
        channel, state, self._channel = self._process.channel, rng.getstate()[1], None
        rng.seed(rng.getrandbits(256))  # so that a restarted bot does not repeat itself
        made = json.dumps(self._terms.parameters), self._launcher.profile.wants, self._terms.hands
        greeting = channel.request("greet", 0, None)
        request = channel.request(
            "construct", purse, (self._name, *made, state, bool(self._cursor))
        )
        channel.result(greeting, START_SECONDS)
        channel.result(request, self.load_timeout)
        self._channel = channel

    def start(self, purse: int) -> None:
        assert self._channel
        self._result(self._channel.request("start", purse, None), self.load_timeout, 0)

    def stop(self, purse: int) -> None:
        if self._channel and self._channel.is_open:
            self._channel.call("stop", purse, None, self._terms.timeout, self.load_timeout)

    def send_ahead(self, purse: int, message: Any, address: int) -> None:
        is_wanted = type(message) in self.wants or type(message) in QUESTIONS
        if is_wanted and self._channel and self._channel.is_open:
            order = self._wire.write(message), address if self._cursor else NO_ADDRESS
            self._ahead.append((message, self._channel.request("call", purse, order)))

    def send(self, purse: int, message: Any) -> Move | Mix | None:
        self._restart_if_dead(purse)
        assert self._channel
        while self._ahead and self._ahead[0][0] is not message:
            self._ahead.popleft()
        if not self._ahead:
            self.send_ahead(purse, message, self._cursor.address if self._cursor else NO_ADDRESS)
        answer = self._result(self._ahead.popleft()[1], self._terms.timeout, self.load_timeout)
        try:
            return None if answer is None else read_move(answer)
        except ValueError:
            raise self._channel.garbled() from None

    def call_many(self, batch: Batch, seconds: float) -> list[Outcome]:
        try:
            self._restart_if_dead(batch.purses[0] if batch.purses else 0)
            assert self._channel
            self._channel.longest_reply = MAX_REPLY + _BYTES_A_MOVE * len(batch.messages)
            order = write_many(batch.messages), batch.purses, batch.rng_addresses, min(seconds, 1e6)
            request = self._channel.request("call_many", 0, order)
            answer = self._result(
                request, min(seconds, 1e6) + self._terms.timeout, self.load_timeout
            )
            try:
                written, chosen = msgspec.convert(answer, tuple[list[Any], list[int]])
                outcomes = [_outcome(each, seconds) for each in written]
                return [outcomes[at] for at, _ in zip(chosen, batch.messages, strict=True)]
            except (ValueError, IndexError):
                raise self._channel.garbled() from None
        except BotError as error:
            return [error] * len(batch.messages)

    def _restart_if_dead(self, purse: int) -> None:
        if not (self._channel and self._channel.is_open):
            self.construct(purse, self._equipment)
            self.start(purse)

    def look(self, is_last: bool) -> Memory | None:
        if not (self._channel and self._channel.is_open):
            return None
        try:
            found = self._channel.call("look", 0, is_last, self.load_timeout)
            return msgspec.convert(found, Memory)
        except (BotError, msgspec.ValidationError):
            return Memory(remembers=True)

    def release(self) -> bool:
        self._end_process()
        return True

    def _end_process(self) -> None:
        process, self._process = self._process, None
        if process:
            process.end(keep_in=self._launcher.output_folder(self._name, self._terms))

    def _result(self, request: int, seconds: float, patience: float) -> Any:
        assert self._channel
        try:
            return self._channel.result(request, seconds, patience)
        finally:
            if self._channel.is_stopping and self._equipment.mailbox:
                self._equipment.mailbox.put(stop_request())
