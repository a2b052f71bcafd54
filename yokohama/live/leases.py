"""Which engine may play which table's hand, and until when."""

import secrets
from collections.abc import Callable, Sequence

from attrs import define

from yokohama.poker.record import HandRecord
from yokohama.poker.table import Setup
from yokohama.tables.ledger import Ledger

LEASE_SECONDS = 4.0  # without word from its engine, after which a hand is void

Clock = Callable[[], float]  # seconds, as from time.monotonic


@define
class Lease:
    id: str
    engine: str  # its topic
    setup: Setup
    keys: Sequence[str]  # by seat
    expires: float


class Leases:
    """Lends players from the ledger for one hand. A table has at most one lease at a time.

    A result counts only while its lease stands, and ends it, so it is settled once however often
    an engine sends it. Leases are not stored, so a restart voids every hand in play.
    """

    def __init__(self, ledger: Ledger, clock: Clock) -> None:
        self._ledger = ledger
        self._clock = clock
        self._by_id: dict[str, Lease] = {}
        self._by_game: dict[int, Lease] = {}

    def get(self, lease_id: str) -> Lease | None:
        return self._by_id.get(lease_id)

    def of_game(self, game: int) -> Lease | None:
        return self._by_game.get(game)

    def grant(self, engine: str, setup: Setup, keys: Sequence[str]) -> Lease | None:
        """A new lease, or None with nothing changed if the table or a player is not free."""
        if setup.game in self._by_game:
            return None
        if len(self._ledger.lend(setup.game, keys)) != len(keys):
            self._ledger.release(setup.game)
            return None
        lease = Lease(secrets.token_hex(8), engine, setup, keys, self._clock() + LEASE_SECONDS)
        self._by_id[lease.id] = self._by_game[setup.game] = lease
        return lease

    def renew(self, lease_id: str) -> bool:
        """Extend a lease. Returns False if it has ended."""
        if lease := self.get(lease_id):
            lease.expires = self._clock() + LEASE_SECONDS
        return lease is not None

    def expired(self) -> list[Lease]:
        """The leases that have run out. They stand until `end` is called."""
        now = self._clock()
        return [lease for lease in self._by_id.values() if now > lease.expires]

    def settle(self, lease: Lease, record: HandRecord) -> bool:
        """Book the result in the ledger, unless it is of another hand than the one leased."""
        return record.setup == lease.setup and self._ledger.settle(record.setup, record.purses)

    def end(self, lease: Lease) -> None:
        del self._by_id[lease.id], self._by_game[lease.setup.game]
        self._ledger.release(lease.setup.game)
