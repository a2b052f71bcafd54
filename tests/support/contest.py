"""Setting up and steering a live contest."""

from pathlib import Path

from support.commands import wait_until
from support.live import client


def config(**settings):
    base = {"variant": "'draw'", "betting": "'contest'", "retries": 0, "levels": "[{ante = 10}]"}
    Path("c.toml").write_text("\n".join(f"{k} = {v}" for k, v in (base | settings).items()))
    return "c.toml"


def host(server, command, name=""):
    with client(server.url) as http:
        return http.post("/host", data={"token": server.token, "command": command, "name": name})


def on_turn(*entrants):
    return wait_until(lambda: next((each for each in entrants if each.state()["play"]), None))


def passive(state):
    owes = state["bet"] < state["min_bet"]
    return ("replacement", "12") if state["replacement"] else ("call" if owes else "check", "")


def fold_turns(teams):
    """Fold for each team whose turn it is. Returns whether the contest is over."""
    for team in teams:
        if team.state()["play"]:
            team.move("fold")
    return teams[0].state()["game_over"]
