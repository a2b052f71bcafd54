"""Follows the files that a run's bots read and write, and the state that passes through them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from glob import escape
from pathlib import Path

from yokohama.bots.entries import Bot, launchers_of
from yokohama.bots.files import from_current_folder
from yokohama.bots.manifest import CHANGED, CHANGING, Digests, is_written, written_in
from yokohama.errors import RunError
from yokohama.experiments.results import DataChanged
from yokohama.records.heat import Heat
from yokohama.records.store import Store
from yokohama.text import printable


def by_files(bots: Sequence[Bot]) -> dict[str, list[Bot]]:
    """Groups the bots that are the same code. A group's files go under its first bot's name."""
    groups: dict[object, list[Bot]] = {}
    for bot in bots:
        groups.setdefault(bot.spec.text or bot.launcher, []).append(bot)
    return {group[0].name: group for group in groups.values()}


def group_names(bots: Sequence[Bot]) -> dict[str, str]:
    """By each bot's name, the name that its group's files go under."""
    return {bot.name: first for first, group in by_files(bots).items() for bot in group}


class FileNews:
    """What one process has seen of the bots' files, and has yet to tell the run."""

    def __init__(self, bots: Sequence[Bot]) -> None:
        self._launchers = {name: launchers_of(group) for name, group in by_files(bots).items()}
        self._told: dict[str, Digests] = {}

    def take(self) -> dict[str, Digests]:
        """The files that are new or different since the last call."""
        news = {}
        for name, launchers in self._launchers.items():
            files = {k: v for each in launchers for k, v in each.manifest.digests().items()}
            told, self._told[name] = self._told.get(name, {}), files
            if files != told:
                news[name] = dict(files.items() - told.items())
        return news

    def learn(self, news: Mapping[str, Digests]) -> None:
        """Take in the news of another process."""
        for name, files in news.items():
            for launcher in self._launchers[name]:
                launcher.manifest.take_in(files)


def carried_over(bots: Sequence[Bot]) -> dict[str, str]:
    """By bot, what has taken state into one of its lives from an earlier life, in words."""
    launchers, causes = launchers_of(bots), {}
    writers = [each.manifest for each in launchers if each.manifest.writes_files()]
    for launcher in launchers:
        manifest = launcher.manifest
        written = {pattern for each in writers for pattern in each.written_as_seen_by(manifest)}
        name = manifest.read_among(written)
        causes[launcher] = _through_file(name) if name else launcher.carried_over()
    return {b.name: cause for b in bots if not b.is_stateless and (cause := causes[b.launcher])}


def _through_file(name: str) -> str:
    return f"the file {printable(name)}"


class FileRecord:
    """The run's list of its bots' files. Raises DataChanged if anybody else changes one."""

    def __init__(self, bots: Sequence[Bot], news: FileNews, store: Store | None) -> None:
        self._news, self._store = news, store
        self._groups = by_files(bots)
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
        """Add to the list, and return the groups that read a file which some bot had written."""
        carried = {}
        for first, files in news.items():
            before, manifest = self._known[first], self._groups[first][0].launcher.manifest
            written = written_in(before, files)
            known = {n: d for n, d in (files | before).items() if not is_written(n, written)}
            for name in [n for n in files if n in known and files[n] != _expected(known[n])]:
                if not self._is_written_by_a_bot(manifest.path_of(name), news):
                    raise DataChanged(_complaint(first, manifest.path_of(name)))
                carried[first] = _through_file(name)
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
    shown = from_current_folder(Path(path))
    return (
        f"{shown} has changed while {bot} was playing from it, so the run has stopped with the "
        "hands from before: put it back and resume, or start a new run. If the bot writes it "
        "from C code, list it in output_files"
    )
