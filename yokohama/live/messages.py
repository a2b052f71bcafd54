"""Every message between the repository, the engines and the web servers, and its JSON form.

A message may be lost at any time, so most say how things stand rather than what changed, and are
repeated. After changing one, raise `VERSION`.

A player's key is the id of a seat in the rooms, and the player's name in a contest.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, Literal, Self

import msgspec
from msgspec.structs import replace

from yokohama.cards.card import Cards
from yokohama.guard.faults import Fault
from yokohama.live.contest.summary import ContestSummary, RosterLine, Winner
from yokohama.messages import NextDraw, NextMove
from yokohama.poker.hand import Hand
from yokohama.poker.plain import read_card, to_json
from yokohama.poker.record import HandRecord
from yokohama.poker.seats import seats_after
from yokohama.poker.table import History, Seat, Setup, Street
from yokohama.records.scenes import Scene, last_scene, scene
from yokohama.settings import TournamentSettings
from yokohama.text import encodable

VERSION = 4  # part of each Redis channel's name, so that different versions do not mix

# The topics. Each engine, web server and `register` command also has one of its own.
REPOSITORY = "repository"
WEB = "web"  # every web server hears it


class _Part(msgspec.Struct, frozen=True):
    """A value within a message."""


class _LiveMessage(msgspec.Struct, frozen=True, tag=True):
    """Its JSON carries the name of its class."""


# From an engine to the web servers


class Turn(_Part, frozen=True, kw_only=True):
    """A question that awaits a move. Asking again makes a new one."""

    id: str
    seat: int
    timeout: float
    ends: float  # in seconds since the epoch
    reason: str = ""  # why the last move was refused, without the list of legal moves
    drawing: bool = False
    to_call: int = 0
    can_raise: bool = False
    min_bet: int = 0
    max_bet: int = 0

    @classmethod
    def at(cls, spot: NextMove | NextDraw, id: str, ends: float, reason: str) -> Self:
        turn = cls(id=id, seat=spot.seat, timeout=spot.timeout, ends=ends, reason=reason)
        if isinstance(spot, NextDraw):
            return replace(turn, drawing=True)
        offer = {"to_call": spot.to_call, "min_bet": spot.min_bet, "max_bet": spot.max_bet}
        return replace(turn, can_raise=spot.can_raise, **offer)


class ForcedFold(_Part, frozen=True):
    """A player was folded for a fault."""

    name: str
    step: int  # the fold's place in the history
    reason: str  # without the list of legal moves
    kind: str  # of fault. The other players are told only this


class HandUpdate(_LiveMessage, frozen=True, kw_only=True, eq=False, dict=True):
    """A hand so far. It has every hidden card, so no client gets it unfiltered.

    The repository sends the last one, which has `record`, once it has stored the result.
    """

    lease: str
    engine: str  # its topic
    keys: Sequence[str]  # by seat
    setup: Setup
    history: History
    street: Street
    board: Cards
    cards: list[Cards]  # by seat
    left: list[str] = []  # the keys of those who have left the table
    forced_folds: list[ForcedFold] = []
    turn: Turn | None = None
    record: HandRecord | None = None

    @classmethod
    def of(
        cls, hand: Hand, lease: str, engine: str, keys: Sequence[str], turn: Turn | None = None
    ) -> Self:
        return cls(
            lease=lease,
            engine=engine,
            keys=keys,
            setup=hand.setup,
            history=hand.history,
            street=hand.street,
            board=hand.board,
            cards=list(hand.cards),
            turn=turn,
        )

    @cached_property
    def seats(self) -> tuple[Seat, ...]:
        return seats_after(self.setup, self.history, self.street)

    @cached_property
    def scene(self) -> Scene:
        """What anybody may see."""
        if self.record:
            return last_scene(self.record, self.record.shown)
        turn = self.turn.seat if self.turn else None
        return scene(self.setup, self.history, self.street, self.board, {}, turn)

    def turn_of(self, key: str) -> Turn | None:
        return self.turn if self.turn and self.keys[self.turn.seat] == key else None


# From an engine to the repository


class HandResult(_Part, frozen=True):
    hand: HandUpdate
    faults: list[Fault]


class EnginePoll(_LiveMessage, frozen=True):
    """Renews leases, reports hands, and asks for more. `PollReply` answers it."""

    engine: str
    playing: list[str] = []  # leases
    results: dict[str, HandResult | None] = {}  # by lease; None for a void hand


class BotMessage(_LiveMessage, frozen=True, kw_only=True):
    """A notice or a question for a bot that runs in the repository."""

    engine: str
    lease: str
    key: str
    turn: str | None  # None for a notice. `PlayerMove` answers a question
    purse: int
    number: int  # of the hand
    step: int  # how many actions the hand has so far
    message: list[Any]  # written and read by guard/wire.py, as for an isolated bot


# To an engine


class ReadyHand(_Part, frozen=True):
    """A hand that a scheduler wants played."""

    setup: Setup
    keys: Sequence[str]  # by seat
    timeout: float
    retries: int
    seed: str | None
    all_in_stands_pat: bool = False  # at the draw, in place of being folded for giving no answer
    folds_out_of_turn: bool = False  # a player who has left. A hand that is stored must keep turns


class Grant(ReadyHand, frozen=True, kw_only=True):
    """A lease on such a hand."""

    lease: str
    bots: dict[str, list[str]]  # by key: the notices that each of the repository's bots wants
    pace: float


class PollReply(_LiveMessage, frozen=True):
    grants: list[Grant]
    ended: list[str]  # leases for the engine to forget


class PlayerMove(_LiveMessage, frozen=True):
    """From a web server, or from the repository for one of its bots."""

    lease: str
    key: str
    turn: str
    move: Sequence[Any] | None  # written and checked by guard/wire.py
    fault: Fault | None = None  # in place of a bot's move


class PlayerLeft(_LiveMessage, frozen=True):
    """From the repository: fold this player."""

    lease: str
    key: str


# From the repository to the web servers


class Chair(_Part, frozen=True, kw_only=True):
    """A player in a room. Clients get it field for field, so the names are public."""

    id: str
    name: str
    money: int
    bot: bool
    sitting_out: bool
    leaving: bool
    away: bool
    rebuys: int
    faults: int
    last_fault: str  # its kind and method. The detail could give away cards


class RoomSummary(_Part, frozen=True):
    id: str
    kind: str
    is_public: bool
    chairs: list[Chair | None]
    can_deal: bool  # enough of its players are ready for another hand


class TableUpdate(_LiveMessage, frozen=True):
    game: int
    lease: str | None
    is_closed: bool = False
    room: RoomSummary | None = None  # None in a contest
    wave: int = 0  # of a contest
    number: int = 0  # within the wave


class ContestUpdate(_LiveMessage, frozen=True):
    contest: ContestSummary


class EntrantKey(_Part, frozen=True):
    game_id: str
    key_hash: str


class EntrantKeyed(_LiveMessage, frozen=True):
    """An entrant is new, or has a new key."""

    name: str
    key: EntrantKey
    purse: int


class Snapshot(_LiveMessage, frozen=True):
    """All that a web server needs to know. It makes up for any update that was lost."""

    tables: list[TableUpdate]
    bot_names: list[str] = []  # the bots that can be added to a room
    contest: ContestSummary | None = None
    keys: dict[str, EntrantKey] = {}  # by entrant
    settings: TournamentSettings | None = None  # the contest's


# Between web servers, since an entrant's next request may go to another


class TurnSeen(_LiveMessage, frozen=True):
    """An entrant may play only a turn that a poll has shown them, and only once."""

    server: str
    name: str
    turn: str
    is_played: bool  # or else it was only shown


# Commands: from a web server, or from `register`, to the repository


class SendSnapshot(_LiveMessage, frozen=True):
    """From a web server that has just started."""


class JoinRoom(_LiveMessage, frozen=True):
    key: str
    name: str
    kind: str
    room: str  # empty for any public room
    sits_in: bool = True  # a player who already has the seat, with new chips if they have none


class LeaveRoom(_LiveMessage, frozen=True):
    key: str


class StillConnected(_LiveMessage, frozen=True):
    """Each web server sends this every second, even with no keys."""

    keys: list[str]  # of the connected; in a contest, of those who polled in that second


class SitIn(_LiveMessage, frozen=True):
    key: str


class AddBot(_LiveMessage, frozen=True):
    key: str  # of the player who asks
    bot_name: str


class RemoveBot(_LiveMessage, frozen=True):
    key: str  # of the player who asks
    bot_key: str


class RegisterBots(_LiveMessage, frozen=True):
    bot_names: list[str]
    kind: str  # of room


class RegisterEntrant(_LiveMessage, frozen=True):
    name: str
    game_id: str
    key_hash: str


class HostCommand(_LiveMessage, frozen=True):
    token: str
    command: str
    name: str = ""  # of the player that it is about
    key_hash: str = ""  # for new-key


RoomCommand = JoinRoom | LeaveRoom | StillConnected | SitIn | AddBot | RemoveBot
Command = RoomCommand | RegisterBots | RegisterEntrant | HostCommand


class CommandRequest(_LiveMessage, frozen=True):
    """A command whose sender wants a `CommandReply`, on the topic `reply_to`."""

    reply_to: str
    id: int
    command: Command


# The outcomes of commands


class Done(_LiveMessage, frozen=True):
    """The command was carried out, and there is nothing to add."""


class Refused(_LiveMessage, frozen=True):
    reason: str  # for the person who asked
    is_temporary: bool = False  # the same command will soon work


class WrongToken(_LiveMessage, frozen=True):
    """A `HostCommand` did not carry the host's token."""


