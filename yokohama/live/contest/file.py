"""A contest on disk: a stored run of one heat, with all that it takes to carry on."""

import secrets
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from attrs import evolve
from msgspec import Struct

from yokohama.errors import InputError, YokohamaError
from yokohama.experiments.kinds.tournament.tally import Finish
from yokohama.guard.faults import Fault
from yokohama.live.contest.phase import Phase
from yokohama.live.contest.places import PRIZES, Placing, placings, prizes_in_words
from yokohama.live.messages import EntrantKey
from yokohama.live.storage import Documents, sole_use
from yokohama.records.blocks import StoredHand, pack
from yokohama.records.file_format import Header, StoredBot
from yokohama.records.heat import Heat
from yokohama.records.store import Store
from yokohama.schema import structure, unstructure
from yokohama.settings import TournamentSettings
from yokohama.tables.ledger import Account, AccountState, Exit, Ledger
from yokohama.tables.waves import Table, Waves


class ContestProgress(Struct):
    """How far a contest has got, apart from its purses and tables."""

    id: str  # random, so that an open page notices a new contest
    lot: str | None  # the seed of the draw that orders ties. With None they share a place
    phase: Phase = Phase.REGISTERING
    pace: float = 0
    start_at: int | None = None
    games: int = 0  # how many tables have been seated so far
    first_game: int = 0  # of this wave
    faults: dict[str, int] = {}  # by player
    shown: dict[str, int] = {}  # by player, the score of the cards shown on going out
    left: dict[str, int] = {}  # the hand after which each left; 0 if they were removed
    verdict: str = ""  # how any tie for a prize was broken


def open_store(path: Path, settings: TournamentSettings, seed: str | None) -> Store:
    """Open the contest at `path`, or create it. An existing one keeps its settings and seed."""
    if not path.exists():
        Store.create(path, Header("contest", seed or "", unstructure(settings), [])).close()
        path.chmod(0o600)  # it will hold the game_ids, with which prizes are claimed
    with Store(path) as store:
        if store.header.kind != "contest":
            raise InputError(f"{path} holds a {store.header.kind}, not a contest: change --out")
    return Store(path, writing=True)


def unfinished_contests(*folders: Path) -> Iterator[tuple[Path, Store]]:
    """The unfinished contests in `folders` that have players and no server, the newest first."""
    locked = [lock.with_suffix("") for folder in folders for lock in folder.glob("*.lock")]
    served = [path for path in locked if path.is_file()]
    for path in sorted(served, key=lambda each: each.stat().st_mtime, reverse=True):
        with suppress(YokohamaError), Store(path) as store:
            header = store.header
            if header.kind == "contest" and header.bots and not store.contest_ending()[0]:
                with sole_use(path):
                    yield path, store


class ContestFile:
    """Fills `ledger`, `progress`, `waves`, `tables` and `entrants` from the file. The contest
    changes them, and each `save` writes them as they then stand, in one transaction."""

    def __init__(self, store: Store, ledger: Ledger) -> None:
        self._store, self._documents, self._ledger = store, Documents(store.db), ledger
        self.settings = structure(store.header.settings, TournamentSettings)
        self.seed = store.header.seed or None
        self.bots = [bot for bot in store.header.bots if bot.digest]  # entrants have no code
        self.is_new = not self._documents.names()
        self._folded_hands = sum((heat.folded_hands for heat in store.heats(Any)), Counter[str]())
        read, lot = self._documents.read, self.seed or secrets.token_hex(16)
        self.entrants = read("entrants", dict[str, EntrantKey], {})  # by name
        self.progress = read(
            "progress", ContestProgress, ContestProgress(secrets.token_hex(8), lot)
        )
        self.waves = read("waves", Waves, Waves())
        self.tables = read("tables", dict[int, Table], {})  # by game
        ledger.clock = read("clock", int, 0)
        for name, (purse, out) in read("accounts", dict[str, tuple[int, Exit | None]], {}).items():
            state = AccountState.OUT_OF_MONEY if out else AccountState.AVAILABLE
            ledger.accounts[name] = Account(name, purse, state, out)
        for heat in store.heats(list[Finish]):
            for finish in heat.summary:
                ledger.accounts[finish.name].hands = finish.hands

    @property
    def hands(self) -> int:
        return self._store.hands

    def placings(self) -> list[Placing]:
        progress = self.progress
        accounts = [
            evolve(each, exit=Exit(progress.left[name], True, 0)) if name in progress.left else each
            for name, each in self._ledger.accounts.items()
        ]
        return placings(accounts, progress.shown, progress.lot, progress.phase is Phase.OVER)

    def winners(self) -> list[Placing]:
        """Empty until the contest is over. Nobody who was removed, or left, has a prize."""
        placed = self.placings() if self.progress.phase is Phase.OVER else []
        return [x for x in placed if x.place <= PRIZES and x.account.name not in self.progress.left]

    def save(self) -> None:
        with self._saving():
            pass

    def save_roster(self, added: Sequence[StoredBot] = (), removed: str = "") -> None:
        with self._saving():
            self._store.add_bots(added)
            if removed:
                self._store.remove_bot(removed)
            self._documents.write("entrants", self.entrants)

    def save_with_hand(self, hand: StoredHand, faults: Sequence[Fault]) -> None:
        with self._saving():
            numbered = [fault._replace(hand=self.hands + 1) for fault in faults]
            self._store.add_hands(0, [pack([hand])], numbered)
            self._folded_hands.update({each.player for each in faults if each.took_the_move})

    @contextmanager
    def _saving(self) -> Iterator[None]:
        with self._documents.transaction():
            yield
            self._write()
        if self.progress.phase is Phase.OVER:  # empty the -wal file, so the host can copy this one
            with suppress(sqlite3.Error):
                self._store.db.execute("PRAGMA busy_timeout = 1000")
                self._store.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

    def _write(self) -> None:
        documents, accounts = self._documents, self._ledger.accounts
        placed = self.placings()
        self.progress.verdict = prizes_in_words(self.winners())
        documents.write("progress", self.progress)
        documents.write("waves", self.waves)
        documents.write("tables", self.tables)
        documents.write(
            "accounts", {name: (each.purse, each.exit) for name, each in accounts.items()}
        )
        documents.write("clock", self._ledger.clock)
        summary = [(each.name, place, each.purse, each.hands) for place, each, _ in placed]
        faults, folded = Counter(self.progress.faults), self._folded_hands
        self._store.replace_heat(Heat(0, self.hands, summary, faults, folded_hands=folded))
