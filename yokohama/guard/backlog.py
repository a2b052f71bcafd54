"""In live play, the letters that are kept for a bot while it is still in a late call."""

from collections import deque

from yokohama.guard.protocol import Letter
from yokohama.runtime.watchdog import LeftBehind

MAX_MISSED = 1000


class Backlog:
    """A bot's methods must not overlap, so it hears nothing until the late one returns."""

    def __init__(self, method: str, left: LeftBehind) -> None:
        self.method = method  # of the late call
        self.left = left
        self.letters: deque[Letter] = deque()
        self.dropped = 0

    def add(self, letter: Letter) -> Letter | None:
        """Return the oldest letter, if that has been dropped to make room."""
        self.letters.append(letter)
        if len(self.letters) <= MAX_MISSED:
            return None
        self.dropped += 1
        return self.letters.popleft()
