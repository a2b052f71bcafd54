"""Names hands that are given as text, and picks the winner."""

import re
from typing import NamedTuple

from yokohama.cards.card import DECK, RANKS, SUITS, Cards, parse_cards
from yokohama.cards.ranking import best_hand
from yokohama.errors import InputError
from yokohama.keywords import naming_keywords
from yokohama.poker.chance import Chance
from yokohama.text import describe


class Showdown(NamedTuple):
    hands: tuple[str, ...]
    names: tuple[str, ...]
    winners: tuple[int, ...]  # indexes: more than one for a tie
    board: str = ""

    def __str__(self) -> str:
        lines = [f"Board: {self.board}"] * bool(self.board)
        lines += [
            f"Hand {i}: {hand}  {name}"
            for i, (hand, name) in enumerate(zip(self.hands, self.names), 1)
        ]
        numbers, name = [str(i + 1) for i in self.winners], self.names[self.winners[0]]
        if len(numbers) > 1:
            return "\n".join(
                [*lines, f"Tie: hands {', '.join(numbers[:-1])} and {numbers[-1]}, {name}"]
            )
        return "\n".join([*lines, f"Hand {numbers[0]} wins: {self.hands[self.winners[0]]}, {name}"])


@naming_keywords()
def showdown(*hands: str, board: str = "") -> Showdown:
    """Name some hands, and find the winner.

    Each of `hands` is five cards, such as "Ah Kh Qh Jh Th", or five ranks, such as "77377". With a
    `board` each is two cards, or four for Omaha. If none is given, two are dealt at random.

    Returns the hands, their names and the indexes of the winners. Raises InputError for a wrong
    number of cards, or a card that is unknown or repeated.
    """
    shared = parse_cards(board)
    if len(shared) not in (0, 3, 4, 5):
        raise InputError(f"a board has 3, 4 or 5 cards, not {len(shared)}")
    size = 2 if shared else 5
    if not hands:
        dealt = Chance().draw([card for card in DECK if card not in shared], 2 * size)
        hands = " ".join(dealt[:size]), " ".join(dealt[size:])
    if len(hands) < 2:
        raise InputError("a showdown takes two hands or more: put each in quotes")
    bare = [re.sub(r"[\s,]", "", hand).upper().replace("10", "T") for hand in hands]
    has_suits = [bool(re.search("[CDHS♣♦♥♠♧♢♡♤]", hand)) for hand in bare]
    if any(has_suits) != all(has_suits) or (shared and not all(has_suits)):
        raise InputError("some cards have suits and some do not: give suits to all, or to none")
    if all(has_suits):
        size = 4 if shared and len(parse_cards(hands[0])) == 4 else size
        held = [_counted(parse_cards(hand), hand, size) for hand in hands]
        parse_cards(sum(held, shared))
        best = [best_hand(cards, shared, omaha=size == 4) for cards in held]
        bare, ranked = [" ".join(cards) for cards in held], [(b.score, b.name) for b in best]
    else:
        ranked = list(map(_without_suits, bare))
    top = max(score for score, _ in ranked)
    winners = tuple(i for i, (score, _) in enumerate(ranked) if score == top)
    return Showdown(tuple(bare), tuple(name for _, name in ranked), winners, " ".join(shared))


def _counted(cards: Cards, text: str, size: int) -> Cards:
    if len(cards) != size:
        rule = "a hand has 5, or 2 with a --board"
        if size != 5:
            rule = "with a --board a hand has 2, or in Omaha all have 4"
        raise InputError(f"{describe(text)} has {len(cards)} cards: {rule}")
    return cards


def _without_suits(hand: str) -> tuple[int, str]:
    for rank in hand:
        if rank not in RANKS:
            raise InputError(f"{describe(rank)} is not a rank: use 2 to 9, T, J, Q, K or A")
    if len(hand) != 5:
        raise InputError(f"{describe(hand)} has {len(hand)} cards: a hand has 5")
    if len(set(hand)) == 1:
        raise InputError(f"{hand} has five of one rank: a deck has only four")
    best = best_hand(
        [rank + SUITS[hand[:i].count(rank)] for i, rank in enumerate(hand)], suitless=True
    )
    return best.score, best.name
