"""The schedule of a tournament or a contest: who sits together, and for how many hands.

A wave seats everybody who is free at fresh tables. Hands are numbered by a clock that all tables
share: each table counts on from where its wave began, so that the blinds rise together.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from attrs import Factory, define

from yokohama.poker.chance import Chance
from yokohama.poker.table import Setup
from yokohama.settings import TournamentSettings
from yokohama.tables.seating import Positions, move_button, seat_players, spare_big_blinds


@define
class Table:
    """One table of a wave. A contest stores these fields by name."""

    chairs: list[str]  # clockwise, with those who have since gone out
    number: int  # of the last hand that it played
    last_number: int | None  # None plays to a winner
    positions: Positions | None = None  # in the last hand

    def next_setup(
        self, game: int, purses: Mapping[str, int], settings: TournamentSettings
    ) -> Setup | None:
        """The next hand, or None if the game is over. `purses` has those who can still play."""
        if len(purses) < 2 or self.number in (self.last_number, settings.max_hands):
            return None
        names, button = move_button(self.chairs, purses, self.positions)
        chips, number = tuple([purses[name] for name in names]), self.number + 1
        return Setup(game, number, names, chips, button, settings.stakes_at(number), settings.rules)


@define
class Waves:
    count: int = 0  # so far
    waits: Counter[str] = Factory(Counter)  # how often each player has been the odd one out
    big_blinds: set[str] = Factory(set)  # those who posted it in their last hand

    def played(self, table: Table, setup: Setup) -> None:
        table.number, table.positions = setup.number, Positions.of(setup.names, setup.button)
        self.big_blinds.difference_update(setup.names)
        if setup.stakes.big_blind:
            self.big_blinds.add(table.positions.big_blind)

    def seat(
        self, players: Sequence[str], clock: int, settings: TournamentSettings, chance: Chance
    ) -> list[Table]:
        """The next wave. It is empty if too few players are left, or `max_hands` is reached."""
        if len(players) < 2 or (settings.max_hands is not None and clock >= settings.max_hands):
            return []
        self.count += 1
        rng, tables = chance.at("seating", self.count).rng(), []
        seating = seat_players(players, settings.seats, rng, self.waits)
        spare_big_blinds([chairs for chairs in seating if len(chairs) == 2], self.big_blinds)
        for chairs in seating:
            length = settings.hands_in_game(len(chairs))
            tables.append(Table(chairs, clock, None if length is None else clock + length))
        return tables
