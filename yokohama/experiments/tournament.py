"""A tournament: tables in waves, rising blinds, and places by order of elimination."""

from collections import Counter
from collections.abc import Mapping, Sequence

from yokohama.actors.repository import Census
from yokohama.actors.seating import Positions, move_button, seat_players
from yokohama.actors.table import Dealer
from yokohama.experiments.settings import TournamentSettings
from yokohama.poker.chance import Chance
from yokohama.poker.hand import Deck
from yokohama.poker.table import Setup
from yokohama.poker.variants import VARIANTS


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
