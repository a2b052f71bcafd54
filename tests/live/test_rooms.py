import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from support.commands import wait_until
from support.live import Guest, calling, client, guests, serve
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from yokohama.live.broker import Broker
from yokohama.live.messages import Grant, PlayerLeft
from yokohama.live.rooms.room import GAME_TYPES
from yokohama.live.table import LiveTable
from yokohama.live.web.room_clients import MAX_UNSENT, Client
from yokohama.poker.table import Setup
from yokohama.poker.variants import new_hand
from yokohama.runtime.simulated import SimulatedRuntime

FIELDS = {
    "connect": "server_id player",
    "disconnect": "",
    "error": "error",
    "room-update": "event room_id player_id player_ids players",
    "new-game": "game_type players dealer_id",
    "cards-assignment": "target cards score",
    "player-action": "player action timeout timeout_date",
    "bet": "player bet bet_type bets",
    "fold": "player",
    "dead-player": "player",
    "cards-change": "player num_cards",
    "shared-cards": "cards",
    "pots-update": "pots players",
    "showdown": "players",
    "winner-designation": "pot pots players",
    "game-over": "",
}


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("rooms"))
        with serve("--pace", 0.01, "--seed", 1) as server:
            yield server.url


def cards_in(value):
    """Every card anywhere in a frame, in either notation."""
    if (
        isinstance(value, str)
        and len(value) == 2
        and value[0] in "23456789TJQKA"
        and value[1] in "scdh"
    ):
        return {("23456789TJQKA".index(value[0]) + 2, "scdh".index(value[1]))}
    if isinstance(value, list) and [type(each) for each in value] == [int, int] and value[1] < 4:
        return {tuple(value)}
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return set().union(*map(cards_in, parts))


def varied(turn):
    """Opens with a raise, and folds to a large bet."""
    if turn["action"] == "bet" and turn["min_bet"] in (0, 5):
        return {"message_type": "bet", "bet": float(turn["min_raise"])}
    return {"message_type": "bet", "bet": -1} if turn.get("min_bet", 0) > 60 else calling(turn)


@pytest.mark.parametrize("game", ["texas-holdem", "traditional"])
def test_every_frame_is_of_the_protocol_and_shows_no_hidden_card(url, game):
    with guests(url, "Ann", "Bo", room="frames", game=game, query="?scene=1") as people:
        assert people[0].seat("add-bot", "mixer") == people[0].seat("add-bot", "rock") == ""
        watcher = Guest(url, "Cy", game=game, query="?watch=frames&scene=1")
        with ThreadPoolExecutor() as pool:
            everyone = [*people, watcher]
            list(
                pool.map(lambda each: [each.until("game-over", varied) for _ in range(5)], everyone)
            )
        watcher.close()
    for guest in everyone:
        allowed, names = set(), set()
        for frame in guest.frames:
            name = (
                frame["event"] if frame["message_type"] == "game-update" else frame["message_type"]
            )
            names.add(name)
            assert set(FIELDS[name].split()) <= set(frame)
            if name == "new-game":
                allowed, start = set(), sum(each["money"] for each in frame["players"])
                assert ("blind_bets" in frame) != ("big_blind" in frame)
            elif name == "cards-assignment":
                assert frame["target"] == guest.id
            elif name in ("pots-update", "winner-designation"):
                assert (
                    sum(each["money"] for each in [*frame["pots"], *frame["players"].values()])
                    == start
                )
            if name in ("cards-assignment", "shared-cards"):
                allowed |= cards_in(frame["cards"])
            elif name == "showdown":
                allowed |= cards_in(frame["players"])
            assert cards_in(frame) <= allowed
        assert {
            "showdown",
            "bet",
            "cards-change" if game == "traditional" else "shared-cards",
        } <= names


