"""AIVAT (Burch et al., 2018) for a bot against a known strategy, as a sum over its decisions.

The value of a point in a hand is what the bot's cards would net if the strategy played on in both
seats. It is a mean over the boards to come, and over the opponent's whole range. So it is fixed by
the strategy alone. AIVAT takes the result over that range too, and corrects it at each card and at
each of the opponent's moves by the expected value less the one that came.

With these values, most terms of that sum cancel. What is left is the value before the deal, and
for each move the value after it less the value before. The opponent's moves count at their mean,
and add nothing until a bet has left the strategy's tree. The value before the deal is left out:
it is equal and opposite in the two seats, which the bot takes equally often.

Each difference is measured on the same sampled deals before and after. They are drawn without
regard to the cards that really came, so their number changes the noise but never the mean.
"""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from yokohama.cards.card import DECK, Cards, mask_of
from yokohama.messages.hand_state import HandState
from yokohama.messages.mixing import move_behind
from yokohama.messages.moves import Fold, Move
from yokohama.messages.views import NextMove
from yokohama.poker import variants
from yokohama.poker.chance import Chance
from yokohama.poker.hand import Deck
from yokohama.poker.record import HandRecord
from yokohama.poker.table import BETTING_MOVES, Action
from yokohama.solving.hands import PLACE_OF, possible
from yokohama.solving.playing_out import Playout
from yokohama.solving.runouts import Runouts, WeightedDeals
from yokohama.solving.strategy import MoveTable, Strategy, paid_by_seat
from yokohama.solving.tree import Array, spot_of

# Sorting a board's hands is the slow part, so a few hands share their boards before the flop. They
# share those boards' error too, which an interval over hands cannot see: so they must be few.
_OPENING_BOARDS, _HANDS_SHARING = 150, 25
# Larger pots get more samples. These are for each big blind at stake.
_BOARDS, _DEALS = 0.4, 20
_LEAST_BOARDS, _MOST_BOARDS, _LEAST_DEALS = 2, 46, 200
_CLOSE_POT, _CLOSE_DEALS = 80, 2000  # a close look samples as many boards as for that pot


class Decision(NamedTuple):
    """One of the bot's moves, and the chips that it gained over the strategy's own play."""

    spot: NextMove
    move: Move
    gain: float
    state: HandState  # before the move
    other: Array  # the weights of the opponent's range


