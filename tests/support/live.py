"""Real servers on loopback, and clients of both protocols."""

import json
import os
import re
import signal
import socket
import ssl
import subprocess
from contextlib import ExitStack, contextmanager, suppress

import httpx
from websockets.sync.client import connect

from support.commands import program, start, wait_until

_TLS = ssl.SSLContext(
    ssl.PROTOCOL_TLS_CLIENT
)  # never used; httpx would load certificates each time


def client(url, **options):
    return httpx.Client(base_url=url, verify=_TLS, **options)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True


@contextmanager
def running(*command, port):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        try:
            wait_until(lambda: listens(port))
            yield process
        finally:
            process.kill()


def redis(port, *options):
    command = program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""
    return running(*command, *options, port=port)


class Service:
    """A command that runs until it is stopped. Its output goes to a file."""

    def __init__(self, *args, ready):
        self.args, self.ready = args, ready
        self.log = os.path.abspath(f"{args[0]}-{id(self)}.log")
        self.start()

    def start(self):
        with open(self.log, "w") as log:
            self.process = start(*self.args, stdout=log, stderr=subprocess.STDOUT)
        wait_until(lambda: self.ready in self.output or self.process.poll() is not None)
        assert self.process.poll() is None, self.output

    @property
    def output(self):
        with open(self.log) as log:
            return log.read()

    @property
    def url(self):
        return re.search(r"Serving at (\S+)/", self.output)[1]

    @property
    def token(self):
        return re.search(r"Host token: (\S+)", self.output)[1]

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.send_signal(signal.SIGINT)
        try:
            assert self.process.wait(15) == 130, self.output
        finally:
            self.kill()
        assert "\nTraceback" not in f"\n{self.output}" and "actor_crashed" not in self.output, (
            self.output
        )


def serve(*args, port=0):
    return Service("serve", *args, "--port", port, ready="Serving at")


class Entrant:
    def __init__(self, http, name, game_id=None, player_key=None):
        """Registers, unless it has a key."""
        self.http, self.name = http, name
        self.me = {"name": name, "game_id": game_id or f"id-{name}"}
        self.me["player_key"] = (
            player_key or http.post("/registration", data=self.me).json()["player_key"]
        )

    def state(self):
        return self.http.get("/game_state", params=self.me).raise_for_status().json()

    def move(self, action, parameters=""):
        fields = self.me | {"player_action": action, "parameters": parameters}
        return self.http.post("/player", json=fields).raise_for_status().json()


class Guest:
    """A client of the rooms, which keeps every frame."""

    def __init__(self, url, name, room="", game="texas-holdem", query="", cookies=None):
        self.url, self.frames, self._stack = url, [], ExitStack()
        self.path = f"{url.replace('http', 'ws')}/poker/{game}{query}"
        with client(url) as http:
            form = {"name": name, "room-id": room}
            self.cookies = cookies or dict(http.post("/join", data=form).cookies)
        self.connect()

    def connect(self, **options):
        cookie = "; ".join(map("=".join, self.cookies.items()))
        opened = connect(
            self.path, additional_headers={"Cookie": cookie}, max_queue=None, **options
        )
        self.socket = self._stack.enter_context(opened)
        self.id = self.until("connect")["player"]["id"]

    def receive(self, timeout=30):
        self.frames.append(json.loads(self.socket.recv(timeout)))
        return self.frames[-1]

    def until(self, wanted, play=None):
        """Read up to a message type or event, answering each turn with `play`."""
        while wanted not in ((frame := self.receive())["message_type"], frame.get("event")):
            if play and self.is_asked(frame):
                self.send(**play(frame))
        return frame

    def is_asked(self, frame):
        return frame.get("event") == "player-action" and frame["player"]["id"] == self.id

    def send(self, **message):
        self.socket.send(json.dumps(message))

    def seat(self, action, bot=""):
        with client(self.url, cookies=self.cookies, timeout=30) as http:
            return http.post("/seat", data={"action": action, "bot": bot}).json()["message"]

    def close(self):
        self._stack.close()


@contextmanager
def guests(url, *names, **options):
    with ExitStack() as stack:
        made = [Guest(url, name, **options) for name in names]
        for guest in made:
            stack.callback(guest.close)
        yield made


def calling(turn):
    if turn["action"] == "bet":
        return {"message_type": "bet", "bet": turn["min_bet"]}
    return {"message_type": "cards-change", "cards": [0, 4]}
