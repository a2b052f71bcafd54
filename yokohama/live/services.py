"""Starts the services, together in one process or each on its own."""

import gc
import queue
import secrets
from contextlib import ExitStack
from functools import partial
from importlib.util import find_spec

from yokohama import sigterm
from yokohama.errors import InputError, RunError
from yokohama.live.broker import Broker
from yokohama.live.contest.roster import MAX_PLAYERS
from yokohama.live.engine import LiveEngine
from yokohama.live.messages import (
    REPOSITORY,
    BotsRegistered,
    CommandReply,
    CommandRequest,
    Message,
    Refused,
    RegisterBots,
)
from yokohama.live.options import RepositoryOptions, open_scheduler
from yokohama.live.repository import LiveRepository
from yokohama.live.rooms.room import KIND_OF
from yokohama.live.server_bots import ServerBots
from yokohama.poker.table import DEFAULT_RULES
from yokohama.runtime.threaded import ThreadedRuntime
from yokohama.schema import check_choice, check_range
from yokohama.text import say

_EXTRA = ("fastapi", "fastapi_offline", "uvicorn", "redis", "websockets", "python_multipart")


@sigterm.as_interrupt()
def run_services(
    broker_url: str | None,
    options: RepositoryOptions | None = None,
    has_engine: bool = False,
    address: tuple[str, int] | None = None,
    trust_proxy: str | None = None,
) -> None:
    """Run a repository if there are `options`, and a web server if there is an `address`."""
    broker, runtime = _broker(broker_url), ThreadedRuntime(keep_going=True)
    with ExitStack() as stack:
        web, url = None, ""
        if address:
            from yokohama.live.web.server import WebServer

            web = stack.enter_context(WebServer(broker, *address, trust_proxy))
            url = web.url
        if options:
            opened = open_scheduler(options, broker, partial(ServerBots, runtime, broker), url)
            LiveRepository(runtime, stack.enter_context(opened))
        if has_engine:
            LiveEngine(runtime, broker)
        gc.freeze()  # or every full collection stops play to look through all the imports
        stack.callback(gc.unfreeze)
        broker.start()
        if web:
            web.start(runtime.fail)
            say(f"Serving at {url}/")
        else:
            say("Running. Ctrl-C stops it.")
        runtime.run()


def register_bots(broker_url: str, names: list[str], copies: int, variant: str | None) -> list[str]:
    """Have a running repository enter bots that it knows by name. Return their names."""
    check_range("copies", copies, 1, MAX_PLAYERS)
    check_choice("variant", variant := variant or DEFAULT_RULES.variant, KIND_OF)
    broker, topic = _broker(broker_url), f"client.{secrets.token_hex(8)}"
    replies: queue.SimpleQueue[Message] = queue.SimpleQueue()
    broker.subscribe(topic, replies.put)
    broker.start()
    request = CommandRequest(
        topic, 1, RegisterBots([x.lower() for x in names] * copies, KIND_OF[variant])
    )
    try:
        if broker.connected.wait(5):
            broker.publish(REPOSITORY, request)
        reply = replies.get(timeout=10 * broker.connected.is_set())
    except queue.Empty:
        raise RunError("no repository answered: start yokohama repository on that broker") from None
    match reply:
        case CommandReply(outcome=BotsRegistered(registered)):
            return registered
        case CommandReply(outcome=Refused(reason)):
            raise InputError(reason)
    raise RunError("the repository's answer made no sense: use the same version of Yokohama")


def _broker(url: str | None) -> Broker:
    if not all(map(find_spec, _EXTRA)):
        raise InputError('live play needs the extra "server": pip install ".[server]" in the clone')
    if url is None:
        return Broker()
    from yokohama.live.redis_broker import RedisBroker

    return RedisBroker(url)
