"""What a solve found, at any point of its tree."""

import re
from functools import cached_property

import numpy as np

from yokohama.cards.card import Card, Cards, CardsLike, find_card, mask_of, parse_cards
from yokohama.cards.ranges import Range
from yokohama.cards.starting_hands import hand_mask
from yokohama.errors import InputError
from yokohama.messages.mix import Mix
from yokohama.messages.moves import AllIn, Bet, Call, Check, Fold, Move
from yokohama.solving import hands
from yokohama.solving.cfr import Solver
from yokohama.solving.tree import FOLDS, OVER, Array, Tree
from yokohama.text import describe

PLAYERS = "first", "second"
_WORDS: dict[str, Move] = {"fold": Fold(), "check": Check(), "call": Call(), "allin": AllIn()}
_STEP = re.compile(r"(?:bet|raise)(?:\s+to)?\s*(\d{1,20})|all[\s-]?in|[^\s,;]+", re.IGNORECASE)


class Point:
    """A place in a solved tree: a decision, a card that is due, or the end of the hand.

    Players are 0 and 1: the first and the second to act. Methods raise InputError for a move, a
    card or a hand that is not possible there.
    """

    def __init__(self, solver: Solver, node: int, board: Cards, reaches: list[Array]) -> None:
        self.solver, self._tree, self.node, self._reaches = solver, solver.tree, node, reaches
        self._board = board

    @property
    def board(self) -> Cards:
        """The cards that have been dealt so far."""
        return self._board

    @property
    def pot(self) -> int:
        """The chips in the pot, with the bets so far."""
        return self.solver.pot + int(self._tree.paid[self.node].sum())

    @property
    def is_over(self) -> bool:
        """Whether the betting is over for the whole hand."""
        return bool(self._tree.actor[self.node] == OVER)

    @property
    def turn(self) -> int | None:
        """The player to act, or None if a card is due or the hand is over."""
        if self.is_over or self._tree.street[self.node] + 2 > len(self._board):
            return None
        return int(self._tree.actor[self.node])

    @property
    def moves(self) -> list[Move]:
        """A fold if chips are owed, a check or a call, then the bets. The last is all-in."""
        if self.turn is None:
            return []
        return [self._tree.move(child) for child in self._tree.children(self.node)]

    @property
    def names(self) -> list[str]:
        """The `moves` in words."""
        return [] if self.turn is None else names_at(self._tree, self.node)

    @property
    def ranges(self) -> tuple[Range, Range]:
        """Both players' ranges: each hand's weight, times the chance that it plays to here."""
        return self._ranges

    @cached_property
    def _ranges(self) -> tuple[Range, Range]:
        first, second = (
            hands.range_of(np.bincount(held, reach, hands.COUNT))
            for held, reach in zip(self.solver.held, self._reaches)
        )
        return first, second

    def mix(self, cards: CardsLike | None = None) -> Mix:
        """How the player to act plays these cards or, without them, the whole range."""
        if cards is not None:
            return Mix(dict(zip(self.moves, self._chances[:, self._column(cards)].tolist())))
        return Mix(dict(zip(self.moves, (self._chances @ self._likelihoods).tolist())))

    def likelihood(self, cards: CardsLike) -> float:
        """The chance that the player to act has these cards, given both ranges."""
        return float(self._likelihoods[self._column(cards)])

    def worth(self, cards: CardsLike) -> dict[Move, float]:
        """For each move, the chips that these cards take from the pot, less what they add to it.

        So a fold is worth 0. It is NaN if every hand that the other could have is blocked.
        """
        return dict(zip(self.moves, self.worths[:, self._column(cards)].tolist()))

    def after(self, *steps: Move | str) -> "Point":
        """The point after some moves and cards. Text may have several: "bet 100, call, 2s"."""
        point = self
        for step in steps:
            for each in map(_read, _STEP.finditer(step)) if isinstance(step, str) else [step]:
                point = point._deal(each) if isinstance(each, Card) else point._play(each)
        return point

    def __repr__(self) -> str:
        return f"Point(board={self.board}, pot={self.pot}, turn={self.turn}, moves={self.moves})"

    def __str__(self) -> str:
        from yokohama.solving import summary  # which imports this module

        return repr(self) if self.turn is None else summary.as_text(self)

    def _repr_html_(self) -> str | None:
        from yokohama.solving import summary

        return None if self.turn is None else summary.as_html(self)

    def _play(self, move: Move) -> "Point":
        player, children = self._actor(), self._tree.children(self.node)
        moves = self.moves
        if not isinstance(move, Move):
            raise InputError(f'{describe(move)} is not a move or a card: give one like "bet 100"')
        if move == AllIn():
            move = moves[-1]
        elif move == Call() and Check() in moves:
            move = Check()
        if move not in moves:
            offered = ", ".join(self.names)
            raise InputError(f"{describe(move)} is not in the tree here, whose moves are {offered}")
        reaches, row = list(self._reaches), moves.index(move)
        reaches[player] = reaches[player] * self._chances[row]
        return Point(self.solver, children[row], self._board, reaches)

    def _deal(self, card: Card) -> "Point":
        if self.turn is not None or self.is_over:
            why = (
                "the betting is over" if self.is_over else f"the {PLAYERS[self._actor()]} is to act"
            )
            raise InputError(f"{card} cannot be dealt here: {why}")
        board = parse_cards((*self._board, card))
        left = hands.possible(mask_of(board))
        reaches = [reach * left[held] for reach, held in zip(self._reaches, self.solver.held)]
        if not (reaches[0] * self.solver.met(0, reaches[1] > 0)).any():
            raise InputError(f"{card} cannot be dealt here: one of the players is sure to hold it")
        return Point(self.solver, self.node, board, reaches)

    def _actor(self) -> int:
        turn = self.turn
        if turn is None:
            why = (
                "the betting is over" if self.is_over else "a card is due, so give one, such as 2s"
            )
            raise InputError(f"nobody is to act here: {why}")
        return turn

    def _column(self, cards: CardsLike) -> int:
        player, mask = self._actor(), hand_mask(cards)
        found = np.flatnonzero(self.solver.held[player] == hands.PLACE_OF[mask])
        if (is_on_board := mask & mask_of(self._board)) or not len(found):
            why = "a card is on the board" if is_on_board else "it is not in the range"
            shown = "".join(parse_cards(cards))
            raise InputError(f"the {PLAYERS[player]} player cannot hold {shown}: {why}")
        return int(found[0])

    @cached_property
    def _chances(self) -> Array:
        self._actor()
        return self.solver.chances(self.node, self._board)

    @cached_property
    def _against(self) -> Array:
        """The other's reach, scaled up, as at a rare point it is too small for 32 bits."""
        reach = self._reaches[1 - self._actor()]
        return np.asarray(reach / reach.max())

    @cached_property
    def _likelihoods(self) -> Array:
        """The chance that the player to act has each hand."""
        player = self._actor()
        weights = self._reaches[player] * self.solver.met(player, self._against).clip(0)
        if weights.sum() <= 1e-9 * self._reaches[player].sum():
            # `met` subtracts the blocked hands from all, which loses any of tiny weight.
            ours, theirs = (hands.HAND_MASKS[self.solver.held[p]] for p in (player, 1 - player))
            weights = self._reaches[player] * ((ours[:, None] & theirs == 0) @ self._against)
        return np.asarray(weights / weights.sum())

    @cached_property
    def worths(self) -> Array:
        """The `worth` of each move, for every hand that the solver holds."""
        solver, player = self.solver, self._actor()
        values = solver.move_values(self.node, self._board, self._against)
        met = solver.met(player, self._against)
        pots = values / np.where(met > 1e-6, met, np.nan)
        worths = (pots + 0.5) * solver.pot + self._tree.paid[self.node, player]
        worths[self._tree.kind[self._tree.children(self.node)] == FOLDS] = 0
        return np.asarray(worths)


