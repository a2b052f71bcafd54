"""Holds this code to a release: released.py OLD_CHECKOUT OLD_PYTHON, in a scratch folder.

It runs the examples in the release's own docs on this code. Then the release stores runs of each
kind, and this code must read the same hands and standings from them.
"""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))
from support.commands import wait_until
from test_docs import blocks

checkout, old_python = Path(sys.argv[1]).resolve(), os.path.abspath(sys.argv[2])
os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
READ = """
import json, sys, yokohama
run = yokohama.load_run(sys.argv[1])
result = run.result.as_dict()["standings"], run.result.finished, list(map(str, run.hands()))
rows = [list(row.values())[:16] for row in run.table("hands").to_pylist()]  # columns are added
print(json.dumps([*result, rows, [fault[:11] for fault in run.faults()]]))
"""
RUNS = {
    "match": "match shark rock mixer --hands 600",
    "repeated": "run heads-up --repeat 10",
    "draw": "match rock mixer --variant draw --hands 400",
    "unfinished": "match rock mixer --hands 100000000 --heat-size 100 --workers 1",
}


def run_console(block):
    for example in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
        command, *shown = example.splitlines()
        done = subprocess.run(command, shell=True, capture_output=True, text=True)
        expected = re.search(r"# exits with (\d+)", command)
        assert done.returncode == (int(expected[1]) if expected else 0), (command, done.stderr)
        for line in shown:
            if line.strip(". ") not in done.stdout + done.stderr:
                print(f"  no longer printed by {command}:\n    {line}")


for page in checkout / "README.md", *sorted(checkout.glob("docs/*.md")):
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        script = ""
        for language, block in blocks(page, "python", "console", "toml"):
            if name := re.match(r"# (\w+\.\w+)\n", block):
                Path(name[1]).write_text(block, "utf-8")
            elif language == "python":
                script += block
            elif language == "console":
                run_console(block)
        subprocess.run([sys.executable, "-c", script], check=True, stdout=subprocess.DEVNULL)
    print(f"{page.name} runs", flush=True)

for name, command in RUNS.items():
    arguments = [old_python, "-m", "yokohama", *command.split(), "--out", name]
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL) as process:
        if name == "unfinished":
            log = Path(f"{name}-wal")
            wait_until(lambda log=log: log.exists() and log.stat().st_size > 200_000)
            process.send_signal(signal.SIGKILL)
    new, old = (
        json.loads(subprocess.check_output([python, "-c", READ, name]))
        for python in (sys.executable, old_python)
    )
    assert old[2] and new[1:] == old[1:]
    assert all(theirs.items() <= ours.items() for theirs, ours in zip(old[0], new[0], strict=True))
    subprocess.run(["yokohama", "report", name], check=True, stdout=subprocess.DEVNULL)
    print(f"{name}: the same {len(old[2]):,} hands and standings", flush=True)
