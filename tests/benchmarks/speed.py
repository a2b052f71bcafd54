"""Hands per second of the whole `yokohama match` command, start-up included, beside its peers."""

import argparse
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from measure import COMMAND, HERE, seconds, side_by_side, workload
from peers import PEERS

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--hands", type=int, default=90_000)
parser.add_argument("--rounds", type=int, default=3)
parser.add_argument("--only", nargs="*", default=[], help="parts of the names of rows")
args = parser.parse_args()
sizes = []


def ours(*options, share=1, bot="Plain"):
    hands = args.hands // share
    return hands / seconds(*COMMAND, *workload(hands, *options, bot=bot))


def storing():
    with tempfile.TemporaryDirectory() as folder:
        speed = ours("--workers", 1, "--out", Path(folder, "run.sqlite"))
        sizes.append(Path(folder, "run.sqlite").stat().st_size / args.hands)
    return speed


def peer(name):
    # The yardstick runs about as long as we do, so that a busy spell is as likely to hit it.
    duration = args.hands / (8_000 if name == "OpenSpiel" else 30_000)
    command = [sys.executable, HERE / "peers.py", name, str(duration)]
    done = subprocess.run(command, capture_output=True, text=True)
    return float(done.stdout or "nan")  # not installed: pip install --group peers


rows = {
    "one worker": partial(ours, "--workers", 1, "--no-store"),
    "two workers": partial(ours, "--workers", 2, "--no-store"),
    "storing": storing,
    "isolated": partial(ours, "--workers", 1, "--no-store", "--isolate", share=6),
    "every hook": partial(ours, "--workers", 1, "--no-store", share=2, bot="Hooked"),
} | {name: partial(peer, name) for name in PEERS}
chosen = [*args.only, "OpenSpiel", "one worker"] if args.only else [""]
speeds = side_by_side({n: m for n, m in rows.items() if any(c in n for c in chosen)}, args.rounds)
print(f"{'':14}{'hands/s':>9}{'x OpenSpiel':>13}{'x one worker':>14}")
for name, speed in speeds.items():
    ratios = speed / speeds["OpenSpiel"], speed / speeds["one worker"]
    print(f"{name:14}{speed:9,.0f}{ratios[0]:13.3f}{ratios[1]:14.2f}")
if sizes:
    print(f"stored: {sizes[0]:.0f} bytes a hand")
