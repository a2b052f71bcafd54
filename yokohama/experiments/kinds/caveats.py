"""The sentences that say why a run has no verdict, or what its verdict is limited to."""

from collections.abc import Collection, Mapping

from yokohama.experiments.labels import MAX_LISTED, listed
from yokohama.statistics.lives import MIN_HEATS
from yokohama.text import counted

MOST_FOLDED = 0.05  # of a bot's hands, for its score to count as its own


def carried_over(causes: Mapping[str, str]) -> str:
    """`causes` has, by bot, what took state from one life to another."""
    told = [f"{name} through {cause}" for name, cause in sorted(causes.items())]
    remedies = [
        "keep that state on self",
        "load fixed data with @yokohama.shared",
        "declare stateless = True if no move depends on it",
    ]
    if any(cause.startswith(("the global", "the class attribute")) for cause in causes.values()):
        remedies.insert(1, "give the bot as a file")
    return (
        f"No verdict: state passed from one life to another, in {listed(told)}. To get one, "
        f"{', '.join(remedies[:-1])}, or {remedies[-1]}."
    )


def too_faulty(shares: Mapping[str, float]) -> str:
    told = [f"{share:.1%} of {name}'s hands" for name, share in shares.items()][:MAX_LISTED]
    return (
        f"No verdict: {listed(told)} were folded because of faults. Over {MOST_FOLDED:.0%}, a "
        "score measures the faults more than the play: mend them first."
    )


def too_few_heats(names: Collection[str], enough: str, has_programs: bool) -> str:
    """`enough` is how much play would do."""
    how = " (for a program, --set NAME.stateless=true)" * has_programs
    return (
        f"Undecided: a verdict on a bot that remembers needs {MIN_HEATS} heats. Play {enough}, or "
        f"declare stateless = True in {listed(sorted(names))}{how} if no move depends on an "
        "earlier hand."
    )


def remembering(names: Collection[str], life_hands: int) -> str:
    verb = "remembers" if len(names) == 1 else "remember"
    life = counted(life_hands, "hand")
    return f"{listed(sorted(names))} {verb}, so this result is for lives of {life}."


def whole_games(rounds: int) -> str:
    return f"MIT's bots play games of {rounds:,} rounds, so hands are rounded up to whole games."
