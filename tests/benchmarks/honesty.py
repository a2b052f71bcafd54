"""Whether the intervals mean what they say, and how many hands each method saves."""

import sys
from concurrent.futures import ProcessPoolExecutor

from yokohama import run_match


def equals(seed):
    plain = run_match(["mixer"] * 2, 1000, seed=seed, workers=1)
    early = run_match(["mixer"] * 2, 3000, seed=seed, heat_size=50, workers=1, until_decided=True)
    low, high = plain["Mixer"].ci95
    return low <= 0 <= high, bool(plain.winner), bool(early.winner)


def savings(bots, hands):
    """Hands needed go with the square of the interval's width."""

    def variances(duplicate):
        # One heat, so that the interval is over deals and not over a few noisy heats.
        result = run_match(bots, hands, seed=1, duplicate=duplicate, heat_size=hands)
        ends = [(each.raw_ci95, each.ci95) for each in result.standings]
        return [sum((high - low) ** 2 for low, high in column) for column in zip(*ends)]

    (plain, adjusted), (duplicate, both) = variances(False), variances(True)
    return plain / duplicate, plain / adjusted, plain / both


if __name__ == "__main__":
    matches = int(sys.argv[1]) if sys.argv[1:] else 300
    pairs = [["rock", "mixer"], ["mixer", "mixer"], ["shark", "rock"], ["shark", "maniac"]]
    pairs.append(["shark", "rock", "mixer", "caller", "maniac", "profiler"])
    with ProcessPoolExecutor() as pool:
        covered, named, stopped = map(sum, zip(*pool.map(equals, range(matches))))
        print(
            f"{matches} matches between equals: the interval covers zero in {covered / matches:.1%}"
        )
        print(
            f"a winner is named in {named / matches:.1%}, until decided in {stopped / matches:.1%}"
        )
        print("times fewer hands, by duplicates, by the all-in adjustment, by both:")
        for bots, saved in zip(pairs, pool.map(savings, pairs, [20 * matches] * len(pairs))):
            print(*(f"{each:5.1f}" for each in saved), " v ".join(bots))
