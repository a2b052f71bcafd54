"""What a match does for every hand: deals it, and scores it."""

import math
from collections.abc import Mapping, Sequence
from operator import mul
from typing import NamedTuple

from yokohama import native
from yokohama.poker.chance import Chance
from yokohama.poker.hand import Deck
from yokohama.poker.record import HandRecord
from yokohama.poker.table import Setup
from yokohama.poker.variants import VARIANTS
from yokohama.settings import MatchSettings
from yokohama.statistics.luck import RAW, estimator, match_estimator
from yokohama.statistics.scoreboard import Summary
from yokohama.statistics.sums import summarise


class MatchDeal(NamedTuple):
    """One shuffle and seating, which each rotation plays."""

    seating: tuple[int, ...]  # by seat, each bot's place in the table's list
    deck: Deck
    luck_key: int


def deal_keys(chance: Chance, number: int, seats: int) -> tuple[int, ...]:
    """The key for sampling a deal's luck, and then each seat's for its streams."""
    return chance.at("keys", number).keys(1 + seats)


def shuffle_deals(
    settings: MatchSettings, chance: Chance, seats: int, count: int
) -> list[MatchDeal]:
    """The button moves strictly round for as long as a seating lasts.

    Heads-up, or if the bots need one order, that is the whole heat. Otherwise it is one deal or,
    without duplicates, one orbit, which still evens the blinds.
    """
    lasts = count if seats == 2 or settings.keeps_order else 1 if settings.duplicate else seats
    shuffle, shares, deals = VARIANTS[settings.variant].shuffle, settings.shares_streams, []
    for number in range(1, count + 1):
        turn = (number - 1) % lasts % seats
        if not (number - 1) % lasts:
            seating = chance.at("seating", number).draw(range(seats), seats)
        deck, keys = shuffle(chance.at("deck", number), seats), deal_keys(chance, number, seats)
        deck = native.named_tuple(Deck, (deck.cards, deck.chance, keys[1:] if shares else ()))
        deals.append(
            native.named_tuple(MatchDeal, (seating[turn:] + seating[:turn], deck, keys[0]))
        )
    return deals


class Rotation:
    """Deals a heat's deals with everybody moved round by the same number of seats."""

    def __init__(
        self, settings: MatchSettings, names: tuple[str, ...], deals: list[MatchDeal], turn: int
    ) -> None:
        self._names = names
        self._deals = deals
        self._turn = turn
        self._number = 0
        self._purses = (settings.purse,) * len(names)
        self._stakes, self._rules = settings.stakes, settings.rules

    def next_hand(self, game: int, purses: Mapping[str, int]) -> tuple[Setup, Deck] | None:
        if self._number == len(self._deals):
            return None
        seating, deck, _ = native.fields_of(self._deals[self._number])
        self._number += 1
        seats = len(self._names)
        names = tuple([self._names[seating[(at + self._turn) % seats]] for at in range(seats)])
        setup = native.named_tuple(
            Setup, (game, self._number, names, self._purses, seats - 1, self._stakes, self._rules)
        )
        return setup, deck


class Scores:
    """Some bots' winnings in chips, in one heat. Each rotation has a run of places in the lists."""

    def __init__(
        self,
        settings: MatchSettings,
        names: Sequence[str],
        deals: list[MatchDeal],
        rotations: int,
        own: estimator.Estimator | None = None,
    ) -> None:
        self._deals, keys = len(deals), [deal.luck_key for deal in deals]
        self._estimator = own or match_estimator(settings.rules, len(deals[0].seating), keys)
        self._counts_games = settings.whole_games
        self._raw = {name: [0] * len(deals) * rotations for name in names}
        self._adjusted = {name: [0.0] * len(deals) * rotations for name in names}

    def add(self, record: HandRecord) -> tuple[float, ...] | None:
        """Count a hand, and return its nets less luck, or None if it had none."""
        setup, after = record.setup, record.purses
        names, before, deal = setup.names, setup.purses, setup.number - 1
        place = (setup.game - 1) * self._deals + deal
        adjusted = self._estimator.adjusted_net(record)
        for seat in range(len(names)):
            raw = self._raw.get(names[seat])
            if raw is not None:
                raw[place] = net = after[seat] - before[seat]
                self._adjusted[names[seat]][place] = net if adjusted is None else adjusted[seat]
        return adjusted

    def summary(self) -> Summary:
        estimates = {RAW: summarise([self._by_deal(each) for each in self._raw.values()])}
        if self._estimator.name != RAW:
            columns = [self._by_deal(each) for each in self._adjusted.values()]
            estimates[self._estimator.name] = summarise(columns)
        squares = [float(sum(map(mul, each, each))) for each in self._raw.values()]
        summary: Summary = {"deals": self._deals, "estimates": estimates, "squares": squares}
        if self._counts_games:
            summary["games_won"] = {name: self._games_won(each) for name, each in self._raw.items()}
        return summary

    def _games_won(self, hands: Sequence[int]) -> list[float]:
        """For each life, 1 if it ended ahead, and a half if it ended level."""
        nets = (sum(hands[at : at + self._deals]) for at in range(0, len(hands), self._deals))
        return [float(net > 0) if net else 0.5 for net in nets]

    def _by_deal(self, hands: Sequence[float]) -> list[float]:
        return [math.fsum(hands[deal :: self._deals]) for deal in range(self._deals)]