class RoomJoined(_LiveMessage, frozen=True):
    game: int
    seat: Literal["new", "kept", "same"]  # "kept" if its player had been away, and sat out


class BotsRegistered(_LiveMessage, frozen=True):
    names: list[str]


class HostReport(_LiveMessage, frozen=True):
    contest: ContestSummary
    winners: list[Winner]  # empty until the contest is over
    entrants: list[RosterLine]


Outcome = Done | Refused | WrongToken | RoomJoined | BotsRegistered | HostReport


class CommandReply(_LiveMessage, frozen=True):
    id: int
    outcome: Outcome


ToRepository = EnginePoll | BotMessage | SendSnapshot | CommandRequest | LeaveRoom | StillConnected
ToEngine = PollReply | PlayerMove | PlayerLeft
ToWeb = HandUpdate | TableUpdate | ContestUpdate | EntrantKeyed | Snapshot | TurnSeen
Message = ToRepository | ToEngine | ToWeb | CommandReply

# JSON, because stakes can outgrow MessagePack's 64 bits.
_decoder: msgspec.json.Decoder[Message] = msgspec.json.Decoder(Message, dec_hook=read_card)


def encode(message: Message) -> bytes:
    try:
        return to_json(message)
    except UnicodeEncodeError:  # msgspec takes no lone surrogate, which a user or a bot may send
        return to_json(_escaped(msgspec.to_builtins(message, enc_hook=str.__str__)))


def decode(data: bytes) -> Message:
    """Raises msgspec.DecodeError or UnicodeDecodeError if `data` is not one of these messages."""
    return _decoder.decode(data)


def _escaped(value: object) -> object:
    if isinstance(value, str):
        return encodable(value)
    if isinstance(value, list | tuple):
        return [_escaped(each) for each in value]
    if isinstance(value, dict):
        return {_escaped(key): _escaped(each) for key, each in value.items()}
    return value
