"""One room: its game, its chairs, and who sits in them."""

from time import monotonic
from typing import NamedTuple

from attrs import Factory, define

from yokohama.poker.table import Rules, Stakes


class GameType(NamedTuple):
    rules: Rules
    stakes: Stakes
    seats: int


GAME_TYPES = {
    "texas-holdem": GameType(Rules(), Stakes(5, 10), 9),
    "traditional": GameType(Rules("draw", max_discards=4), Stakes(0, 0, 10), 6),
}
KIND_OF = {game.rules.variant: kind for kind, game in GAME_TYPES.items()}


@define
class Sitter:
    id: str
    name: str
    bot: str | None = None
    is_resident: bool = False  # a bot that plays on with no person in the room
    missed: int = 0
    is_leaving: bool = False
    seen: float = Factory(monotonic)

    @property
    def keeps_room_open(self) -> bool:
        return self.is_resident or not self.bot


@define
class Room:
    game: int
    id: str
    kind: str
    is_public: bool
    chairs: list[Sitter | None]
    hands: int = 0
    last: tuple[int, int] | None = None  # the chairs of the button and the big blind
    rests_until: float = 0

    @property
    def sitters(self) -> list[Sitter]:
        return [each for each in self.chairs if each]

    def seat(self, sitter: Sitter) -> None:
        """As far as can be from the others, so that a few players are spread round the table."""
        size, taken = len(self.chairs), [i for i, each in enumerate(self.chairs) if each]

        def gap(chair: int) -> int:
            return min((min((chair - i) % size, (i - chair) % size) for i in taken), default=1)

        self.chairs[max(range(size), key=gap)] = sitter
