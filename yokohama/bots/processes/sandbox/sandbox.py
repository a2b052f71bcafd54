"""What a confined life may reach: the software, the bot's own files, and what the user allows.

Landlock can only allow, and a folder stands for all that is beneath it. So a folder that holds a
secret is allowed entry by entry, down to that secret.
"""

import os
import stat
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from yokohama.bots.files import (
    BESIDE_A_DATABASE,
    is_own_file,
    is_own_folder,
    is_run,
    is_standard_output,
    is_within,
)
from yokohama.bots.launcher import Launcher, S
from yokohama.bots.processes import supervisor
from yokohama.bots.processes.protocol import Order, Rights
from yokohama.bots.processes.sandbox import landlock, software, system_calls
from yokohama.bots.processes.sandbox.private_folder import Contents, PrivateFolder, contents_of
from yokohama.bots.spec import Belongings
from yokohama.errors import InputError
from yokohama.settings import Loading
from yokohama.text import say


def require_confinement(loading: Loading) -> None:
    """Raise InputError if a league's entrants, who are strangers, cannot be confined here."""
    if loading.league and loading.isolates and loading.sandbox and not landlock.version():
        raise InputError(
            "this system cannot keep entrants from your files, as that needs Linux 5.13 with "
            "Landlock: play there, or give --no-sandbox if you trust them all"
        )


def submission_of(belongings: Belongings, loading: Loading) -> list[str]:
    """For an entrant of a league: its file or folder there, and a file's folder of data."""
    league, place = Path(os.path.realpath(loading.league)), Path(belongings.place)
    if not (loading.league and loading.sandbox) or league not in place.parents:
        return []
    top = league / place.relative_to(league).parts[0]
    return [
        str(top),
        *[str(top.with_suffix(""))] * (top.is_file() and top.with_suffix("").is_dir()),
    ]


@cache
def _say_shortcomings(version: int, has_filter: bool) -> None:
    if os.environ.get(supervisor.IS_WORKER):
        return
    free = {
        "empty your files": not has_filter and version < system_calls.SCOPES_TRUNCATING,
        "use the network, if it is an ACPC or MIT program": version < landlock.SCOPES_PORTS,
        "use the network, change files' modes, and leave a process behind": not has_filter,
        "signal your processes": not has_filter and version < system_calls.SCOPES_SIGNALS,
    }
    if not version:
        told = "bots are not confined on this system, so they can reach your files and the network"
        say(f"note: {told}.", sys.stderr)
    elif parts := [part for part, is_free in free.items() if is_free]:
        told = f"on this system a confined bot can still {'; '.join(parts)}"
        say(f"note: {told}.", sys.stderr)


class ConfiningLauncher(Launcher[S]):
    """Gives each life a process of its own."""

    is_isolated = True
    _sandbox: "Sandbox | None" = None

    def sandbox(self) -> "Sandbox | None":
        """The bot's Sandbox, or None if that is turned off. Says once what it cannot confine."""
        if self.loading.sandbox and (not self._sandbox or self._sandbox.loading != self.loading):
            _say_shortcomings(landlock.version(), system_calls.is_supported())
            self._sandbox = Sandbox(self.spec.belongings(), self.loading)
        return self._sandbox


