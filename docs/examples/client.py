"""A contest client in plain Python: python client.py http://127.0.0.1:8000 NAME GAME_ID [KEY]"""

import json
import sys
import time
from collections import Counter
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import urlopen

server, name, game_id, *key = sys.argv[1:]
me = {"name": name, "game_id": game_id}


def call(path, fields, post=False):
    query = urlencode(me | fields)
    url, body = (server + path, query.encode()) if post else (f"{server}{path}?{query}", None)
    try:
        with urlopen(url, body, timeout=10) as response:
            return json.load(response)
    except HTTPError as error:
        if error.code in (429, 503):  # worth another try
            raise
        sys.exit(json.load(error)["message"])


def decide(state):
    """Return the action and its parameters."""
    ranks = Counter(card[0] for card in state["hand"] + state.get("board", []))
    if state["replacement"]:
        loose = [str(at) for at, card in enumerate(state["hand"], 1) if ranks[card[0]] == 1]
        return "replacement", "".join(loose[:3])
    has_pair = max(ranks.values()) > 1
    if state["bet"] < state["min_bet"]:
        return "call" if has_pair else "fold", ""
    return "bet", min(state["pot"], state["max_bet"]) if has_pair else 0


reply = {"player_key": key[0]} if key else call("/registration", {}, post=True)
me["player_key"] = reply.get("player_key") or sys.exit(reply["message"])
print("To carry on after a restart, add this key:", me["player_key"], flush=True)

while True:
    try:
        state = call("/game_state", {})
        if state["game_over"]:
            break
        if state["play"]:
            action, parameters = decide(state)
            call("/player", {"player_action": action, "parameters": parameters}, post=True)
    except OSError:
        time.sleep(1)  # the server may be restarting
    time.sleep(0.1)
print(*state["winning_summary"][:3], sep="\n")
