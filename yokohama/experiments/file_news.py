"""What one process has seen of the bots' files, and of state that passes between their lives."""

from collections.abc import Mapping, Sequence

from yokohama.bots.entries import Bot, launchers_of
from yokohama.bots.manifest import Digests
from yokohama.text import printable


def by_files(bots: Sequence[Bot]) -> dict[str, list[Bot]]:
    """Groups the bots that are the same code. A group's files go under its first bot's name."""
    groups: dict[object, list[Bot]] = {}
    for bot in bots:
        groups.setdefault(bot.spec.text or bot.launcher, []).append(bot)
    return {group[0].name: group for group in groups.values()}


class FileNews:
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
        causes[launcher] = through_file(name) if name else launcher.carried_over()
    return {b.name: cause for b in bots if not b.is_stateless and (cause := causes[b.launcher])}


def through_file(name: str) -> str:
    return f"the file {printable(name)}"
