"""A tournament: tables in waves, rising blinds, and places by order of elimination."""

from collections import Counter
from collections.abc import Mapping, Sequence

from yokohama.actors.house import Dealer
from yokohama.actors.ledger import places
from yokohama.actors.repository import Census, Newcomer
from yokohama.actors.seating import Positions, move_button, seat_players
from yokohama.bots.entries import Bot
from yokohama.errors import InputError, Interrupted
from yokohama.experiments.plan import Plan, Progress
from yokohama.experiments.recorder import Recorder
from yokohama.experiments.settings import TournamentSettings
from yokohama.experiments.stage import Stage
from yokohama.experiments.tournament_tally import TournamentTally
from yokohama.poker.chance import Chance
from yokohama.poker.hand import Deck
from yokohama.poker.luck import expected_net
from yokohama.poker.table import Setup
from yokohama.poker.variants import VARIANTS
from yokohama.records.heat import Heat


class TournamentDealer:
    """Moves the button, and counts hands on from where the wave began."""

    def __init__(
        self, settings: TournamentSettings, chance: Chance, chairs: Sequence[str], clock: int
    ) -> None:
        self._settings = settings
        self._chance = chance
        self._chairs = chairs
        self._number = clock
        self._rules = settings.rules
        self._positions: Positions | None = None
        length = settings.hands_in_game(len(chairs))
        self._last_numbers = {length and clock + length, settings.max_hands}

    def next_hand(self, game: int, purses: Mapping[str, int]) -> tuple[Setup, Deck] | None:
        if len(purses) < 2 or self._number in self._last_numbers:
            return None
        self._number = number = self._number + 1
        names, button, self._positions = move_button(self._chairs, purses, self._positions)
        chips, stakes = tuple(map(purses.__getitem__, names)), self._settings.stakes_at(number)
        chance = self._chance.at("deck", game, number)
        deck = VARIANTS[self._rules.variant].shuffle(chance, len(names))
        return Setup(game, number, names, chips, button, stakes, self._rules), deck


class TournamentSchedule:
    def __init__(self, settings: TournamentSettings, chance: Chance) -> None:
        self._settings = settings
        self._chance = chance
        self._wave = 0
        self._waits: Counter[str] = Counter()

    def tables(self, census: Census) -> list[tuple[Sequence[str], Dealer]] | None:
        settings = self._settings
        capped = settings.max_hands is not None and census.clock >= settings.max_hands
        if capped or len(census.available) < 2:
            return [] if census.games else None
        if census.games and settings.waves:
            return []
        self._wave += 1
        rng = self._chance.at("seating", self._wave).rng()
        return [
            (chairs, TournamentDealer(settings, self._chance, chairs, census.clock))
            for chairs in seat_players(census.available, settings.seats, rng, self._waits)
        ]


class TournamentPlan(Plan):
    settings: TournamentSettings

    def __init__(self, seed: str, bots: Sequence[Bot], settings: TournamentSettings) -> None:
        super().__init__(seed, bots)
        self.settings = settings

    def tally(self) -> TournamentTally:
        if len(self.bots) < 2:
            raise InputError("a tournament needs at least two players: add a bot, or --copies 2")
        return TournamentTally(self.seed, self.settings.repeat)

    def expected_hands(self) -> int:
        return 20 * len(self.bots) * self.settings.repeat

    def play(self, recorder: Recorder, progress: Progress | None = None) -> Heat:
        stage = self.stage(recorder)
        stage.register(self.newcomers(self.bots))
        return self.play_on(stage, recorder, progress)

    def stage(self, recorder: Recorder) -> Stage:
        chance = self.chance(recorder.heat.index)
        if recorder.shows_hands:
            recorder.score = lambda record: expected_net(record, chance.at(record.setup.game))
        return Stage(self.settings, chance, recorder, debugging=self.debugging)

    def newcomers(self, bots: Sequence[Bot]) -> list[Newcomer]:
        return [self.newcomer(bot, bot.name, bot.purse or self.settings.purse) for bot in bots]

    def play_on(self, stage: Stage, recorder: Recorder, progress: Progress | None) -> Heat:
        accounts = stage.ledger.accounts

        def tick() -> None:
            if progress:
                progress(stage.ledger.exits, len(self.bots) - 1)

        def heat() -> Heat:
            return recorder.close([(a.name, n, a.purse) for n, a in places(accounts.values())])

        schedule = TournamentSchedule(self.settings, self.chance(recorder.heat.index))
        try:
            stage.run(schedule, self.settings.poll_interval, tick)
        except KeyboardInterrupt:
            raise Interrupted(heat()) from None
        return heat()
