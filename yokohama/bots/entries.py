"""From the bots that a user lists to loaded ones with names."""

import os
import shutil
import weakref
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from attrs import evolve, field, frozen

from yokohama.bots.files import is_within
from yokohama.bots.launcher import Launcher, Terms
from yokohama.bots.lives.local import LocalLauncher
from yokohama.bots.processes.isolated import MAX_PROCESSES, IsolatedLauncher
from yokohama.bots.processes.programs import ProgramLauncher
from yokohama.bots.processes.sandbox.sandbox import submission_of
from yokohama.bots.registry import find_spec
from yokohama.bots.spec import PlayerSpec, Spec
from yokohama.bots.specs.programs import ProgramSpec
from yokohama.bots.submissions.opening import as_submitted, open_submission, unpacking_root
from yokohama.bots.typed import split_name
from yokohama.errors import InputError, LoadError
from yokohama.guard.instance import Instance
from yokohama.player import Player
from yokohama.poker.table import MAX_CHIPS
from yokohama.schema import check_range
from yokohama.settings import Loading
from yokohama.text import MAX_NAME, check_name, describe, encodable

MAX_PLAYERS = 100_000


@frozen
class Entry:
    """A bot in a run, with more than its class: `Entry("mixer", count=3, purse=500)`.

    Raises InputError for a name, count or purse that is out of range.
    """

    bot: Any  # a Player or its class, or what the commands take as a BOT
    name: str | None = None
    count: int = 1
    parameters: dict[str, Any] = field(factory=dict)  # for the constructor
    purse: int | None = None

    def __attrs_post_init__(self) -> None:
        check_range("count", self.count, 1, MAX_PLAYERS)
        if not isinstance(self.parameters, dict):
            raise InputError(f"parameters must be a dict, not {describe(self.parameters)}")
        if self.name is not None:
            check_name(self.name)
        if self.purse is not None:
            check_range("purse", self.purse, 1, MAX_CHIPS)


BotLike = str | Path | type[Player] | Player | Entry


@frozen
class Bot:
    """An Entry that has been found, checked and named. A run has many lives of each."""

    name: str
    launcher: Launcher[Any]  # which the copies of an entry share
    parameters: dict[str, Any]
    purse: int | None
    typed: str  # the BOT, as the user gave it
    unpacked_from: str | None = None  # the submission, if it is played from a temporary folder

    @property
    def spec(self) -> Spec:
        spec: Spec = self.launcher.spec
        return spec

    @property
    def text(self) -> str | None:
        """A BOT from which it can be loaded again, by another process and in another folder."""
        return self.unpacked_from or self.spec.text

    @property
    def class_name(self) -> str:
        return self.launcher.profile.class_name

    @property
    def digest(self) -> str:
        """A hash of its code, and of the data that it has been seen to read."""
        return self.launcher.manifest.digest()

    @property
    def is_stateless(self) -> bool:
        return self.launcher.is_stateless(self.parameters)

    def instance(self, timeout: float, **terms: Any) -> Instance:
        """Begin a life, which its `release` ends. `terms` are fields of Terms. Raises RunError."""
        instance = self.launcher.launch(Terms(self.parameters, timeout, **terms))
        instance.load_timeout = self.launcher.loading.seconds
        return instance


def as_entries(bots: Iterable[BotLike]) -> list[Entry]:
    if isinstance(bots, str | Player) or not isinstance(bots, Iterable):
        raise InputError('give the bots as a list, such as [MyBot, "caller"]')
    given = list(bots)
    entries = list(map(_as_entry, given))
    typed = Counter(each.name for each, bot in zip(entries, given) if isinstance(bot, str))
    for name, count in typed.items():
        if name and count > 1:
            raise InputError(f"two bots are named {describe(name)}: rename one")
    return entries


def _as_entry(bot: BotLike) -> Entry:
    if isinstance(bot, str):
        name, bot = split_name(bot)
        return Entry(bot, name)
    return bot if isinstance(bot, Entry) else Entry(bot)


def filled(entries: list[Entry], places: int) -> list[Entry]:
    """The entries, with their counts raised in turn until they fill `places` seats."""
    counts = [each.count for each in entries]
    for turn in range(places - sum(counts)):
        counts[turn % len(counts)] += 1
    return [evolve(each, count=count) for each, count in zip(entries, counts)]


