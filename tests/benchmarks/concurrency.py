"""What --concurrency gains: for a bot that waits for a server, and for a network's batches.

Each figure is a ratio within this run. Playing the server's 1,000 hands in turn would take ten
minutes, so they are played in turn with a server that answers at once, and the waits that it left
out are added. `--whole` really waits. Name `servers`, `network` or `slips` to run only that part.
The client needs most of a core, so run it on a quiet machine. speed.py measures ordinary bots.
"""

import hashlib
import json
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from yokohama import Call, Entry, Player, load_run, run_match
from yokohama.envs import move_of, observe

HANDS, DELAY, RETRY_AFTER = 1000, 0.2, 0.1
ROUNDS = 5

BOT = """
import json
import openai
from yokohama import *

class Model(Player):
    stateless = True

    def __init__(self, url):
        self.client = openai.{client}(base_url=url, api_key="none", max_retries=5)

    {define} next_move(self, spot):
        text = f"{{spot.cards}} {{spot.board}} {{spot.pot}} {{self.rng.random()}}"
        messages = [{{"role": "user", "content": text}}]
        reply = {wait}self.client.chat.completions.create(model="mock", messages=messages)
        word = reply.choices[0].message.content
        return {{"call": Call(), "fold": Fold(), "raise": spot.bet_pot(0.5)}}.get(word, word)
"""
STYLES = {
    "async def": BOT.format(client="AsyncOpenAI", define="async def", wait="await "),
    "def": BOT.format(client="OpenAI", define="def", wait=""),
}


class Mock(ThreadingHTTPServer):
    """Its answer follows from the prompt. One in 20 is rubbish, and one in 20 is first refused."""

    request_queue_size = 256

    def __init__(self, waits):
        super().__init__(("127.0.0.1", 0), Handler)
        self.waits, self.skipped_seconds, self.calls = waits, 0.0, 0
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    protocol_version, wbufsize = "HTTP/1.1", -1

    def do_POST(self):
        prompt = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
        first, second, *_ = hashlib.sha256(json.dumps(prompt).encode()).digest()
        is_refused = first < 13 and self.headers["x-stainless-retry-count"] == "0"
        word = (
            "hmm" if second < 13 else "fold" if second < 35 else "raise" if second < 70 else "call"
        )
        body = json.dumps({"choices": [{"message": {"role": "assistant", "content": word}}]})
        self.server.calls += 1
        if self.server.waits:
            time.sleep(DELAY)
        else:
            self.server.skipped_seconds += DELAY + RETRY_AFTER * is_refused
        self.send_response(429 if is_refused else 200)
        self.send_header("retry-after-ms", str(1000 * RETRY_AFTER if self.server.waits else 1))
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


def with_server(style, concurrency, *options):
    """The seconds that the whole command takes, the calls that it makes, and its hands."""
    with (
        Mock(concurrency > 1 or "--whole" in sys.argv) as server,
        tempfile.TemporaryDirectory() as at,
    ):
        Path(at, "model.py").write_text(STYLES[style])
        command = f"match model.py caller --hands {HANDS} --concurrency {concurrency} --seed 1"
        url = f"Model.url=http://127.0.0.1:{server.server_port}"
        arguments = [*command.split(), "--set", url, "--out", "run", *options]
        started = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "yokohama", *arguments], cwd=at, check=True, capture_output=True
        )
        seconds = time.perf_counter() - started + server.skipped_seconds
        server.shutdown()
        return seconds, server.calls, [hand.record for hand in load_run(Path(at, "run")).hands()]


def servers():
    in_turn, calls, hands = with_server("def", 1)
    print(f"{HANDS:,} hands are {calls:,} calls of {DELAY} s, and take {in_turn:.0f} s in turn")
    for style, *options in ["async def"], ["def"], ["async def", "--isolate", "--allow-network"]:
        seconds, _, played = with_server(style, 50, *options)
        same = "the same hands" if played == hands else "OTHER HANDS"
        name = " ".join([style, *options[:1]])
        print(f"  {name}, at 50: {seconds:.1f} s, {in_turn / seconds:.1f} times as fast, {same}")


class Network(Player):
    stateless = True

    def __init__(self):
        import torch

        torch.manual_seed(0)
        torch.set_grad_enabled(False)
        torch.set_num_threads(1)
        line, bend = torch.nn.Linear, torch.nn.ReLU
        self.net = torch.nn.Sequential(line(264, 256), bend(), line(256, 256), bend(), line(256, 5))

    def next_move(self, spot):
        import torch

        return move_of(int(self.net(torch.from_numpy(observe(spot))).argmax()), spot)

    def next_moves(self, spots):
        import numpy
        import torch

        scores = self.net(torch.from_numpy(numpy.stack([observe(each) for each in spots])))
        return list(map(move_of, scores.argmax(1).tolist(), spots))


def network():
    def seconds(concurrency):
        started = time.perf_counter()
        result = run_match([Network, "caller"], seed=1, workers=1, concurrency=concurrency)
        assert not result.faults
        return time.perf_counter() - started

    seconds(256)
    pairs = [(seconds(1), seconds(256)) for _ in range(ROUNDS)]
    singly, batched = (10_000 / min(each) for each in zip(*pairs))
    ratio = statistics.median(one / many for one, many in pairs)
    print(f"A torch network: {singly:,.0f} hands a second singly, and {batched:,.0f} in batches")
    print(f"  of 256: {ratio:.1f} times as many, in the median of {ROUNDS} pairs")


class Slips(Player):
    stateless = True

    def __init__(self, slip):
        self.slip = slip

    def next_move(self, spot):
        if spot.setup[:2] == (1, 7):
            time.sleep(1e6)
        return Call()


class SlipsInABatch(Slips):
    def next_moves(self, spots):
        if all(each.setup[:2] != (1, 7) for each in spots):
            return [Call()] * len(spots)
        return (
            [] if self.slip == "is short" else 1 / 0 if self.slip == "raises" else time.sleep(1e6)
        )


def slips():
    print("Hands lost of 1,000, at 50:")
    batches = [(SlipsInABatch, "a batch", slip) for slip in ("never returns", "raises", "is short")]
    for bot, what, slip in (Slips, "a call", "never returns"), *batches:
        bots = [Entry(bot, "Bot", parameters={"slip": slip}), "caller"]
        result = run_match(bots, 1000, concurrency=50, timeout=0.5)
        print(f"  {what} that {slip}: {result['Bot'].faults}")


if __name__ == "__main__":
    chosen = [each for each in (servers, network, slips) if each.__name__ in sys.argv]
    for part in chosen or (servers, network, slips):
        part()
