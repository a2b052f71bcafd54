"""What comparisons and sweeps share: versions of a bot take turns in one place at a table."""

from collections.abc import Callable, Iterable, Sequence

from attrs import evolve

from yokohama.bots.entries import BotLike, Entry, as_entries, filled
from yokohama.errors import InputError
from yokohama.experiments.kinds.rates.hands import Scores, shuffle_deals
from yokohama.experiments.kinds.rates.layout import Layout
from yokohama.experiments.kinds.rates.plan import Place, RatePlan, ticker
from yokohama.experiments.kinds.rates.tally import RateTally
from yokohama.experiments.plan import Progress
from yokohama.experiments.recorder import HeatRecorder
from yokohama.poker.record import HandRecord
from yokohama.schema import check_range
from yokohama.settings import ComparisonSettings
from yokohama.statistics.scoreboard import Scoreboard, Summary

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


class VersionsTally(RateTally):
    """Every table of opponents is played by each version."""

    settings: ComparisonSettings

    def __init__(
        self, seed: str, names: Sequence[str], count: int, hands: int, settings: ComparisonSettings
    ) -> None:
        """The first `count` of `names` are versions, each of which plays `hands`."""
        self.opponents = names[count:]
        layout = Layout(self.opponents, settings.seats - 1, settings.seats, hands, settings)
        board = self._board(names[:count], layout, settings)
        super().__init__(seed, names[:count], settings, layout, board, settings.seats)

    @staticmethod
    def _board(names: Sequence[str], layout: Layout, settings: ComparisonSettings) -> Scoreboard:
        tables = [names] * len(layout.tables)
        return Scoreboard(tables, layout.rotations, settings, layout.tables)

    def _spoilers(self) -> dict[str, float]:
        return self._too_faulty([*self.names, *self.opponents])

    def _hands_in_a_deal(self) -> int:
        return len(self.names) * super()._hands_in_a_deal()


class VersionsPlan(RatePlan):
    def play_versions(
        self,
        recorder: HeatRecorder,
        names: Sequence[str],
        progress: Progress | None,
        watch: Callable[[HandRecord], None] | None = None,
    ) -> Summary:
        """One version after another, each against instances of its own with the same streams."""
        index, rotations = recorder.heat.index, self.layout.rotations
        opponents, count = self.layout.heat(index % self.layout.heats)
        deals = shuffle_deals(self.settings, self.chance(index), 1 + len(opponents), count)
        scores = Scores(self.settings, names, deals, rotations)

        def score(record: HandRecord) -> tuple[float, ...] | None:
            if watch:
                watch(record)
            return scores.add(record)

        recorder.score = score
        others = self.places(opponents)
        tick = ticker(recorder, progress, count * rotations * len(names))
        for version in self.places(names):
            # No bot's name is empty, so the versions' stream is nobody else's.
            self.play_table(recorder, [Place(version.bot, ""), *others], deals, tick)
        return scores.summary()
