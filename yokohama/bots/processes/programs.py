"""Starts the lives of a program, each from a copy of its folder as that was built."""

import os
import re
import weakref
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from yokohama.bots.launcher import Parameter, Profile, Terms
from yokohama.bots.manifest import Use
from yokohama.bots.processes import supervisor
from yokohama.bots.processes.program import Program, RunningCommand
from yokohama.bots.processes.program_instance import ProgramInstance
from yokohama.bots.processes.protocol import Order
from yokohama.bots.processes.sandbox.private_folder import (
    Contents,
    PrivateFolder,
    contents_of,
    remove_folder,
)
from yokohama.bots.processes.sandbox.sandbox import ConfiningLauncher
from yokohama.bots.specs.programs import CODE, ProgramSpec
from yokohama.errors import InputError, LoadError
from yokohama.guard.explain import BotError
from yokohama.text import MAX_NAME, clip, printable

_HEAP_SHARE = 0.6  # of the cap. Left alone, a JVM sizes its heap by the machine's memory.


class ProgramLauncher(ConfiningLauncher[ProgramSpec]):
    built = ""  # the private folder in which it was built, which this machine's workers use too
    _contents: Contents | None = None  # of `built`

    def examine(self) -> Profile:
        """Build it, and see that it connects."""
        spec, table = self.spec, self.loading.table
        assert table
        spec.require_program((spec.build or spec.words)[0])
        self._build()
        spec.require_program(spec.words[0], self.built)
        instance = self.launch(Terms({}, table.timeout))
        instance.load_timeout = self.loading.seconds
        try:
            instance.connect()
        except BotError as error:
            said = [clip(line.strip()) for line in error.traceback.splitlines()[1:]]
            places = [line for line in said if line.startswith('File "')][-1:]
            told = ": ".join([*(each.partition(", in ")[0] for each in places), *said[-1:]])
            told = f" ({told})" if told else ""
            reason = f"{spec.label} does not start: {error.detail}{told}"
            raise LoadError(reason, _line_in(told)) from None
        finally:
            instance.release()
        name = printable(spec.name).strip()[:MAX_NAME] or "Program"
        return Profile(name, [], [Parameter(each, False, True) for each in spec.parameters])

    def launch(self, terms: Terms) -> ProgramInstance:
        if self.loading.sandbox and not os.path.isdir(self.built):  # on another machine
            self._build()

        def start(words: Callable[[int], list[str]], name: str) -> Program:
            folder = self._new_folder()
            keep_in = self.output_folder(name, terms) if name else None

            def order(port: int) -> Order:
                made = self._order(words(port), folder)
                return made._replace(rights=made.rights and made.rights._replace(port=port))

            return Program(
                order, lambda: folder.discard(keep_in) if folder else self._note_output()
            )

        instance = self.spec.instance(start, terms.parameters, terms.timeout)
        instance.is_stateless = self.is_stateless(terms.parameters)
        return instance

    def is_stateless(self, parameters: Mapping[str, Any]) -> bool:
        return parameters.get("stateless") is True

    def _build(self) -> None:
        """Run its build command, in a private copy if it is confined. Raises InputError."""
        spec, seconds, sandbox = self.spec, self.loading.seconds, self.sandbox()
        folder = sandbox.new_folder(str(spec.folder)) if sandbox else None
        if folder:
            weakref.finalize(self, remove_folder, folder.path)
            folder.make_executable()
            self.built, self._contents = folder.root, None
        for path in spec.paths():  # a change to one that is not copied would reach later lives
            is_copied = sandbox and str(path) in sandbox.contents.copied
            if not is_copied and (sandbox or path.suffix in CODE or os.access(path, os.X_OK)):
                self.manifest.note(str(path), Use.READ)
        if not spec.build:
            return
        order = self._order(spec.build, folder)
        command = RunningCommand(
            order._replace(rights=order.rights and order.rights._replace(is_build=True))
        )
        try:
            ending = command.finish(seconds)
        finally:
            command.kill()
        if ending is None:
            raise InputError(f"{spec.label} took over {seconds:g} s to build: raise --load-timeout")
        if ending.status:
            lines = command.last_words.strip().splitlines() or [str(ending)]
            cause = next((line for line in lines if "error" in line.lower()), lines[-1])
            remedy = command.denial() or "; fix that"
            reason = f"{spec.label} does not build: {clip(cause.strip())}{remedy}"
            raise LoadError(reason, _line_in(cause))

    def _new_folder(self) -> PrivateFolder | None:
        if not (sandbox := self.sandbox()):
            return None
        if self._contents is None:
            # A link that the build left could lead anywhere, so it is never followed from here.
            found = contents_of(self.built, [self.built], lambda path: not path.is_symlink())
            links = (path for each in found.folders for path in Path(each).iterdir())
            found.linked.extend(str(path) for path in links if path.is_symlink())
            self._contents = found
        folder = sandbox.new_folder(str(self.spec.folder), self._contents)
        folder.make_executable()
        return folder

    def _order(self, command: list[str], folder: PrivateFolder | None) -> Order:
        memory_mb, sandbox = self.loading.memory_mb, self.sandbox()
        java = f"-Xmx{int(memory_mb * _HEAP_SHARE)}m -XX:-UsePerfData"
        # Unbuffered, so that a print is kept with the hand that made it.
        environment = supervisor.environment(is_program=True) | {"PYTHONUNBUFFERED": "1"}
        if folder:
            java += f' "-Djava.io.tmpdir={folder.temporary}"'
            environment |= dict.fromkeys(("XDG_CACHE_HOME", "XDG_CONFIG_HOME"), folder.temporary)
        environment["JAVA_TOOL_OPTIONS"] = java
        order = Order(str(self.spec.folder), environment, memory_mb, None, command)
        return sandbox.confined(order, folder, self.built) if sandbox and folder else order

    def _note_output(self) -> None:
        """Note what an unconfined program wrote in its folder, where a later life may read it."""
        for path in self.manifest.changed_among(self.spec.paths()):
            if path.suffix not in CODE and not os.access(path, os.X_OK):
                self.manifest.note(str(path), Use.READ)
                self.manifest.note(str(path), Use.WRITTEN)


def _line_in(output: str) -> int | None:
    """The line that a compiler or a traceback names, in what a program printed."""
    found = re.search(r"(?:, line |\.\w{1,4}:)(\d{1,9})\b", output)
    return int(found[1]) if found else None
