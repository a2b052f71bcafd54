"""A language model's server, on loopback, that never answers alike."""

import json
import random
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# Each question holds a hash of all that it has heard, so one wrong answer changes all later ones.
LEARNER = """
import zlib
from socket import create_connection
from yokohama import Player, recorded

class Busy(Exception):
    pass

class Learner(Player):
    def __init__(self):
        self.mind = self.rng.getrandbits(32)
        self.learn("hello")

    @recorded
    def ask(self, mind, about):
        with create_connection(("127.0.0.1", PORT)) as server, server.makefile("rb") as reply:
            body = f"{mind} {about}".encode()
            server.sendall(b"POST / HTTP/1.0\\nContent-Length: %d\\n\\n%b" % (len(body), body))
            if text := reply.read().decode().partition("\\r\\n\\r\\n")[2]:
                return text
        raise Busy(429)

    def learn(self, about):
        try:
            heard = self.ask(self.mind, about)
        except Busy as error:
            heard = str(error)
        self.mind = zlib.crc32(heard.encode(), self.mind)
        return heard

    def next_move(self, spot):
        return spot.parse_move(self.learn(spot.describe()))

    def on_stop_round(self, notice):
        self.learn("reflect")
"""


class Model(ThreadingHTTPServer):
    """It speaks OpenAI's protocol under /v1, and plain text elsewhere. None in `replies` is 429."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.replies = ["I call.", "**Call**", "I call.", "I fold.", "Tough spot.", None]
        self.seconds, self.asked, self.heard = 0, [], threading.Condition()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def wait_for(self, questions):
        with self.heard:
            assert self.heard.wait_for(lambda: len(self.asked) >= questions, 40)

    def handle_error(self, *_):
        """Its clients get killed."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        model, size = self.server, int(self.headers["Content-Length"])
        if len(question := self.rfile.read(size)) < size:
            return
        with model.heard:
            model.asked.append(question.decode())
            model.heard.notify_all()
        time.sleep(model.seconds)
        reply = random.SystemRandom().choice(model.replies)
        self.send_response(200 if reply else 429)
        if self.path.startswith("/v1"):
            reply = json.dumps({"choices": [{"message": {"content": reply}}]})
        self.send_header("Content-Type", "application/json")
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write((reply or "").encode())

    def log_message(self, *_):
        pass
