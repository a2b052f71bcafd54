"""A live repository with no threads: the test moves its clock, and acts as its engine."""

from yokohama.bots.entries import as_entries, enter
from yokohama.guard.faults import Fault
from yokohama.live.broker import Broker
from yokohama.live.messages import (
    REPOSITORY,
    WEB,
    CommandRequest,
    EnginePoll,
    HandResult,
    HandUpdate,
    SendSnapshot,
)
from yokohama.live.repository import RepositoryService
from yokohama.live.scheduler import SchedulerContext
from yokohama.poker.chance import Chance
from yokohama.poker.table import FOLD
from yokohama.poker.variants import VARIANTS


class Clock:
    def __init__(self):
        self.now = 1000.0

    def __call__(self):
        return self.now


class FakeBots:
    """ServerBots that only counts."""

    def __init__(self):
        self.keys, self.leaving = set(), set()

    def leavers(self):
        return self.leaving & self.keys

    @property
    def count(self):
        return len(self.keys)

    def limit_for(self, bot):
        return 100

    def add(self, key, *_):
        self.keys.add(key)

    def remove(self, key, purse):
        self.keys.discard(key)

    def wanted_notices(self, keys):
        return {key: [] for key in keys if key in self.keys}

    def take_logs(self, keys, number):
        return [], []


class Repository:
    """`make_scheduler` takes the context. `heard` has the messages to each other service."""

    def __init__(self, make_scheduler, pace=0):
        self.clock, self.broker, self.bots = Clock(), Broker(), FakeBots()
        self.heard = {WEB: [], "engine": [], "client": []}
        for topic, messages in self.heard.items():
            self.broker.subscribe(topic, messages.append)
        [rock] = enter(as_entries(["rock"]))
        self.context = SchedulerContext(self.broker, self.bots, {"rock": rock}, pace, self.clock)
        self.service = RepositoryService(make_scheduler(self.context))
        self.broker.subscribe(REPOSITORY, self.service.receive)

    @property
    def purses(self):
        return {key: each.purse for key, each in self.context.ledger.accounts.items()}

    def tell(self, message):
        self.broker.publish(REPOSITORY, message)

    def ask(self, command):
        self.tell(CommandRequest("client", 0, command))
        return self.heard["client"].pop().outcome

    def snapshot(self):
        self.tell(SendSnapshot())
        return self.heard[WEB].pop()

    def poll(self, playing=(), results=None):
        self.tell(EnginePoll("engine", list(playing), results or {}))
        return self.heard["engine"].pop()

    def wait(self, seconds):
        self.clock.now += seconds
        self.service.tick()

    def finish(self, grant, **how):
        """Report a hand's result. Return the grants that the same poll gets."""
        return self.poll(results={grant.lease: result_of(grant, **how)}).grants


def result_of(grant, timed_out=(), move=FOLD):
    """The hand in which everybody makes one move throughout, but those who time out fold."""
    setup = grant.setup
    variant = VARIANTS[setup.rules.variant]
    hand = variant.new_hand(setup, variant.shuffle(Chance.from_seed("1"), len(setup.names)))
    while hand.turn is not None:
        hand.act(FOLD if setup.names[hand.turn] in timed_out else move)
        hand.advance()
    view = {"history": hand.history, "street": hand.street, "board": (), "cards": hand.cards}
    about = {"lease": grant.lease, "engine": "engine", "keys": grant.keys, "setup": setup}
    faults = [
        Fault(setup.names[action.seat], "timeout", "next_move", "", setup.game, setup.number, step)
        for step, action in enumerate(hand.history)
        if action.kind == FOLD and setup.names[action.seat] in timed_out
    ]
    return HandResult(HandUpdate(**about, **view, record=hand.settle()), faults)
