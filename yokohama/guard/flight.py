"""The part of a Guard that keeps many of a stateless bot's calls in flight.

Each hand's letters are delivered in order, and different hands do not wait for each other. Whenever
the tables have nothing else to do, the Flight makes an exchange with the bot's Instance: it hands
over the letters that are ready, and takes back the answers that have come. So the decisions that
are waiting arrive together, and only the Guard's own thread ever speaks to a table.
"""

import math
import traceback
from collections.abc import Callable
from time import monotonic

from yokohama.guard import explain
from yokohama.guard.explain import BotError
from yokohama.guard.instance import Answered, Instance, Outcome
from yokohama.guard.policy import BATCH_GRACE_SECONDS
from yokohama.guard.protocol import Letter
from yokohama.runtime.base import Runtime
from yokohama.runtime.inbox import Inbox
from yokohama.runtime.watchdog import Abandoned, Guarded, LeftBehind

_WAIT_SECONDS = 0.004  # for an answer, before another bot at the table has its exchange


class Flight:
    """A life's calls in flight. When an exchange is due, it sends itself to the Guard's inbox.

    To the watchdog, an exchange is one call, and this is both that call and its guard.
    """

    can_wait = False

    def __init__(
        self,
        runtime: Runtime,
        inbox: Inbox,
        instance: Instance,
        timeout: float,
        skip: Callable[[Letter], bool],
        conclude: Callable[[Letter, Outcome, str], None],
    ) -> None:
        """`skip` answers a letter that the bot need not see, and says whether it did."""
        self._runtime, self._inbox, self._instance = runtime, inbox, instance
        self._timeout, self._skip, self._conclude = timeout, skip, conclude
        self._hands: dict[int | None, list[Letter]] = {}  # by number; the first is under way
        self._ready: list[Letter] = []
        self._is_due = False
        self.guard: Guarded | None = self
        self.started, self.time_limit = 0.0, math.inf

    def takes(self, delivered: object, game: int) -> bool:
        """Handle what has come to the Guard's inbox, unless it belongs to no hand."""
        if delivered is self:
            self._exchange(game)
        elif isinstance(delivered, Letter) and delivered.number is not None:
            self._take(delivered)
        else:
            return False
        return True

    def _take(self, letter: Letter) -> None:
        letters = self._hands.get(letter.number)
        if letters is not None:
            letters.append(letter)
        elif not self._skip(letter):
            self._hands[letter.number] = [letter]
            self._ready.append(letter)
            self._exchange_soon()

    def _exchange(self, game: int) -> None:
        instance, calls = self._instance, self._inbox.loop.calls
        ready, self._ready = self._ready, []
        if instance.scope is not None:
            instance.scope.enter()
        if instance.takes_batches:  # which it answers on this thread
            self.time_limit = self._timeout + BATCH_GRACE_SECONDS
        self.started = monotonic()
        calls.add(self)
        try:
            answers = instance.exchange(game, ready, _WAIT_SECONDS)
        except BotError as error:
            answers = self._all_failed(error)
        try:
            calls.remove(self)
        except KeyError:  # the watchdog has carried on without this thread
            raise Abandoned from None
        if instance.scope is not None:
            instance.scope.leave()
        self._deliver(answers)

    def overran(self, left: LeftBehind) -> None:
        late = explain.timed_out(self._timeout, explain.stopped_at(left.stack))
        self._deliver(self._all_failed(late))

    def grace_seconds(self) -> float:
        return 0.0

    def running_late(self, call: object, stack: traceback.StackSummary) -> None:
        pass

    def under_way(self) -> None:
        """Each call has a context of its own, which says what it is and takes its prints."""

    def printed(self, text: str) -> None:
        pass

    def _all_failed(self, error: BotError) -> list[Answered]:
        return [(number, error, "") for number in self._hands]

    def _deliver(self, answers: list[Answered]) -> None:
        for number, outcome, printed in answers:
            letters = self._hands.pop(number)
            self._conclude(letters.pop(0), outcome, printed)
            for letter in letters:
                self._take(letter)
        self._is_due = False
        if self._hands:
            self._exchange_soon()

    def _exchange_soon(self) -> None:
        if not self._is_due:
            self._is_due = True
            self._runtime.after(0, self._inbox.tell, self)
