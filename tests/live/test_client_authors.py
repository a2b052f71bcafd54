"""What a team needs in order to write a client from the server alone."""

import shlex
import subprocess
import sys
import threading
from contextlib import ExitStack, closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect
from support.cli import refusal
from support.commands import ROOT, program, wait_until
from support.contest import config, host, on_turn, passive
from support.live import Entrant, client, serve

from yokohama import IllegalMove, load_run
from yokohama.live.messages import HandUpdate, Turn
from yokohama.live.web.contest_moves import contest_move
from yokohama.live.web.contest_state import state_in_hand
from yokohama.messages import Bet
from yokohama.messages.answers import NoMove, play
from yokohama.messages.views import question
from yokohama.poker.chance import Chance
from yokohama.poker.table import Rules, Setup, Stakes
from yokohama.poker.variants import new_hand, shuffle

HOLDEM = {"variant": "'holdem'", "betting": "'no-limit'", "levels": "[{big_blind = 10}]"}
CLIENTS = (
    [sys.executable, ROOT / "docs/examples/client.py"],
    ["sh", ROOT / "docs/examples/client.sh"],
)


def tried(http, action, parameters=""):
    fields = {"player_action": action, "parameters": parameters}
    return http.post("/sandbox/player_action", data=fields).json()[6:]


@pytest.mark.slow
def test_the_docs_give_the_rules_every_field_and_the_clients(new_page):
    with serve("contest", "--timeout", 7) as server, client(server.url) as http:
        paths = http.get("/openapi.json").json()["paths"]
        assert "/practice" in paths and not {"/join", "/rooms", "/seat"} & set(paths)
        ann = Entrant(http, "Ann")
        for path, reply in (
            ("/game_state", ann.state()),
            ("/standings", http.get("/standings").json()),
        ):
            schema = paths[path]["get"]["responses"]["200"]["content"]["application/json"]["schema"]
            assert set(schema["properties"]) ^ set(reply) <= {"board", "tables", "results"}
        with closing(new_page(f"{server.url}/docs")) as page:
            for words in (
                "A move has 7 seconds",
                "up to 3 cards",
                "max_raise",
                "def decide",
                f"python client.py {server.url} ",
            ):
                expect(page.locator("main")).to_contain_text(words)
            with page.expect_download() as download:
                page.get_by_role("link", name="client.sh").first.click()
            assert Path(download.value.path()).read_text() == CLIENTS[1][1].read_text()
            page.get_by_role("link", name="Try the routes").click()
            expect(page.get_by_text("/sandbox/replacement_turn")).to_be_visible()
            for route in "/player", "/host", "/game_state":
                block = page.locator(".opblock", has=page.locator(f'[data-path="{route}"]'))
                block.locator(".opblock-summary-control").click()
                block.get_by_role("button", name="Try it out").click()
                expect(block.locator("input[type=text]").first).to_be_editable()
                values = block.locator("input").evaluate_all("all => all.map(x => x.value)")
                assert "string" not in values and '"string"' not in block.inner_text()

        illegal = "Illegal in /sandbox/current_turn: "
        for move in ("check",), ("bet", 50), ("raise", 999999), ("raise", 0):
            valid, legal = tried(http, *move)
            assert valid == "Valid Action" and legal.startswith(illegal)
        assert tried(http, "raise", 940) == ["Valid Action", "Legal in /sandbox/current_turn"]
        assert tried(http, "replacement", 125)[1] == "Legal in /sandbox/replacement_turn"
        assert tried(http, "replacement", 1234) == [
            "Invalid Action: at most three cards can be replaced"
        ]
        assert http.get("/sandbox/replacement_turn").json()["replacement"]
    with serve() as server, client(server.url) as http:
        assert set(http.get("/openapi.json").json()["paths"]) == {"/join", "/rooms", "/seat"}
        assert "/game_state" not in http.get("/docs").text


def test_in_holdem_the_sandbox_and_the_table_give_and_enforce_the_least_raise():
    with serve(config(**HOLDEM, timeout=60), "--start-at", 2) as server, client(server.url) as http:
        state = http.get("/sandbox/current_turn").json()
        assert (len(state["hand"]), len(state["board"]), state["min_raise"]) == (2, 3, 50)
        assert "the least that you can raise is 50" in tried(http, "raise", 49)[1]
        assert "Illegal" in tried(http, "replacement", 1)[1]
        assert http.get("/sandbox/replacement_turn").status_code == 404

        both = [Entrant(http, "Ann"), Entrant(http, "Bo")]
        for each in both:
            assert http.get("/game_state", params=each.me | {"game_id": "x"}).status_code == 403
            del each.me["game_id"]  # as the organisers' bots do
        first = on_turn(*both)
        assert first.state()["min_raise"] == 10
        assert (
            first.move("raise", 9)["message"] == "Wrong move: the least that you can raise is 10."
        )


@given(
    st.sampled_from(["no-limit", "contest"]),
    st.lists(st.integers(1, 60), min_size=2, max_size=4),
    st.lists(st.integers(0, 40), max_size=12),
)
def test_a_bet_is_received_exactly_when_the_rules_take_it(betting, purses, amounts):
    names = tuple("abcd"[: len(purses)])
    setup = Setup(1, 1, names, tuple(purses), 0, Stakes(2, 4), Rules("holdem", betting))
    hand = new_hand(setup, shuffle(setup, Chance.from_seed("1")))
    for chips in amounts:
        hand.advance()
        if hand.turn is None:
            return
        turn = Turn.at(question(hand, 1, 0, ""), "", 0, "")
        view = HandUpdate.of(hand, "", "", list(names), turn)
        state = state_in_hand(view, names[hand.turn])
        move = contest_move(view, turn, "raise" if hand.to_call else "bet", str(chips))
        if not isinstance(move, NoMove):
            assert not 0 < chips < state["min_raise"]
            play(hand, move)
            continue
        assert not 0 < state["min_raise"] <= chips <= state["max_raise"]
        if chips:  # to the rules, a raise of 0 would be a call
            with pytest.raises(IllegalMove):
                play(hand, Bet(state["min_bet"] + chips))


