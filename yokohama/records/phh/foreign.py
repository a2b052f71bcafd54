"""Recognises hand histories in formats other than PHH."""

import re
from contextlib import suppress
from pathlib import Path

from yokohama.errors import InputError
from yokohama.records.files import is_stored_run
from yokohama.text import quoted

# How a line begins, the format, and the method of PokerKit's HandHistory that reads it.
_FORMATS = [
    (r"(MATCH)?STATE:\d+:", "an ACPC log", "from_acpc_protocol"),
    (r"PokerStars .*#\d", "a PokerStars history", "from_pokerstars"),
    (r"Full Tilt Poker Game #", "a Full Tilt history", "from_full_tilt_poker"),
    (r"Stage #\d", "an Absolute Poker history", "from_absolute_poker"),
    (r"<game gamecode=", "an iPoker history", "from_ipoker_network"),
    (r"\*{5} History for hand ", "an Ongame history", "from_ongame_network"),
    (r"\*{5} Hand History for Game ", "a partypoker history", "from_partypoker"),
]


def refuse_if_stored(path: Path) -> None:
    with suppress(OSError):  # which reading it will explain
        if is_stored_run(path):
            raise InputError(
                f"{path} is a stored run, not PHH: convert it with "
                f"yokohama export {quoted(path)} --format phh -o hands.phhs"
            )


def refuse_if_foreign(text: str, where: str) -> None:
    """Raise InputError, naming the format, if text that is not TOML is a known other kind."""
    for start, name, method in _FORMATS:
        if re.search(rf"^[ \t]*{start}", text[:10_000], re.MULTILINE):
            raise InputError(
                f"{where} is {name}, not PHH: convert it with PokerKit (pip install pokerkit), "
                f"by HandHistory.{method} and HandHistory.dump_all"
            ) from None
