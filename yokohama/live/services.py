"""Starts the services, together in one process or each on its own."""

import gc
import queue
import secrets
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import Any

from attrs import frozen

from yokohama.bots.entries import BotLike, as_entries, enter
from yokohama.bots.source import house_bots
from yokohama.errors import InputError, RunError
from yokohama.experiments.config import read_config
from yokohama.experiments.settings import Settings, TournamentSettings
from yokohama.live.broker import REPOSITORY, Broker, Message
from yokohama.live.contest import MAX_ENTRANTS, Contest
from yokohama.live.engine import LiveEngine
from yokohama.live.hosting import HostedBots
from yokohama.live.repository import LiveRepository
from yokohama.live.rooms import GAMES, Rooms
from yokohama.live.vault import rooms_file, sole_use
from yokohama.live.venue import Premises, Venue
from yokohama.poker.chance import Chance, seed_text
from yokohama.records.store import Header, Store, fresh_path
from yokohama.runtime.threaded import ThreadedRuntime
from yokohama.schema import check_choice, check_keys, check_range, structure, unstructure
from yokohama.text import printable

PERSON_SECONDS = 30.0
_EXTRA = ("fastapi", "fastapi_offline", "uvicorn", "redis", "websockets", "python_multipart")


@frozen(kw_only=True)
class Offer:
    """What a repository offers: a contest if there is a config, and otherwise rooms."""

    config: str | PathLike[str] | None = None
    bots: Iterable[BotLike] = ()
    copies: int = 1
    out: str | PathLike[str] | None = None
    seed: str | int | None = None
    start_at: int | None = None
    timeout: float | None = None
    pace: float | None = None
    isolate: bool | None = None


def serve(
    config: str | PathLike[str] | None = None,
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    broker: str | None = None,
    **offer: Any,
) -> None:
    """Serve rooms, or the contest in `config`, until Ctrl-C.

    `offer` takes `bots`, `copies`, `out`, `seed`, `start_at`, `timeout`, `pace` and `isolate`.
    """
    check_keys(offer, Offer)
    run_services(broker, Offer(config=config, **offer), has_engine=True, address=(host, port))


def run_services(
    broker_url: str | None,
    offer: Offer | None = None,
    has_engine: bool = False,
    address: tuple[str, int] | None = None,
) -> None:
    broker, runtime = _broker(broker_url), ThreadedRuntime(keep_going=True)
    with ExitStack() as stack:
        web, url = None, ""
        if address:
            from yokohama.live.web.server import WebServer

            web = stack.enter_context(WebServer(broker, *address))
            url = web.url
        if offer:
            LiveRepository(runtime, stack.enter_context(_venue(offer, runtime, broker, url)))
        if has_engine:
            LiveEngine(runtime, broker)
        gc.freeze()  # or every full collection stops play to look through all the imports
        stack.callback(gc.unfreeze)
        broker.start()
        if web:
            web.start(runtime.fail)
            _say(f"Serving at {url}/")
        else:
            _say("Running. Ctrl-C stops it.")
        runtime.run()


def register_bots(broker_url: str, names: list[str], copies: int, variant: str | None) -> list[str]:
    """Have a running repository enter bots that it knows by name. Return their names."""
    check_range("copies", copies, 1, MAX_ENTRANTS)
    kinds = {rules.variant: kind for kind, (rules, _, _) in GAMES.items()}
    check_choice("variant", variant or "holdem", kinds)
    names, kind = [name.lower() for name in names] * copies, kinds[variant or "holdem"]
    broker, topic = _broker(broker_url), f"client.{secrets.token_hex(8)}"
    replies: queue.SimpleQueue[Message] = queue.SimpleQueue()
    broker.subscribe(topic, replies.put)
    broker.start()
    request = {"type": "register-bots", "bots": names, "kind": kind, "reply_to": topic, "id": 1}
    try:
        if broker.connected.wait(5):
            broker.publish(REPOSITORY, request)
        reply = replies.get(timeout=10 * broker.connected.is_set())
    except queue.Empty:
        raise RunError("no repository answered: start yokohama repository on that broker") from None
    if "refusal" in reply:
        raise InputError(reply["refusal"])
    return list(reply["names"])


def _broker(url: str | None) -> Broker:
    if not all(map(find_spec, _EXTRA)):
        raise InputError('live play needs the extra "server": pip install ".[server]" in the clone')
    if url is None:
        return Broker()
    from yokohama.live.redis_broker import RedisBroker

    return RedisBroker(url)


@contextmanager
def _venue(offer: Offer, runtime: ThreadedRuntime, broker: Broker, url: str) -> Iterator[Venue]:
    config = None if offer.config is None else read_config(offer.config)
    given: dict[str, Any] = {"timeout": offer.timeout, "isolate": offer.isolate}
    given = (config.settings if config else {"timeout": PERSON_SECONDS}) | {
        key: value for key, value in given.items() if value is not None
    }
    settings = structure(given, TournamentSettings)
    seed = config.seed if config and offer.seed is None else offer.seed
    seed = None if seed is None else seed_text(seed)
    pace = float(config is None) if offer.pace is None else offer.pace
    check_range("pace", pace, 0.0, 60)
    if offer.start_at is not None:
        check_range("--start-at", offer.start_at, 2, MAX_ENTRANTS)
    if not config and (offer.start_at or offer.copies != 1):
        raise InputError("--start-at and --copies are for a contest: try yokohama serve contest")
    entries = [*(config.players if config else ()), *as_entries(offer.bots)]
    bots = enter(entries, offer.copies, settings.isolation)
    menu = {bot.name.lower(): bot for bot in [*enter(house_bots()), *([] if config else bots)]}
    hosted = HostedBots(runtime, broker, Chance.from_seed(seed))
    premises = Premises(broker, hosted, menu, pace)
    path = Path(offer.out) if offer.out else fresh_path(Path("runs"), "contest") if config else None
    with ExitStack() as stack:
        stack.callback(hosted.close)
        if path:
            stack.enter_context(sole_use(path))
        if not config:
            yield Rooms(premises, stack.enter_context(rooms_file(path)), settings.timeout, seed)
            return
        assert path
        store, token = (
            stack.enter_context(_contest_file(path, settings, seed)),
            secrets.token_urlsafe(24),
        )
        contest = Contest(premises, store, bots, token, offer.start_at)
        _say(f"Storing the contest in {path}. After a restart, carry on with --out {path}")
        _say(f"Host token: {token}\nHost's page: {url}/host#{token}")
        yield contest


def _contest_file(path: Path, settings: Settings, seed: str | None) -> Store:
    if not path.exists():
        Store.create(path, Header("contest", seed or "", unstructure(settings), [])).close()
        path.chmod(0o600)  # it will hold the game_ids, with which prizes are claimed
        return Store(path, writing=True)
    with Store(path) as store:
        if store.header.kind != "contest":
            raise InputError(f"{path} holds a {store.header.kind}, not a contest: change --out")
    _say(f"Carrying on with the players and settings in {path}")
    return Store(path, writing=True)


def _say(text: str) -> None:
    print(printable(text, keep="\n"), flush=True)
