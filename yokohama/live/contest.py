"""A contest: a tournament of registered players, stored as a run after every hand."""

import hmac
import json
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from attrs import Factory, asdict, define

from yokohama.actors.journal import Fault, Remark
from yokohama.actors.ledger import Account, Exit, State, places
from yokohama.actors.seating import Positions, move_button, seat_players
from yokohama.bots.entries import Bot
from yokohama.errors import InputError
from yokohama.experiments.roster import recall, stored_bots
from yokohama.experiments.settings import TournamentSettings
from yokohama.live.broker import Message
from yokohama.live.vault import Vault
from yokohama.live.venue import Booking, Premises, Refusal, Venue, unused_name
from yokohama.poker.chance import Chance
from yokohama.poker.luck import expected_net
from yokohama.poker.record import HandRecord
from yokohama.poker.table import Setup
from yokohama.records.blocks import pack
from yokohama.records.store import Store, StoredBot
from yokohama.schema import structure

MAX_ENTRANTS = 1000
ANNOUNCE_SECONDS = 0.4  # between standings in mid-game, which are costly for a large field
REST = 3  # paces between hands


@define
class _Table:
    chairs: list[str]
    number: int  # of the last hand that it played
    last_number: int | None
    positions: list[str] | None = None


@define
class _Progress:
    is_open: bool = True
    is_started: bool = False
    is_paused: bool = False
    is_over: bool = False
    wave: int = 0
    games: int = 0
    waits: dict[str, int] = Factory(dict)
    faults: dict[str, int] = Factory(dict)


