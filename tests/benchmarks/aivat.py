"""The benchmark's bias, coverage, saving and time, and the house bots' scores.

python aivat.py seeds [SEEDS] [HANDS] [BOT ...]   bias against a long match, coverage and saving
python aivat.py scores [HANDS] [BOT ...]          the docs' table, and coverage by resampling
python aivat.py time                              `benchmark shark` with its defaults
"""

import random
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from simple_bots import BOTS

from yokohama import load_run, run_benchmark, run_match
from yokohama.settings import BenchmarkSettings
from yokohama.statistics.luck import RAW
from yokohama.statistics.scoreboard import Scoreboard
from yokohama.statistics.sums import summarise

SIMPLE = {bot.__name__.lower(): bot for bot in BOTS}
UNLIKE = "shark", "mixer", "caller", "tenth", "valuer", "overstabber"  # the last three off the tree
HOUSE = "expert", "profiler", "shark", "planner", "rock", "mixer", "caller", "maniac"


def margin(interval):
    return (interval[1] - interval[0]) / 2


def over_seeds(name, seeds, hands):
    bot = SIMPLE.get(name, name)
    runs = [run_benchmark(bot, hands, seed=seed, heat_size=250) for seed in range(seeds)]
    scores = [run.score for run in runs]
    mean, spread = statistics.mean(scores), statistics.variance(scores)
    # The same hands, dealt plainly. The runs' own figure, from each hand, is far less noisy.
    saving = statistics.variance(run[run.bot].raw_bb_per_100 for run in runs) / spread
    claimed = statistics.mean(run.plain_hands or 0 for run in runs) / hands
    others = [(sum(scores) - each) / (seeds - 1) for each in scores]
    covered = sum(run.ci95[0] <= truth <= run.ci95[1] for run, truth in zip(runs, others))
    match = run_match([bot, "expert"], 5 * seeds * hands, seed="long", blinds=(50, 100))
    truth = match[runs[0].bot]
    print(
        f"{name:12}{mean:+7.1f} ± {2 * (spread / seeds) ** 0.5:4.1f}, a match "
        f"{truth.bb_per_100:+7.1f} ± {margin(truth.ci95):4.1f}; {covered} of {seeds} cover; "
        f"{saving:.1f} times fewer hands over seeds, {claimed:.1f} by the intervals",
        flush=True,
    )


def coverage(chips, hands, trials=400):
    """Of runs whose hands are drawn from `chips`, so that the true mean is known."""
    rng, truth, covered = random.Random(1), statistics.fmean(chips), 0
    for _ in range(trials):
        board = Scoreboard([["bot"]], 1, 2, BenchmarkSettings())
        for _ in range(hands // 500):
            sums = summarise([rng.choices(chips, k=500)])
            board.add(0, {"deals": 500, "estimates": {RAW: sums, board.best: sums}, "squares": [0]})
        low, high = board.estimate({"bot": 1}).interval
        covered += low <= truth <= high
    return covered / trials


def score(name, hands):
    with TemporaryDirectory() as folder:
        result = run_benchmark(SIMPLE.get(name, name), hands, seed=1, out=Path(folder, "run"))
        played = load_run(result.path).hands()
        chips = [hand.adjusted_net[hand.players.index(result.bot)] for hand in played]
    print(
        f"| `{name}` | {result.score:+.0f} ± {margin(result.ci95):.0f} | "
        f"{(result.plain_hands or 0) / hands:.1f} | covers {coverage(chips, 2000):.1%} at 2,000 "
        f"hands, {coverage(chips, 10_000):.1%} at 10,000",
        flush=True,
    )


if __name__ == "__main__":
    mode, *words = sys.argv[1:] or ["seeds"]
    numbers = [int(each) for each in words if each.isdigit()]
    names = [each for each in words if not each.isdigit()]
    if mode == "seeds":
        for name in names or UNLIKE:
            over_seeds(name, *numbers, *(100, 1000)[len(numbers) :])
    elif mode == "scores":
        for name in names or HOUSE:
            score(name, *numbers or [12_000])
    else:
        began = time.perf_counter()
        command = "-m yokohama benchmark shark --seed 1 --no-store"
        subprocess.run([sys.executable, *command.split()], check=True)
        print(f"{time.perf_counter() - began:.1f} seconds")
