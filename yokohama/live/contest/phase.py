"""Which phase a contest is in, and what moves it to another.

    REGISTERING <--open, close--> CLOSED
         |                          |
         +---------- start ---------+--> PLAYING <--pause, resume--> PAUSED
                                            |                          |
                                            +---- the last hand ends --+--> OVER

The host's commands make every change but the last. A pause deals no new hand, but lets those in
play finish, which is how a paused contest can end. A restart of the server pauses it too.
"""

from enum import StrEnum


class Phase(StrEnum):
    """The contest's phase."""

    REGISTERING = "registering"
    CLOSED = "closed"  # to registration, but not yet started
    PLAYING = "playing"
    PAUSED = "paused"
    OVER = "over"

    @property
    def has_started(self) -> bool:
        return self not in _BEFORE_START


_BEFORE_START = Phase.REGISTERING, Phase.CLOSED
_IN_PLAY = Phase.PLAYING, Phase.PAUSED

# For each of the host's commands: the phases in which it is allowed, and the one that it leads to.
CHANGES = {
    "open": (_BEFORE_START, Phase.REGISTERING),
    "close": (_BEFORE_START, Phase.CLOSED),
    "start": (_BEFORE_START, Phase.PLAYING),
    "pause": (_IN_PLAY, Phase.PAUSED),
    "resume": (_IN_PLAY, Phase.PLAYING),
}
