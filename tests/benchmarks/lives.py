"""How often equal bots that remember get a winner: lives.py [RUNS]

Each kind of match and comparison is played RUNS times (300), and each league a third as often.
"""

import shutil
import statistics
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from yokohama import Entry, run_comparison, run_league, run_match

HERE = Path(__file__).parent
MOST_OF_A_KIND, MOST_OVERALL = 0.09, 0.06
# A league of three has too few heats for a verdict at 1,000 hands, and just enough at 1,500.
LENGTHS = {"match": (2000, 10_000), "comparison": (2000, 10_000), "league": (1000, 1500)}


def play(kind, name, hands, seed):
    """The bot against its twin."""
    options = {"hands": hands, "seed": f"{kind} {name} {hands} {seed}", "workers": 1}
    bot = f"{HERE}/learners.py:{name}"
    pair = [Entry(bot, "A"), Entry(bot, "B", parameters={"is_twin": True})]
    if kind == "match":
        return run_match(pair, **options)
    if kind == "comparison":
        return run_comparison(*pair, ["mixer"], **options)
    with tempfile.TemporaryDirectory() as folder:
        for entrant in "ABC":
            (own := Path(folder, entrant)).mkdir()
            shutil.copy(HERE / "learners.py", own)
            (own / "bot.py").write_text(f"import learners\n\nclass Bot(learners.{name}): pass\n")
        return run_league(folder, **options)


def has_winner(kind, name, hands, seed):
    return bool(play(kind, name, hands, seed).winner)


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
    return is_met and statistics.mean(named) <= MOST_OVERALL


if __name__ == "__main__":
    sys.exit(0 if main(int(sys.argv[1]) if sys.argv[1:] else 300) else "a limit was passed")
