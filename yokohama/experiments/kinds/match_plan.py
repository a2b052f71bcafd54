"""A match's heats: purses restored every hand, and each deal played from every seat."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

from yokohama.actors.context import Dealer
from yokohama.actors.repository import Availability, NewPlayer
from yokohama.actors.system import ActorSystem
from yokohama.bots.entries import Bot
from yokohama.errors import InputError
from yokohama.experiments.kinds.match_hands import MatchDeal, Rotation, Scores, shuffle_deals
from yokohama.experiments.kinds.match_tally import MatchTally
from yokohama.experiments.kinds.rate_tally import RateTally
from yokohama.experiments.plan import Plan, Progress
from yokohama.experiments.recorder import HeatRecorder
from yokohama.experiments.stored_bots import plain_parameters
from yokohama.records.heat import Heat
from yokohama.settings import MatchSettings


class Place(NamedTuple):
    """A bot at a table. Each rotation has an instance of it."""

    bot: Bot
    stream: str  # names its instances' own streams
    process: str  # names their processes, if it is isolated


class RatePlan(Plan):
    """What matches, comparisons and sweeps share."""

    settings: MatchSettings

    def __init__(self, seed: str, bots: Sequence[Bot], settings: MatchSettings):
        super().__init__(seed, bots)
        self.settings = settings
        if any(each.purse for each in bots):
            raise InputError("in a match every bot has the same purse: set big_blinds instead")
        self.layout = self.tally().layout
        for bot in bots:
            bot.source.check_table(settings, self.layout.seats)

    @abstractmethod
    def tally(self) -> RateTally: ...

    def expected_hands(self) -> int:
        return self.settings.hands

    def places(self, names: Sequence[str]) -> list[Place]:
        return [Place(bot, bot.name, bot.name) for bot in self.bots if bot.name in names]

    def keep_processes(self, places: Sequence[Place]) -> None:
        turns = range(self.layout.rotations)
        self.processes.close(keep=(f"{turn}/{each.process}" for turn in turns for each in places))

    def play_table(
        self,
        recorder: HeatRecorder,
        places: Sequence[Place],
        deals: list[MatchDeal],
        tick: Callable[[], None],
    ) -> list[NewPlayer]:
        """Every rotation of the deals, as games numbered from 1. Return who played them."""
        settings, chance = self.settings, self.chance(recorder.heat.index)
        actors = ActorSystem(
            settings, chance, recorder, restores_purses=True, debugging=self.debugging
        )
        names, games = tuple(each.bot.name for each in places), []
        everybody = []
        for turn in range(self.layout.rotations):
            # Instances of their own, so that none has seen these cards from another seat.
            players = [self._player(each, turn, len(deals)) for each in places]
            everybody += players
            actors.register(players)
            games.append(([each.key for each in players], Rotation(settings, names, deals, turn)))
        actors.run(_OneWave(games), 0.01, tick)
        return everybody

    def _player(self, place: Place, turn: int, hands: int) -> NewPlayer:
        bot, settings = place.bot, self.settings
        instance = bot.instance(self.processes, f"{turn}/{place.process}", settings.timeout, hands)
        key = f"{turn}/{place.stream}"
        return NewPlayer(key, bot.name, settings.purse, instance, settings.shares_streams)


class MatchPlan(RatePlan):
    def tally(self) -> MatchTally:
        return MatchTally(self.seed, [each.name for each in self.bots], self.settings)

    def play(self, recorder: HeatRecorder, progress: Progress | None = None) -> Heat:
        index, rotations = recorder.heat.index, self.layout.rotations
        names, count = self.layout.heat(index)
        deals = shuffle_deals(self.settings, self.chance(index), len(names), count)
        scores = Scores(self.settings, names, deals, rotations)
        recorder.score = scores.add
        places = [each._replace(bot=self._apart(each.bot)) for each in self.places(names)]
        self.keep_processes(places)
        self.play_table(recorder, places, deals, ticker(recorder, progress, count * rotations))
        return recorder.close(scores.summary())

    def _apart(self, bot: Bot) -> Bot:
        """One file with other parameters is another version, which must not share its globals."""
        same_file = (each for each in self.bots if each.source.spec == bot.source.spec)
        versions = list(dict.fromkeys(repr(plain_parameters(each)) for each in same_file))
        return bot.apart(versions.index(repr(plain_parameters(bot))))


def ticker(recorder: HeatRecorder, progress: Progress | None, hands: int) -> Callable[[], None]:
    return lambda: progress(recorder.heat.hands, hands) if progress else None


class _OneWave:
    def __init__(self, games: Sequence[tuple[Sequence[str], Dealer]]) -> None:
        self._games = games

    def tables(self, now: Availability) -> Sequence[tuple[Sequence[str], Dealer]] | None:
        games, self._games = self._games, []
        return games if games or now.games else None