def test_a_bad_bet_is_asked_again_a_reload_keeps_the_cards_and_a_leaver_folds(url):
    with guests(url, "Ann", "Ann", room="manners") as people:
        cards = [each.until("cards-assignment")["cards"] for each in people]
        turn = [each.until("player-action") for each in people][0]  # noqa: RUF015
        at = [each.is_asked(turn) for each in people].index(True)
        actor, other = people[at], people[1 - at]
        assert (turn["min_bet"], turn["min_raise"], turn["max_bet"], turn["timeout"]) == (
            5,
            15,
            995,
            30,
        )
        other.send(message_type="bet", bet=-1)
        assert "not your turn" in other.until("error")["error"]
        for bet, words in (5.5, "whole number"), (6, "15 to 995"):
            actor.send(message_type="bet", bet=bet)
            assert words in actor.until("error")["error"] and actor.is_asked(actor.receive())
        actor.close()
        actor.connect()
        assert actor.until("cards-assignment")["cards"] == cards[at]
        assert actor.is_asked(actor.until("player-action"))
        actor.send(message_type="disconnect")
        assert other.until("dead-player")["player"]["id"] == actor.id
        assert [p["money"] for p in other.until("player-removed")["players"].values()] == [1005]


def test_a_move_that_only_the_engine_refuses_is_explained_without_a_bots_terms(url):
    with guests(url, "Ann", "Bo", room="terms", game="traditional") as people:
        actor = next(each for each in people if each.is_asked(each.until("player-action")))
        errors = []
        for _ in range(3):
            actor.send(message_type="cards-change", cards=[0])
            errors.append(actor.until("error")["error"])
            if len(errors) < 3:
                actor.until("player-action")
    reason = "cannot discard during the betting"
    assert errors == [reason, reason, f"You were folded: {reason}"]


def test_a_player_out_of_chips_can_sit_down_again():
    def shove(turn):
        return {"message_type": "bet", "bet": turn["max_bet"]}

    # With this seed Ann loses the first hand.
    with (
        serve("--pace", 0, "--seed", 1) as server,
        guests(server.url, "Ann", room="broke") as [ann],
    ):
        ann.seat("add-bot", "caller")
        assert ann.until("winner-designation", shove)["players"][ann.id]["money"] == 0
        ann.until("game-over")
        ann.seat("sit-in")
        assert {each["id"]: each["money"] for each in ann.until("new-game")["players"]}[
            ann.id
        ] == 1000


def test_public_rooms_fill_and_then_another_opens(url):
    with guests(url, *"ABCDEFG", game="traditional") as people:
        rooms = [each.until("init")["room_id"] for each in people]
        assert len(set(rooms[:6])) == 1 and rooms[6] != rooms[0]
        assert len({each.cookies["yokohama_session"] for each in people}) == 7


def test_rude_clients_harm_nobody_else(url):
    with guests(url, "Ann", "Mal", "Flood", "Big", room="rude") as (ann, mal, flood, big):
        with pytest.raises(InvalidStatus):
            ann.connect(origin="https://elsewhere.example")
        with connect(ann.path, additional_headers={"Cookie": "yokohama_session=e30"}) as stranger:
            assert "Join first" in json.loads(stranger.recv(10))["error"]
        for junk in "{", "[]", "[" * 4000, b"\xff", '{"message_type": []}':
            mal.socket.send(junk)
            assert "JSON object" in mal.until("error")["error"]
        for guest, frames in (flood, ["{}"] * 5000), (big, ["x" * 10_000]):
            with suppress(ConnectionClosed):
                for frame in frames:
                    guest.socket.send(frame)
            with pytest.raises(ConnectionClosed):
                guest.until("never")
        host, port = url.removeprefix("http://").split(":")
        with socket.create_connection((host, int(port))) as deaf:
            deaf.sendall(
                b"GET /poker/texas-holdem?watch=rude HTTP/1.1\r\nHost: x\r\nUpgrade: websocket\r\n"
                b"Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                b"Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
            )
            ann.seat("add-bot", "caller")
            for guest in flood, big:
                guest.connect()
            for guest in mal, flood, big:
                guest.send(message_type="disconnect")
            for _ in range(3):
                assert "void" not in ann.until("game-over", calling)


