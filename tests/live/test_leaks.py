"""A server that stays up for weeks must keep nothing of those who have left."""

import gc
import threading
from contextlib import ExitStack

import pytest
from support.commands import wait_until
from support.live import calling, guests

from yokohama.live.broker import Broker
from yokohama.live.engine import LiveEngine
from yokohama.live.offer import Offer, open_venue
from yokohama.live.repository import LiveRepository
from yokohama.live.web.server import WebServer
from yokohama.runtime.threaded import ThreadedRuntime


@pytest.fixture
def url():
    """All three services in this process, where the test can look into them."""
    broker, runtime = Broker(), ThreadedRuntime()
    with ExitStack() as stack:
        web = stack.enter_context(WebServer(broker, "127.0.0.1", 0))
        venue = stack.enter_context(open_venue(Offer(pace=0.01), runtime, broker, web.url))
        LiveRepository(runtime, venue)
        LiveEngine(runtime, broker)
        web.start(runtime.fail)
        watchdog = threading.Thread(target=runtime.run, kwargs={"capturing": False})
        watchdog.start()
        stack.callback(watchdog.join)
        stack.callback(runtime.finish)
        yield web.url


def is_held(backwards):
    """Whether any object holds a text, which comes backwards so that this test does not."""
    gc.collect()
    waiting, length = gc.get_referents(*gc.get_objects()), len(backwards)
    while waiting:
        each = waiting.pop()
        if type(each) is str and len(each) == length and each[::-1] == backwards:
            return True
        if type(each) in (dict, tuple) and not gc.is_tracked(each):
            waiting += [*each, *gc.get_referents(each)]
        elif type(each) is dict:
            waiting += [key for key in each.copy() if type(key) is str]
    return False


def visit(url):
    with guests(url, "Ann", room="brief") as [ann]:
        ann.seat("add-bot", "caller")
        ann.until("game-over", calling)
        backwards = ann.id[::-1]
        assert is_held(backwards)
        ann.send(message_type="disconnect")
        ann.until("disconnect")
    return backwards


def test_nothing_is_kept_of_a_player_who_has_left(url):
    backwards = visit(url)
    wait_until(lambda: not is_held(backwards), 15)
