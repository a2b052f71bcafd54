"""What comparisons and sweeps share: versions of a bot take turns in one place at a table."""

from collections.abc import Callable, Iterable, Sequence

from attrs import evolve

from yokohama.bots.entries import BotLike, Entry, as_entries, filled
from yokohama.errors import InputError
from yokohama.experiments.kinds.rates.hands import Scores
from yokohama.experiments.kinds.rates.layout import HeatLayout
from yokohama.experiments.kinds.rates.plan import Place, RatePlan
from yokohama.experiments.plan import Progress
from yokohama.experiments.recorder import HeatRecorder
from yokohama.poker.record import HandRecord
from yokohama.schema import check_range
from yokohama.settings import MatchSettings
from yokohama.statistics.scoreboard import Summary

MAX_COPIES = 100


def lineup(bots: Iterable[BotLike], versions: int, copies: int, seats: int) -> list[Entry]:
    """The first `versions` once each, then the opponents, repeated if they cannot fill a table."""
    entries = as_entries(bots)
    own, others = entries[:versions], entries[versions:]
    if not others:
        raise InputError("there is nobody to play: name an opponent, as in --against shark")
    if any(each.count > 1 for each in own):
        raise InputError("only opponents can be repeated: leave out the count of the others")
    check_range("copies", copies, 1, MAX_COPIES)
    return own + filled([evolve(each, count=each.count * copies) for each in others], seats - 1)


def versions_layout(opponents: Sequence[str], hands: int, settings: MatchSettings) -> HeatLayout:
    """The tables of opponents, over which each version plays `hands`."""
    return HeatLayout(opponents, settings.seats - 1, settings.seats, hands, settings)


class VersionsPlan(RatePlan):
    versions: Sequence[str]  # the names of those that play

    def lineups(self, index: int) -> list[list[Place]]:
        """Each version plays fresh opponents, who draw the same random numbers."""
        others = self.places(self.layout.heat(index % self.layout.heats)[0])
        # No bot's name is empty, so the versions' stream is nobody else's.
        return [[Place(version.bot, ""), *others] for version in self.places(self.versions)]

    def play_versions(
        self,
        recorder: HeatRecorder,
        progress: Progress | None,
        watch: Callable[[HandRecord], None] | None = None,
    ) -> Summary:
        deals = self.deals(recorder.heat.index)
        scores = Scores(self.settings, self.versions, deals, self.layout.rotations)

        def score(record: HandRecord) -> tuple[float, ...] | None:
            if watch:
                watch(record)
            return scores.add(record)

        recorder.score = score
        self.play_games(recorder, progress)
        return scores.summary()
