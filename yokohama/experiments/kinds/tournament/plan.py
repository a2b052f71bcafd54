"""A tournament's heats: tables in waves, rising blinds, and places by order of elimination."""

from collections.abc import Sequence

from yokohama.actors.repository import NewPlayer
from yokohama.actors.schedules import TournamentSchedule
from yokohama.actors.system import ActorSystem
from yokohama.bots.entries import Bot
from yokohama.errors import InputError
from yokohama.experiments.kinds.tournament.tally import TournamentTally
from yokohama.experiments.lives import Lives
from yokohama.experiments.plan import HeatInterrupted, Plan, Progress
from yokohama.experiments.recorder import HeatRecorder
from yokohama.records.heat import Heat
from yokohama.settings import TournamentSettings
from yokohama.statistics.luck import AllInLuck
from yokohama.tables.ledger import places


class TournamentPlan(Plan):
    settings: TournamentSettings

    def __init__(self, seed: str, bots: Sequence[Bot], settings: TournamentSettings) -> None:
        super().__init__(seed, bots)
        self.settings = settings

    def tally(self) -> TournamentTally:
        if len(self.bots) < 2:
            raise InputError("a tournament needs at least two players: add a bot, or --copies 2")
        return TournamentTally(self.seed, self.settings)

    def expected_hands(self) -> int:
        return 20 * len(self.bots) * self.settings.repeat

    def play(self, recorder: HeatRecorder, progress: Progress | None = None) -> Heat:
        actors, lives = self.actors(recorder), Lives(recorder.heat, self.settings)
        with lives.playing(self.chance(recorder.heat.index).at("numpy")):
            players = self.new_players(self.bots, lives)
            self.give_lines(recorder.heat.index, players, seated=False)
            actors.register(players)
            return self.play_on(actors, recorder, progress)

    def actors(self, recorder: HeatRecorder) -> ActorSystem:
        chance = self.chance(recorder.heat.index)
        if recorder.shows_hands:
            recorder.score = AllInLuck(chance).adjusted_net
        return ActorSystem(
            self.settings,
            chance,
            recorder,
            tables_overlap=not self.settings.waves,
            debugging=self.debugging,
        )

    def new_players(self, bots: Sequence[Bot], lives: Lives) -> list[NewPlayer]:
        purse = self.settings.purse
        return [NewPlayer(b.name, b.name, b.purse or purse, lives.begin_together(b)) for b in bots]

    def play_on(
        self, actors: ActorSystem, recorder: HeatRecorder, progress: Progress | None
    ) -> Heat:
        accounts = actors.ledger.accounts

        def tick() -> None:
            if progress:
                progress(actors.ledger.exits, len(self.bots) - 1)

        def heat() -> Heat:
            placed = places(accounts.values())
            return recorder.close([(each.name, n, each.purse, each.hands) for n, each in placed])

        schedule = TournamentSchedule(self.settings, self.chance(recorder.heat.index))
        try:
            actors.run(schedule, self.settings.poll_interval, tick)
        except KeyboardInterrupt:
            raise HeatInterrupted(heat()) from None
        return heat()
