"""Local best response in heads-up hold'em, after Lisý and Bowling (2017).

It follows the bot's range, and makes the move that is worth most if the bot then only folds or
calls, and the hand is checked down. It works from its own spot and the bot's answers alone.
"""

from collections.abc import Sequence
from functools import partial
from random import Random
from typing import NamedTuple

import numpy as np

from yokohama.cards.card import DECK, mask_of
from yokohama.messages.moves import Call, Move
from yokohama.messages.views import NextMove
from yokohama.poker.chance import Chance
from yokohama.poker.hand import Deck, Hand
from yokohama.poker.table import BETTING_MOVES
from yokohama.poker.variants import new_hand
from yokohama.solving.asking import CALLS, FOLDS, Ask, ChoiceChances, after, choice_of, move_for
from yokohama.solving.following import FollowedRange, equities
from yokohama.solving.hands import CARDS, COUNT

DEALS = 6000  # boards for one equity before the turn, shared among the hands of the range
_OTHER_SIZE = 0.02  # how much a raise of another size counts, for a bot that varies its sizes
_MAX_KEPT = 500  # spots before the flop whose answers are kept from hand to hand
_CHECKS = 3  # times the usual hands, on which an overbet that looks best is tried again

_Answers = dict[int, ChoiceChances]  # by the place of the bot's hand


class _Worth(NamedTuple):
    chips: float  # that a choice brings, beside a fold
    doubt: float  # its standard error, plus what one more calling hand would take off


class LocalResponse:
    """Plays hands one after another.

    Before the street numbered `from_street`, it only checks and calls. From then on it tries bets
    of `sizes`, in pots, and the largest bet. `range_size` is how many hands stand for a range.
    """

    def __init__(self, ask: Ask, from_street: int, sizes: Sequence[float], range_size: int) -> None:
        self._ask, self._from_street, self._sizes = ask, from_street, sizes
        self._range_size = range_size
        self._before_flop: dict[tuple[int, ...], _Answers] = {}
        self._playing: object = None

    def move(self, spot: NextMove, rng: Random) -> Move:
        if max(0, len(spot.board) - 2) < self._from_street:
            return Call()
        self._own, self._board, self._rng = mask_of(spot.cards), mask_of(spot.board), rng
        if self._playing != (spot.setup, self._own):
            self._playing, self._followed = (spot.setup, self._own), 0
            self._range = FollowedRange(self._own, rng.random())
            self._after_flop: dict[tuple[int, ...], _Answers] = {}
        hand = self._follow(spot)
        # Answers before the flop are kept, so they cost little. Mistakes in large pots cost most.
        times = max(1.0, (spot.pot / spot.big_blind / 10) ** 0.5) * (1 if spot.board else 4)
        size = min(COUNT, round(self._range_size * times))
        bets = [spot.bet_pot(each) for each in (*self._sizes, float("inf"))]
        raises = sorted({bet.amount for bet in bets if hasattr(bet, "amount")})
        worth = self._worth(hand, [CALLS, *raises], size)
        worth |= {FOLDS: _Worth(0.0, 0.0)} if spot.to_call else {}
        best, *others = sorted(worth, key=lambda choice: -worth[choice].chips)
        # An overbet can look best only because the few hands that call it were not asked about.
        is_overbet = best > hand.standing + 1.5 * (spot.pot + spot.to_call)
        if is_overbet and worth[best].chips - worth[best].doubt < worth[others[0]].chips:
            again = self._worth(hand, [best], min(COUNT, _CHECKS * size))[best]
            best = best if again.chips > worth[others[0]].chips else others[0]
        return move_for(best)

    def _follow(self, spot: NextMove) -> Hand:
        """The hand at the spot. On the way there, the range is told of the bot's new moves."""
        unseen = [card for card in DECK[:14] if card not in spot.cards + spot.board]
        holes = (*spot.cards, *unseen[:2]) if spot.seat == 0 else (*unseen[:2], *spot.cards)
        hand = new_hand(spot.setup, Deck((*holes, *spot.board, *unseen[2:]), Chance(b"")))
        for step, action in enumerate(spot.history):
            if action.kind in BETTING_MOVES:
                choice = choice_of(action.kind, action.total)
                if action.seat != spot.seat and step >= self._followed:
                    self._range.observe(partial(self._likelihoods, hand, choice))
                hand = after(hand, choice)
                hand.advance()
        self._followed = len(spot.history)
        return hand

    def _worth(self, hand: Hand, choices: list[int], size: int) -> dict[int, _Worth]:
        places, weights = self._range.sample(self._board, size)
        weights, deals = weights / weights.sum(), -(-DEALS // len(places))
        shares = equities(self._own, self._board, places, deals, self._rng.getrandbits(64))
        worth, listed, called = {}, places.tolist(), hand.pot + hand.to_call
        for choice in choices:
            more = 0 if choice == CALLS else choice - hand.standing
            values = shares * (called + 2 * more) - hand.to_call - more
            if more:
                answers = self._answers(after(hand, choice), listed)
                folds = np.array([answer.get(FOLDS, 0.0) for answer in answers])
                values += folds * (hand.pot - values)
            chips = float(values @ weights)
            error = float(np.linalg.norm((values - chips) * weights))
            worth[choice] = _Worth(
                chips, error + more * (1 - float(shares @ weights)) / len(places)
            )
        return worth

    def _likelihoods(self, hand: Hand, choice: int, places: list[int]) -> list[float]:
        answers = self._answers(hand, places)
        if choice in (FOLDS, CALLS):
            return [answer.get(choice, 0.0) for answer in answers]
        raises = [sum([p for each, p in answer.items() if each > CALLS]) for answer in answers]
        return [answer.get(choice, 0.0) + _OTHER_SIZE * p for answer, p in zip(answers, raises)]

    def _answers(self, hand: Hand, places: list[int]) -> list[ChoiceChances]:
        if len(self._before_flop) > _MAX_KEPT:
            self._before_flop.clear()
        kept = self._after_flop if hand.board else self._before_flop
        known = kept.setdefault(hand.actions.numbers(0, hand.actions.count), {})
        if new := [place for place in places if place not in known]:
            known.update(zip(new, self._ask(hand, [CARDS[place] for place in new])))
        return [known[place] for place in places]
