"""The policy on faults: what a bot's mistake costs it, and when it is no longer called.

A fault costs its own hand. An exception, a timeout or a crash in answer to a question folds that
hand, as does an illegal move once the Round has used up its retries. In a hook it costs nothing.
Either way it is recorded, and the bot plays on.

A late call is not interrupted, because that would leave the bot half way through a change, or
with a model half loaded. It has a grace period, the load timeout, in which to end. Its answer is
dropped. A run waits for it off the clock, so the next hand finds the bot ready. Live play cannot
wait, so there the bot is BEHIND until the call ends. A call that outlasts the grace period is
stopped. The constructor and `on_start` have the load timeout as their limit, and no grace period.

An async call is cancelled at its timeout. Where a stateless bot's hands overlap, nothing waits for
a late call: it is stopped, and the bot plays on, since none of its moves depends on that hand. A
fault in a batch costs every hand in the batch, and counts as one crash if it is one.

Where lives overlap, a call that never ends is likely to be waiting for a server. So one that is
stopped does not bench the bot at once, but counts as a crash does.

A bot is in one State at a time:

    PLAYING -> BEHIND    a call is late, at a table that cannot wait
    BEHIND  -> PLAYING   that call has ended, and the bot is sent the notices that it missed
    PLAYING -> BENCHED   its constructor failed; a call was stopped; its instance gave up on it;
                         or its process crashed in three questions in a row
    BEHIND  -> BENCHED   the late call was stopped
    any     -> STOPPED   its `on_stop` has been called

A hook in which the process crashes three times in a row is not called again, and the bot plays on.
Each hand that is folded for a benched bot is recorded with the reason, but is not another fault.

The Guard carries this out, with the watchdog as its clock. An instance in another process keeps
its own time and does its own waiting, and says with `BotError.is_final` that its bot is lost.
"""

from collections import Counter
from enum import Enum

from yokohama.guard.explain import BotError
from yokohama.player import QUESTIONS

STRIKES = 3  # crashes in a row, in one method
BATCH_GRACE_SECONDS = 2.0  # after which a late batch loses its thread, or its process
LOADING = "__init__", "on_start"


class State(Enum):
    PLAYING = "playing"
    BEHIND = "behind"
    BENCHED = "benched"
    STOPPED = "stopped"


class Policy:
    """The state of one life of a bot. Only its Guard's thread changes it."""

    def __init__(self, can_be_benched: bool, overlaps: bool) -> None:
        """Without `can_be_benched`, crashes are not counted: the instance counts its own."""
        self._can_be_benched, self._overlaps = can_be_benched, overlaps
        self._crashes: Counter[str] = Counter()  # in a row, by method
        self._counted: BotError | None = None  # the last crash, which may cost several hands
        self.enter(State.PLAYING)

    def enter(self, state: State, reason: str = "") -> None:
        self.state = state
        self.reason = reason  # why it is no longer called
        # The usual case, in which the Guard need ask nothing more of this class.
        self.is_clear = state is State.PLAYING and not self._crashes

    def bars(self, method: str) -> bool:
        return self.state in (State.BENCHED, State.STOPPED) or self._crashes[method] >= STRIKES

    def succeeded(self, method: str) -> None:
        self._crashes.pop(method, None)
        self.enter(self.state, self.reason)

    def failed(self, method: str, failure: BotError) -> BotError:
        """Apply the policy to a failed call. Return the failure, with what follows from it."""
        detail, cause = failure.detail, failure.cause
        if failure.kind == "crash":
            cause = cause or detail
        if consequence := self._consequence(method, failure):
            detail = f"{detail}; {consequence}"
            if failure.kind != "exception" and method != "__init__":
                cause = f"{cause}, and the last" if cause else "the last"  # a group of its own
        if failure.kind == "timeout" and method in LOADING:
            detail += " (--load-timeout gives it longer)"
        return BotError(failure.kind, detail, failure.traceback, cause)

    def _consequence(self, method: str, failure: BotError) -> str:
        if self.state is State.STOPPED:
            return ""
        if method == "__init__":
            self.enter(State.BENCHED, "its constructor failed")
            return "it folds every hand"
        may_play_on = self._overlaps and failure.kind == "timeout" and method not in LOADING
        if failure.is_final and not may_play_on:
            self.enter(State.BENCHED, f"after its {failure.kind} in {method}, it is not called")
            return "it folds from now on"
        if not (failure.is_final or (failure.kind == "crash" and self._can_be_benched)):
            self.succeeded(method)
            return ""
        if failure is self._counted:
            return ""
        self._counted = failure
        self._crashes[method] += 1
        self.enter(self.state, self.reason)
        if self._crashes[method] < STRIKES:
            return ""
        if method not in QUESTIONS.values():
            return f"after {STRIKES} in a row, {method} is not called again"
        self.enter(State.BENCHED, f"after {STRIKES} such faults in a row, it is not called")
        return f"after {STRIKES} in a row, it folds from now on"
