"""One hand, as the messages that PyPokerEngine's dealer would send to one player."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from hashlib import shake_128
from typing import Any

from yokohama.cards.card import Cards
from yokohama.cards.ranking import Category, best_hand
from yokohama.errors import InputError
from yokohama.messages import NextMove, Status
from yokohama.poker.seats import blind_seats, paid_in
from yokohama.poker.table import ANTE, BET, BETTING_MOVES, BLIND, FOLD, RAISE, Action, Street

Data = dict[str, Any]
_STREETS = {Street.HOLE: 0, Street.FLOP: 1, Street.TURN: 2, Street.RIVER: 3}
_NAMES = "preflop", "flop", "turn", "river", "showdown"
_BOARD_SIZES = 0, 3, 4, 5, 5
_STRENGTHS = (
    *("HIGHCARD", "ONEPAIR", "TWOPAIR", "THREECARD", "STRAIGHT"),
    *("FLASH", "FULLHOUSE", "FOURCARD", "STRAIGHTFLASH"),
)
_PLAYING, _ALL_IN, _FOLDED = "participating", "allin", "folded"


@lru_cache(maxsize=1024)
def uuid_of(name: str) -> str:
    return "".join(chr(97 + byte % 26) for byte in shake_128(name.encode()).digest(22))


class RoundTold:
    """Follows one hand for one bot, and builds the library's messages about it.

    Its lists are by the library's positions. Each message is new, because a bot may change it.
    """

    def __init__(self, players: Sequence[str], cards: Cards, count: int, rounds: int) -> None:
        self._players, self._cards, self._count, self._rounds = players, cards, count, rounds
        self._step = 0  # how much of the hand's history has been told

    def news(self, view: NextMove | Status) -> Iterator[Data]:
        """The notifications for what has happened since the last view."""
        self._view = view
        if not self._step:
            yield from self._begin()
        while self._step < len(view.history):
            action = view.history[self._step]
            self._step += 1
            if action.kind in BETTING_MOVES:
                yield from self._go_to(_STREETS[action.street])
                yield self._act(action)
        yield from self._go_to(_STREETS[view.street])
        if isinstance(view, Status) and view.awards:
            yield self._result(view)

    def question(self, spot: NextMove) -> Data:
        own = self._at[spot.seat]
        all_in = self._stacks[own] + self._bets[own]
        least, most = spot.min_bet, spot.max_bet
        if not spot.can_raise and spot.setup.rules.betting == "no-limit":
            least, most = self.least_raise(), all_in  # the library offers it, and it is a call
        if most < self.least_raise() or most <= self._standing:
            least = most = -1
        state = self._state(own)
        return {
            "message_type": "ask_message",
            "hole_card": _spelt(self._cards),
            "valid_actions": [
                {"action": "fold", "amount": 0},
                {"action": "call", "amount": self._standing},
                {"action": "raise", "amount": {"min": least, "max": most}},
            ],
            "round_state": state,
            "action_histories": {"action_histories": state["action_histories"]},
        }

    def least_raise(self) -> int:
        """The least raise that the library takes, which can be less than the rules allow."""
        return self._standing + self._raised_by

    def _begin(self) -> Iterator[Data]:
        view, setup = self._view, self._view.setup
        if view.variant != "holdem" or not setup.stakes.big_blind:
            raise InputError("a PyPokerEngine bot plays only hold'em, with blinds")
        self._names = names = _seated(self._players, setup.names, view.seat)
        self._at = at = [names.index(name) for name in setup.names]
        purses = dict(zip(setup.names, setup.purses))
        self._stacks = [purses.get(name, 0) for name in names]
        self._states = [_PLAYING if name in purses else _FOLDED for name in names]
        self._paid, self._bets = [0] * len(names), [0] * len(names)
        self._small, self._big = (at[seat] for seat in blind_seats(len(at), setup.button))
        self._street = 0
        self._histories: list[list[Data]] = [[]]
        small_blind, self._standing, ante = setup.stakes
        self._raised_by = small_blind
        rule = {"initial_stack": setup.purses[view.seat], "max_round": self._rounds}
        rule |= {"small_blind_amount": small_blind, "ante": ante}
        game = {"player_num": len(names), "rule": rule | {"blind_structure": {}}}
        game["seats"] = self._seats()
        posts = [each for each in view.history if each.kind in (ANTE, BLIND)]
        self._step = len(posts)
        posts.sort(key=lambda each: (each.kind, (at[each.seat] - self._small) % len(names)))
        for each in posts:
            blind = "SMALLBLIND" if at[each.seat] == self._small else "BIGBLIND"
            entry = {"action": blind, "amount": each.chips, "add_amount": small_blind}
            self._note(
                each, entry if each.kind == BLIND else {"action": "ANTE", "amount": each.chips}
            )
        if self._count == 1:
            yield {"message_type": "game_start_message", "game_information": game}
        yield {
            "message_type": "round_start_message",
            "round_count": self._count,
            "hole_card": _spelt(self._cards),
            "seats": self._seats(),
        }
        yield self._street_start(self._first_after(self._big))

    def _go_to(self, street: int) -> Iterator[Data]:
        while self._street < street:
            self._close_street()
            self._street += 1
            yield self._street_start(self._first_after(self._at[self._view.button]))

    def _close_street(self) -> None:
        """A street without a move gets no history of its own."""
        if self._histories[-1]:
            self._histories.append([])
        self._bets = [0] * len(self._names)
        self._standing, self._raised_by = 0, self._view.setup.stakes.big_blind

    def _street_start(self, turn: int | str) -> Data:
        return {
            "message_type": "street_start_message",
            "round_state": self._state(turn),
            "street": _NAMES[self._street],
        }

    def _act(self, action: Action) -> Data:
        own, entry = self._at[action.seat], {"amount": action.total, "paid": action.chips}
        if action.kind == FOLD:
            word, amount, entry = "fold", 0, {}
        elif action.kind in (BET, RAISE):
            word, amount = "raise", action.total
            entry["add_amount"] = self._raised_by = amount - self._standing
            self._standing = amount
        else:
            word, amount = "call", self._standing
        self._note(action, {"action": word.upper(), **entry})
        state = self._state(own)
        return {
            "message_type": "game_update_message",
            "action": {"player_uuid": uuid_of(self._names[own]), "action": word, "amount": amount},
            "round_state": state,
            "action_histories": {"action_histories": state["action_histories"]},
        }

    def _note(self, action: Action, entry: Data) -> None:
        own = self._at[action.seat]
        self._stacks[own] -= action.chips
        self._paid[own] += action.chips
        self._bets[own] = action.total
        if action.kind == FOLD or not self._stacks[own]:
            self._states[own] = _FOLDED if action.kind == FOLD else _ALL_IN
        self._histories[-1].append(entry | {"uuid": uuid_of(self._names[own])})

    def _result(self, result: Status) -> Data:
        self._close_street()
        self._street = 4
        setup = result.setup
        for seat, paid in enumerate(paid_in(result.history, len(setup.names))):
            self._stacks[self._at[seat]] = setup.purses[seat] - paid
        for award in result.awards:
            for seat, share in zip(award.winners, award.shares):
                self._stacks[self._at[seat]] += share
        seats, winners = self._seats(), sorted(self._at[s] for s in result.awards[0].winners)
        shown = sorted((self._at[seat], cards) for seat, cards in result.shown.items())
        return {
            "message_type": "round_result_message",
            "round_count": self._count,
            "hand_info": [
                {"uuid": uuid_of(self._names[at]), "hand": _hand_info(cards, result.board)}
                for at, cards in shown
            ],
            "round_state": self._state(self._first_after(self._at[result.button])),
            "winners": [seats[at] for at in winners],
        }

    def _first_after(self, position: int) -> int | str:
        order = [(position + step) % len(self._names) for step in range(1, len(self._names) + 1)]
        return next((at for at in order if self._states[at] == _PLAYING), "not_found")

    def _seats(self) -> list[Data]:
        return [
            {"name": name, "uuid": uuid_of(name), "stack": stack, "state": state}
            for name, stack, state in zip(self._names, self._stacks, self._states)
        ]

    def _state(self, turn: int | str) -> Data:
        return {
            "street": _NAMES[self._street],
            "pot": self._pot(),
            "community_card": _spelt(self._view.board[: _BOARD_SIZES[self._street]]),
            "dealer_btn": self._at[self._view.button],
            "next_player": turn,
            "small_blind_pos": self._small,
            "big_blind_pos": self._big,
            "round_count": self._count,
            "small_blind_amount": self._view.setup.stakes.small_blind,
            "seats": self._seats(),
            "action_histories": {
                name: [dict(each) for each in history]
                for name, history in zip(_NAMES[:4], self._histories)
            },
        }

    def _pot(self) -> Data:
        """As the library has it: each all-in closes a pot, and uncalled chips stay in."""
        rows = list(zip(map(uuid_of, self._names), self._paid, self._states))
        pots: list[Data] = []
        taken = 0
        for level in sorted(paid for _, paid, state in rows if state == _ALL_IN):
            amount = sum(min(level, paid) for paid in self._paid) - taken
            eligible = [uuid for uuid, paid, state in rows if paid >= level and state != _FOLDED]
            pots.append({"amount": amount, "eligibles": eligible})
            taken += amount
        eligible = [uuid for uuid, paid, _ in rows if paid == max(self._paid)]
        main, *side = *pots, {"amount": sum(self._paid) - taken, "eligibles": eligible}
        return {"main": {"amount": main["amount"]}, "side": side}


def _seated(players: Sequence[str], names: Sequence[str], seat: int) -> Sequence[str]:
    """The game's players where they first sat. If they are shuffled, only this one stays put."""
    present = [name for name in players if name in names]
    start = present.index(names[seat]) if len(present) == len(names) else seat
    turned = [names[(seat - start + step) % len(names)] for step in range(len(names))]
    return players if turned == present else turned


def _spelt(cards: Cards) -> list[str]:
    return [card[1].upper() + card[0] for card in cards]


def _hand_info(cards: Cards, board: Cards) -> Data:
    _, category, best = best_hand(cards, board)
    hole_low, hole_high = sorted(card.rank for card in cards)
    high, low = best[0].rank, 0
    if category is Category.HIGH_CARD:
        high, low = hole_high, hole_low
    elif category in (Category.TWO_PAIR, Category.FULL_HOUSE):
        low = best[3].rank
    elif category in (Category.STRAIGHT, Category.STRAIGHT_FLUSH):
        high -= 4  # it goes by its lowest card
    return {
        "hand": {"strength": _STRENGTHS[category], "high": high, "low": low},
        "hole": {"high": hole_high, "low": hole_low},
    }
