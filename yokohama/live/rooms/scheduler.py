"""Seats people and bots in rooms, and says when each room plays its next hand."""

import secrets
from collections.abc import Iterator, Mapping, Sequence

from yokohama.errors import RunError
from yokohama.guard.faults import Fault, Remark
from yokohama.live import messages
from yokohama.live.messages import WEB, Chair, ReadyHand, RoomSummary, Snapshot, TableUpdate
from yokohama.live.rooms.file import RoomsFile
from yokohama.live.rooms.room import GAME_TYPES, Room, RoomPlayer
from yokohama.live.scheduler import (
    CommandError,
    Scheduler,
    SchedulerContext,
    normalized,
    unused_name,
)
from yokohama.live.server_bots import MAX_BOTS
from yokohama.poker.record import HandRecord
from yokohama.settings import RETRIES
from yokohama.tables.ledger import Account, AccountState

PURSE = 1000
AWAY_SECONDS = 10.0  # without a connection, after which a person sits out
ABSENCE_SECONDS = 300.0  # after which the seat is given up
MISSED_TURNS = 2  # in a row, after which a person sits out
REST_PACES = 3.5  # the pause between hands, as a multiple of --pace. A showdown adds one
MAX_ROOMS = 500


class Rooms(Scheduler):
    """The scheduler of the rooms. A purse is issued on sitting down, and taken back on leaving."""

    def __init__(
        self, context: SchedulerContext, file: RoomsFile, timeout: float, seed: str | None
    ) -> None:
        super().__init__(context)
        self._file = file
        self._timeout = timeout
        self._seed = seed
        self._rooms: dict[int, Room] = {}  # by game
        self._seated: dict[str, tuple[Room, RoomPlayer]] = {}  # by key
        self._web_last_heard = context.clock()
        for room, purses in file.read_rooms():
            self._reopen(room, purses)

    def next_hands(self) -> Iterator[ReadyHand]:
        now = self.context.clock()
        for room in self._rooms.values():
            is_due = not self.context.leases.of_game(room.game) and now >= room.rests_until
            if is_due and (players := self._next_players(room)):
                setup, keys = room.next_setup(self._purses(players))
                yield ReadyHand(
                    setup,
                    keys,
                    self._timeout,
                    RETRIES,
                    self._seed,
                    all_in_stands_pat=True,
                    folds_out_of_turn=True,
                )

    def store_hand(
        self, record: HandRecord, faults: Sequence[Fault], remarks: Sequence[Remark]
    ) -> None:
        room = self._rooms[record.setup.game]
        room.played(record, faults)
        paces = REST_PACES + bool(record.shown)
        room.rests_until = self.context.clock() + paces * self.context.pace
        self._file.save_room(room, self._purses(room.players))

    def lease_ended(self, game: int) -> None:
        room = self._rooms[game]
        for each in room.players:
            if each.is_leaving:
                self._unseat(room, each)
            elif each.bot:
                self._refill_if_empty(each)
        self._changed(room)

    def table_update(self, game: int) -> TableUpdate:
        room = self._rooms[game]
        chairs = [self._chair(each) if each else None for each in room.chairs]
        summary = RoomSummary(
            room.id, room.kind, room.is_public, chairs, bool(self._next_players(room))
        )
        lease = self.context.leases.of_game(game)
        return TableUpdate(game, lease.id if lease else None, not room.players, summary)

    def snapshot(self) -> Snapshot:
        return Snapshot(list(map(self.table_update, self._rooms)), list(self.context.bots_by_name))

    def tick(self) -> None:
        now = self.context.clock()
        for key in self.context.bots.leavers():
            self._leave(key)
        for room in list(self._rooms.values()):
            for each in room.players:
                unseen = 0 if each.bot else now - each.last_seen
                if now - self._web_last_heard > AWAY_SECONDS / 3:
                    each.last_seen = now  # it is the web servers or the broker that are away
                elif each.is_leaving or unseen > ABSENCE_SECONDS:
                    self._leave(each.id)  # again if need be, as the engine may not have heard
                elif unseen > AWAY_SECONDS and not each.is_away:
                    each.is_away = True
                    self._changed(room)

    def handle(self, command: messages.Command) -> messages.Outcome:
        match command:
            case messages.JoinRoom():
                return self._join(command)
            case messages.StillConnected():
                self._web_last_heard = self.context.clock()
                for room, player in filter(None, map(self._seated.get, command.keys)):
                    player.last_seen = self._web_last_heard
                    if player.is_away:
                        player.is_away = False
                        self._changed(room)
            case messages.LeaveRoom():
                self._leave(command.key)
            case messages.SitIn():
                self._sit_in(*self._require_seat(command.key))
            case messages.AddBot():
                room, _ = self._require_seat(command.key)
                self._add_bot(room, command.bot_name, is_resident=False)
            case messages.RemoveBot():
                room, _ = self._require_seat(command.key)
                if any(each.bot and each.id == command.bot_key for each in room.players):
                    self._leave(command.bot_key)
            case messages.RegisterBots():
                return messages.BotsRegistered(self._register(command.bot_names, command.kind))
            case _:
                raise CommandError("this server has rooms, and no contest")
        return messages.Done()

    def _purses(self, players: Sequence[RoomPlayer]) -> dict[str, int]:
        return {each.id: self.accounts[each.id].purse for each in players}

    def _chair(self, player: RoomPlayer) -> Chair:
        return Chair(
            id=player.id,
            name=player.name,
            money=self.accounts[player.id].purse,
            bot=bool(player.bot),
            sitting_out=not self._is_dealt_in(player),
            leaving=player.is_leaving,
            away=player.is_away,
            rebuys=player.rebuys,
            faults=player.faults,
            last_fault=player.last_fault,
        )

    def _next_players(self, room: Room) -> list[RoomPlayer]:
        """Who the next hand would be dealt to. Nobody, if only bots that people added are ready."""
        ready = [each for each in room.players if self._is_dealt_in(each)]
        return ready if len(ready) > 1 and any(each.keeps_room_open for each in ready) else []

    def _is_dealt_in(self, player: RoomPlayer) -> bool:
        is_present = player.missed < MISSED_TURNS and not player.is_away
        return is_present and self.accounts[player.id].purse > 0

    def _require_seat(self, key: str) -> tuple[Room, RoomPlayer]:
        if key not in self._seated:
            raise CommandError("take a seat first")
        return self._seated[key]

    def _join(self, join: messages.JoinRoom) -> messages.RoomJoined:
        if join.key in self._seated:
            room, player = self._seated[join.key]
            if room.matches(join.kind, join.room):
                was_away, player.is_leaving, player.is_away = player.is_away, False, False
                player.last_seen = self.context.clock()
                if join.sits_in:
                    self._sit_in(room, player)
                else:
                    self._changed(room)
                return messages.RoomJoined(room.game, "kept" if was_away else "same")
            self._leave(join.key)
            if join.key in self._seated:
                raise CommandError("your last hand is still being played", is_temporary=True)
        room = self._find_or_open(join.kind, join.room, free_chairs=1)
        self._seat(room, RoomPlayer(join.key, join.name))
        return messages.RoomJoined(room.game, "new")

    def _find_or_open(self, kind: str, name: str, free_chairs: int) -> Room:
        """The room of that name or, with no name, a public one that has the free chairs."""
        for room in self._rooms.values():
            if room.matches(kind, name) and (name or room.chairs.count(None) >= free_chairs):
                return room
        if len(self._rooms) >= MAX_ROOMS:
            raise CommandError(f"the server has its most rooms, {MAX_ROOMS}: join one of them")
        taken = {normalized(room.id) for room in self._rooms.values()}
        game = self._file.next_game()
        while f"public-{game}" in taken:
            game = self._file.next_game()
        room = Room(game, name or f"public-{game}", kind, not name, [None] * GAME_TYPES[kind].seats)
        self._rooms[game] = room
        return room

    def _seat(self, room: Room, player: RoomPlayer) -> None:
        if None not in room.chairs:
            self._free_a_chair(room)
        player.name = unused_name(player.name, [each.name for each in room.players])
        try:
            self._open_account(room, player, PURSE)
        except RunError as error:
            raise CommandError(str(error)) from None
        room.seat(player)
        self._file.issued += PURSE
        self._changed(room)

    def _free_a_chair(self, room: Room) -> None:
        """Unseat whoever has been away longest, so that abandoned seats cannot fill a room."""
        idle = [
            each
            for each in room.players
            if self.accounts[each.id].state is not AccountState.PLAYING
        ]
        away = [each for each in idle if each.is_away]
        if not away:
            raise CommandError("this room is full: try another, or watch")
        self._unseat(room, min(away, key=lambda each: each.last_seen))

    def _open_account(self, room: Room, player: RoomPlayer, purse: int) -> None:
        if player.bot:
            bot = self.context.find_bot(player.bot)
            self.context.bots.add(player.id, player.name, bot, purse, self._timeout)
        player.last_seen = self.context.clock()
        self._seated[player.id] = room, player
        self.accounts[player.id] = Account(player.name, purse)

    def _add_bot(self, room: Room, name: str, is_resident: bool) -> str:
        bot = self.context.find_bot(name)
        if self.context.bots.count >= (most := self.context.bots.limit_for(bot)):
            raise CommandError(f"the server has its most bots, {most}: remove one")
        player = RoomPlayer(f"bot-{secrets.token_hex(6)}", bot.name, name, is_resident)
        self._seat(room, player)
        return player.name

    def _register(self, names: Sequence[str], kind: str) -> list[str]:
        """Seat bots in public rooms, leaving a chair in each for a person."""
        for name in names:
            self.context.find_bot(name)
        if self.context.bots.count + len(names) > MAX_BOTS:
            raise CommandError(f"the server takes at most {MAX_BOTS} bots: register fewer")
        return [
            self._add_bot(self._find_or_open(kind, "", free_chairs=2), name, is_resident=True)
            for name in names
        ]

    def _sit_in(self, room: Room, player: RoomPlayer) -> None:
        player.missed, player.last_seen = 0, self.context.clock()
        self._refill_if_empty(player)
        self._changed(room)

    def _refill_if_empty(self, player: RoomPlayer) -> None:
        if not self.accounts[player.id].purse:
            self.accounts[player.id] = Account(player.name, PURSE)
            self._file.issued += PURSE
            player.rebuys += 1

    def _leave(self, key: str) -> None:
        """A player who is in a hand is folded, and keeps the seat until the lease ends."""
        if key not in self._seated:
            return
        room, player = self._seated[key]
        lease = self.context.leases.of_game(room.game)
        if lease and self.accounts[key].state is AccountState.PLAYING:
            self.context.broker.publish(lease.engine, messages.PlayerLeft(lease.id, key))
            if player.is_leaving:
                return
            player.is_leaving = True
        else:
            self._unseat(room, player)
        self._changed(room)

    def _unseat(self, room: Room, player: RoomPlayer) -> None:
        room.unseat(player)
        purse = self.accounts.pop(player.id).purse
        self._file.issued -= purse
        del self._seated[player.id]
        self.context.bots.remove(player.id, purse)

    def _changed(self, room: Room) -> None:
        """Store and publish a room, and close it if nobody keeps it open."""
        is_wanted = any(each.keeps_room_open for each in room.players)
        if not is_wanted and not self.context.leases.of_game(room.game):
            for each in room.players:
                self._unseat(room, each)
        self._file.save_room(room, self._purses(room.players))
        self.context.broker.publish(WEB, self.table_update(room.game))
        if not room.players:
            del self._rooms[room.game]

    def _reopen(self, room: Room, purses: Mapping[str, int]) -> None:
        self._rooms[room.game] = room
        for each in room.players:
            if each.is_leaving or (each.bot and each.bot not in self.context.bots_by_name):
                room.unseat(each)
                self._file.issued -= purses[each.id]
            else:
                self._open_account(room, each, purses[each.id])
        self.lease_ended(room.game)
