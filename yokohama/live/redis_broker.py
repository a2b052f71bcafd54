"""The broker over Redis's publish and subscribe. While Redis is away, messages are dropped."""

import logging
import queue
import sys
import threading
import time
from urllib.parse import urlsplit

import msgspec
import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from yokohama import logs
from yokohama.errors import InputError
from yokohama.live.broker import Broker
from yokohama.live.messages import VERSION, Message, decode, encode
from yokohama.text import printable, say

RETRY_SECONDS = 0.5
PING_SECONDS = 2
MAX_UNSENT = 20_000
REPORT_SECONDS = 60.0  # between two complaints of refused messages


class RedisBroker(Broker):
    def __init__(self, url: str) -> None:
        super().__init__()
        timeouts = {
            "socket_timeout": 3,
            "socket_connect_timeout": 3,
            "retry": Retry(NoBackoff(), 0),
        }
        try:
            self._redis = redis.Redis.from_url(url, **timeouts)
        except (ValueError, TypeError, AttributeError, redis.RedisError):
            raise InputError("--broker must be an address such as redis://127.0.0.1:6379") from None
        self._check_options()
        self._unsent: queue.SimpleQueue[tuple[str, bytes]] = queue.SimpleQueue()
        parts = urlsplit(url)
        self._where = printable(parts.netloc.rpartition("@")[2] or parts.path)  # no password
        # Channels ignore the database number, so it goes into their names.
        database = self._redis.get_connection_kwargs().get("db", 0)
        self._prefix = f"yokohama.{VERSION}.{database}."

    def start(self) -> None:
        threading.Thread(target=self._listen, name="broker", daemon=True).start()
        threading.Thread(target=self._send, name="broker-sender", daemon=True).start()

    def publish(self, topic: str, message: Message) -> None:
        """It only queues, so that a frozen Redis stalls no service."""
        if self.connected.is_set() and self._unsent.qsize() < MAX_UNSENT:
            self._unsent.put((self._prefix + topic, encode(message)))

    def _check_options(self) -> None:
        """Refuse a bad option in the URL's query now. redis-py would fail only on connecting."""
        pool = self._redis.connection_pool
        try:
            pool.connection_class(**pool.connection_kwargs)
            if pool.connection_kwargs.get("decode_responses"):
                raise ValueError("decode_responses cannot be used")
        except (TypeError, ValueError, AttributeError, redis.RedisError) as error:
            cause = str(error).rpartition("() got an ")[2]
            raise InputError(f"--broker has a bad option ({cause}): take it out") from None

    def _send(self) -> None:
        last_refusal = -REPORT_SECONDS
        while True:
            batch = self._redis.pipeline(transaction=False)
            batch.publish(*self._unsent.get())
            for _ in range(self._unsent.qsize()):
                batch.publish(*self._unsent.get())
            try:
                replies = batch.execute(raise_on_error=False)
            except (redis.RedisError, OSError):
                continue  # the listener notices, and says so
            refusal = next((each for each in replies if isinstance(each, Exception)), None)
            if refusal and time.monotonic() - last_refusal > REPORT_SECONDS:
                last_refusal = time.monotonic()
                remedy = f"let its user publish to the channels {self._prefix}*"
                say(
                    f"The broker at {self._where} refuses messages ({refusal}): {remedy}",
                    sys.stderr,
                )

    def _listen(self) -> None:
        is_reported = False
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
                            self._receive(message["channel"].decode(), message["data"])
                        elif not self.connected.is_set():
                            self.connected.set()
                            if is_reported:
                                say(f"Connected to the broker at {self._where}.", sys.stderr)
                            is_reported = False
                    raise redis.TimeoutError("no answer")
            except (redis.RedisError, OSError, UnicodeDecodeError) as error:
                self.connected.clear()
                if not is_reported:
                    line = f"Cannot reach the broker at {self._where} ({error}). Retrying."
                    say(line, sys.stderr)
                is_reported = True
                time.sleep(RETRY_SECONDS)

    def _receive(self, channel: str, data: bytes) -> None:
        try:
            message = decode(data)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            logs.emit(logging.WARNING, "message_unreadable", channel=channel, reason=str(error))
        else:
            self._deliver(channel.removeprefix(self._prefix), message)