def load_bot(entry: Entry, loading: Loading) -> Bot:
    """Find a bot and try its import, in a process of its own if it is isolated.

    Raises InputError if it cannot play. Its parameters have yet to be `checked`.
    """
    if loading.league:
        loading = loading._replace(secrets=(*loading.secrets, unpacking_root()))
    opened = open_submission(entry.bot, loading.league)
    if not (opened and opened.folder):
        return _load(entry, find_spec(opened.bot if opened else entry.bot), loading)
    # The temporary folders are confined as a league is: each is one entrant's submission.
    loading = loading._replace(league=unpacking_root())
    try:
        bot = _load(entry, find_spec(opened.bot), loading)
    except InputError as error:
        shutil.rmtree(opened.folder, ignore_errors=True)
        raise LoadError(as_submitted(str(error)), getattr(error, "line", None)) from None
    weakref.finalize(bot.launcher, shutil.rmtree, opened.folder, ignore_errors=True)
    return evolve(bot, unpacked_from=os.path.abspath(os.path.expanduser(entry.bot)))


def _load(entry: Entry, spec: Spec, loading: Loading) -> Bot:
    spec.check_table(loading.table)
    launcher = _launcher_for(spec, loading)
    launcher.profile = profile = launcher.examine()
    launcher.manifest.code_digest = launcher.manifest.code_digest or profile.digest
    name = profile.class_name
    typed = str(entry.bot) if isinstance(entry.bot, str | Path) else name
    return Bot(entry.name or name, launcher, entry.parameters, entry.purse, encodable(typed))


def _launcher_for(spec: Spec, loading: Loading) -> Launcher[Any]:
    for path in loading.allow_read:
        if not os.path.exists(path):
            raise InputError(f"--allow-read names {path}, which does not exist: check the path")
    loading = loading._replace(allow_read=(*loading.allow_read, *spec.libraries()))
    if isinstance(spec, ProgramSpec):
        return ProgramLauncher(spec, loading)
    assert isinstance(spec, PlayerSpec)
    if not loading.isolates:
        return LocalLauncher(spec, loading)
    if submission := submission_of(spec.belongings(), loading):
        spec = spec.limited_to(submission)
    return IsolatedLauncher(spec, loading)


def launchers_of(bots: Iterable[Bot]) -> list[Launcher[Any]]:
    return list(dict.fromkeys(bot.launcher for bot in bots))


def hide_from_each_other(bots: Sequence[Bot]) -> None:
    """Keep each of these bots' confined lives from reading the files of the others."""
    launchers = launchers_of(bots)
    if confined := [each for each in launchers if each.is_isolated]:
        secrets: dict[str, None] = {}
        for owned in (each.spec.belongings() for each in launchers):
            secrets |= dict.fromkeys([owned.root] if owned.is_folder else owned.code)
        for each in confined:
            known = each.loading.secrets
            settled = (*known, *each.spec.libraries())  # another bot may count those as its code
            new = [path for path in secrets if not is_within(path, settled)]
            each.loading = each.loading._replace(secrets=(*known, *new))


def checked(bots: list[Bot]) -> list[Bot]:
    """The same bots. Raises InputError unless each one's constructor takes its parameters."""
    for bot in bots:
        try:
            bot.launcher.check_parameters(bot.parameters)
        except InputError as error:
            whose = "" if bot.name == bot.class_name else f"for {bot.name}, "
            raise InputError(f"{whose}{error}") from None
    return bots


def enter(
    bots: Iterable[BotLike],
    copies: int = 1,
    loading: Loading = Loading(),  # noqa: B008
    taken: Iterable[str] = (),
) -> list[Bot]:
    """Bots that are ready to play: loaded, named and checked."""
    return checked(load_bots(bots, copies, loading, taken))


def load_bots(
    bots: Iterable[BotLike], copies: int, loading: Loading, taken: Iterable[str] = ()
) -> list[Bot]:
    """Load the bots, and name each after its class, with a number if that name is in use."""
    check_range("copies", copies, 1, MAX_PLAYERS)
    entries = as_entries(bots)
    most = MAX_PROCESSES if loading.isolates else MAX_PLAYERS
    if sum(entry.count for entry in entries) * copies > most:
        kind = "isolated players" if loading.isolates else "players"
        raise InputError(f"a run takes at most {most:,} {kind}: lower the counts")
    used = set(taken)
    chosen = {entry.name for entry in entries}
    repeats: Counter[str] = Counter()
    entered = []
    for entry in entries:
        first = load_bot(entry, loading)
        for _ in range(entry.count * copies):
            stem = name = first.name[:MAX_NAME]
            while name in used or (name in chosen and name != entry.name):
                repeats[stem] += 1
                name = f"{stem}-{repeats[stem] + 1}"
            used.add(name)
            entered.append(evolve(first, name=name))
    return entered
