"""What the two environments do alike."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box

from yokohama.envs.observation import ORDERED_SIZE, SIZE
from yokohama.errors import InputError
from yokohama.poker.chance import Chance
from yokohama.poker.hand import Hand
from yokohama.poker.phrases import phrase
from yokohama.poker.table import Setup
from yokohama.records.story import outcome
from yokohama.schema import check_choice
from yokohama.tables.new_hand import dealt
from yokohama.text import printable

RENDER_MODES = ["ansi", "human"]
NOT_PLAYING = "no hand is being played: call reset first"


def observation_box(ordered: bool) -> Any:
    return Box(0, 1, (ORDERED_SIZE if ordered else SIZE,), np.float32)


def check_settings(setup: Setup, render_mode: str | None) -> None:
    if render_mode is not None:
        check_choice("render_mode", render_mode, RENDER_MODES)
    if dealt(setup, Chance(b"")).is_over:
        raise InputError("the stakes leave nobody a move to make: give larger purses")


def first_turn(chance: Chance, seats: int) -> int:
    """Choose the first seating at random, so that seeding every episode favours no seat."""
    return chance.at("turn").number() % seats


def rendered(hand: Hand | None, seat: int | None, mode: str | None) -> Any:
    """The hand so far, with the cards that `seat` can see."""
    if mode is None or hand is None:
        return None
    names, record = hand.setup.names, hand.settle() if hand.turn is None else None
    lines = [f"{each.street}: {names[each.seat]} {phrase(each)}" for each in hand.history]
    lines.append(f"Pot {hand.pot}" + f", board {' '.join(hand.board)}" * bool(hand.board))
    for at, name in enumerate(names):
        if at == seat or (record and at in record.shown):
            lines.append(f"{name} holds {' '.join(hand.cards[at])}")
    if record:
        lines += outcome(record)
    elif hand.turn is not None:
        asked = "to draw" if hand.drawing else f"to act: {hand.legal().text()}"
        lines.append(f"{names[hand.turn]} is {asked}")
    text = "\n".join(map(printable, lines))
    if mode == "ansi":
        return text
    print(text, end="\n\n")
    return None
