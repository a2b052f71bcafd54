"""An entrant's own table against house bots, before the start. It lives in one web server."""

from time import monotonic

from yokohama.bots.specs.installed import house_bot
from yokohama.live.messages import HandUpdate, Turn
from yokohama.live.web.contest_moves import contest_move, receipt
from yokohama.live.web.contest_state import RESULTS_KEPT, state_in_hand, winnings
from yokohama.live.web.schemas import Json
from yokohama.messages import Fold, Move
from yokohama.messages.answers import NoMove, play
from yokohama.messages.views import question
from yokohama.player import Player
from yokohama.poker.chance import Chance
from yokohama.poker.table import Setup
from yokohama.poker.variants import new_hand, shuffle
from yokohama.settings import TournamentSettings
from yokohama.text import counted

OPPONENTS = "caller", "mixer", "maniac"


class Practice:
    """The bots answer at once, so until it is over it is always the entrant's turn."""

    def __init__(self, name: str, hands: int, settings: TournamentSettings) -> None:
        self.is_over = False
        self._name = name
        self._hands = hands
        self._settings = settings
        self._bots = _opponents(name, settings.seats - 1)
        self._purses: dict[str, int] = {}
        self._results: list[str] = []
        self._number = self._wrong = self._late = 0
        self._shown_at: float | None = None
        self._note = ""
        self._deal()
        self._play_on()

    def state(self) -> Json:
        """Fields to lay over the state of an entrant who waits for the start."""
        if self.is_over:
            counts = f"{counted(self._wrong, 'wrong move')}, {counted(self._late, 'late move')}"
            over = f"Practice is over: {counted(self._hands, 'hand')}, {counts}."
            return {"round_summary": self._results, "message": f"{over} {self._note}".strip()}
        self._shown_at = self._shown_at or monotonic()
        message = f"Practice hand {self._number} of {self._hands}. {self._note}".strip()
        news = {"play": True, "practice": True, "round_summary": self._results, "message": message}
        return state_in_hand(self._view, self._name) | news

    def play(self, action: str, parameters: str) -> tuple[bool, str]:
        """A late move is counted but played, so that a person can try the routes by hand."""
        if self._shown_at is None:
            return False, "You have not seen this turn, so nothing was played: get /game_state."
        assert self._view.turn
        move = contest_move(self._view, self._view.turn, action, parameters)
        message, seconds = receipt(move, action), monotonic() - self._shown_at
        self._shown_at, self._note = None, ""
        if seconds > self._settings.timeout:
            self._late += 1
            message += f" It took {seconds:.1f} s, so the contest would have folded you."
        if isinstance(move, NoMove):
            self._wrong += 1
            self._retries -= 1
            if self._retries >= 0:
                return True, message
            self._note = f"You were folded in Hand#{self._number}: {move.reason}."
        play(self._hand, Fold() if isinstance(move, NoMove) else move)
        self._play_on()
        return True, message

    def _deal(self) -> None:
        settings, names = self._settings, (self._name, *self._bots)
        if not all(map(self._purses.get, names)):
            self._purses = dict.fromkeys(names, settings.purse)
        self._number += 1
        purses, button = tuple(map(self._purses.__getitem__, names)), self._number % len(names)
        setup = Setup(0, self._number, names, purses, button, settings.stakes_at(1), settings.rules)
        self._hand = new_hand(setup, shuffle(setup, Chance()))

    def _play_on(self) -> None:
        while True:
            hand = self._hand
            hand.advance()
            if hand.turn == 0:
                self._view, self._retries = self._as_published(), self._settings.retries
                return
            if hand.turn is not None:
                spot = question(hand, self._settings.timeout, 0, "")
                move: Move = self._bots[hand.setup.names[hand.turn]].on_receive(spot)
                play(hand, move)
                continue
            record = hand.settle()
            self._purses = dict(zip(hand.setup.names, record.purses))
            self._results = [*self._results, *winnings(record)][-RESULTS_KEPT:]
            if self._number == self._hands:
                self.is_over = True
                return
            self._deal()

    def _as_published(self) -> HandUpdate:
        """Through an engine's message, so that the contest's own code makes the state."""
        hand = self._hand
        turn = Turn.at(question(hand, self._settings.timeout, 0, ""), "", 0, "")
        return HandUpdate.of(hand, "", "", list(hand.setup.names), turn)


def _opponents(entrant: str, most: int) -> dict[str, Player]:
    classes = list(map(house_bot, OPPONENTS))
    players = {cls.__name__: cls() for cls in [x for x in classes if x.__name__ != entrant][:most]}
    for player in players.values():
        player.rng = Chance().rng()
    return players
