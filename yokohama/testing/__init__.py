"""Helpers for testing bots. None needs a thread or set-up, and a bot's exceptions come through."""

from yokohama.testing.check import check_bot
from yokohama.testing.helpers import assert_legal, decide, play_hand
from yokohama.testing.replay import replay_hand
from yokohama.testing.scaffold import new_bot
from yokohama.testing.situations import spot, spot_after
from yokohama.testing.strategies import spots

__all__ = [
    "assert_legal",
    "check_bot",
    "decide",
    "new_bot",
    "play_hand",
    "replay_hand",
    "spot",
    "spot_after",
    "spots",
]