class Sandbox:
    """What one bot may read and write. It is worked out once, and serves all the bot's lives."""

    def __init__(self, belongings: Belongings, loading: Loading) -> None:
        self.loading = loading
        self.is_enforced = bool(landlock.version())
        self._root, self._code = belongings.root, set(map(os.path.realpath, belongings.code))
        main = getattr(sys.modules["__main__"], "__file__", None)  # a script may hold the seed
        secrets = set(map(os.path.realpath, [*loading.secrets, *filter(None, [main])]))
        self._secrets = secrets - self._code - {os.path.realpath(self._root)}
        self._tops = submission_of(belongings, loading)
        self._submission = set(map(os.path.realpath, self._tops))
        self.contents = self._own_contents(belongings)
        named = [path for path in belongings.named if self._may_name(path)]
        self._links = list(dict.fromkeys([*named, *loading.allow_read]))
        self._listable = [os.path.dirname(path) for path in named if path.endswith(".py")]
        allowed = [*named, *loading.allow_read]
        allowed += (part for path in named for part in software.installation_of(path))
        own = [*self.contents.copied, *self.contents.linked]
        self._data = {*map(os.path.realpath, own), *_carved(allowed, self._secrets)}
        private = [str(Path.home()), os.getcwd(), supervisor.scratch_folder()]
        hidden = {*secrets, *map(os.path.realpath, private), *software.roots_secrets()}
        self._readable = [*_outermost(_carved(software.readable(), hidden)), *self._data]

    def new_folder(self, start: str, contents: Contents | None = None) -> PrivateFolder:
        """`start` is the current folder that the life is to have. Raises RunError."""
        scratch = supervisor.scratch_folder()
        return PrivateFolder(scratch, contents or self.contents, self._root, self._links, start)

    def confined(self, order: Order, folder: PrivateFolder, *more_readable: str) -> Order:
        rights = Rights(
            landlock.version(),
            [*self._readable, folder.path, *more_readable],
            self._listable,
            [*folder.writable, *software.devices()],
            self.loading.allow_network,
        )
        return order._replace(
            folder=folder.start,
            environment=order.environment | {"TMPDIR": folder.temporary},
            rights=rights if self.is_enforced else None,
            private_folder=folder.path,
        )

    def is_data(self, path: str) -> bool:
        """True if a life may read the file as its own or by --allow-read, not as software."""
        return "\0" not in path and is_within(os.path.realpath(path), self._data)

    def _own_contents(self, belongings: Belongings) -> Contents:
        if not self._root:
            return Contents("", [], [], [])
        tops = [top for top in self._tops if is_within(top, {self._root})] or [self._root]
        if not self._submission and Path.home().resolve().is_relative_to(self._root):
            tops = []
        contents = contents_of(self._root, tops, self._is_own)
        listed = {*contents.copied, *contents.linked}
        needed = (path for path in belongings.code if not is_within(path, listed))
        contents.copied.extend(path for path in needed if path.startswith(self._root))
        return contents

    def _is_own(self, path: Path) -> bool:
        real = os.path.realpath(path)
        if self._submission:  # a link in it must not lead to a classmate's, or to the host's files
            if not is_within(real, self._submission):
                return False
        elif real in self._secrets:
            return False
        if str(path) in (self._root, *self._tops):
            return True
        if path.is_dir():
            return is_own_folder(path)
        is_plain = is_own_file(path.name) and path.is_file()
        return is_plain and not is_run(path) and not is_standard_output(path)

    def _may_name(self, path: str) -> bool:
        """Whether the bot may read a path outside its folder, just because its command names it.

        An entrant writes its own command, so it gets only what every user may read.
        """
        real = os.path.realpath(path)
        if not self._submission:
            return real not in self._secrets
        private = {*self._secrets, *map(os.path.realpath, (Path.home(), Path.cwd()))}
        is_public = all(
            os.stat(each).st_mode & stat.S_IROTH for each in (Path(real), *Path(real).parents)
        )
        is_stored_run = os.path.isfile(real) and is_run(Path(real))
        return is_public and not is_within(real, private) and not is_stored_run


def _carved(paths: Iterable[str], secrets: Collection[str]) -> Iterator[str]:
    """The paths less the secrets. A path that is given is kept, even inside a secret folder."""
    holders = {str(parent) for secret in secrets for parent in Path(secret).parents}
    waiting = list(map(os.path.realpath, paths))
    for path in waiting:
        if path in holders:
            with suppress(OSError), os.scandir(path) as entries:
                # A link needs no rule: what it leads to is allowed, or not, on its own merits.
                waiting += [entry.path for entry in entries if not entry.is_symlink()]
        elif path not in secrets and not path.endswith(BESIDE_A_DATABASE):
            yield path


def _outermost(paths: Iterable[str]) -> list[str]:
    """The paths that lie in none of the others. Each rule costs time as every life starts."""
    kept = set(paths)
    return sorted(path for path in kept if not is_within(os.path.dirname(path), kept))
