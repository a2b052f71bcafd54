"""A contest on disk: a stored run of one heat, with all that it takes to carry on."""

import secrets
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypedDict

from attrs import Factory, asdict, define, evolve

from yokohama.errors import InputError, YokohamaError
from yokohama.experiments.kinds.tournament_tally import Finish
from yokohama.guard.faults import Fault
from yokohama.live.contest.places import PRIZES, Placing, placings, prizes_in_words
from yokohama.live.storage import Documents, sole_use
from yokohama.records.blocks import StoredHand, pack
from yokohama.records.file_format import Header, StoredBot
from yokohama.records.heat import Heat
from yokohama.records.store import Store
from yokohama.schema import structure, unstructure
from yokohama.settings import TournamentSettings
from yokohama.tables.ledger import Account, Exit, Ledger, State
from yokohama.tables.seating import Positions
from yokohama.tables.waves import Table, Waves


class Entrant(TypedDict):
    game_id: str
    key_hash: str


@define
class Progress:
    """The file stores these fields by name."""

    is_open: bool = True
    is_started: bool = False
    is_paused: bool = False
    is_over: bool = False
    games: int = 0  # so far
    faults: dict[str, int] = Factory(dict)  # by player
    id: str = Factory(lambda: secrets.token_hex(8))  # by which an open page notices a new contest
    first_game: int = 0  # of this wave
    lot: str = ""  # orders ties. Without it they share a place
    shown: dict[str, int] = Factory(dict)  # the score of the hand with which each went out
    left: dict[str, int] = Factory(dict)  # the hand after which each left; 0 if they were removed
    verdict: str = ""


def open_store(path: Path, settings: TournamentSettings, seed: str | None) -> Store:
    """The settings and the seed are for a new file. One that exists keeps its own."""
    if not path.exists():
        Store.create(path, Header("contest", seed or "", unstructure(settings), [])).close()
        path.chmod(0o600)  # it will hold the game_ids, with which prizes are claimed
    with Store(path) as store:
        if store.header.kind != "contest":
            raise InputError(f"{path} holds a {store.header.kind}, not a contest: change --out")
    return Store(path, writing=True)


def unfinished_contests(*folders: Path) -> Iterator[tuple[Path, Store]]:
    """Those with players and no server, the newest first."""
    found = [path for folder in folders for path in folder.glob("*.sqlite") if path.is_file()]
    served = [path for path in found if Path(f"{path}.lock").exists()]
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
        stored = self._documents.read()
        self.is_new = not stored
        self._folded_hands = sum((heat.folded_hands for heat in store.heats(Any)), Counter[str]())
        self.entrants: dict[str, Entrant] = stored.get("entrants", {})  # by name
        progress = stored.get("progress", {})
        self.waves = Waves(progress.pop("wave", 0), Counter(progress.pop("waits", {})))
        self.waves.big_blinds.update(progress.pop("big_blinds", ()))
        self.progress = Progress(**progress)
        self.tables: dict[int, Table] = {}  # by game
        for game, table in stored.get("tables", {}).items():
            last = table.pop("positions")
            self.tables[int(game)] = Table(**table, positions=Positions(*last) if last else None)
        ledger.clock = stored.get("clock", 0)
        for name, (purse, out) in stored.get("accounts", {}).items():
            state = State.OUT_OF_MONEY if out else State.AVAILABLE
            ledger.accounts[name] = Account(name, purse, state, Exit(*out) if out else None)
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
        return placings(accounts, progress.shown, progress.lot, progress.is_over)

    def winners(self) -> list[Placing]:
        """None until it is over. Nobody who was removed, or left, has a prize."""
        placed = self.placings() if self.progress.is_over else []
        return [x for x in placed if x.place <= PRIZES and x.account.name not in self.progress.left]

    def save(self) -> None:
        with self._documents.transaction():
            self._write()
        self._checkpoint_if_over()

    def save_with_players(self, players: Sequence[StoredBot]) -> None:
        with self._documents.transaction():
            self._store.add_bots(players)
            self._documents.write("entrants", self.entrants)
            self._write()

    def save_without_player(self, name: str) -> None:
        with self._documents.transaction():
            self._store.remove_bot(name)
            self._documents.write("entrants", self.entrants)
            self._write()

    def save_with_hand(self, hand: StoredHand, faults: Sequence[Fault]) -> None:
        store = self._store
        with self._documents.transaction():
            numbered = [fault._replace(hand=store.hands + 1) for fault in faults]
            store.add_hands(0, [pack([hand])], numbered)
            self._folded_hands.update({each.player for each in faults if each.took_the_move})
            self._write()
        self._checkpoint_if_over()

    def _checkpoint_if_over(self) -> None:
        """So that the file is whole by itself, for the host to copy."""
        if self.progress.is_over:
            with suppress(sqlite3.Error):
                self._store.db.execute("PRAGMA busy_timeout = 1000")
                self._store.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

    def _write(self) -> None:
        documents, accounts = self._documents, self._ledger.accounts
        placed = self.placings()
        self.progress.verdict = prizes_in_words(self.winners())
        waves = {"wave": self.waves.count, "waits": self.waves.waits}
        waves["big_blinds"] = sorted(self.waves.big_blinds)
        documents.write("progress", asdict(self.progress) | waves)
        documents.write("tables", {game: asdict(table) for game, table in self.tables.items()})
        documents.write(
            "accounts", {name: (each.purse, each.exit) for name, each in accounts.items()}
        )
        documents.write("clock", self._ledger.clock)
        summary = [(each.name, place, each.purse, each.hands) for place, each, _ in placed]
        faults, folded = Counter(self.progress.faults), self._folded_hands
        self._store.replace_heat(Heat(0, self.hands, summary, faults, folded_hands=folded))