class Solution(Point):
    """The point at which a solve begins, with what the solve reached."""

    def __init__(self, solver: Solver, value: float, exploitability: float) -> None:
        super().__init__(solver, 0, solver.board, solver.weights)
        self.value = value
        """The chips that the first player takes from the pot, less what it adds to it."""
        self.exploitability = exploitability
        """What a best response would gain, as a share of the pot, averaged over both players."""
        self.iterations = solver.iterations

    def __repr__(self) -> str:
        return f"Solution(value={self.value:.3f}, exploitability={self.exploitability:.5f})"

    def __str__(self) -> str:
        from yokohama.solving import summary

        return f"{super().__str__()}\n\n{summary.outcome(self)}"

    def _repr_html_(self) -> str | None:
        from yokohama.solving import summary

        return None if self.turn is None else summary.as_html(self, summary.outcome(self))


def names_at(tree: Tree, node: int) -> list[str]:
    """A node's moves, as `after` reads them."""
    children = tree.children(node)
    passive, word = (
        (["fold", "call"], "raise") if tree.kind[children[0]] == FOLDS else (["check"], "bet")
    )
    bets = [f"{word} {tree.total[child]}" for child in children[len(passive) :]]
    return [*passive, *bets[:-1], "all-in"] if bets else passive


def _read(found: re.Match[str]) -> Move | Card:
    if found[1]:
        return Bet(int(found[1]))
    step = _WORDS.get(re.sub(r"[\s-]", "", found[0].lower())) or find_card(found[0])
    if step is None:
        raise InputError(
            f'{describe(found[0])} is not a move or a card: write a line like "check, bet 100, '
            'raise 500, call, 2s, all-in"'
        )
    return step
