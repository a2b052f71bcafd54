import json
import re
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support.cli import refusal, yokohama
from support.commands import ROOT, program, wait_until
from support.contest import config, host, on_turn, passive
from support.live import Entrant, client, free_port, serve

from yokohama import load_run, verify

FIXTURES = Path(__file__).parent / "fixtures"
NAME = "<img src=x onerror=alert(1)>"


@pytest.mark.slow
def test_a_dozen_clients_some_silent_some_wrong_play_to_three_winners():
    def compete(entrant):
        seen = []
        while not (state := entrant.state())["game_over"]:
            seen.append(state)
            if state["play"] and "Silent" not in entrant.name:
                bets = not state["replacement"] and not state["min_bet"] and state["hand"][0] > "9"
                move = ("bet", state["max_bet"] // 2) if bets else passive(state)
                entrant.move(*(("dance", "") if "Wrong" in entrant.name else move))
            time.sleep(0.03)
        return [*seen, state]

    rules = config(timeout=0.7, seats=4, purse=100, hands_per_level=1, game_length=2)
    with serve(rules, "--start-at", 13, "--bot", "rock", "--out", "run") as server:
        http = client(server.url)
        names = [NAME, "Silent 1", "Silent 2", "Wrong 1", "Wrong 2", *"ABCDEFG"]
        entrants = [Entrant(http, name) for name in names]
        with ThreadPoolExecutor(12) as pool:
            seen = dict(zip(names, pool.map(compete, entrants)))
        winners = host(server, "status").json()["winners"]
        public = http.get("/standings").text
    run = load_run("run")
    places = [f"{each.place}. {each.name}" for each in run.standings]
    assert run.result.finished and all(s[-1]["winning_summary"] == places for s in seen.values())
    assert sum(each.purse for each in run.standings) == 1300 == run.standings[0].purse
    assert len(winners) == 3 and all(w["game_id"] in (f"id-{w['name']}", None) for w in winners)
    faults = {(fault.player, fault.kind) for fault in run.faults()}
    assert {("Silent 1", "timeout"), ("Wrong 1", "illegal move")} <= faults
    assert any("folded" in state["message"] for state in seen["Wrong 1"])
    assert any(state["waiting"] for states in seen.values() for state in states)
    lines = {
        line for states in seen.values() for state in states for line in state["round_summary"]
    }
    assert lines and all(
        re.fullmatch(r".+ won \d+ chips( with \[.+\])? for Hand#\d+", x) for x in lines
    )
    for secret in [each.me["player_key"] for each in entrants]:
        assert (
            secret not in server.output + public and secret.encode() not in Path("run").read_bytes()
        )
    assert "id-" not in public
    assert "wins" in yokohama("replay", "run", "--hand", 1).stdout
    assert "id-A" not in run.report("report.html").read_text()


@pytest.fixture
def duel():
    """Two entrants at the first turn, with all the time in the world."""
    with serve(config(timeout=60, game_length=99), "--start-at", 2, "--out", "run") as server:
        http = client(server.url)
        both = [Entrant(http, "Ann"), Entrant(http, "Bo")]
        first = on_turn(*both)
        yield server, first, both[first is both[0]]


def test_a_hand_by_the_protocol(duel):
    _, first, second = duel
    state = first.state()
    expected = {"stack": 990, "pot": 20, "bet": 0, "min_bet": 0, "max_bet": 990, "waiting": False}
    assert expected.items() <= state.items() and state["current_player"] == first.name
    thief = first.me | {"player_key": second.me["player_key"], "player_action": "fold"}
    for response in (
        first.http.post("/player", data=thief),
        first.http.get("/game_state", params=thief),
    ):
        assert (response.status_code, list(response.json())) == (403, ["message"])
    assert not second.move("fold")["played"]
    assert first.move("bet", 50.0)["played"] and not first.state()["play"]
    wait_until(lambda: first.state()["current_player"] == second.name)
    assert not second.move("call")["played"]  # it has not seen this turn
    assert (second.state()["min_bet"], second.state()["max_raise"]) == (50, 940)
    second.move("raise", "1")
    assert not second.move("raise", "1")["played"]
    assert on_turn(first).state()["betting_summary"][0] == f"{first.name} bets 50"
    first.move("call")
    before = on_turn(first).state()
    first.move("replacement", 125)
    after = wait_until(lambda: (s := first.state())["replacement_summary"] and s)
    assert [a == b for a, b in zip(before["hand"], after["hand"])] == [0, 0, 1, 1, 0]
    assert after["replacement_summary"] == [f"{first.name} replaces 3 cards"]
    assert not any(
        card in first.http.get("/standings").text for card in map('"{}"'.format, after["hand"])
    )
    on_turn(second).move("replacement", "0")
    assert "Wrong move" in on_turn(first).move("call")["message"]  # where a check is due
    assert wait_until(lambda: second.state()["round_summary"]) == [
        f"{second.name} won 122 chips for Hand#1"
    ]
    assert "no bet to call" in first.state()["message"]


def test_after_kill_9_it_carries_on_from_the_last_finished_hand():
    with serve("contest", "--timeout", 60, "--out", "run", port=free_port()) as server:
        http = client(server.url)
        both = [Entrant(http, "Ann"), Entrant(http, "Bo")]
        assert "another server" in refusal("serve", "contest", "--out", "run", "--port", 0)
        assert host(server, "start").json()["started"]
        on_turn(*both).move("fold")
        on_turn(*both).move("bet", 500)
        server.kill()
        server.start()
        assert "paused" in both[0].state()["message"] and "Press Resume" in server.output
        host(server, "resume")
        on_turn(*both)
        assert sorted(each.state()["stack"] for each in both) == [980, 1000]
        assert http.post("/", data={"name": "Late", "game_id": 3}).json() == {
            "message": "Registration is closed."
        }
    assert load_run("run").result.hands == 1 and "serve" in refusal("resume", "run")


def test_a_contest_begun_by_the_first_release_carries_on_with_the_same_hands():
    """The file is from the middle of a wave. The JSON has the hands that the release went on to
    play, with every entrant folding. Neither may ever be remade."""
    expected = json.loads((FIXTURES / "contest-begun-1.json").read_text())
    shutil.copy(FIXTURES / "contest-begun-1.sqlite", "run")
    with serve("contest", "--out", "run") as server, client(server.url) as http:
        entrants = [Entrant(http, **each) for each in expected["entrants"]]
        host(server, "resume")

        def fold_until_over():
            states = {each: each.state() for each in entrants}
            for each, state in states.items():
                if state["play"]:
                    each.move("fold")
            return all(state["game_over"] for state in states.values())

        wait_until(fold_until_over)
        assert not any(each["tie_break"] for each in http.get("/standings").json()["standings"])
    hands = []
    for record in (hand.record for hand in load_run("run").hands()):
        setup, dealt = record.setup, [" ".join(cards) for cards in record.dealt]
        about = [setup.game, setup.number, list(setup.names), setup.button, setup.stakes.ante]
        hands.append([*about, dealt, list(record.purses)])
    assert sorted(hands) == expected["hands"]


def test_the_sample_clients_play_holdem_and_its_phh_passes_verify():
    program("curl")
    rules = config(variant="'holdem'", purse=30, hands_per_level=1)
    with serve(rules, "--start-at", 2, "--out", "run") as server, ThreadPoolExecutor() as pool:
        examples = ROOT / "docs/examples"
        commands = [[sys.executable, examples / "client.py", server.url, "Py", "1"]]
        commands.append(["sh", examples / "client.sh", server.url, "Sh & co", "2"])
        outputs = list(
            pool.map(lambda c: subprocess.check_output(c, text=True, timeout=90), commands)
        )
    run = load_run("run")
    assert all("1. " in output for output in outputs) and not list(run.faults())
    assert verify(*run.export("out.phhs", "phh")).passed == run.result.hands > 0


def flood(url):
    """The replies to 600 requests that are sent at once, so that a slow client does not matter."""
    request = b"GET %s HTTP/1.1\r\nHost: %s\r\n" % (url.raw_path, url.netloc)
    with socket.create_connection((url.host, url.port)) as line:
        line.sendall((request + b"\r\n") * 599 + request + b"Connection: close\r\n\r\n")
        return line.makefile("rb").read()


@pytest.mark.cold
def test_limits_refusals_and_the_sandbox():
    with serve("contest") as server:
        http = client(server.url)
        ann = Entrant(http, "Ann", 7)
        assert "not started" in ann.state()["message"]
        Entrant(http, "A B", "1 2")
        alike = "\uff41nn", "A  B", "AB", "A\xa0B", "A\u3000B", "A\u200cB", "\u200fA B"
        for name, game_id in [*((x, 8) for x in alike), ("Bo", "7"), ("Bo", "12")]:
            assert (
                "taken" in http.post("/", json={"name": name, "game_id": game_id}).json()["message"]
            )
        assert http.post("/", json={"name": "\u200c", "game_id": 8}).status_code == 400
        assert http.post("/", files={"name": (None, "Cy"), "game_id": (None, "9")}).json()[
            "player_key"
        ]
        assert http.post("/host", data={"token": "é", "command": "start"}).status_code == 403
        assert not host(server, "close").json()["registration_open"]
        assert "closed" in http.post("/", params={"name": "Di", "game_id": 1}).json()["message"]
        bodies = [
            b"{",
            b"[1]",
            b"\xff",
            b"[" * 4000,
            b"x" * 9000,
            b'{"name": "\\ud800", "game_id": {}}',
        ]
        bodies += [
            b"name=" + b"x" * 41,
            b"name=a%0Ab&game_id=1",
            b'{"name": 1e999, "token": NaN}',
            b"--x",
        ]
        for path in "/", "/player", "/sandbox/player_action", "/host", "/join", "/seat":
            for body in bodies:
                for kind in "application/json", "text/plain", "multipart/form-data; boundary=x":
                    assert (
                        http.post(path, content=body, headers={"Content-Type": kind}).status_code
                        < 500
                    )
        assert http.post("/", content=b"x" * 9000).status_code == 413
        assert b"HTTP/1.1 429" in flood(http.build_request("GET", "/game_state", params=ann.me).url)

        assert http.get("/sandbox/current_turn?x=1").json()["play"]
        assert http.get("/sandbox/game_over").json()["winning_summary"]
        trial = {
            "name": "A",
            "game_id": 1,
            "player_key": "k",
            "player_action": "bet",
            "parameters": 5,
        }
        assert http.post("/sandbox/player_action", data=trial).json() == [
            *(
                "---Received---",
                "Name: A",
                "ID: 1",
                "Player key: k",
                "Action: bet",
                "Parameters: 5",
            ),
            "Valid Action",
            "Illegal in /sandbox/current_turn: there is a bet already: call, raise or fold",
        ]
        wrong = http.post("/sandbox/player_action", json=trial | {"parameters": "lots"}).json()
        assert wrong[-1].startswith("Invalid Action: ")
        assert "in use" in refusal("serve", "--port", server.url.rpartition(":")[2])


def test_the_pages_from_registration_to_the_winners(new_page):
    with serve(config(timeout=0.5, purse=30), "--bot", "maniac", "--copies", 2) as server:
        form = new_page(f"{server.url}/registration")
        form.locator("[name=name]").fill(NAME)
        form.locator("[name=game_id]").fill("secret-42")
        form.get_by_role("button", name="Register").click()
        expect(form.locator("#key")).to_have_text(re.compile("[0-9a-f]{48}"))
        public, controls = new_page(server.url), new_page(f"{server.url}/host#{server.token}")
        expect(public.get_by_role("cell", name=NAME)).to_be_visible()
        controls.on("dialog", lambda dialog: dialog.accept())
        controls.get_by_role("button", name="Start").click()
        expect(public.locator("#headline")).to_contain_text("1. Maniac", timeout=60_000)
        expect(controls.locator("#winners")).to_contain_text("secret-42")
        for page in public, controls:
            page.close()  # before the server goes, which they would complain of


def test_a_removed_team_is_folded_and_its_all_in_is_not_taken(duel):
    server, first, second = duel
    host(server, "remove", first.name)
    assert not first.move("bet", 990)["played"] and not first.state()["play"]
    assert wait_until(lambda: second.state()["round_summary"]) == [
        f"{second.name} won 20 chips for Hand#1"
    ]
    assert not list(load_run("run").faults())


def test_a_pause_lets_the_hand_finish_and_deals_no_other(duel):
    server, first, second = duel
    host(server, "pause")
    first.move("fold")
    wait_until(lambda: "paused" in second.state()["message"])
    assert not first.state()["hand"]
    host(server, "resume")
    assert on_turn(first, second) is second
