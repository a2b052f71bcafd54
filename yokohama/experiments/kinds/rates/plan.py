"""Heats in which purses are restored every hand, and each deal is played from every seat."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from yokohama.actors.context import Dealer, HandLimit
from yokohama.actors.repository import Availability, NewPlayer
from yokohama.actors.system import ActorSystem
from yokohama.bots.entries import Bot
from yokohama.bots.interleaving import NOT_DECLARED
from yokohama.bots.lives import numpy_random
from yokohama.bots.lives.overlapping import imports_by_life
from yokohama.bots.processes.isolated import MAX_PROCESSES
from yokohama.errors import InputError
from yokohama.experiments.bot_files import carried_over
from yokohama.experiments.kinds.rates.hands import MatchDeal, Rotation, Scores, shuffle_deals
from yokohama.experiments.kinds.rates.overlap import Overlap, PlannedGame
from yokohama.experiments.kinds.rates.own_game import fitted
from yokohama.experiments.kinds.rates.tally import RateTally
from yokohama.experiments.lives import Lives, variables_restored
from yokohama.experiments.plan import Plan, Progress
from yokohama.experiments.recorder import HeatRecorder
from yokohama.guard.faults import Recorder
from yokohama.poker.chance import Chance
from yokohama.records.heat import Heat
from yokohama.settings import MatchSettings
from yokohama.statistics.scoreboard import Summary

_MOST_GAMES = 256  # at once, as each has two threads


class Place(NamedTuple):
    """A bot's place at a table. A new life of the bot fills it in each rotation of the seats."""

    bot: Bot
    stream: str  # names its lives' own streams of random numbers


