"""Random streams that belong to a seat of a deal, so that whoever holds it draws the same numbers.

Each seat has a secret key. Every call to its bot has an address, mixed from that key and the
call's place in the hand, and the address is where a SplitMix64 generator starts. A bot could work
back to its own seat's key, but keys are one-way hashes and tell nothing of each other or the deck.
"""

import random
from operator import index
from typing import Any

NO_ADDRESS = 0

_ALL_64 = 2**64 - 1
_STEP = 0x9E3779B97F4A7C15
_FIRST = 0xBF58476D1CE4E5B9
_SECOND = 0x94D049BB133111EB


def mix(bits: int) -> int:
    bits = ((bits ^ bits >> 30) * _FIRST) & _ALL_64
    bits = ((bits ^ bits >> 27) * _SECOND) & _ALL_64
    return bits ^ bits >> 31


def address_of(key: int, purpose: int, street: int, count: int, attempt: int) -> int:
    """`count` is of the street's actions for a question, and of its like notices for a notice."""
    return mix(key ^ mix(count << 24 | attempt << 12 | street << 6 | purpose)) | 1


class Cursor:
    """Where a bot is in its streams. Without an address, it draws from the instance's `own`."""

    def __init__(self, own: random.Random) -> None:
        self.own = own
        self.is_kept = False  # the bot has seeded its rng, and keeps that stream
        self.move_to(NO_ADDRESS)

    def move_to(self, address: int) -> None:
        self.address = self._state = address
        self.is_shared = address != 0 and not self.is_kept
        self.is_saved = False  # the bot has taken the state since this move
        if not self.is_kept:
            self.gauss_next: float | None = None

    def random(self) -> float:
        if not self.is_shared:
            return self.own.random()
        return (self._next() >> 11) / 9007199254740992.0

    def getrandbits(self, k: int, /) -> int:
        if not self.is_shared:
            return self.own.getrandbits(k)
        count = index(k)
        if count < 0:
            raise ValueError("number of bits must be non-negative")
        if count <= 64:
            return self._next() >> 64 - count if count else 0
        words = b"".join([self._next().to_bytes(8, "big") for _ in range((count + 63) // 64)])
        return int.from_bytes(words, "big") >> 8 * len(words) - count

    def _next(self) -> int:
        self._state = (self._state + _STEP) & _ALL_64
        return mix(self._state)


class SharedRandom(random.Random):
    """A bot's `rng` in a match. It copies and pickles as a plain Random with the same numbers."""

    def __init__(self, own: random.Random) -> None:
        self.cursor = cursor = Cursor(own)
        # All of Random's other methods are built on these two.
        vars(self).update(random=cursor.random, getrandbits=cursor.getrandbits)

    @property
    def gauss_next(self) -> float | None:
        """The spare number of `gauss`, which must not pass from one stream to the next."""
        return self.cursor.gauss_next

    @gauss_next.setter
    def gauss_next(self, value: float | None) -> None:
        self.cursor.gauss_next = value

    def seed(self, a: Any = None, version: int = 2) -> None:
        cursor = self.cursor
        cursor.own.seed(a, version)
        cursor.is_kept, cursor.is_shared, cursor.gauss_next = True, False, None

    def getstate(self) -> tuple[Any, ...]:
        """Any Random must take the state, so the rest of this call is drawn from a plain one."""
        cursor = self.cursor
        if cursor.is_shared:
            cursor.own.seed(cursor.getrandbits(64))
        cursor.is_shared, cursor.is_saved = False, True
        return *cursor.own.getstate()[:2], cursor.gauss_next

    def setstate(self, state: tuple[Any, ...]) -> None:
        """It counts as seeding, unless the bot is going back to a state saved in this call."""
        cursor = self.cursor
        cursor.own.setstate(state)
        cursor.is_kept = cursor.is_kept or not cursor.is_saved
        cursor.is_shared, cursor.gauss_next = False, state[2]

    def __reduce__(self) -> tuple[Any, ...]:
        return random.Random, (), self.getstate()
