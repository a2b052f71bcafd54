"""The options of `serve` and `repository`, and opening the rooms or the contest that they name."""

import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, nullcontext
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

from attrs import fields_dict, frozen

from yokohama.bots.entries import Bot, BotLike, as_entries, enter, hide_from_each_other
from yokohama.bots.specs.installed import house_bots
from yokohama.errors import InputError
from yokohama.experiments.config import Config, read_config
from yokohama.live.broker import Broker
from yokohama.live.contest.file import open_store, unfinished_contests
from yokohama.live.contest.phase import Phase
from yokohama.live.contest.roster import MAX_PLAYERS
from yokohama.live.contest.scheduler import Contest
from yokohama.live.rooms.file import open_rooms_file
from yokohama.live.rooms.room import KIND_OF
from yokohama.live.rooms.scheduler import Rooms
from yokohama.live.scheduler import Scheduler, SchedulerContext
from yokohama.live.server_bots import ServerBots
from yokohama.live.storage import sole_use
from yokohama.poker.chance import Chance, seed_text
from yokohama.records.file_format import fresh_path
from yokohama.schema import check_range, structure
from yokohama.settings import TournamentSettings
from yokohama.text import counted, quoted, say

_BETTING = "no-limit", "contest"  # which the pages and the protocols can express
ROOM_TIMEOUT_SECONDS = 30.0


@frozen(kw_only=True)
class RepositoryOptions:
    """With a config the repository runs a contest, and otherwise rooms."""

    config: str | PathLike[str] | None = None
    bots: Iterable[BotLike] = ()
    copies: int = 1
    out: str | PathLike[str] | None = None
    seed: str | int | None = None
    start_at: int | None = None
    timeout: float | None = None
    pace: float | None = None
    isolate: bool | None = None
    memory_mb: int | None = None
    load_timeout: float | None = None
    sandbox: bool | None = None
    allow_read: Any = None
    allow_network: bool | None = None
    keep_output: str | PathLike[str] | None = None

    def __attrs_post_init__(self) -> None:
        if self.pace is not None:
            check_range("pace", self.pace, 0.0, 60)
        if self.start_at is not None:
            check_range("--start-at", self.start_at, 2, MAX_PLAYERS)
        if self.config is None and (self.start_at or self.copies != 1):
            raise InputError("--start-at and --copies need a contest: try yokohama serve contest")


@contextmanager
def open_scheduler(
    options: RepositoryOptions,
    broker: Broker,
    make_bots: Callable[[Chance], ServerBots],
    url: str,
) -> Iterator[Scheduler]:
    """Open the rooms or the contest. `url` is the web server's, or empty if it runs elsewhere."""
    is_contest = options.config is not None
    settings, seed, bots = _read(options)
    if is_contest and len(bots) > MAX_PLAYERS:
        raise InputError(f"a contest takes at most {MAX_PLAYERS:,} players: enter fewer bots")
    by_name = {bot.name.lower(): bot for bot in enter(house_bots()) + ([] if is_contest else bots)}
    pace = float(not is_contest) if options.pace is None else options.pace
    path = Path(options.out) if options.out else None
    with closing(make_bots(Chance.from_seed(seed))) as server_bots:
        context = SchedulerContext(broker, server_bots, by_name, pace)
        if not is_contest:
            with sole_use(path) if path else nullcontext(), open_rooms_file(path) as file:
                yield Rooms(context, file, settings.timeout, seed)
            return
        if path is None:
            path = fresh_path(Path("runs"), "contest")
            _refuse_if_one_is_unfinished(path)
        is_old, token = path.exists(), secrets.token_urlsafe(24)
        with sole_use(path), open_store(path, settings, seed) as store:
            contest = Contest(context, store, bots, token, options.start_at, options.pace)
            if is_old:
                say(f"Carrying on with the players and settings in {path}")
            again = f"After a restart, carry on with --out {quoted(path)}"
            say(f"Storing the contest in {path}. {again}")
            page = f"{url}/host#{token}" if url else f"/host#{token}, on any of its web servers"
            say(f"Host token: {token}\nHost's page: {page}")
            if contest.phase is Phase.PAUSED:
                say("The contest is paused. Press Resume on that page when the teams are back.")
            yield contest


def _refuse_if_one_is_unfinished(new: Path) -> None:
    """A host who repeats the command after a crash would otherwise lock every team out."""
    choices = [
        f"--out {quoted(path)} ({counted(len(store.header.bots), 'player')}, "
        f"{counted(store.hands, 'hand')})"
        for path, store in islice(unfinished_contests(Path("runs"), Path()), 3)
    ]
    if choices:
        raise InputError(
            f"a contest here is unfinished: carry it on with {' or '.join(choices)}, "
            f"or begin a new one with --out {quoted(new)}"
        )


def _read(options: RepositoryOptions) -> tuple[TournamentSettings, str | None, list[Bot]]:
    """The settings, the seed and the bots: the config's, with the options laid over them."""
    config = Config({"timeout": ROOM_TIMEOUT_SECONDS})
    if options.config is not None:
        config = read_config(options.config)
    chosen = {name: getattr(options, name, None) for name in fields_dict(TournamentSettings)}
    given = config.under({name: value for name, value in chosen.items() if value is not None})
    settings = structure(given, TournamentSettings)
    if settings.variant not in KIND_OF or settings.betting not in _BETTING:
        raise InputError(
            f"live play cannot show {settings.title}: use {' or '.join(KIND_OF)}, with "
            f"{' or '.join(_BETTING)} betting, or play it with yokohama run"
        )
    seed = config.seed if options.seed is None else options.seed
    seed = None if seed is None else seed_text(seed)
    bots = enter([*config.players, *as_entries(options.bots)], options.copies, settings.loading)
    hide_from_each_other(bots)
    return settings, seed, bots
