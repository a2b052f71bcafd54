"""One room: its game, its chairs, and who sits in them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from attrs import define

from yokohama.guard.faults import BENCHED, Fault
from yokohama.live.scheduler import normalized
from yokohama.poker.record import HandRecord
from yokohama.poker.table import BETTING_MOVES, DISCARD, Rules, Setup, Stakes
from yokohama.tables.seating import Positions, move_button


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
class RoomPlayer:
    """A person or a bot in a chair. The rooms' file stores these fields by name."""

    id: str  # the player's key
    name: str
    bot: str | None = None  # the name by which it was asked for
    is_resident: bool = False  # a bot that plays on with no person in the room
    missed: int = 0  # turns in a row
    is_leaving: bool = False
    last_seen: float = 0
    is_away: bool = False  # without a connection, and so sitting out
    rebuys: int = 0
    faults: int = 0  # a bot's
    last_fault: str = ""

    @property
    def keeps_room_open(self) -> bool:
        return self.is_resident or not self.bot


@define
class Room:
    """The rooms' file stores these fields by name."""

    game: int
    id: str
    kind: str
    is_public: bool
    chairs: list[RoomPlayer | None]
    hands: int = 0
    last: tuple[int, int] | None = None  # the chairs of the button and the big blind
    rests_until: float = 0

    @property
    def players(self) -> list[RoomPlayer]:
        return [each for each in self.chairs if each]

    def matches(self, kind: str, name: str) -> bool:
        """True if this room suits a request. An empty name asks for any public room."""
        return self.kind == kind and (
            normalized(self.id) == normalized(name) if name else self.is_public
        )

    def seat(self, player: RoomPlayer) -> None:
        """Take the chair farthest from the others, so that a few are spread round the table."""
        size, taken = len(self.chairs), [i for i, each in enumerate(self.chairs) if each]

        def gap(chair: int) -> int:
            return min((min((chair - i) % size, (i - chair) % size) for i in taken), default=1)

        self.chairs[max(range(size), key=gap)] = player

    def unseat(self, player: RoomPlayer) -> None:
        self.chairs[self.chairs.index(player)] = None

    def next_setup(self, purses: Mapping[str, int]) -> tuple[Setup, list[str]]:
        """The next hand for the players in `purses`, and their keys by seat."""
        rules, stakes, seats = GAME_TYPES[self.kind]
        # The button goes by chair, since the player who had it may have left.
        ready = {str(i): each for i, each in enumerate(self.chairs) if each and each.id in purses}
        last = Positions(*map(str, self.last)) if self.last else None
        chairs, button = move_button([str(i) for i in range(seats)], ready, last)
        names = tuple(ready[chair].name for chair in chairs)
        keys = [ready[chair].id for chair in chairs]
        chips = tuple(purses[key] for key in keys)
        return Setup(self.game, self.hands + 1, names, chips, button, stakes, rules), keys

    def played(self, record: HandRecord, faults: Sequence[Fault]) -> None:
        """Note a finished hand: the button's place, people's missed turns and bots' faults."""
        setup, by_name = record.setup, {each.name: each for each in self.players}
        chair_of = {each.name: i for i, each in enumerate(self.chairs) if each}
        positions = Positions.of(setup.names, setup.button)
        self.hands = setup.number
        self.last = chair_of[positions.button], chair_of[positions.big_blind]
        timeouts = {(fault.player, fault.step) for fault in faults if fault.kind == "timeout"}
        for step, action in enumerate(record.history):
            player = by_name[setup.names[action.seat]]
            if action.kind in (*BETTING_MOVES, DISCARD) and not player.bot:
                player.missed = player.missed + 1 if (player.name, step) in timeouts else 0
        for fault in faults:
            if (player := by_name[fault.player]).bot and fault.kind != BENCHED:
                player.faults += 1
                player.last_fault = f"{fault.kind} in {fault.method}"
