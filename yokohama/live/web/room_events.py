"""Turns the states of a hand into the rooms' protocol. Here a "game" is one hand."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from time import time
from typing import Any, NamedTuple

from yokohama.cards.card import Cards
from yokohama.cards.hand_words import in_full
from yokohama.cards.ranking import best_hand
from yokohama.live.messages import HandUpdate, Turn
from yokohama.live.rooms.room import KIND_OF
from yokohama.live.web.schemas import Json
from yokohama.poker.pots import Award, Pot, pots_of
from yokohama.poker.record import HandRecord
from yokohama.poker.seats import seats_after
from yokohama.poker.table import (
    ALL_IN,
    ANTE,
    BET,
    BLIND,
    DISCARD,
    FOLD,
    RAISE,
    RETURN,
    Action,
    Seat,
    Street,
)
from yokohama.poker.variants import variant_of
from yokohama.records.story import pot_name

_SUITS = "scdh"


class Event(NamedTuple):
    """A frame. Everybody gets `public`, if any; a player in `private` gets those fields too."""

    public: Json | None
    private: dict[str, Json] = {}  # noqa: RUF012

    def for_player(self, key: str) -> Json | None:
        return (self.public or {}) | self.private[key] if key in self.private else self.public


def _cards(cards: Cards) -> list[tuple[int, int]]:
    return [(card.rank, _SUITS.index(card.suit)) for card in cards]


def _score(cards: Cards, board: Cards, rivals: Iterable[Cards] = ()) -> Json:
    best = best_hand(cards, board)
    name = in_full(best, [best_hand(each, board) for each in rivals])
    return {"category": int(best.category), "cards": _cards(best.cards), "name": name}


class HandEvents:
    """One hand's events so far. They come from its history, so a lost update loses none."""

    def __init__(self, hand: HandUpdate) -> None:
        self.lease = hand.lease
        self.is_over = False
        self._hand = hand
        self._past: list[Event] = []
        self._step = 0
        self._street = Street.HOLE
        self._turn = ""
        self._returned: list[Json] = []  # for the next pots-update

    def advance(self, hand: HandUpdate) -> list[Event]:
        self._hand = hand
        events = list(self._new_events())
        self._past += events
        if hand.turn and hand.turn.id != self._turn:
            self._turn = hand.turn.id
            if reason := hand.turn.reason:
                events.append(self._error(hand.turn.seat, reason))
            events.append(self._question(hand.turn))
        return events

    def replay(self) -> list[Event]:
        """All the events so far, for a client that arrives in mid-hand."""
        turn = self._hand.turn
        return [*self._past, *([self._question(turn)] if turn else [])]

    def void(self) -> Event:
        self.is_over = True
        return Event(self._update("game-over", void=True))

    def _error(self, seat: int, reason: str) -> Event:
        error = {"message_type": "error", "error": reason}
        return Event(None, {self._hand.keys[seat]: error})

    def _update(self, event: str, **fields: Any) -> Json:
        return {"message_type": "game-update", "event": event, "game_id": self.lease} | fields

    def _players(self, purses: Sequence[int]) -> dict[str, Json]:
        hand = self._hand
        return {
            key: {"id": key, "name": name, "money": purse}
            for key, name, purse in zip(hand.keys, hand.setup.names, purses)
        }

    def _seats(self) -> tuple[Seat, ...]:
        return seats_after(self._hand.setup, self._hand.history[: self._step], self._street)

    def _player_and_bets(self, seat: int) -> tuple[Json, dict[str, int]]:
        """A player, and everybody's bets, after the last action that has an event."""
        seats, keys = self._seats(), self._hand.keys
        player = {"id": keys[seat], "name": seats[seat].name, "money": seats[seat].purse}
        return player, {key: each.bet for key, each in zip(keys, seats)}

    def _new_events(self) -> Iterator[Event]:
        hand = self._hand
        if not self._past:
            yield Event(self._new_game())
            yield from map(self._assignment, range(len(hand.keys)))
        for action in hand.history[self._step :]:
            yield from self._advance_to(action.street)
            self._step += 1
            yield from self._action(action)
        yield from self._advance_to(hand.street)
        if hand.record and not self.is_over:
            self.is_over = True
            yield from map(Event, self._ending(hand.record))

    def _new_game(self) -> Json:
        hand, setup = self._hand, self._hand.setup
        stakes: Json = {
            "small_blind": setup.stakes.small_blind,
            "big_blind": setup.stakes.big_blind,
        }
        kind = KIND_OF[setup.rules.variant]
        if not setup.stakes.big_blind:
            antes = {hand.keys[a.seat]: a.chips for a in hand.history if a.kind == ANTE}
            stakes = {"blind_bets": antes}
        players, dealer = list(self._players(setup.purses).values()), hand.keys[setup.button]
        about = {"game_type": kind, "players": players, "dealer_id": dealer, "number": setup.number}
        return self._update("new-game", **about, **stakes)

    def _assignment(self, seat: int) -> Event:
        key, cards = self._hand.keys[seat], self._hand.cards[seat]
        own = self._update(
            "cards-assignment", target=key, cards=_cards(cards), score=_score(cards, ())
        )
        return Event(None, {key: own})

    def _advance_to(self, street: Street) -> Iterator[Event]:
        hand = self._hand
        while self._street is not street:
            yield Event(self._pots_update())
            sizes = dict(variant_of(hand.setup).streets)
            streets, before = list(sizes), sizes[self._street]
            self._street = streets[streets.index(self._street) + 1]
            if sizes[self._street] == before:
                continue
            board = hand.board[: sizes[self._street]]
            scores = {key: {"score": _score(own, board)} for key, own in zip(hand.keys, hand.cards)}
            yield Event(self._update("shared-cards", cards=_cards(board[before:])), scores)

    def _action(self, action: Action) -> Iterator[Event]:
        player, bets = self._player_and_bets(action.seat)
        if action.kind == FOLD:
            why = {}
            for fold in self._hand.forced_folds:
                if fold.step == self._step - 1:
                    why = {"fault": fold.kind}
                    yield self._error(action.seat, f"You were folded: {fold.reason}")
            event = "dead-player" if player["id"] in self._hand.left else "fold"
            yield Event(self._update(event, player=player, **why))
        elif action.kind == DISCARD:
            yield Event(self._update("cards-change", player=player, num_cards=action.total))
            yield self._assignment(action.seat)
        elif action.kind == RETURN:
            self._returned.append({"player": player, "money": -action.chips})
        elif action.kind != ANTE:
            kind = RAISE if action.kind == BET else action.kind
            kind = ALL_IN if kind != BLIND and not player["money"] else kind
            yield Event(
                self._update("bet", player=player, bet=action.chips, bet_type=kind, bets=bets)
            )

    def _question(self, turn: Turn) -> Event:
        player, bets = self._player_and_bets(turn.seat)
        ends = datetime.fromtimestamp(turn.ends, UTC).strftime("%Y-%m-%d %H:%M:%S%z")
        fields = {"player": player, "timeout": turn.timeout, "timeout_date": ends}
        fields |= {"seconds_left": round(turn.ends - time(), 2)}  # a client's clock may be wrong
        if turn.drawing:
            most = self._hand.setup.rules.max_discards
            return Event(
                self._update("player-action", action="cards-change", max_cards=most, **fields)
            )
        bet = bets[player["id"]]
        fields |= {"min_bet": turn.to_call, "min_raise": turn.min_bet - bet, "bets": bets}
        return Event(
            self._update("player-action", action="bet", max_bet=turn.max_bet - bet, **fields)
        )

    def _pot(self, pot: Pot | Award) -> Json:
        return {"money": pot.amount, "player_ids": [self._hand.keys[seat] for seat in pot.seats]}

    def _pots_update(self) -> Json:
        seats = self._seats()
        pots = list(map(self._pot, pots_of(self._hand.setup, seats)))
        players, returned = self._players([s.purse for s in seats]), self._returned
        self._returned = []
        return self._update("pots-update", pots=pots, players=players, returned=returned)

    def _ending(self, record: HandRecord) -> Iterator[Json]:
        keys = self._hand.keys
        yield self._pots_update()
        if record.shown:
            held = {keys[seat]: record.cards(seat) for seat in record.shown}
            shown = {
                key: {"cards": _cards(cards), "score": _score(cards, record.board, held.values())}
                for key, cards in held.items()
            }
            yield self._update("showdown", players=shown)
        purses = [seat.purse for seat in self._seats()]
        for i, award in enumerate(record.awards):
            for seat, share in zip(award.winners, award.shares):
                purses[seat] += share
            winners = [keys[seat] for seat in award.winners]
            split = {"money_split": min(award.shares), "shares": dict(zip(winners, award.shares))}
            pot = self._pot(award) | {"winner_ids": winners, "name": pot_name(record, i)} | split
            left = list(map(self._pot, record.awards[i + 1 :]))
            yield self._update(
                "winner-designation", pot=pot, pots=left, players=self._players(purses)
            )
        yield self._update("game-over")
