"""How a run that is scored in bb/100 is cut into tables and heats."""

import math
from collections.abc import Sequence
from itertools import combinations

from yokohama.errors import InputError
from yokohama.poker.chance import Chance, heat_chance
from yokohama.settings import MatchSettings

MAX_TABLES = 2000


class HeatLayout:
    """Heats take the tables in turn. A round is one heat at each table."""

    def __init__(
        self,
        names: Sequence[str],
        each: int,
        seats: int,
        hands: int,
        settings: MatchSettings,
        most: int = MAX_TABLES,
    ) -> None:
        """Each combination of `each` of `names` gets a table, and the tables share `hands` equally.

        Raises InputError if that makes more than `most` tables.
        """
        if math.comb(len(names), each) > most:
            raise InputError(
                f"{len(names)} bots at {seats} seats make over {most:,} tables: try --seats 2"
            )
        self.tables = list(combinations(names, each))
        self.seats = seats
        self.rotations = seats if settings.duplicate else 1
        self.deals = -(-hands // (self.rotations * len(self.tables)))  # at each table
        self._heat_size = settings.heat_size
        if settings.whole_games:
            self.deals += -self.deals % self._heat_size
        self.heats = -(-self.deals // self._heat_size) * len(self.tables)
        self.whole_heats = self.deals // self._heat_size * len(self.tables)

    def chance(self, seed: str, heat: int) -> Chance:
        """Where a heat's cards and random numbers come from."""
        return heat_chance(seed, heat)

    def heat(self, index: int) -> tuple[tuple[str, ...], int]:
        """Who plays in a heat, and how many deals."""
        rounds, table = divmod(index, len(self.tables))
        return self.tables[table], min(self._heat_size, self.deals - rounds * self._heat_size)