class RatePlan(Plan):
    """Plays the heats of a run that is scored in bb/100."""

    settings: MatchSettings
    tally_class: Callable[[str, Sequence[str], Any], RateTally]  # as its Kind's

    def __init__(self, seed: str, bots: Sequence[Bot], settings: MatchSettings):
        super().__init__(seed, bots)
        self.settings = fitted(settings, bots)
        if any(each.purse for each in bots):
            raise InputError("in a match every bot has the same purse: set big_blinds instead")
        self._shuffled: dict[int, list[MatchDeal]] = {}  # by heat, until that has been played
        self._overlap: Overlap | None = None
        self.layout = self.tally().rates.layout
        for bot in bots:
            bot.spec.check_table(settings, self.layout.seats)

    def tally(self) -> RateTally:
        return self.tally_class(self.seed, [each.name for each in self.bots], self.settings)

    def expected_hands(self) -> int:
        return self.settings.hands

    def chance(self, index: int) -> Chance:
        return self.layout.chance(self.seed, index)

    def lineups(self, index: int) -> list[list[Place]]:
        """The tables of bots that play a heat's deals, one after another, from every seat."""
        return [self.places(self.layout.heat(index)[0])]

    def deals(self, index: int) -> list[MatchDeal]:
        if index not in self._shuffled:
            count = self.layout.heat(index % self.layout.heats)[1]
            deals = shuffle_deals(self.settings, self.chance(index), self.layout.seats, count)
            self._shuffled[index] = deals
        return self._shuffled[index]

    def play_each_other(self, recorder: HeatRecorder, progress: Progress | None) -> Summary:
        """Play the recorder's heat among the bots of its table, and score them all."""
        index = recorder.heat.index
        names = self.layout.heat(index)[0]
        scores = Scores(self.settings, names, self.deals(index), self.layout.rotations)
        recorder.score = scores.add
        self.play_games(recorder, progress)
        return scores.summary()

    def remembering_in_trial(self) -> set[str]:
        """Play the first heat without keeping it, to see which bots keep something."""
        return self.play(HeatRecorder(0, False)).remembering | carried_over(self.bots).keys()

    def places(self, names: Sequence[str]) -> list[Place]:
        return [Place(bot, bot.name) for bot in self.bots if bot.name in names]

    def play_games(self, recorder: HeatRecorder, progress: Progress | None) -> None:
        """Give the recorder every hand of its heat, game by game."""
        games = list(self._games(recorder.heat.index))
        hands = sum(game.hands for game in games)

        def tick() -> None:
            if progress:
                progress(recorder.heat.hands + recorder.hands_ahead, hands)

        for game in games:
            if self._overlap:
                self._overlap.collect(recorder, tick)
            else:
                game.play(recorder.heat, recorder, tick, None)
        del self._shuffled[recorder.heat.index]

    def overlaps(self) -> bool:
        return self.settings.concurrency > 1 and not self._why_no_overlap()

    def could_overlap(self) -> bool:
        settings = self.settings
        return settings.concurrency == 1 and not (settings.imagines_hands or self._why_no_overlap())

    def heats_at_once(self) -> int:
        if not self.overlaps():
            return 1
        each = 1 if self._in_order(self.bots) else min(self.layout.deals, self.settings.heat_size)
        return -(-self.settings.concurrency // (each * self._games_in_a_heat()))

    def limit_on_overlap(self) -> str:
        wanted, games = self.settings.concurrency, self.layout.heats * self._games_in_a_heat()
        if wanted > 1 and not self.overlaps():
            return f"nothing can overlap, as {self._why_no_overlap()}"
        bots = self._in_order(self.bots)
        if not bots or games >= wanted:
            return ""
        name, reason = bots[0].name, bots[0].launcher.profile.in_order
        effect = "nothing can overlap" if games == 1 else f"only {games} of its lives can overlap"
        more = "raise --hands" if self.settings.whole_games else "lower --heat-size"
        remedy = f"{more} for more lives"
        if reason == NOT_DECLARED:
            remedy = f"declare it if no move depends on an earlier hand, or {remedy}"
        return f"{name} {reason}, so each life is asked in order, and {effect}: {remedy}"

    @contextmanager
    def overlapping(self, indexes: Sequence[int]) -> Iterator[None]:
        if not self.overlaps():
            yield
            return
        games, hands = chain.from_iterable(map(self._games, indexes)), self.settings.concurrency
        has_processes = any(bot.launcher.is_isolated for bot in self.bots)
        most = MAX_PROCESSES // self.layout.seats if has_processes else _MOST_GAMES
        with numpy_random.seeded(0), imports_by_life(), variables_restored():
            try:
                self._overlap = Overlap(games, hands, most, self._has_confined_bots())
                yield
            finally:
                overlap, self._overlap = self._overlap, None
                if overlap:
                    overlap.close()

    def _why_no_overlap(self) -> str:
        if self.debugging:
            return "the debugger is on"
        for bot in self.bots:
            if bot.launcher.profile.changes_folder and not bot.launcher.is_isolated:
                return f"{bot.name} changes the current folder: add --isolate"
        is_house = all(bot.launcher.profile.is_house_bot for bot in self.bots)
        return "house bots never wait" if is_house else ""

    def _has_confined_bots(self) -> bool:
        """Such bots' games take turns, so that their lives cannot signal cards to each other."""
        loadings = (bot.launcher.loading for bot in self.bots if bot.launcher.is_isolated)
        return any(each.sandbox and not each.allow_network for each in loadings)

    def _games_in_a_heat(self) -> int:
        """How many games of one heat can be played at once."""
        return 1 if self._has_confined_bots() else len(self.lineups(0)) * self.layout.rotations

    def _in_order(self, bots: Iterable[Bot]) -> list[Bot]:
        return [bot for bot in bots if bot.launcher.profile.in_order]

    def _games(self, index: int) -> Iterator[PlannedGame]:
        deals = self.deals(index)
        for places in self.lineups(index):
            can_interleave = self.overlaps() and not self._in_order(each.bot for each in places)
            at_once = min(self.settings.concurrency, len(deals)) if can_interleave else 1
            has_batches = any(each.bot.launcher.profile.takes_batches for each in places)
            births: dict[str, str] = {}
            for turn in range(self.layout.rotations):
                play = partial(self._play_game, places, deals, turn, at_once, births)
                yield PlannedGame(index, len(deals), at_once, has_batches, play)

    def _play_game(
        self,
        places: Sequence[Place],
        deals: list[MatchDeal],
        turn: int,
        at_once: int,
        births: dict[str, str],
        heat: Heat,
        recorder: Recorder,
        tick: Callable[[], None],
        limit: HandLimit | None,
    ) -> None:
        """Play a rotation. Its lives are new, so none has seen these cards from another seat."""
        settings, chance = self.settings, self.chance(heat.index)
        hands_at_once = at_once if limit else 1
        lives = Lives(heat, settings, births, overlaps=bool(limit), hands_at_once=hands_at_once)
        with lives.playing(chance.at("numpy", turn)):
            actors = ActorSystem(
                settings,
                chance,
                recorder,
                restores_purses=True,
                debugging=self.debugging,
                limit=limit,
            )
            players = [self._player(each, turn, lives, len(deals)) for each in places]
            self.give_lines(heat.index, players, seated=True)
            actors.register(players)
            names = tuple(each.bot.name for each in places)
            dealer = lives.watching(Rotation(settings, names, deals, turn))
            game = _OneGame([each.key for each in players], dealer)
            actors.run(game, 0.01, tick, first_game=turn + 1)

    def _player(self, place: Place, turn: int, lives: Lives, hands: int) -> NewPlayer:
        bot, settings = place.bot, self.settings
        key, instance = f"{turn}/{place.stream}", lives.begin(bot, turn + 1, hands)
        return NewPlayer(key, bot.name, settings.purse, instance, settings.shares_streams)


class _OneGame:
    """The Schedule of a run that has a single game."""

    def __init__(self, keys: Sequence[str], dealer: Dealer) -> None:
        self._games = [(keys, dealer)]

    def tables(self, now: Availability) -> Sequence[tuple[Sequence[str], Dealer]] | None:
        games, self._games = self._games, []
        return games if games or now.games else None
