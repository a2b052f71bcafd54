"""A contest client in plain Python. Change `decide` to make it yours."""

import argparse
import json
import re
import sys
import time
from collections import Counter
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import urlopen


def decide(state):
    """Return the action and its parameters."""
    ranks = Counter(card[0] for card in state["hand"] + state.get("board", []))
    if state["replacement"]:
        loose = [str(at) for at, card in enumerate(state["hand"], 1) if ranks[card[0]] == 1]
        return "replacement", "".join(loose[: state["max_replace"]])
    has_pair = max(ranks.values()) > 1
    if state["bet"] < state["min_bet"]:
        return "call" if has_pair else "fold", ""
    if has_pair and state["min_raise"]:
        return "bet", max(state["min_raise"], min(state["pot"], state["max_bet"]))
    return "check", ""


def call(path, fields, post=False):
    """The reply, or None if it is worth another try."""
    query = urlencode(me | fields)
    url, body = (server + path, query.encode()) if post else (f"{server}{path}?{query}", None)
    try:
        with urlopen(url, body, timeout=10) as response:
            return json.load(response)
    except HTTPError as error:
        if error.code < 500 and error.code not in (408, 429):
            is_ours = error.headers.get_content_type() == "application/json"
            reply = json.load(error) if is_ours else {"message": f"{server}{path}: {error}"}
            return reply if error.code == 409 else sys.exit(reply["message"])  # 409: not now
        problem = error
    except (OSError, HTTPException, ValueError) as error:
        problem = error
    print(f"No answer from {server} ({problem}). Trying again.", file=sys.stderr)
    time.sleep(1)
    return None


def insist(path, fields):
    while (reply := call(path, fields, post=True)) is None:
        pass
    return reply


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("server", help="its address, such as http://127.0.0.1:8000")
parser.add_argument("name")
parser.add_argument("game_id")
parser.add_argument("key", nargs="?", help="if you have registered already")
parser.add_argument("--practice", metavar="HANDS", help="play house bots before the start")
given = parser.parse_intermixed_args()  # so that the key may follow --practice
server = re.sub(r"(/registration|/docs)?/*$", "", given.server.strip())
server = server if "://" in server else f"http://{server}"
me = {"name": given.name, "game_id": given.game_id}

reply = {"player_key": given.key} if given.key else insist("/registration", {})
me["player_key"] = reply.get("player_key") or sys.exit(reply["message"])
print("To carry on after a restart, add this key:", me["player_key"], flush=True)
if given.practice:
    print(insist("/practice", {"hands": given.practice})["message"], flush=True)

message = ""
while not (state := call("/game_state", {})) or not state["game_over"]:
    if state and state["message"] != message and (message := state["message"]):
        print(message, flush=True)
    if state and state["play"]:
        action, parameters = decide(state)
        reply = call("/player", {"player_action": action, "parameters": parameters}, post=True)
        if reply and not reply["message"].endswith("was received."):
            print(f"{action} {parameters}".strip() + ":", reply["message"], flush=True)
    time.sleep(0.1)
print(*state["winning_summary"][:3], sep="\n")
