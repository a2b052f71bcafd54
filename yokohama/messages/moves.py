"""What a player answers."""

from collections.abc import Iterable

from yokohama.messages.message import Message, described


class Move(Message):
    """What a player answers. Equal moves hash alike, so that they can be the keys of a Mix."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        return Message.__eq__(self, other)  # a compiled class inherits both of these, or neither

    def __hash__(self) -> int:
        # A Discard's cards are left out, because they may be a list.
        return hash((type(self), self.amount)) if isinstance(self, Bet) else hash(type(self))


class Bet(Move):
    """Make my total on this street `amount`. Matching the standing bet exactly is a call."""

    __slots__ = __match_args__ = ("amount",)
    __attrs_attrs__ = described(__slots__)

    def __init__(self, amount: int) -> None:
        self.amount = amount


Raise = Bet


class Discard(Move):
    """Replace these cards. None means stand pat."""

    __slots__ = __match_args__ = ("cards",)
    __attrs_attrs__ = described(__slots__, cards=())

    def __init__(self, cards: Iterable[str] | str = ()) -> None:
        self.cards = cards


class PlainMove(Move):
    """One that has no fields."""

    __slots__ = __match_args__ = ()

    def __init__(self) -> None:
        """Refuses arguments, as in Call(10), which a compiled class would otherwise ignore."""


class Call(PlainMove):
    """Match the standing bet. It checks when nothing is owed."""

    __slots__ = ()


class Check(PlainMove):
    """Pass without betting. Illegal when chips are owed."""

    __slots__ = ()


class Fold(PlainMove):
    """Give up the hand."""

    __slots__ = ()


class AllIn(PlainMove):
    """Bet the whole purse. It calls when raising is closed."""

    __slots__ = ()


class OK(PlainMove):
    """Accept the seat that StartGame offers. Returning None from the hook means the same."""

    __slots__ = ()


class RequestStatus(PlainMove):
    """Have a Status sent to `on_status`, then be asked again."""

    __slots__ = ()


class LeaveGame(PlainMove):
    """Fold, and leave with the purse. In a tournament that is for good."""

    __slots__ = ()
