"""The variants, by the name that settings use."""

from yokohama.poker.draw import DrawHand
from yokohama.poker.hand import Hand
from yokohama.poker.holdem import HoldemHand

VARIANTS: dict[str, type[Hand]] = {"holdem": HoldemHand, "draw": DrawHand}
