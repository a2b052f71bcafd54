"""Kills a run at random moments and resumes it, with a model that answers at random.

It checks that no finished call is made again, and that each life's mind is what its recorded calls
dictate. Any arguments go to `match`, such as --isolate --allow-network or --concurrency 8.
"""

import json
import os
import random
import signal
import sys
import tempfile
import time
import zlib
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from support import commands
from support.model import LEARNER, Model

from yokohama import load_run


def calls():
    for call in load_run("run").table("calls").to_pylist():
        yield "{mind} {about}".format(**json.loads(call["arguments"])), call


def main():
    model, finished, kills = Model(), {}, 0
    model.seconds = 0.01
    Path("learner.py").write_text(f"PORT = {model.server_port}\n{LEARNER}")
    command = "match", "learner.py", "caller", "--hands", 200, "--heat-size", 20, "--out", "run"
    command += tuple(sys.argv[1:])
    while True:
        due = len(model.asked) + random.randrange(1, 120)
        with commands.start(*command) as process:
            while process.poll() is None and len(model.asked) < due:
                time.sleep(random.random() / 50)
            process.send_signal(random.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGINT]))
            assert "differ" not in process.communicate()[1]
        times = Counter(model.asked)
        for question, call in calls():
            if call["outcome"] in ("returned", "raised"):
                seen = call["result"], times[question]
                assert finished.setdefault(question, seen) == seen, "a finished call was repeated"
        if load_run("run").result.finished:
            break
        command, kills = ("resume", "run"), kills + 1
    lives = {}
    for _, call in sorted(calls(), key=lambda each: each[1]["method"] != "__init__"):
        mind = json.loads(call["arguments"])["mind"]
        assert call["method"] == "__init__" or lives.pop(mind), "a mind came from no recorded call"
        heard = json.loads(call["result"]) if call["result"] else call["error"].split(": ")[1]
        lives[zlib.crc32(heard.encode(), mind)] = True
    again = len(model.asked) - len(finished)
    print(f"{kills} kills, {len(lives)} lives, {len(finished)} calls: none that had been written")
    print(f"down was repeated, and {again} that were under way were made again.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
