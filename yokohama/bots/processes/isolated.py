"""Plays each life of a Player from a process of its own."""

import os
import sys
from collections.abc import Mapping
from functools import cached_property, partial
from typing import Any

import msgspec

from yokohama.bots.launcher import Profile, Terms
from yokohama.bots.manifest import Use
from yokohama.bots.pickling import pickle_with_classes
from yokohama.bots.processes import supervisor
from yokohama.bots.processes.channel import Channel
from yokohama.bots.processes.isolated_instance import START_SECONDS, IsolatedInstance
from yokohama.bots.processes.protocol import Order
from yokohama.bots.processes.sandbox.private_folder import PrivateFolder
from yokohama.bots.processes.sandbox.sandbox import ConfiningLauncher
from yokohama.bots.spec import PlayerSpec
from yokohama.errors import InputError, LoadError
from yokohama.guard.explain import BotError
from yokohama.schema import survives_json
from yokohama.text import MAX_NAME, clip, is_printable, printable

MAX_PROCESSES = 200
_STACK_MB = 8  # of address space, for a thread


class IsolatedLauncher(ConfiningLauncher[PlayerSpec]):
    @cached_property
    def _environment(self) -> dict[str, str]:
        return supervisor.environment(is_program=False)

    def examine(self) -> Profile:
        """Import the bot in a process that plays no hands. Its code never runs in the engine."""
        label, seconds = self.spec.label, self.loading.seconds
        process = Process(self)
        process.channel.shows_prints = False
        try:
            process.channel.call("greet", 0, None, START_SECONDS)
            order = seconds, not self.manifest.code_digest
            found = process.channel.call("examine", 0, order, seconds + 0.5)
            if isinstance(found, list):
                reason, line = msgspec.convert(found, tuple[str, int | None])
                raise LoadError(printable(clip(reason, 500)), line)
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
            profile,
            class_name=name,
            digest=printable(profile.digest[:64]),
            in_order=printable(clip(profile.in_order, 200)),
        )

    def check_parameters(self, parameters: Mapping[str, Any]) -> None:
        if not survives_json(parameters):
            raise InputError(
                f"an isolated bot's parameters must be JSON: give {self.spec.label} only numbers, "
                "text, lists and dicts with text keys"
            )
        super().check_parameters(parameters)

    def launch(self, terms: Terms) -> IsolatedInstance:
        return IsolatedInstance(self, terms, partial(Process, self, terms.hands_at_once - 1))


class Process:
    """An isolated bot's process, with its private folder unless the sandbox is off."""

    def __init__(self, launcher: IsolatedLauncher, threads: int = 0) -> None:
        """`threads` is how many we will start in it. Its memory cap is raised by their stacks."""
        memory_mb = launcher.loading.memory_mb + _STACK_MB * threads
        spec, sandbox = launcher.spec, launcher.sandbox()
        folder = self._folder = sandbox.new_folder(os.getcwd()) if sandbox else None
        order = Order(os.getcwd(), launcher._environment, memory_mb, None)
        if sandbox and folder:
            spec = spec.moved_to(folder.root)
            order = sandbox.confined(order, folder)
        paths = [os.path.abspath(path) for path in sys.path]
        order = order._replace(paths=paths, spec=pickle_with_classes(spec, spec.given_classes()))
        child = supervisor.Child(order)
        self.channel = Channel(child, partial(_note_file, launcher, folder))
        self.channel.is_offline = bool(sandbox) and not launcher.loading.allow_network

    def end(self, *, at_once: bool = False, keep_in: str | None = None) -> None:
        self.channel.close(at_once=at_once)
        if self._folder:
            self._folder.discard(keep_in)


def _note_file(
    launcher: IsolatedLauncher, folder: PrivateFolder | None, path: str, word: str
) -> None:
    """Add a file that the process has used to the manifest, under the user's own path.

    A write in its private folder is left out, because that folder is discarded.
    """
    use, sandbox = Use(word), launcher.sandbox()
    original = folder.original(path) if folder else None
    if original is not None and use in (Use.WRITTEN, Use.OUTPUT):
        return
    if original is None and not (sandbox and sandbox.is_enforced):
        launcher.manifest.note(path, use)
    elif sandbox and use not in (Use.WRITTEN, Use.OUTPUT) and sandbox.is_data(original or path):
        launcher.manifest.note(original or path, Use.READ if use is Use.DATABASE else use)
