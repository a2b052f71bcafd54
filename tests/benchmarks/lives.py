"""How often equal bots that remember get a winner, and what the others lose: lives.py [RUNS]

Each kind of match and comparison is played RUNS times (300), and each league a third as often.
"""

import shutil
import statistics
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from attrs import evolve

from yokohama import Entry, run_comparison, run_league, run_match
from yokohama.experiments.tallied import tally_stored
from yokohama.records.migrations.methods import METHODS
from yokohama.records.store import Store

HERE = Path(__file__).parent
MOST_OF_A_KIND, MOST_OVERALL, MOST_WIDENING = 0.09, 0.06, 1.1
# A league of three has too few heats for a verdict at 1,000 hands, and just enough at 1,500.
LENGTHS = {"match": (2000, 10_000), "comparison": (2000, 10_000), "league": (1000, 1500)}


def play(kind, file, name, others, hands, seed, out=None):
    """The bot, and a copy of it with the parameters `others`."""
    options = {"hands": hands, "seed": f"{kind} {name} {hands} {seed}", "workers": 1, "out": out}
    bot = f"{HERE / file}.py:{name}"
    pair = [Entry(bot, "A"), Entry(bot, "B", parameters=others)]
    if kind == "match":
        return run_match(pair, **options)
    if kind == "comparison":
        return run_comparison(*pair, ["mixer"], **options)
    with tempfile.TemporaryDirectory() as folder:
        for entrant in "ABC":
            (own := Path(folder, entrant)).mkdir()
            shutil.copy(HERE / f"{file}.py", own)
            (own / "bot.py").write_text(f"import {file}\n\nclass Bot({file}.{name}): pass\n")
        return run_league(folder, **options)


def has_winner(kind, name, hands, seed):
    return bool(play(kind, "learners", name, {"is_twin": True}, hands, seed).winner)


def widening(kind, hands, seed):
    """A forgetful bot's interval, over the one that format 2's method gives for the same hands."""
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "run")
        now = play(kind, "quick_bots", "Sound", {"is_mirrored": True}, hands, seed, out)
        with Store(out) as store:
            run = tally_stored(store, heats=0)
            names = [bot.name for bot in store.header.bots]
            tally = type(run.tally)(store.header.seed, names, run.settings, METHODS[2])
            for heat in store.heats(tally.summary_type):
                tally.add(evolve(heat, remembering=set()))
    (low, high), (old_low, old_high) = now["A"].ci95, tally.result()["A"].ci95
    return (high - low) / (old_high - old_low)


def main(runs):
    named, is_met = [], True
    print(f"{'':20}{'hands':>7}{'runs':>6}{'winner':>8}")
    with ProcessPoolExecutor() as pool:
        for kind, lengths in LENGTHS.items():
            seeds = range(max(1, runs // 3) if kind == "league" else runs)
            for name, hands in ((name, n) for name in ("Styled", "Bandit") for n in lengths):
                found = list(pool.map(partial(has_winner, kind, name, hands), seeds))
                named += found
                share = statistics.mean(found)
                is_met &= share <= MOST_OF_A_KIND
                print(f"{kind:12}{name:8}{hands:7,}{len(found):6}{share:8.1%}", flush=True)
        print(f"overall: a winner in {statistics.mean(named):.1%}")
        for kind, lengths in LENGTHS.items():
            for hands in lengths:
                ratios = pool.map(partial(widening, kind, hands), range(max(1, runs // 30)))
                is_met &= (ratio := statistics.mean(ratios)) <= MOST_WIDENING
                print(f"forgetful, {kind} of {hands:,}: intervals {ratio:.2f} times as wide")
    return is_met and statistics.mean(named) <= MOST_OVERALL


if __name__ == "__main__":
    sys.exit(0 if main(int(sys.argv[1]) if sys.argv[1:] else 300) else "a limit was passed")