def test_a_client_that_never_reads_is_dropped_before_it_fills_the_memory():
    deaf = Client("", False)
    for _ in range(2 * MAX_UNSENT):
        deaf.send("frame")
    assert deaf.overflowed.is_set() and deaf.outbox.qsize() == MAX_UNSENT


@pytest.mark.cold
def test_a_crash_in_a_round_voids_its_hand_and_play_goes_on(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(
        "from yokohama.poker.variants.holdem import Holdem\n"
        "ranking, crashes = Holdem.ranking, [lambda *_: 1 / 0]\n"
        "Holdem.ranking = lambda *a: (crashes.pop() if crashes else ranking)(*a)\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    server = serve("--pace", 0)
    try:
        with guests(server.url, "Ann") as (ann,):
            ann.seat("add-bot", "caller")
            assert ann.until("game-over", calling)["void"]
            assert [each["money"] for each in ann.until("new-game")["players"]] == [1000, 1000]
            assert "void" not in ann.until("game-over", calling)
        wait_until(lambda: "ZeroDivisionError" in server.output)
    finally:
        server.kill()


def test_leaving_out_of_turn_folds_at_once_and_the_last_bad_move_is_explained(url):
    with guests(url, "Ann", "Bo", room="hasty") as people:
        actor, other = sorted(
            people, key=lambda each: not each.is_asked(each.until("player-action"))
        )
        for _ in range(3):
            actor.send(message_type="bet", bet=7)
            error = actor.until("error")["error"]
        assert error == "You were folded: add 5 to call, or 15 to 995 to raise"
        other.until("game-over")
        assert other.is_asked(other.until("player-action"))
        actor.send(message_type="disconnect")
        assert other.until("dead-player")["player"]["id"] == actor.id
        assert other.until("winner-designation")["pot"]["winner_ids"] == [other.id]


@pytest.mark.parametrize("how", ["leaves", "times out", "errs"])
def test_an_all_in_player_who_cannot_draw_stands_pat(how):
    with (
        serve("--pace", 0, "--timeout", 1.5 if how == "times out" else 60) as server,
        guests(server.url, "Ann", "Bo", game="traditional") as people,
    ):

        def on_turn():
            turn = [each.until("player-action") for each in people][0]  # noqa: RUF015
            return sorted(people, key=lambda each: not each.is_asked(turn))

        for _ in people:
            on_turn()[0].send(message_type="bet", bet="990")  # as the original client sends it
        drawer, other = on_turn()
        if how == "leaves":
            drawer.send(message_type="disconnect")
        for _ in range(3 * (how == "errs")):
            drawer.send(message_type="cards-change", cards=[0, 1, 2, 3, 4])
            drawer.until("player-action")
        assert other.until("cards-change")["num_cards"] == 0
        assert set(other.until("showdown", calling)["players"]) == {each.id for each in people}


@pytest.mark.parametrize("game", ["texas-holdem", "traditional"])
def test_of_two_who_leave_together_neither_reaches_a_showdown_with_an_all_in_player(game):
    setup = Setup(
        1, 1, tuple("abc"), (50, 500, 500), 0, GAME_TYPES[game].stakes, GAME_TYPES[game].rules
    )
    grant = Grant(setup, list("abc"), 9, 0, "1", True, True, lease="", bots={}, pace=0)
    table = LiveTable(SimulatedRuntime(), Broker(), "engine", grant)
    hand = new_hand(*table.next_hand(1, {}))
    while hand.turn is not None:
        if hand.turn and hand.standing < 200:
            hand.act("bet", 200)
        else:
            hand.act("call" if hand.turn else "all-in")
    for key in "bc":
        table.receive(PlayerLeft("", key))
    table.stepped(hand)
    record = hand.settle()
    assert not record.shown and record.purses == (150, 450, 450)


def test_join_redirects_only_a_browsers_form(url):
    with client(url) as http:
        sent = http.post("/join", data={"name": "Ann"}, headers={"Accept": "text/html,*/*"})
        assert (sent.status_code, sent.headers["location"]) == (303, "./") and sent.cookies
        assert "connect" in http.post("/join", data={"name": "Ann"}).json()["message"]
