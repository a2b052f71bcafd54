"""The repository as a service: the one authority on purses, for any number of engines."""

import logging
from itertools import islice

from msgspec.structs import asdict

from yokohama import logs
from yokohama.live import messages
from yokohama.live.leases import Lease
from yokohama.live.messages import REPOSITORY, WEB, EnginePoll, Grant, Message, PollReply, ReadyHand
from yokohama.live.scheduler import CommandError, Scheduler
from yokohama.live.service_actor import ServiceActor, Tick
from yokohama.runtime.base import Runtime

TICK_SECONDS = 0.1
SNAPSHOT_SECONDS = 2.0
MAX_GRANTS = 8  # for one poll, so that engines share the tables


class LiveRepository(ServiceActor):
    """Runs a RepositoryService on one thread."""

    def __init__(self, runtime: Runtime, scheduler: Scheduler) -> None:
        self._service = RepositoryService(scheduler)
        self.serve(runtime, scheduler.context.broker, REPOSITORY, TICK_SECONDS)

    def handle(self, message: Message | Tick) -> None:
        if isinstance(message, Tick):
            self._service.tick()
        else:
            self._service.receive(message)


class RepositoryService:
    """Leases the scheduler's hands to engines, settles their results, and passes on commands."""

    def __init__(self, scheduler: Scheduler) -> None:
        self._scheduler = scheduler
        self._context = scheduler.context
        self._broker = scheduler.context.broker
        self._leases = scheduler.context.leases
        self._next_snapshot = self._context.clock()

    def receive(self, message: Message) -> None:
        match message:
            case EnginePoll():
                self._broker.publish(message.engine, self._poll(message))
            case messages.BotMessage():
                self._context.bots.deliver(message)
            case messages.SendSnapshot():
                self._send_snapshot()
            case messages.CommandRequest():
                reply = messages.CommandReply(message.id, self._handle(message.command))
                self._broker.publish(message.reply_to, reply)
            case messages.LeaveRoom() | messages.StillConnected():
                self._handle(message)

    def tick(self) -> None:
        for lease in self._leases.expired():
            self._end(lease, None)
        self._scheduler.tick()
        if self._context.clock() >= self._next_snapshot:
            self._send_snapshot()

    def _send_snapshot(self) -> None:
        self._next_snapshot = self._context.clock() + SNAPSHOT_SECONDS
        self._broker.publish(WEB, self._scheduler.snapshot())

    def _handle(self, command: messages.Command) -> messages.Outcome:
        try:
            return self._scheduler.handle(command)
        except CommandError as error:
            return messages.Refused(str(error), error.is_temporary)

    def _poll(self, poll: EnginePoll) -> PollReply:
        lost = [lease_id for lease_id in poll.playing if not self._leases.renew(lease_id)]
        for lease_id, result in poll.results.items():
            if lease := self._leases.get(lease_id):
                self._end(lease, result)
        hands = islice(self._scheduler.next_hands(), MAX_GRANTS)
        grants = [grant for hand in hands if (grant := self._grant(poll.engine, hand))]
        return PollReply(grants, ended=[*poll.results, *lost])

    def _grant(self, engine: str, hand: ReadyHand) -> Grant | None:
        lease = self._leases.grant(engine, hand.setup, hand.keys)
        if lease is None:
            return None
        self._broker.publish(WEB, self._scheduler.table_update(hand.setup.game))
        bots = self._context.bots.wanted_notices(hand.keys)
        return Grant(**asdict(hand), lease=lease.id, bots=bots, pace=self._context.pace)

    def _end(self, lease: Lease, result: messages.HandResult | None) -> None:
        setup = lease.setup
        record = result.hand.record if result else None
        if (
            result
            and record
            and self._scheduler.accepts(record)
            and self._leases.settle(lease, record)
        ):
            faults, remarks = self._context.bots.take_logs(lease.keys, setup.number)
            self._scheduler.store_hand(record, [*result.faults, *faults], remarks)
            self._broker.publish(WEB, result.hand)  # after storing, so a shown result is never lost
        else:
            logs.emit(logging.WARNING, "hand_void", game=setup.game, hand=setup.number)
        self._leases.end(lease)
        self._scheduler.lease_ended(setup.game)