class Judge:
    """Values the decisions in one heat. Both seats must start with the same purse."""

    def __init__(self, strategy: Strategy, chance: Chance) -> None:
        self._strategy, self._playout, self._chance = strategy, Playout(strategy), chance
        self._opening = self._opening_for(1)
        self._last: dict[object, MoveTable] = {}

    def decisions(self, record: HandRecord, seat: int) -> list[Decision]:
        """The decisions of `seat`, whose gains add up to the estimate of its result."""
        setup, seen = record.setup, record.dealt[0] + record.dealt[1] + record.board
        if setup.number % _HANDS_SHARING == 0:
            self._opening = self._opening_for(setup.number)
        deck = Deck(seen + tuple(card for card in DECK if card not in seen), self._chance)
        hand = variants.new_hand(setup, deck)
        hand.advance()
        actions = [each for each in record.history if each.kind in BETTING_MOVES]
        rng = self._chance.at(setup.game).at("hand", setup.number).rng()
        return self.follow(HandState(hand, 0.0, 0), seat, actions, np.ones(len(PLACE_OF)), rng)

    def follow(
        self, state: HandState, seat: int, actions: list[Action], other: Array, rng: Random
    ) -> list[Decision]:
        """Play `actions` on `state`, in which the opponent's range has the weights `other`."""
        cards, found = state.hand.cards[seat], list[Decision]()
        board, runouts, is_counted = None, self._opening, True
        for action in actions:
            spot, move = spot_of(state), move_behind(action.kind, action.total)
            stake = max(min(paid_by_seat(spot)) + action.chips * (spot.seat == seat), spot.pot)
            if spot.board != board:
                board, other = spot.board, other * possible(mask_of(spot.board + cards))
                runouts = self._runouts(board, cards, spot.pot / spot.big_blind, rng)
            if spot.seat == seat or not is_counted:
                most = max(_LEAST_DEALS, _DEALS * stake // spot.big_blind)
                player, place = int(seat == spot.button), PLACE_OF[mask_of(cards)]
                deals = runouts.deals(place, player, other, most, rng.random())
                gain = self._gain(state, spot, move if spot.seat == seat else None, deals)
                gain = -gain if player else gain
                if spot.seat == seat:
                    found.append(Decision(spot, move, gain, state.copy(), other))
                elif found:
                    found[-1] = found[-1]._replace(gain=found[-1].gain + gain)
            if spot.seat != seat:
                moves, chances = self._answer(spot)
                if move not in moves or not (other := other * chances[:, moves.index(move)]).any():
                    break  # a fault took the opponent's move, so it counts as if it had played on
            state.apply(move)
            is_counted = spot.seat == seat and state.hand.board == board
        return found

    def _opening_for(self, number: int) -> Runouts:
        """The boards that are shared from hand `number` on."""
        rng = self._chance.at("boards", number).rng()
        boards = [tuple(rng.sample(DECK, 5)) for _ in range(_OPENING_BOARDS)]
        return Runouts(self._strategy.buckets, (), boards)

    def close_look(self, decision: Decision) -> float:
        """A decision's gain again, on many fresh samples, as the worst losses are partly noise."""
        spot, move, _, state, other = decision
        rng = self._chance.at("close look", spot.setup.number).rng()
        runouts = self._runouts(spot.board, spot.cards, _CLOSE_POT, rng)
        player, place = int(spot.seat == spot.button), PLACE_OF[mask_of(spot.cards)]
        deals = runouts.deals(place, player, other, _CLOSE_DEALS, rng.random())
        return self._gain(state, spot, move, deals) * (-1 if player else 1)

    def _runouts(self, board: Cards, cards: Cards, pot: float, rng: Random) -> Runouts:
        if not board:
            return self._opening
        left = [card for card in DECK if card not in board + cards]
        count = min(_MOST_BOARDS, max(_LEAST_BOARDS, round(_BOARDS * pot)))
        to_come: Sequence[Cards] = [()]
        if len(board) == 4:
            to_come = [(card,) for card in rng.sample(left, min(count, len(left)))]
        elif len(board) == 3:
            # Through whole shuffles, so that each card comes about equally often.
            shuffles = [rng.sample(left, len(left)) for _ in range(-(-count // (len(left) // 2)))]
            to_come = [pair for each in shuffles for pair in zip(each[::2], each[1::2])][:count]
        return Runouts(self._strategy.buckets, board, to_come)

    def _gain(
        self, state: HandState, spot: NextMove, move: Move | None, deals: WeightedDeals
    ) -> float:
        """What the first player gains by `move` and any reply, or with None by the opponent's."""
        before = self.value(spot, deals)
        if move is None:
            return self._over_replies(state, spot, deals) - before
        after = state.copy()
        after.apply(move)
        if after.turn == 1 - spot.seat and after.hand.board == spot.board:
            return self._over_replies(after, spot_of(after), deals) - before
        return self._value_after(state, spot, move, deals) - before

    def _over_replies(self, state: HandState, spot: NextMove, deals: WeightedDeals) -> float:
        moves, chances = self._answer(spot)
        by_move = chances[deals.hands].T * deals.weights
        return sum(
            self._value_after(state, spot, move, deals._replace(weights=weights.copy()))
            for move, weights in zip(moves, by_move)
            if weights.any()
        )

    def _answer(self, spot: NextMove) -> MoveTable:
        """The strategy's answer. The last is cached, as narrowing the range asks for it again."""
        key = spot.history, spot.board, spot.setup
        if key not in self._last:
            self._last = {key: self._strategy.answer(spot)}
        return self._last[key]

    def _value_after(
        self, state: HandState, spot: NextMove, move: Move, deals: WeightedDeals
    ) -> float:
        paid = paid_by_seat(spot)
        if isinstance(move, Fold):
            lost = paid[spot.seat] * float(deals.weights.sum())
            return lost if spot.seat == spot.button else -lost
        after = state.copy()
        after.apply(move)
        if after.is_over:
            return max(paid) * float((deals.weights * deals.wins).sum())
        return self.value(spot_of(after), deals)

    def value(self, spot: NextMove, deals: WeightedDeals) -> float:
        """What the first player nets from the whole hand, if both play on by the strategy."""
        _, buckets, wins, weights = deals
        paid, purse = paid_by_seat(spot), min(spot.setup.purses)
        return sum(
            weight * self._playout.total(node, buckets, wins, weights, paid, purse)
            for node, weight, _ in self._strategy.locate(spot)
        )
