"""Our own client, as the BOT of either protocol."""

import json
import shlex
import sys
from pathlib import Path

CLIENT = Path(__file__).with_name("client.py")


def acpc(conduct="plain", rounds=None):
    """`rounds` is only so that it can be called as `mit` is."""
    return f"acpc:{shlex.join([sys.executable, '-S', str(CLIENT), 'acpc', conduct])}"


def mit(conduct="plain", folder="mitbot", build=(), states="", rounds=4):
    Path(folder, "skeleton").mkdir(parents=True, exist_ok=True)
    Path(folder, "skeleton/states.py").write_text(f"NUM_ROUNDS = {rounds}\n{states}")
    run = [sys.executable, "-S", str(CLIENT), "mit", conduct]
    Path(folder, "commands.json").write_text(json.dumps({"build": list(build), "run": run}))
    return f"mit:{folder}"


def logs():
    """What each process heard, by its id."""
    paths = Path().rglob("heard-*.log")
    return {int(path.stem[6:]): path.read_bytes().decode() for path in paths}
