"""Runs a contest: the host's commands, and waves of tables until it is over."""

import hmac
from collections.abc import Iterator, Sequence

from yokohama.bots.entries import Bot
from yokohama.guard.faults import BENCHED, Fault, Remark
from yokohama.live import messages
from yokohama.live.contest.file import ContestFile
from yokohama.live.contest.phase import CHANGES, Phase
from yokohama.live.contest.places import last_hands_shown
from yokohama.live.contest.roster import Roster
from yokohama.live.contest.summary import ContestStanding, ContestSummary, Winner
from yokohama.live.messages import WEB, ReadyHand, Snapshot, TableUpdate
from yokohama.live.scheduler import CommandError, Scheduler, SchedulerContext
from yokohama.poker.chance import Chance
from yokohama.poker.record import HandRecord
from yokohama.poker.table import Setup
from yokohama.records.blocks import StoredHand
from yokohama.records.store import Store
from yokohama.statistics.luck import AllInLuck

ANNOUNCE_SECONDS = 0.4  # between standings in mid-game, which are costly for a large field
REST_PACES = 3  # the pause between hands, as a multiple of --pace


class Contest(Scheduler):
    """The scheduler of a contest. A player's key in the ledger is their name."""

    def __init__(
        self,
        context: SchedulerContext,
        store: Store,
        bots: Sequence[Bot],
        token: str,
        start_at: int | None = None,
        pace: float | None = None,
    ) -> None:
        """Begin a contest with `bots`, or carry on the one that `store` holds, with its own.

        That one keeps its `start_at` and `pace`, unless new ones are given. If it was playing, it
        comes back paused, so that no team is folded before its client has found the server again.
        """
        super().__init__(context)
        self._file = file = ContestFile(store, context.ledger)
        self._settings, self._seed = file.settings, file.seed
        self._progress, self._tables = file.progress, file.tables
        self._roster = Roster(context, file)
        self._token = token
        self._progress.start_at = start_at or self._progress.start_at
        context.pace = self._progress.pace = self._progress.pace if pace is None else pace
        self._removed: set[str] = set()  # by the host, since this process began
        self._rests_until: dict[int, float] = {}
        self._announced = context.clock()
        self._is_stale = False  # the standings have changed since they were announced
        if file.is_new:
            self._roster.enter_bots(bots)
        elif self._progress.phase is not Phase.OVER:
            self._roster.restart_bots({bot.name: bot for bot in bots})
            self._close_idle_tables()
            if self._progress.phase is Phase.PLAYING:
                self._progress.phase = Phase.PAUSED
            file.save()
        self._start_if_full()

    @property
    def phase(self) -> Phase:
        return self._progress.phase

    def next_hands(self) -> Iterator[ReadyHand]:
        if self._progress.phase is not Phase.PLAYING:
            return
        now, settings, leases = self.context.clock(), self._settings, self.context.leases
        for game in self._tables:
            is_ready = now >= self._rests_until.get(game, 0) and not leases.of_game(game)
            if is_ready and (setup := self._next_setup(game)):
                yield ReadyHand(setup, setup.names, settings.timeout, settings.retries, self._seed)

    def accepts(self, record: HandRecord) -> bool:
        """A removed team is folded at its next turn. It may get none, as when it is all-in, and
        then a hand that it wins is void."""
        winners = {record.setup.names[seat] for award in record.awards for seat in award.winners}
        return not winners & self._removed

    def store_hand(
        self, record: HandRecord, faults: Sequence[Fault], remarks: Sequence[Remark]
    ) -> None:
        setup, progress = record.setup, self._progress
        self._file.waves.played(self._tables[setup.game], setup)
        self._rest(setup.game)
        self._close_if_played_out(setup.game)
        progress.shown.update(last_hands_shown(record))
        for fault in faults:
            if fault.kind != BENCHED:
                progress.faults[fault.player] = progress.faults.get(fault.player, 0) + 1
        adjusted = AllInLuck(Chance.from_seed(self._seed).at("luck")).adjusted_net(record)
        self._file.save_with_hand(StoredHand(record, adjusted, tuple(remarks)), faults)
        self._is_stale = True

    def lease_ended(self, game: int) -> None:
        self.context.broker.publish(WEB, self.table_update(game))
        if game not in self._tables:
            self._announce()
        elif self._progress.left:  # a void hand may have been all that kept the table open
            self._close_idle_tables()

    def table_update(self, game: int) -> TableUpdate:
        lease = held.id if (held := self.context.leases.of_game(game)) else None
        if game not in self._tables:
            return TableUpdate(game, lease, is_closed=True)
        return TableUpdate(game, lease, wave=self._file.waves.count, number=self._number(game))

    def snapshot(self) -> Snapshot:
        return Snapshot(
            list(map(self.table_update, self._tables)),
            contest=self._summary(),
            keys=self._file.entrants,
            settings=self._settings,
        )

    def tick(self) -> None:
        self._fold_removed()  # again, as the engine may not have heard
        for name in self.context.bots.leavers():
            self.context.bots.remove(name, self.accounts[name].purse)
            if self._is_in(name) and self._progress.phase is not Phase.OVER:
                self._take_out(name, self.context.ledger.clock)
        if self._is_stale and self.context.clock() - self._announced > ANNOUNCE_SECONDS:
            self._announce()

    def handle(self, command: messages.Command) -> messages.Outcome:
        match command:
            case messages.StillConnected():
                self._roster.heard_from(command.keys)
                return messages.Done()
            case messages.RegisterEntrant():
                self._roster.register(command.name, command.game_id, command.key_hash)
                self._start_if_full()
                return messages.Done()
            case messages.RegisterBots():
                bots = list(map(self.context.find_bot, command.bot_names))
                self._roster.require_places(len(bots))
                names = self._roster.enter_bots(bots)
                self._start_if_full()
                return messages.BotsRegistered(names)
            case messages.HostCommand():
                if not hmac.compare_digest(ascii(command.token), ascii(self._token)):
                    return messages.WrongToken()
                if command.command == "remove":
                    self._remove(command.name)
                elif command.command == "new-key":
                    self._roster.replace_key(command.name, command.key_hash)
                elif command.command != "status":
                    self._change_phase(command.command)
                return messages.HostReport(self._summary(), self._winners(), self._roster.lines())
        raise CommandError("this server runs a contest, and has no rooms")

    def _is_in(self, name: str) -> bool:
        return self.accounts[name].purse > 0 and name not in self._progress.left

    def _number(self, game: int) -> int:
        return game - self._progress.first_game + 1

    def _next_setup(self, game: int) -> Setup | None:
        table = self._tables[game]
        purses = {name: self.accounts[name].purse for name in table.chairs if self._is_in(name)}
        return table.next_setup(game, purses, self._settings)

    def _rest(self, game: int) -> None:
        self._rests_until[game] = self.context.clock() + REST_PACES * self.context.pace

    def _start_if_full(self) -> None:
        self._is_stale = True
        is_full = self._progress.start_at and len(self.accounts) >= self._progress.start_at
        if is_full and not self._progress.phase.has_started:
            self._change_phase("start")

    def _change_phase(self, command: str) -> None:
        if command not in CHANGES:
            raise CommandError(f"The commands are status, {', '.join(CHANGES)}, remove, new-key.")
        (allowed_in, leads_to), now = CHANGES[command], self._progress.phase
        if now not in allowed_in:
            why = "is over" if now is Phase.OVER else "has not started"
            why = "has started" if now in (Phase.PLAYING, Phase.PAUSED) else why
            raise CommandError(f"The contest {why}, so {command} is not possible.")
        if command == "start" and len(self.accounts) < 2:
            raise CommandError("A contest needs two players: wait for another, or add a bot.")
        self._progress.phase = leads_to
        if command == "start":
            self._next_wave()
        self._file.save()
        self._announce()

    def _remove(self, name: str) -> None:
        if name not in self.accounts:
            raise CommandError("No player has that name: give it as the standings do.")
        if self._progress.phase is Phase.OVER:
            raise CommandError("The contest is over, so its places stand.")
        if self._progress.phase.has_started:
            self._removed.add(name)
            self._fold_removed()
            self._take_out(name, 0)
        else:
            self._roster.forget(name)
            self.context.broker.publish(WEB, self.snapshot())

    def _fold_removed(self) -> None:
        for lease in filter(None, map(self.context.leases.of_game, self._tables)):
            for name in self._removed.intersection(lease.keys):
                self.context.broker.publish(lease.engine, messages.PlayerLeft(lease.id, name))

    def _take_out(self, name: str, hand: int) -> None:
        """Deal them no more hands, and place them as if they had gone out after `hand`."""
        self._progress.left[name] = hand
        self._file.save()
        self._close_idle_tables()
        self._announce()

    def _close_idle_tables(self) -> None:
        for game in list(self._tables):
            if not self.context.leases.of_game(game) and self._close_if_played_out(game):
                self._file.save()
                self.context.broker.publish(WEB, self.table_update(game))
                self._announce()

    def _close_if_played_out(self, game: int) -> bool:
        if self._next_setup(game):
            return False
        del self._tables[game]
        self._rests_until.pop(game, None)
        if not self._tables:
            self._next_wave()
            for each in self._tables:
                self._rest(each)
        return True

    def _next_wave(self) -> None:
        progress, players = self._progress, list(filter(self._is_in, self.accounts))
        hand_count, chance = self.context.ledger.clock, Chance.from_seed(self._seed)
        tables = self._file.waves.seat(players, hand_count, self._settings, chance)
        progress.first_game = progress.games + 1
        if not tables:
            progress.phase = Phase.OVER
        for table in tables:
            progress.games += 1
            self._tables[progress.games] = table

    def _winners(self) -> list[Winner]:
        return [
            Winner(place, account.name, self._roster.game_id(account.name), tie_break)
            for place, account, tie_break in self._file.winners()
        ]

    def _announce(self) -> None:
        self._is_stale, self._announced = False, self.context.clock()
        self.context.broker.publish(WEB, messages.ContestUpdate(self._summary()))

    def _summary(self) -> ContestSummary:
        progress = self._progress
        table_of = {
            name: self._number(game)
            for game, table in self._tables.items()
            for name in filter(self._is_in, table.chairs)
        }
        standings = [
            ContestStanding(
                name=account.name,
                place=place,
                purse=account.purse,
                table=table_of.get(account.name),
                faults=progress.faults.get(account.name, 0),
                left=account.name in progress.left,
                tie_break=tie_break,
            )
            for place, account, tie_break in self._file.placings()
        ]
        return ContestSummary(
            id=progress.id,
            phase=progress.phase,
            variant=self._settings.variant,
            wave=self._file.waves.count,
            hands=self._file.hands,
            stakes=self._settings.stakes_at(self.context.ledger.clock + 1)._asdict(),
            standings=standings,
        )
