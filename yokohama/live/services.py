"""Starts the services, together in one process or each on its own."""

import gc
import queue
import secrets
from contextlib import ExitStack
from importlib.util import find_spec
from os import PathLike
from typing import Any

from yokohama.errors import InputError, RunError
from yokohama.live.broker import REPOSITORY, Broker, Message
from yokohama.live.contest import MAX_FIELD
from yokohama.live.engine import LiveEngine
from yokohama.live.offer import Offer, open_venue
from yokohama.live.repository import LiveRepository
from yokohama.live.room import KIND_OF
from yokohama.runtime.threaded import ThreadedRuntime
from yokohama.schema import check_choice, check_keys, check_range
from yokohama.text import say

_EXTRA = ("fastapi", "fastapi_offline", "uvicorn", "redis", "websockets", "python_multipart")


def serve(
    config: str | PathLike[str] | None = None,
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    broker: str | None = None,
    **offer: Any,
) -> None:
    """Serve rooms, or the contest in `config`, until Ctrl-C.

    `offer` takes `bots`, `copies`, `out`, `seed`, `start_at`, `timeout`, `pace`, `isolate` and
    `memory_mb`.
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
            LiveRepository(runtime, stack.enter_context(open_venue(offer, runtime, broker, url)))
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
    check_range("copies", copies, 1, MAX_FIELD)
    check_choice("variant", variant or "holdem", KIND_OF)
    names, kind = [name.lower() for name in names] * copies, KIND_OF[variant or "holdem"]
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
