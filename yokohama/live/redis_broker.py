"""The broker over Redis's publish and subscribe. While Redis is away, messages are dropped."""

import sys
import threading
import time
from contextlib import suppress
from urllib.parse import urlsplit

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from yokohama.errors import InputError
from yokohama.live.broker import Broker
from yokohama.text import printable, say

RETRY_SECONDS = 0.5
PING_SECONDS = 2


class RedisBroker(Broker):
    def __init__(self, url: str) -> None:
        super().__init__()
        patience = {
            "socket_timeout": 3,
            "socket_connect_timeout": 3,
            "retry": Retry(NoBackoff(), 0),
        }
        try:
            self._redis = redis.Redis.from_url(url, decode_responses=True, **patience)
        except ValueError:
            raise InputError("--broker must be an address such as redis://127.0.0.1:6379") from None
        parts = urlsplit(url)
        self._where = printable(parts.netloc.rpartition("@")[2] or parts.path)  # no password
        # Channels ignore the database number, so it goes into their names.
        self._prefix = f"yokohama.1.{self._redis.get_connection_kwargs().get('db', 0)}."

    def start(self) -> None:
        threading.Thread(target=self._listen, name="broker", daemon=True).start()

    def _send(self, topic: str, text: str) -> None:
        if self.connected.is_set():
            with suppress(redis.RedisError):  # the listener notices, and says so
                self._redis.publish(self._prefix + topic, text)

    def _listen(self) -> None:
        has_complained = False
        while True:
            try:
                with self._redis.pubsub() as channel:
                    channel.subscribe(*(self._prefix + topic for topic in self._listeners))
                    unanswered = 0
                    while unanswered < 3:
                        message = channel.get_message(timeout=PING_SECONDS)
                        unanswered = 0 if message else unanswered + 1
                        if not message:
                            channel.ping()
                        elif message["type"] == "message":
                            self._deliver(message["channel"], message["data"])
                        elif not self.connected.is_set():
                            self.connected.set()
                            if has_complained:
                                say(f"Connected to the broker at {self._where}.", sys.stderr)
                            has_complained = False
                    raise redis.TimeoutError("no answer")
            except (redis.RedisError, OSError, UnicodeDecodeError) as error:
                self.connected.clear()
                if not has_complained:
                    line = f"Cannot reach the broker at {self._where} ({error}). Retrying."
                    say(line, sys.stderr)
                has_complained = True
                time.sleep(RETRY_SECONDS)

    def _deliver(self, channel: str, text: str) -> None:
        with suppress(ValueError, RecursionError, TypeError, KeyError):  # not a message of ours
            super()._send(channel.removeprefix(self._prefix), text)
