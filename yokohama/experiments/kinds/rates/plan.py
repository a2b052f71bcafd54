"""Heats in which purses are restored every hand, and each deal is played from every seat."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

from yokohama.actors.context import Dealer
from yokohama.actors.repository import Availability, NewPlayer
from yokohama.actors.system import ActorSystem
from yokohama.bots.entries import Bot
from yokohama.errors import InputError
from yokohama.experiments.file_news import carried_over
from yokohama.experiments.kinds.rates.hands import MatchDeal, Rotation, Scores, shuffle_deals
from yokohama.experiments.kinds.rates.own_game import fitted
from yokohama.experiments.kinds.rates.tally import RateTally
from yokohama.experiments.lives import Lives
from yokohama.experiments.plan import Plan, Progress
from yokohama.experiments.recorder import HeatRecorder
from yokohama.poker.chance import Chance
from yokohama.settings import MatchSettings
from yokohama.statistics.scoreboard import Summary


class Place(NamedTuple):
    """A bot's place at a table. A new life of the bot fills it in each rotation of the seats."""

    bot: Bot
    stream: str  # names its lives' own streams of random numbers


class RatePlan(Plan):
    """Plays the heats of a run that is scored in bb/100."""

    settings: MatchSettings

    def __init__(self, seed: str, bots: Sequence[Bot], settings: MatchSettings):
        super().__init__(seed, bots)
        self.settings = fitted(settings, bots)
        if any(each.purse for each in bots):
            raise InputError("in a match every bot has the same purse: set big_blinds instead")
        self.layout = self.tally().rates.layout
        for bot in bots:
            bot.spec.check_table(settings, self.layout.seats)

    @abstractmethod
    def tally(self) -> RateTally: ...

    def expected_hands(self) -> int:
        return self.settings.hands

    def chance(self, index: int) -> Chance:
        return self.layout.chance(self.seed, index)

    def play_each_other(self, recorder: HeatRecorder, progress: Progress | None) -> Summary:
        """Play the recorder's heat among the bots of its table, and score them all."""
        index, rotations = recorder.heat.index, self.layout.rotations
        names, count = self.layout.heat(index)
        deals = shuffle_deals(self.settings, self.chance(index), len(names), count)
        scores = Scores(self.settings, names, deals, rotations)
        recorder.score = scores.add
        tick = ticker(recorder, progress, count * rotations)
        self.play_table(recorder, self.places(names), deals, tick)
        return scores.summary()

    def remembering_in_trial(self) -> set[str]:
        """Play the first heat without keeping it, to see which bots keep something."""
        return self.play(HeatRecorder(0, False)).remembering | carried_over(self.bots).keys()

    def places(self, names: Sequence[str]) -> list[Place]:
        return [Place(bot, bot.name) for bot in self.bots if bot.name in names]

    def play_table(
        self,
        recorder: HeatRecorder,
        places: Sequence[Place],
        deals: list[MatchDeal],
        tick: Callable[[], None],
    ) -> None:
        """Play every rotation of the deals, one after another, as games numbered from 1."""
        settings, chance = self.settings, self.chance(recorder.heat.index)
        names, lives = tuple(p.bot.name for p in places), Lives(recorder.heat, settings)
        for turn in range(self.layout.rotations):
            # Lives of their own, so that none has seen these cards from another seat.
            with lives.playing(chance.at("numpy", turn)):
                actors = ActorSystem(
                    settings, chance, recorder, restores_purses=True, debugging=self.debugging
                )
                players = [self._player(each, turn, lives, len(deals)) for each in places]
                self.give_lines(recorder.heat.index, players, seated=True)
                actors.register(players)
                dealer = lives.watching(Rotation(settings, names, deals, turn))
                game = _OneGame([each.key for each in players], dealer)
                actors.run(game, 0.01, tick, first_game=turn + 1)

    def _player(self, place: Place, turn: int, lives: Lives, hands: int) -> NewPlayer:
        bot, settings = place.bot, self.settings
        key, instance = f"{turn}/{place.stream}", lives.begin(bot, turn + 1, hands)
        return NewPlayer(key, bot.name, settings.purse, instance, settings.shares_streams)


def ticker(recorder: HeatRecorder, progress: Progress | None, hands: int) -> Callable[[], None]:
    return lambda: progress(recorder.heat.hands, hands) if progress else None


class _OneGame:
    def __init__(self, keys: Sequence[str], dealer: Dealer) -> None:
        self._games = [(keys, dealer)]

    def tables(self, now: Availability) -> Sequence[tuple[Sequence[str], Dealer]] | None:
        games, self._games = self._games, []
        return games if games or now.games else None