class Contest(Venue):
    """Players go by name. The web servers check keys against the hashes that this gives them."""

    def __init__(
        self,
        premises: Premises,
        store: Store,
        bots: Sequence[Bot],
        token: str,
        start_at: int | None,
    ) -> None:
        """`bots` are entered unless the file holds a contest already."""
        super().__init__(premises)
        self._store, self._vault = store, Vault(store.db)
        self._settings = structure(store.header.settings, TournamentSettings)
        self._seed = store.header.seed or None
        self._token = token
        self._start_at = start_at
        self._rests_until: dict[int, float] = {}
        self._now = self._announced = 0.0
        self._is_stale = False
        stored = self._vault.read()
        self._entrants: dict[str, Message] = stored.get("entrants", {})  # game_id and key_hash
        self._progress = _Progress(**stored.get("progress", {}))
        self._tables = {int(game): _Table(**t) for game, t in stored.get("tables", {}).items()}
        premises.ledger.clock = stored.get("clock", 0)
        for name, (purse, out) in stored.get("accounts", {}).items():
            state = State.OUT_OF_MONEY if out else State.AVAILABLE
            self.accounts[name] = Account(name, purse, state, Exit(*out) if out else None)
        given = {bot.name: bot for bot in bots}
        for bot in store.header.bots:
            if not bot.digest or self._progress.is_over:
                continue
            if not bot.spec and bot.name not in given:
                raise InputError(f"{bot.name} was given in Python: give it again in bots=")
            self._host(
                bot.name, recall(bot, self._settings.isolation) if bot.spec else given[bot.name]
            )
        if not stored:
            self._enter_bots(bots)
        self._start_if_full()

    def due(self) -> Iterator[Booking]:
        settings = self._settings
        for game, table in self._tables.items():
            is_idle = game not in self.premises.leases and self._now >= self._rests_until.get(
                game, 0
            )
            if is_idle and not self._progress.is_paused:
                last = Positions(*table.positions) if table.positions else None
                names, button, _ = move_button(table.chairs, self._solvent(table), last)
                purses, number = (
                    tuple(self.accounts[name].purse for name in names),
                    table.number + 1,
                )
                stakes = settings.stakes_at(number)
                setup = Setup(game, number, names, purses, button, stakes, settings.rules)
                yield Booking(setup, names, settings.timeout, settings.retries, self._seed)

    def book(self, record: HandRecord, faults: Sequence[Fault], remarks: Sequence[Remark]) -> None:
        setup, store = record.setup, self._store
        table = self._tables[setup.game]
        table.number, table.positions = setup.number, list(Positions.of(setup.names, setup.button))
        self._rests_until[setup.game] = self._now + REST * self.premises.pace
        if len(self._solvent(table)) < 2 or table.number in (
            table.last_number,
            self._settings.max_hands,
        ):
            del self._tables[setup.game], self._rests_until[setup.game]
        if not self._tables:
            self._next_wave()
        self._progress.faults = dict(
            Counter(self._progress.faults) + Counter(f.player for f in faults)
        )
        adjusted = expected_net(record, Chance.from_seed(self._seed).at("luck", setup.game))
        with self._vault.transaction():
            numbered = [fault._replace(hand=store.hands + 1) for fault in faults]
            store.add_hands(0, [pack([(record, adjusted, tuple(remarks))])], numbered)
            store.hands += 1
            self._save()
        if self._progress.is_over:  # so that the file is whole by itself, for the host to copy
            with suppress(sqlite3.Error):
                store.db.executescript(
                    "PRAGMA busy_timeout = 1000; PRAGMA wal_checkpoint(TRUNCATE)"
                )
        self._is_stale = True

    def released(self, game: int) -> None:
        self.premises.announce(self.table(game))
        if game not in self._tables:
            self._announce()

    def table(self, game: int) -> Message:
        lease = self.premises.lease_id(game)
        return {"type": "table", "game": game, "lease": lease, "ended": game not in self._tables}

    def world(self) -> Message:
        return {
            "tables": list(map(self.table, self._tables)),
            "contest": self._view(),
        } | self._keys()

    def tick(self, now: float) -> None:
        self._now = now
        if self._is_stale and now - self._announced > ANNOUNCE_SECONDS:
            self._announce()

    def handle(self, request: Message) -> Message:
        match request["type"]:
            case "register":
                self._register(request["name"], request["game_id"], request["key_hash"])
                return {}
            case "register-bots":
                bots = list(map(self.wanted_bot, request["bots"]))
                self._require_room(len(bots))
                names = self._enter_bots(bots)
                self._start_if_full()
                return {"names": names}
            case "host":
                if not hmac.compare_digest(ascii(request["token"]), ascii(self._token)):
                    return {"forbidden": True}
                return self._obey(request["command"])
        raise Refusal("this server runs a contest, and has no rooms")

    def _solvent(self, table: _Table) -> list[str]:
        return [name for name in table.chairs if self.accounts[name].purse]

    def _require_room(self, more: int) -> None:
        if not self._progress.is_open:
            raise Refusal("Registration is closed.")
        if len(self.accounts) + more > MAX_ENTRANTS:
            raise Refusal(f"The contest is full: it takes {MAX_ENTRANTS} players.")

    def _register(self, name: str, game_id: str, key_hash: str) -> None:
        self._require_room(1)
        if unused_name(name, list(self.accounts)) != name:
            raise Refusal("That name is taken: choose another.")
        if any(each["game_id"] == game_id for each in self._entrants.values()):
            raise Refusal("That game_id is taken: choose another.")
        self._entrants[name] = {"game_id": game_id, "key_hash": key_hash}
        self.accounts[name] = Account(name, self._settings.purse)
        self._enrol([StoredBot(name, None, "", "{}", None)])
        entry = {"keys": {name: key_hash}, "purse": self._settings.purse}
        self.premises.announce({"type": "keys"} | entry)
        self._start_if_full()

    def _enter_bots(self, bots: Sequence[Bot]) -> list[str]:
        rows = []
        for bot, row in zip(bots, stored_bots(bots)):
            name = unused_name(bot.name, list(self.accounts))
            self.accounts[name] = Account(name, bot.purse or self._settings.purse)
            self._host(name, bot)
            rows.append(row._replace(name=name))
        self._enrol(rows)
        return [row.name for row in rows]

    def _host(self, name: str, bot: Bot) -> None:
        self.premises.bots.add(name, name, bot, self.accounts[name].purse, self._settings.timeout)

    def _enrol(self, rows: Sequence[StoredBot]) -> None:
        with self._vault.transaction():
            self._store.add_bots(rows)
            self._vault.write("entrants", self._entrants)
            self._save()
        self._is_stale = True

    def _start_if_full(self) -> None:
        if (
            self._start_at
            and len(self.accounts) >= self._start_at
            and not self._progress.is_started
        ):
            self._obey("start")

    def _obey(self, command: str) -> Message:
        progress = self._progress
        if command in ("open", "close", "start") and progress.is_started:
            raise Refusal("The contest has started, so registration stays closed.")
        if command in ("open", "close"):
            progress.is_open = command == "open"
        elif command in ("pause", "resume"):
            progress.is_paused = command == "pause"
        elif command == "start":
            if len(self.accounts) < 2:
                raise Refusal("A contest needs two players: wait for another, or add a bot.")
            progress.is_open, progress.is_started = False, True
            self._next_wave()
        elif command != "status":
            raise Refusal("The commands are status, open, close, start, pause and resume.")
        if command != "status":
            with self._vault.transaction():
                self._save()
            self._announce()
        winners = [
            {
                "place": place,
                "name": a.name,
                "game_id": self._entrants.get(a.name, {}).get("game_id"),
            }
            for place, a in places(self.accounts.values())
            if progress.is_over and place <= 3
        ]
        return self._view() | {"winners": winners}

    def _next_wave(self) -> None:
        progress, settings, clock = self._progress, self._settings, self.premises.ledger.clock
        solvent = [name for name, account in self.accounts.items() if account.purse]
        if len(solvent) < 2 or clock >= (settings.max_hands or clock + 1):
            progress.is_over = True
            return
        progress.wave += 1
        rng, waits = (
            Chance.from_seed(self._seed).at("seating", progress.wave).rng(),
            Counter(progress.waits),
        )
        for chairs in seat_players(solvent, settings.seats, rng, waits):
            progress.games += 1
            length = settings.hands_in_game(len(chairs))
            self._tables[progress.games] = _Table(chairs, clock, length and clock + length)
        progress.waits = dict(waits)

    def _save(self) -> None:
        vault, ranked = self._vault, places(self.accounts.values())
        vault.write("progress", asdict(self._progress))
        vault.write("tables", {game: asdict(table) for game, table in self._tables.items()})
        vault.write("accounts", {name: (a.purse, a.exit) for name, a in self.accounts.items()})
        vault.write("clock", self.premises.ledger.clock)
        summary = json.dumps([(a.name, place, a.purse) for place, a in ranked])
        row = self._store.hands, summary, json.dumps(self._progress.faults)
        vault.db.execute("REPLACE INTO heats VALUES (0, ?, ?, ?, '{}')", row)

    def _keys(self) -> Message:
        return {"keys": {name: each["key_hash"] for name, each in self._entrants.items()}}

    def _announce(self) -> None:
        self._is_stale, self._announced = False, self._now
        self.premises.announce({"type": "contest", "contest": self._view()})

    def _view(self) -> Message:
        """All of it is public."""
        progress = self._progress
        game_of = {name: game for game, table in self._tables.items() for name in table.chairs}
        standings = [
            {
                "name": a.name,
                "place": place,
                "purse": a.purse,
                "table": game_of.get(a.name) if a.purse else None,
                "faults": progress.faults.get(a.name, 0),
            }
            for place, a in places(self.accounts.values())
        ]
        stakes = self._settings.stakes_at(self.premises.ledger.clock + 1)
        return {
            "registration_open": progress.is_open,
            "started": progress.is_started,
            "paused": progress.is_paused,
            "game_over": progress.is_over,
            "variant": self._settings.variant,
            "wave": progress.wave,
            "hands": self._store.hands,
            "stakes": stakes._asdict(),
            "standings": standings,
        }
