"""A late call at a table that cannot wait, as in live play."""

import random
import threading
from queue import SimpleQueue

import pytest

from yokohama import Call, Player
from yokohama.bots.entries import enter
from yokohama.guard.backlog import MAX_MISSED
from yokohama.guard.faults import Remark
from yokohama.guard.guard import Guard
from yokohama.guard.protocol import Letter
from yokohama.live.server_bots import LOG_LENGTH, _BotLog
from yokohama.messages import StopRound
from yokohama.runtime.threaded import ThreadedRuntime
from yokohama.runtime.watchdog import abandoned_threads
from yokohama.testing import spot


class Held(Player):
    """Its first move lasts until the test lets it go."""

    def __init__(self):
        self.go, self.heard = threading.Event(), []

    def next_move(self, spot):
        if not self.go.is_set():
            while not self.go.wait(0.01):
                pass
            print("loaded")
        return Call()

    def on_stop_round(self, notice):
        self.heard.append(notice.number)


class Table:
    def __init__(self, load_timeout):
        self.runtime, self.faults, self.remarks = ThreadedRuntime(), [], []
        self.fault, self.remark = self.faults.append, self.remarks.append
        self.instance = enter([Held])[0].instance(0.2)
        self.instance.load_timeout = load_timeout
        self.guard = Guard(
            self.runtime, "Held", self.instance, 100, random.Random(), 0.2, self, can_wait=False
        )
        self.thread = threading.Thread(target=self.runtime.run)

    def __enter__(self):
        self.thread.start()
        return self

    def __exit__(self, *_):
        self.runtime.finish()
        self.thread.join()

    def send(self, message):
        answers = SimpleQueue()
        self.guard.inbox.tell(Letter(message, 100, 1, 0, answers.put))
        return answers.get(timeout=20)

    def ask(self):
        return self.send(spot("AhKh"))


@pytest.mark.parametrize("notices", [3, MAX_MISSED + 2])
def test_the_bot_rejoins_when_the_call_ends_and_hears_what_it_missed(notices):
    with Table(load_timeout=60) as table:
        causes = [table.ask().cause for _ in range(4)]
        assert causes[1:] == ["it was still in an earlier call"] * 3
        for number in range(notices):
            table.send(StopRound(number, 0))
        bot = table.instance.player
        assert bot.heard == []
        bot.go.set()
        assert table.ask() == Call()
    assert bot.heard == list(range(notices))[-MAX_MISSED:]
    assert [each.text for each in table.remarks] == ["loaded\n"]
    dropped = ["2 notices were dropped"] * (notices > MAX_MISSED)
    assert [each.detail[:22] for each in table.faults] == dropped


def test_a_call_that_outlasts_the_load_timeout_is_stopped_and_the_bot_is_benched():
    before = set(threading.enumerate())
    with Table(load_timeout=0.3) as table:
        kinds = [table.ask().kind]
        [late] = [x for x in set(threading.enumerate()) - before if x in abandoned_threads]
        kinds += [table.ask().kind for _ in range(4)]
        late.join(10)
        assert not late.is_alive()
    assert kinds[0] == "timeout" and kinds[-2:] == ["benched"] * 2
    [fault] = table.faults
    assert "after 0.3 s more" in fault.detail and not fault.took_the_move


def test_a_full_live_log_says_so():
    log = _BotLog()
    for number in range(LOG_LENGTH + 9):
        log.remark(Remark("Talk", "next_move", str(number), 1, 1, 0))
    *kept, last = log.take()
    assert len(kept) == LOG_LENGTH and kept[0].text == "0" and "not kept" in last.text
