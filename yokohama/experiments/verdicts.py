"""The sentences of every kind's verdict. A tally decides which of them apply."""

from collections.abc import Collection, Mapping, Sequence

from yokohama.experiments.labels import MAX_LISTED, listed
from yokohama.experiments.units import Unit
from yokohama.statistics.lead import Lead
from yokohama.statistics.lives import MIN_HEATS
from yokohama.statistics.moments import Interval
from yokohama.text import counted

MOST_FOLDED = 0.05  # of a bot's hands, for its score to count as its own
EXTENDED = "It was extended after its result was seen, so its intervals are wider."
# In place of "beats": the leader of a round robin may still lose to one of the others.
BEATS_THE_FIELD = "wins more from the whole field than"
PLAYED_ALIKE = "They played every hand alike."


def joined(*sentences: str) -> str:
    return " ".join(filter(None, sentences))


def of_lead(
    lead: Lead,
    called: Mapping[str, str],
    *,
    noun: str = "bot",
    beats: str = "beats",
    more_hands: str = "more hands",
) -> str:
    """Who is ahead. `called` has each name's label, and the keywords are a kind's own phrases."""
    leader, behind = called[lead.leader], [called[name] for name in lead.behind]
    sure = "95% confidence"
    if lead.comparisons > 1:
        sure += f", allowing for {lead.comparisons} comparisons"
    if not lead.rivals:
        beaten = f"every other {noun}" if len(behind) > 1 else behind[0]
        return f"{leader} {beats} {beaten}, with {sure}."
    rivals, more = listed([called[name] for name in lead.rivals]), lead.more_hands
    return joined(
        f"Undecided: {leader} cannot be told from {rivals} with {sure}.",
        f"But {leader} {beats} {listed(behind)}." if behind else "",
        "They are exactly level." if lead.is_level else "",
        f"If the gap is real, about {more:,} {more_hands} would show it." if more else "",
    )


def most_wins(name: str, wins: int, played: int, interval: Interval) -> str:
    share = f"{wins / played:.0%}, with a 95% interval of {interval[0]:.0%} to {interval[1]:.0%}"
    return f"{name} won {wins:,} of {counted(played, 'tournament')} ({share})."


def could_be_first(names: Sequence[str]) -> str:
    if len(names) == 1:
        return f"{names[0]} is first, with 95% confidence."
    return f"Undecided: {listed(names)} could each be first, with 95% confidence."


def runoff_needs(hands: int) -> str:
    return f"The last round of a runoff needs {in_each_pairing(hands)}."


def in_each_pairing(hands: int) -> str:
    return f"{hands:,} hands in each pairing"


def departure(new: str, old: str, moves: Sequence[str], where: str, adds: float, unit: Unit) -> str:
    """What `new` gains by making the first of `moves` where `old` makes the second."""
    amount = f"{'gains' if adds > 0 else 'loses'} {unit.show(abs(adds))[1:]} {unit.name}"
    return f"{new} {amount} by choosing {moves[0]} where {old} chooses {moves[1]} ({where})."


def best_setting(
    name: str, rate: float | None, interval: Interval | None, unit: Unit, is_judged: bool
) -> str:
    score = f"{unit.show(rate)} {unit.name} ({unit.span(interval)})"
    first = "The best" if is_judged else "First in the table"
    return f"{first} is {name}, which on fresh deals scores {score}."


def score(
    name: str, rate: float | None, interval: Interval | None, unit: Unit, version: int
) -> str:
    return (
        f"{name} scores {unit.show(rate)} {unit.name} on benchmark {version} "
        f"({unit.span(interval)}, with 95% confidence)."
    )


def too_few_hands(more: int | None = None) -> str:
    return "Undecided: too few hands to tell." + (f" Play at least {more:,} more." if more else "")


def had_faults(names: Collection[str]) -> str:
    return f"{listed(list(names))} had faults, so this may measure a bug." if names else ""


def flagged(names: Collection[str]) -> str:
    told = f"Flagged for faults in over {MOST_FOLDED:.0%} of hands, and placed last"
    return f"{told}: {listed(list(names))}." if names else ""


def ranked_last(names: Collection[str]) -> str:
    told = f"Ranked last and left out of the verdict, for faults in over {MOST_FOLDED:.0%} of hands"
    return f"{told}: {listed(list(names))}." if names else ""


def carried_over(causes: Mapping[str, str]) -> str:
    """Why there is no verdict. `causes` has, by bot, what took state from one life to another."""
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
        "score measures the faults more than the play: fix them first."
    )


def too_few_heats(names: Collection[str], enough: str, has_programs: bool) -> str:
    """`names` are the bots that remember, and `enough` is how many hands to play, in words."""
    how = " (for a program, --set NAME.stateless=true)" * has_programs
    return (
        f"Undecided: a verdict on a bot that remembers needs {MIN_HEATS} heats. Play {enough}, or "
        f"declare stateless = True in {listed(sorted(names))}{how} if no move depends on an "
        "earlier hand."
    )


def whole_games(rounds: int) -> str:
    return f"MIT's bots play games of {rounds:,} rounds, so hands are rounded up to whole games."


def remembering(names: Collection[str], life_hands: int) -> str:
    verb = "remembers" if len(names) == 1 else "remember"
    life = counted(life_hands, "hand")
    return (
        f"{listed(sorted(names))} {verb}, so this result is for lives of {life}." if names else ""
    )