@pytest.mark.parametrize("rules", [{}, HOLDEM], ids=["draw", "holdem"])
def test_practice_uses_the_real_routes_counts_for_nothing_and_ends_at_the_start(rules):
    with serve(config(**rules, timeout=60), "--out", "run") as server, client(server.url) as http:
        ann, bo = Entrant(http, "Caller"), Entrant(http, "Bo")
        assert http.post("/practice", data=ann.me | {"hands": "lots"}).status_code == 400
        http.post("/practice", data=ann.me | {"hands": 12}).raise_for_status()
        assert not ann.move("fold")["played"] and not bo.state()["play"]
        assert ann.state()["practice"] and "Wrong move" in ann.move("dance")["message"]
        while (state := ann.state())["play"]:
            assert "received" in ann.move(*passive(state))["message"]
        assert state["message"].startswith("Practice is over: 12 hands, 1 wrong move, 0 late")
        assert state["stack"] == 1000 and "Hand#12" in state["round_summary"][-1]

        http.post("/practice", data=ann.me)
        assert ann.state()["play"]
        host(server, "start")
        assert not ann.move("fold")["played"]
        assert not on_turn(ann, bo).state()["practice"] and not ann.state()["round_summary"]
        assert http.post("/practice", data=ann.me).status_code == 409
    assert load_run("run").result.hands == 0


@contextmanager
def unsteady_proxy(url):
    """It answers every third request, the first included, with a page of HTML."""
    requests = []

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            requests.append(self.path)
            status, reply = 502, b"<html>Bad Gateway</html>"
            if len(requests) not in (1, 3):
                answer = http.request(self.command, self.path, content=body)
                status, reply = answer.status_code, answer.content
            self.send_response(status)
            self.end_headers()
            self.wfile.write(reply)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy, client(url) as http:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield f"127.0.0.1:{proxy.server_port}"
        finally:
            proxy.shutdown()


@pytest.mark.slow
@pytest.mark.parametrize("command", CLIENTS, ids=["python", "sh"])
def test_a_sample_client_survives_502_and_carries_on_with_its_key(command):
    program("curl")
    usage = subprocess.run(command, capture_output=True, text=True)
    assert usage.returncode == 2 and usage.stderr.startswith("usage:")
    with serve(config(purse=20), "--bot", "caller") as server, ExitStack() as stack:
        shown = stack.enter_context(unsteady_proxy(server.url)) + "/registration"
        first = subprocess.Popen([*command, shown, "A & B", "7"], stdout=subprocess.PIPE, text=True)
        stack.enter_context(first)
        stack.callback(first.kill)
        key = first.stdout.readline().split()[-1]
        wait_until(lambda: host(server, "status").json()["entrants"][1]["seconds_since_poll"])
        first.kill()
        again = [*command, f"{server.url}/", "A & B", "7"]
        wrong = subprocess.run([*again, "guess"], capture_output=True, text=True, timeout=60)
        assert wrong.returncode == 1 and "do not match" in wrong.stderr
        host(server, "start")
        assert "1. " in subprocess.check_output([*again, key], text=True, timeout=90)


def test_a_plain_start_asks_for_a_choice_if_a_crash_left_a_contest_unfinished():
    crashed = serve("contest", "--bot", "rock", "--out", "finals")
    with serve("contest"):  # one that is being served is no reason to stop
        pass
    crashed.kill()
    line = refusal("serve", "contest", "--port", 0)
    assert "carry it on with --out finals (1 player" in line
    with serve("contest", "--out", line.split()[-1]) as server:
        assert "Carrying on" not in server.output


def test_the_keys_page_gives_a_command_that_practises_explains_and_plays(new_page):
    with serve(config(purse=10), "--bot", "caller") as server, client(server.url) as http:
        with closing(new_page(f"{server.url}/registration", 375, may_fail=True)) as page:
            page.get_by_label("Name").press_sequentially("-Ann's $(bot)")
            page.get_by_label("Game id").press_sequentially("7" * 41)
            page.keyboard.press("Enter")
            expect(page.get_by_role("alert")).to_contain_text("that one has 41")
            page.keyboard.press("Backspace")
            page.keyboard.press("Enter")
            expect(page.locator("#command")).to_contain_text(server.url)
            _, file, url, *rest = shlex.split(page.inner_text("#command"))
        Path(file).write_text(
            http.get(f"/docs/{file}").text.replace('"replacement", "".', '"x", "".')
        )
        command = [sys.executable, file, url, *rest, "--practice", "1"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as practising:
            try:
                assert any("Wrong move: 'x' is not one of" in line for line in practising.stdout)
            finally:
                practising.kill()
        key = host(server, "new-key", "-Ann's $(bot)").json()["player_key"]
        host(server, "start")
        command = [sys.executable, file, url, " -Ann's $(bot)", "7" * 40, "--practice", "1", key]
        output = subprocess.check_output(command, text=True, timeout=60)
        assert "practice is over" in output and "1. " in output
