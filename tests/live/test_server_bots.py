import socket
import sys
from pathlib import Path

import psutil
import pytest
from support.cli import refusal
from support.commands import wait_until, write_bot
from support.live import Entrant, calling, client, guests, serve

from yokohama.live.web.server import url_of


def test_a_bot_has_the_rooms_timeout_and_its_faults_are_shown():
    bot = write_bot("time.sleep(3); return Call()")
    with serve("--bot", bot, "--pace", 0, "--timeout", 0.5) as server:
        with guests(server.url, "Ann") as [ann]:
            ann.seat("add-bot", "mine")
            assert ann.until("fold", calling)["player"]["name"] == "Mine"
        wait_until(lambda: "no answer within 0.5 s" in server.output)


def test_a_bot_may_answer_with_a_mix():
    bot = write_bot("from yokohama import Mix; return Mix({Call(): 0.0, spot.bet_pot(1): 1.0})")
    with serve("--bot", bot, "--pace", 0) as server, guests(server.url, "Ann") as [ann]:
        ann.seat("add-bot", "mine")
        ann.until("game-over", calling)
    assert "illegal" not in server.output and "fault" not in server.output


def test_an_isolated_bot_runs_on_stop_when_it_is_removed():
    bot = write_bot("return Call()", extra="def on_stop(self): open('stopped', 'w').close()")
    with serve("--bot", bot, "--pace", 0.01, "--isolate", "--keep-output", "kept") as server:
        with guests(server.url, "Ann") as [ann]:
            ann.seat("add-bot", "mine")
            ann.until("game-over", calling)
            ann.send(message_type="disconnect")
            wait_until(lambda: list(Path().glob("kept/*/*/stopped")))
        children = psutil.Process(server.process.pid).children
        wait_until(lambda: len(children(recursive=True)) == 1)  # the warm parent


@pytest.mark.skipif(sys.platform != "linux", reason="it sets another process's limit")
def test_a_bot_that_cannot_be_started_is_refused_and_the_server_stays_up():
    with serve("--bot", write_bot("return Call()"), "--pace", 60, "--isolate") as server:
        process = psutil.Process(server.process.pid)
        with guests(server.url, "Ann") as [ann]:
            process.rlimit(psutil.RLIMIT_NOFILE, (process.num_fds() + 3, 1000))
            assert "cannot start a bot's process" in ann.seat("add-bot", "mine")
            assert ann.seat("add-bot", "rock") == ""
            [room] = client(server.url).get("/rooms").json()["rooms"]
    assert sorted(seat["name"] for seat in room["seats"] if seat) == ["Ann", "Rock"]


def test_a_contest_carries_on_with_a_changed_bot_and_says_so():
    with serve("contest", "--bot", write_bot("return Call()"), "--out", "run"):
        write_bot("return Fold()")
    with serve("contest", "--out", "run") as server, client(server.url) as http:
        assert "Mine has changed" in server.output
        for name in "Bo\u2800b", "Zoë 👩\u200d💻":
            assert Entrant(http, name).state()["stack"] > 0


def test_local_bots_count_towards_a_contests_limit():
    assert "at most 1,000 players" in refusal(
        "serve", "contest", "--bot", "rock", "--copies", 1001, "--port", 0
    )


def test_a_server_on_every_address_prints_links_with_the_machines_name(monkeypatch):
    assert url_of("0.0.0.0", 80) == f"http://{socket.gethostname()}:80"
    assert url_of("::1", 80) == "http://[::1]:80"
    monkeypatch.setenv("YOKOHAMA_LINK_HOST", "127.0.0.1")  # as in the container image
    assert url_of("0.0.0.0", 80) == "http://127.0.0.1:80"


@pytest.mark.parametrize("options", [(), ("--isolate",)])
def test_a_bot_whose_hook_returns_leave_game_leaves_the_room(options):
    bot = write_bot("return Call()", extra="def on_stop_round(self, _): return LeaveGame()")
    with (
        serve("--bot", bot, "--pace", 0.05, *options) as server,
        guests(server.url, "Ann") as [ann],
    ):
        ann.seat("add-bot", "mine")
        assert ann.until("player-removed", calling)["name"] == "Mine"


def test_a_bot_whose_hook_returns_leave_game_leaves_the_contest():
    bot = write_bot("return Call()", extra="def on_stop_round(self, _): return LeaveGame()")
    with serve("contest", "--bot", bot, "--bot", "rock", "--start-at", 2, "--pace", 0.1) as server:
        with client(server.url) as http:
            over = wait_until(lambda: (x := http.get("/standings").json())["game_over"] and x)
        assert [(x["name"], x["left"]) for x in over["standings"]] == [("Rock", 0), ("Mine", 1)]
