"""A contest's places. Each prize needs one winner, so ties are broken."""

from collections.abc import Iterable, Mapping
from hashlib import sha256
from itertools import groupby
from typing import NamedTuple

from yokohama.cards.card import mask_of
from yokohama.poker.record import HandRecord
from yokohama.poker.variants import variant_of
from yokohama.tables.ledger import Account, places

BY_HAND, BY_LOT = "the better hand shown", "lot"
PRIZES = 3


class Placing(NamedTuple):
    place: int
    account: Account
    tie_break: str = ""  # BY_HAND or BY_LOT, if the place was a tie


def last_hands_shown(record: HandRecord) -> dict[str, int]:
    """The scores of those who went out in this hand's showdown, by name."""
    score, board = variant_of(record.setup).ranking(record.setup.rules), mask_of(record.board)
    return {
        record.setup.names[seat]: score(mask_of(record.cards(seat)), board)
        for seat in record.shown
        if not record.purses[seat]
    }


def placings(
    accounts: Iterable[Account], shown: Mapping[str, int], lot: str | None, is_over: bool
) -> list[Placing]:
    """Everybody's place. A tie goes by the scores in `shown`, then by a draw seeded with `lot`.

    Equals share a place while they are still playing, or if there is no `lot`.
    """

    def merit(account: Account) -> tuple[int, bytes]:
        return shown.get(account.name, -1), sha256(f"{lot}/{account.name}".encode()).digest()

    placed: list[Placing] = []
    for place, group in groupby(places(accounts), key=lambda each: each[0]):
        equals = [account for _, account in group]
        if not lot or len(equals) == 1 or not (is_over or equals[0].exit):
            placed += [Placing(place, account) for account in equals]
            continue
        equals.sort(key=merit, reverse=True)
        for _, same in groupby(equals, key=lambda each: shown.get(each.name)):
            tied = list(same)
            how = BY_HAND if len(tied) == 1 else BY_LOT
            placed += [Placing(len(placed) + i, each, how) for i, each in enumerate(tied, 1)]
    return placed


def prizes_in_words(placed: Iterable[Placing]) -> str:
    """How any prize that was a tie was decided."""
    return " ".join(
        f"{account.name} has place {place} by {how}." for place, account, how in placed if how
    )
