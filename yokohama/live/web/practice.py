"""An entrant's own table against house bots, before the start. It lives in one web server."""

from functools import cache
from time import monotonic

from yokohama.actors.single_table import SingleTable
from yokohama.bots.entries import Bot, enter
from yokohama.live.messages import HandUpdate, Turn
from yokohama.live.web.contest_moves import contest_move, receipt
from yokohama.live.web.contest_state import RESULTS_KEPT, state_in_hand, winnings
from yokohama.live.web.schemas import Json
from yokohama.messages import StartGame
from yokohama.messages.answers import NoMove
from yokohama.poker.chance import Chance
from yokohama.poker.table import Setup
from yokohama.poker.variants import new_hand, shuffle
from yokohama.settings import TournamentSettings
from yokohama.text import counted

OPPONENTS = "caller", "mixer", "maniac"


class Practice:
    """One entrant's practice. The bots answer at once, so it is always the entrant's turn."""

    def __init__(self, name: str, hands: int, settings: TournamentSettings) -> None:
        self.is_over = False
        self._name = name
        self._hands = hands
        self._settings = settings
        self._table = table = SingleTable(settings.timeout, settings.retries)
        self._players, purse = [table.open_seat(name, settings.purse)], settings.purse
        for bot in [each for each in _house_bots() if each.name != name][: settings.seats - 1]:
            guard = table.guard(bot.name, bot.instance(settings.timeout), purse, Chance().rng())
            self._players.append(guard.ref(purse))
        self._names = tuple(each.name for each in self._players)
        table.tell_bots(StartGame(0, self._names, purse), purse)
        self._results: list[str] = []
        self._number = self._wrong = self._late = 0
        self._shown_at: float | None = None
        self._note = ""
        self._deal(())
        self._deal_until_asked()

    def state(self) -> Json:
        """Fields to lay over the state of an entrant who waits for the start."""
        if self.is_over:
            counts = f"{counted(self._wrong, 'wrong move')}, {counted(self._late, 'late move')}"
            over = f"Practice is over: {counted(self._hands, 'hand')}, {counts}."
            return {"round_summary": self._results, "message": f"{over} {self._note}".strip()}
        self._shown_at = self._shown_at or monotonic()
        message = f"Practice hand {self._number} of {self._hands}. {self._note}".strip()
        news = {"play": True, "practice": True, "round_summary": self._results, "message": message}
        return state_in_hand(self._as_published(), self._name) | news

    def play(self, action: str, parameters: str) -> tuple[bool, str]:
        """A late move is counted but played, so that a person can try the routes by hand."""
        if self._shown_at is None:
            return False, "You have not seen this turn, so nothing was played: get /game_state."
        view, spot = self._as_published(), self._table.spot
        assert view.turn and spot
        move = contest_move(view, view.turn, action, parameters)
        message, seconds = receipt(move, action), monotonic() - self._shown_at
        self._shown_at, self._note = None, ""
        if seconds > self._settings.timeout:
            self._late += 1
            message += f" It took {seconds:.1f} s, so the contest would have folded you."
        if isinstance(move, NoMove):
            self._wrong += 1
            if not spot.retries_left:
                self._note = f"You were folded in Hand#{self._number}: {move.reason}."
        self._table.answer(move)
        self._deal_until_asked()
        return True, message

    def _deal(self, purses: tuple[int, ...]) -> None:
        """Everybody gets a fresh purse at the start, and whenever one of them is broke."""
        settings, names = self._settings, self._names
        if not purses or not all(purses):
            purses = (settings.purse,) * len(names)
        self._number += 1
        button = self._number % len(names)
        setup = Setup(0, self._number, names, purses, button, settings.stakes_at(1), settings.rules)
        self._table.begin(new_hand(setup, shuffle(setup, Chance())), self._players)
        self._table.play_on()

    def _deal_until_asked(self) -> None:
        while record := self._table.record:
            self._results = [*self._results, *winnings(record)][-RESULTS_KEPT:]
            if self._number == self._hands:
                self.is_over = True
                self._table.release()
                return
            self._deal(record.purses)

    def _as_published(self) -> HandUpdate:
        """The hand as an engine would publish it, so that the contest's own code can show it."""
        hand, spot = self._table.playing, self._table.spot
        assert hand and spot
        return HandUpdate.of(hand, "", "", list(self._names), Turn.at(spot, "", 0, ""))


@cache
def _house_bots() -> list[Bot]:
    return enter(OPPONENTS)
