"""How `expert` does against house bots and a dozen simple ones, and how fast it loads and plays.

python expert.py [HANDS] [OPPONENT ...] [PARAMETER=VALUE ...]
"""

import subprocess
import sys
import time

from simple_bots import BOTS

from yokohama import Entry, run_match

LOAD = """
import time, yokohama.players.expert as bot
began = time.process_time(); bot.Expert(); print(time.process_time() - began)
"""

words = sys.argv[1:]
hands = int(words.pop(0)) if words else 200_000
parameters = {k: v == "true" or v for k, _, v in (each.partition("=") for each in words) if v}
opponents = {"shark": "shark", "profiler": "profiler"} | {bot.__name__.lower(): bot for bot in BOTS}
expert = Entry("expert", parameters=parameters)

if __name__ == "__main__":
    for name in [each for each in words if "=" not in each] or opponents:
        began = time.process_time()
        bots = [expert, opponents.get(name, name)]
        ours = run_match(bots, hands, seed=1, blinds=(50, 100), workers=1)["Expert"]
        speed, (low, high) = hands / (time.process_time() - began), ours.ci95
        rate = f"{ours.bb_per_100:+7.0f} ± {(high - low) / 2:2.0f} bb/100"
        print(f"{name:12}{rate}{speed:8,.0f} hands a second", flush=True)
    loading = float(subprocess.check_output([sys.executable, "-c", LOAD]))
    print(f"loading, with NumPy: {loading:.2f} s")
