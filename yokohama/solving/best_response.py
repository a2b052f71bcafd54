"""Kuhn and Leduc, whole: the exact best response to a policy, and what two policies win.

The tree is of what both players see. Each node works on a vector, with a number for each card of
the deck that a player might hold.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from yokohama.cards.card import MASKS, Cards
from yokohama.errors import InputError
from yokohama.poker.chance import Chance
from yokohama.poker.hand import Deck, Hand
from yokohama.poker.table import Setup
from yokohama.poker.variants import new_hand, variant_of
from yokohama.solving.asking import CALLS, FOLDS, Ask, after
from yokohama.solving.tree import Array

MAX_NODES = 100_000
MAX_ACTIONS = 200  # in a hand

DecisionKey = tuple[tuple[int, ...], Cards]  # the numbers of the actions so far, and the board
PolicyTable = dict[DecisionKey, Array]  # by choice and card, the probability


class Node(NamedTuple):
    """A decision if it has `choices`, the deal of a card if it has only `children`, or an end."""

    hand: Hand
    place: DecisionKey
    choices: tuple[int, ...]
    children: tuple["Node", ...]


class PossibleHand(NamedTuple):
    """One way for a hand to go."""

    hand: Hand  # with stand-ins for the cards
    cards: tuple[Cards, Cards]  # by seat
    probability: float


class SmallGame:
    """The whole tree of a heads-up limit game. Raises InputError if its caps make it too large."""

    def __init__(self, setup: Setup) -> None:
        self.setup, self._variant = setup, variant_of(setup)
        self.deck = self._variant.deck_for(2)
        self._size = 0  # in nodes
        # By seat and the betting so far: the decision on each board.
        self._lines: list[dict[tuple[int, ...], list[Node]]] = [{}, {}]
        self._dealt: dict[Cards, tuple[Array, Array]] = {}
        self.root = self._grow(new_hand(setup, Deck(self.deck, Chance(b""))))

    def questions(self, seat: int, sample: int | None = None) -> int:
        """How many answers `policy` asks for."""
        return sum(len(self.deck) - len(node.hand.board) for node in self._decisions(seat, sample))

    def policy(self, seat: int, ask: Ask, sample: int | None = None) -> PolicyTable:
        """What a bot answers at each decision of a seat, with each card.

        With `sample`, each line of betting is asked about on one board only. The boards differ
        from line to line, and from one `sample` number to the next.
        """
        policy = {}
        for node in self._decisions(seat, sample):
            held = [at for at, card in enumerate(self.deck) if card not in node.hand.board]
            chances = policy[node.place] = np.zeros((len(node.choices), len(self.deck)))
            for at, answer in zip(held, ask(node.hand, [(self.deck[at],) for at in held])):
                for choice, chance in answer.items():
                    chances[node.choices.index(choice), at] = chance
        return policy

    def respond(self, seat: int, to: PolicyTable) -> tuple[float, PolicyTable]:
        """The most chips that a seat can win a hand against the other's policy, and how."""
        response: PolicyTable = {}
        return self._worth(seat, to, response), response

    def value(self, policies: Sequence[PolicyTable]) -> float:
        """The chips that seat 0 wins a hand. `policies` are by seat."""
        return self._worth(0, policies[1], policies[0])

    def choices(self, response: PolicyTable) -> dict[tuple[DecisionKey, str], int]:
        """A response's choice at each decision, with each card."""
        return {
            (node.place, card): node.choices[row]
            for node in self._decisions(0) + self._decisions(1)
            if node.place in response
            for card, row in zip(self.deck, response[node.place].argmax(axis=0))
        }

    def endings(self, policies: Sequence[PolicyTable]) -> Iterator[PossibleHand]:
        """Every hand that the policies can play."""

        def below(node: Node, reach: list[Array]) -> Iterator[PossibleHand]:
            seat = node.hand.turn
            for row, child in enumerate(node.children):
                further = list(reach)
                if seat is not None:
                    further[seat] = reach[seat] * policies[seat][node.place][row]
                if further[0].any() and further[1].any():
                    yield from below(child, further)
            if not node.children:
                chances = self._deals(node.hand.board)[0] * np.outer(*reach)
                for first, second in zip(*np.nonzero(chances)):
                    cards = (self.deck[first],), (self.deck[second],)
                    yield PossibleHand(node.hand, cards, float(chances[first, second]))

        return below(self.root, [np.ones(len(self.deck))] * 2)

    def _worth(self, seat: int, others: PolicyTable, own: PolicyTable) -> float:
        """The chips that a seat wins a hand. Where `own` has no move, the best is added to it."""

        def values(node: Node, reach: Array) -> Array:
            hand = node.hand
            if not node.children:
                return np.asarray(self._payoffs(hand, seat) @ reach)
            if hand.turn is None:
                return np.asarray(sum(values(child, reach) for child in node.children))
            if hand.turn != seat:
                reaches = others[node.place] * reach
                return np.asarray(sum(map(values, node.children, reaches)))
            found = np.array([values(child, reach) for child in node.children])
            if node.place not in own:
                # Of equal moves it takes the call, so that it never folds for nothing.
                best = (found + 1e-13 * np.equal(node.choices, CALLS)[:, None]).argmax(axis=0)
                own[node.place] = np.eye(len(found))[best].T
            return np.asarray((found * own[node.place]).sum(axis=0))

        return float(values(self.root, np.ones(len(self.deck))).sum())

    def _payoffs(self, hand: Hand, seat: int) -> Array:
        """By the seat's card and the other's, its winnings times the chance of that deal."""
        chances, signs = self._deals(hand.board)
        won = hand.settle({seat: 1, 1 - seat: 0} if len(hand.live) > 1 else None).net[seat]
        return np.asarray(chances * won * (signs if len(hand.live) > 1 else 1))

    def _deals(self, board: Cards) -> tuple[Array, Array]:
        """For each pair of cards: its chance with this board, and 1, 0 or -1 as the first fares."""
        if board not in self._dealt:
            size, rank = len(self.deck), self._variant.ranking(self.setup.rules)
            is_free = np.array([card not in board for card in self.deck], float)
            ways = size * (size - 1) * (size - 2 if board else 1)
            shown = sum(MASKS[card] for card in board)
            scores = np.array([rank(MASKS[card], shown) for card in self.deck])
            chances = np.outer(is_free, is_free) * (1 - np.eye(size)) / ways
            self._dealt[board] = chances, np.sign(np.subtract.outer(scores, scores))
        return self._dealt[board]

    def _decisions(self, seat: int, sample: int | None = None) -> list[Node]:
        lines = self._lines[seat].values()
        if sample is None:
            return [node for boards in lines for node in boards]
        return [boards[at % len(boards)] for at, boards in enumerate(lines, sample)]

    def _grow(self, hand: Hand) -> Node:
        self._size += 1
        if self._size > MAX_NODES or hand.actions.count > MAX_ACTIONS:
            raise InputError("this game is too large to walk whole: lower the raise cap")
        choices: tuple[int, ...] = ()
        children = []
        if hand.turn is not None:
            # A table allows a fold even where a check is free.
            choices = (FOLDS, CALLS, hand.max_bet) if hand.can_raise else (FOLDS, CALLS)
            children = [after(hand, choice) for choice in choices]
        elif not hand.is_over():
            children = [hand.copy() for _ in self.deck]
            for child, card in zip(children, self.deck):
                child.deal_board((card,))
        place = hand.actions.numbers(0, hand.actions.count), hand.board
        node = Node(hand, place, choices, tuple(map(self._grow, children)))
        if hand.turn is not None:
            self._lines[hand.turn].setdefault(place[0], []).append(node)
        return node
