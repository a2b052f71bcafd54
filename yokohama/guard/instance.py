"""The one way in which a bot is built and called.

Nothing here keeps time or catches a bot's exceptions. A Guard does both, and the testing helpers
want neither.
"""

import copy
import random
import threading
import weakref
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from yokohama import native
from yokohama.guard.scope import CALLER, Scope
from yokohama.logs import Listener
from yokohama.messages.answers import copy_move
from yokohama.messages.moves import LeaveGame, Move
from yokohama.messages.views import NextDraw, NextMove
from yokohama.player import HOOKS, METHODS, Player, equip, notices_wanted, overrides
from yokohama.runtime.actor import Envelope, open_envelope
from yokohama.runtime.watchdog import Abandoned
from yokohama.settings import LOAD_SECONDS
from yokohama.text import describe


class Mailbox(NamedTuple):
    """What makes a bot's pykka ref work: where it sends envelopes, and what `is_alive` reads."""

    put: Callable[[Envelope[Any]], None]
    stopped: Callable[[], threading.Event]


class Equipment(NamedTuple):
    """What a bot is given before its constructor runs."""

    name: str
    rng: random.Random
    listener: Listener | None = None  # hears what it logs
    mailbox: Mailbox | None = None


class Instance:
    """One instance of a bot, wherever it runs. Every call says what its purse now is."""

    is_remote = False  # if so, it keeps its own time, and raises BotError for a fault
    can_be_benched = True

    def __init__(self, wants: frozenset[type], scope: Scope | None = None) -> None:
        self.wants = wants  # the notices that it has a hook for
        self.scope = scope  # to be in for its calls, if it matters
        self.load_timeout = LOAD_SECONDS  # for `construct`, and for `start`
        self.unasked = 0  # hands that its Guard has folded for it, after faults

    def construct(self, purse: int, equipment: Equipment) -> None:
        pass

    def start(self, purse: int) -> None:
        """Run pykka's `on_start`."""

    def stop(self, purse: int) -> None:
        """Run pykka's `on_stop`."""

    def release(self) -> bool:
        """Let go of the bot. Return whether that has freed it."""
        return True

    def open(self, purse: int, envelope: Envelope[Any]) -> None:
        """Handle what was sent through the bot's pykka ref."""

    def call(self, purse: int, message: Any) -> Move | None:
        """A copy of the move for a question. For a notice, LeaveGame or None."""
        raise NotImplementedError


class LocalInstance(Instance):
    """A Player in this process: a class to construct with `parameters`, or one that is made."""

    def __init__(
        self,
        bot: Player | type[Player],
        parameters: Mapping[str, Any] | None = None,
        scope: Scope | None = None,
    ) -> None:
        self.cls = type(bot) if isinstance(bot, Player) else bot
        Instance.__init__(self, notices_wanted(self.cls), scope)
        self._parameters = parameters or {}
        self.handlers: dict[type, Callable[[Any], object]] = {}  # by the type of message
        self.player: Any = None
        if isinstance(bot, Player):
            self.player = bot
            self._find_handlers()

    def construct(self, purse: int, equipment: Equipment) -> None:
        self.player = player = self.allocate()
        self._set_purse(purse)
        equip(player, equipment.name, equipment.rng, equipment.listener)
        if equipment.mailbox:
            native.set_attribute(player, "actor_inbox", equipment.mailbox)
            native.set_attribute(player, "actor_stopped", equipment.mailbox.stopped())
        self.initialise()
        self._find_handlers()

    def allocate(self) -> Player:
        return self.cls.__new__(self.cls, **self._parameters)

    def initialise(self) -> None:
        self.cls.__init__(self.player, **self._parameters)

    def start(self, purse: int) -> None:
        self._set_purse(purse)
        self.player.on_start()

    def stop(self, purse: int) -> None:
        self._set_purse(purse)
        self.player.on_stop()

    def release(self) -> bool:
        if self.player is None:
            return True
        remains = weakref.ref(self.player)
        self.player, self.handlers = None, {}
        return remains() is None

    def open(self, purse: int, envelope: Envelope[Any]) -> None:
        try:
            open_envelope(self.player, envelope)
        except BaseException as error:
            self._report(error)
            raise

    def call(self, purse: int, message: Any) -> Move | None:
        kind = type(message)
        self._set_purse(purse)
        try:
            returned = self.handlers[kind](message)
        except BaseException as error:
            self._report(error)
            raise
        if kind is NextMove or kind is NextDraw:
            return copy_move(returned)
        return LeaveGame() if type(returned) is LeaveGame else None

    def _set_purse(self, purse: int) -> None:
        native.set_attribute(self.player, "purse", purse)  # which a frozen dataclass allows

    def _find_handlers(self) -> None:
        takes_all = overrides(self.cls, "on_receive")
        for kind, method in METHODS.items():
            self.handlers[kind] = getattr(self.player, "on_receive" if takes_all else method)

    def _report(self, error: BaseException) -> None:
        """Tell pykka's `on_failure`. The first exception stays the fault."""
        if not isinstance(error, Abandoned):
            try:
                self.player.on_failure(type(error), error, error.__traceback__)
            except Exception as another:
                error.add_note(f"Then on_failure raised {describe(another)}")


class CopiedInstance(LocalInstance):
    """A copy of a Player that is made already, so that its constructor does not run again."""

    def __init__(self, original: Player) -> None:
        super().__init__(type(original), None, CALLER)
        self._original = original

    def allocate(self) -> Player:
        return copy_player(self._original)

    def initialise(self) -> None:
        pass


def copy_player(player: Player) -> Player:
    """A deep copy, without the original's logger."""
    made = copy.deepcopy(player)
    vars(made).pop("log", None)
    return made


class RemoteInstance(Instance):
    """Stands in for a bot or a person in another process."""

    is_remote = True

    def call(self, purse: int, message: Any) -> Move | None:
        if type(message) not in HOOKS:
            return copy_move(self.send(purse, message))
        if type(message) in self.wants and type(self.send(purse, message)) is LeaveGame:
            return LeaveGame()
        return None

    def send(self, purse: int, message: Any) -> Move | None:
        """Pass on a question or a wanted notice, and wait for any move. Raises BotError."""
        raise NotImplementedError
