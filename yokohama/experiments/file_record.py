"""Keeps a run's list of its bots' files up to date, and sees that nobody else changes them."""

from collections.abc import Mapping
from contextlib import suppress
from glob import escape
from pathlib import Path

from yokohama.bots.manifest import CHANGED, CHANGING, Digests, is_written, written_in
from yokohama.errors import RunError
from yokohama.experiments.file_news import by_files, through_file
from yokohama.experiments.interrupted import DataChanged
from yokohama.experiments.plan import Plan
from yokohama.records.heat import Heat
from yokohama.records.store import Store


class FileRecord:
    """Its methods raise DataChanged."""

    def __init__(self, plan: Plan, store: Store | None) -> None:
        self._news, self._store = plan.files, store
        self._groups = by_files(plan.bots)
        self._known = {name: store.bot_files(name) if store else {} for name in self._groups}
        self._take_in(self._news.take())

    def add(self, heat: Heat) -> None:
        """Call it before the heat is stored, as it may have been played from a changed file."""
        for name, cause in self._take_in(heat.files).items():
            for bot in self._groups[name]:
                if not bot.is_stateless and bot.name not in heat.stateless:
                    heat.carried_over.setdefault(bot.name, cause)

    def close(self) -> None:
        with suppress(RunError):  # which would hide the error that is ending the run
            self._take_in(self._news.take())  # what a heat that was cut short has written

    def _take_in(self, news: Mapping[str, Digests]) -> dict[str, str]:
        """Return the groups that have read what a bot wrote in another process, with the file."""
        carried = {}
        for first, files in news.items():
            before, manifest = self._known[first], self._groups[first][0].launcher.manifest
            written = written_in(before, files)
            known = {n: d for n, d in (files | before).items() if not is_written(n, written)}
            for name in [n for n in files if n in known and files[n] != _expected(known[n])]:
                if not self._is_written_by_a_bot(manifest.path_of(name), news):
                    raise DataChanged(_complaint(first, manifest.path_of(name)))
                carried[first] = through_file(name)
                written |= {CHANGING, escape(name)}
                del known[name]
            self._known[first] = known = known | dict.fromkeys(sorted(written))
            if self._store and known != before:
                names = [bot.name for bot in self._groups[first]]
                self._store.set_bot_files(names, known, manifest.digest(known))
        return carried

    def _is_written_by_a_bot(self, path: str, news: Mapping[str, Digests]) -> bool:
        for first, group in self._groups.items():
            written = written_in(self._known[first], news.get(first, {}))
            if is_written(group[0].launcher.manifest.name_of(path), written):
                return True
        return False


def _expected(digest: str | None) -> str | None:
    return None if digest == CHANGED else digest


def _complaint(bot: str, path: str) -> str:
    shown = Path(path).relative_to(Path.cwd()) if Path(path).is_relative_to(Path.cwd()) else path
    return (
        f"{shown} has changed while {bot} was playing from it, so the run has stopped with the "
        "hands from before: put it back and resume, or start a new run. If the bot writes it "
        "from C code, list it in output_files"
    )
