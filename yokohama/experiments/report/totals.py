"""What the report counts over a run's hands."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Set
from copy import copy
from itertools import groupby
from operator import attrgetter
from typing import Self

from attrs import Factory, define

from yokohama.cards.card import mask_of
from yokohama.cards.starting_hands import KIND_OF
from yokohama.experiments.report.tendencies import chances
from yokohama.poker.structures import STRUCTURES
from yokohama.poker.table import BET, CALL, CHECK, FOLD, RAISE, Street, position_of
from yokohama.records.played import PlayedHand
from yokohama.statistics.moments import Moments
from yokohama.statistics.series import Series

POINTS = 400  # on a line of a chart, or up to twice as many
LIFE_POINTS = 100
REPLAYS = 10
MARKS = 100  # changes of opponent that a line can show
_FIRST_MOVES = {FOLD: 0, CALL: 1, BET: 2, RAISE: 2, CHECK: 3}  # their places in a RangeGrid
UNCALLED, SHOWDOWN = "Others folded", "Showdown"  # the endings, with a fold on each street


def _by_name() -> defaultdict[str, Series]:
    return defaultdict(Series)


class Line:
    """A player's running totals, thinned as they grow."""

    def __init__(self) -> None:
        self.last = 0, 0.0, 0.0  # the hand, then the raw and adjusted totals
        self._points = [self.last]
        self._added = 0
        self._every = 1
        # Who is at its table, from each hand after which that changed. It stops just past MARKS.
        self.tables: list[tuple[int, frozenset[str]]] = []

    def add(self, hand: int, raw: float, adjusted: float, table: frozenset[str]) -> None:
        if not self.tables or (table != self.tables[-1][1] and len(self.tables) <= MARKS + 1):
            self.tables.append((hand - 1, table))
        self.last = hand, self.last[1] + raw, self.last[2] + adjusted
        self._added += 1
        if not self._added % self._every:
            self._points.append(self.last)
            if len(self._points) > 2 * POINTS:
                self._points, self._every = self._points[::2], 2 * self._every

    def points(self) -> list[tuple[int, float, float]]:
        return [*self._points, self.last]


class AverageLife:
    """A bot's winnings by hand within a life, over all its lives."""

    def __init__(self, hands: int) -> None:
        self._hands = hands
        self._step = -(-hands // LIFE_POINTS)
        self._won = [0.0] * -(-hands // self._step)
        self._counts = [0] * len(self._won)

    def add(self, number: int, won: float) -> None:
        self._won[(number - 1) // self._step] += won
        self._counts[(number - 1) // self._step] += 1

    def points(self) -> list[tuple[int, float]]:
        """Hands into a life, and the mean winnings by then."""
        points = [(0, 0.0)]
        for won, count in zip(self._won, self._counts):
            start, total = points[-1]
            end = min(self._hands, start + self._step)
            if count:
                points.append((end, total + (end - start) * won / count))
        return points


@define
class PlayerTotals:
    hands: int = 0
    voluntary: int = 0  # hands in which it chose to put chips in on the first street
    raised: int = 0  # hands in which it bet or raised on the first street
    bets: int = 0  # bets and raises on later streets
    calls: int = 0
    saw_more: int = 0  # hands in which it reached the second street
    showdowns: int = 0
    showdowns_won: int = 0
    chances: Counter[str] = Factory(Counter)  # by tendency
    taken: Counter[str] = Factory(Counter)
    # By starting hand, how often its first move was a fold, a call, a raise and a check.
    first_moves: defaultdict[str, list[int]] = Factory(lambda: defaultdict(lambda: [0] * 4))
    most_lost: float = 0  # the most that it could lose in one hand, in big blinds
    # Big blinds won in each hand. Those by ending are raw, because the ending depends on luck.
    by_position: defaultdict[str, Series] = Factory(_by_name)
    by_start: defaultdict[str, Series] = Factory(_by_name)
    raw_by_ending: defaultdict[str, Series] = Factory(_by_name)
    line: Line = Factory(Line)
    biggest: list[tuple[int, int, PlayedHand]] = Factory(list)  # a heap of its biggest pots
    # Whether a bot at its table remembered, or took state from one life to another.
    met_memory: bool = False
    met_carried_state: bool = False
    heats: Moments = Factory(lambda: Moments([]))  # their sizes, in its own hands

    def end_heat(self) -> None:
        size = self.hands - self.heats.deals
        self.heats.add(size, {"sums": [], "products": []})
        for series in *self.by_position.values(), *self.by_start.values():
            series.end_heat(series.count - series.in_ended_heats)
        for ending in ENDINGS:  # each is a share of all its hands, even in a heat that had none
            self.raw_by_ending[ending].end_heat(size)


class HandTotals:
    """The named players' totals and the biggest pots, from one pass in constant memory."""

    def __init__(
        self,
        hands: Iterable[PlayedHand],
        names: Collection[str],
        in_chips: bool,
        remembering: Set[str] = frozenset(),
        carrying: Set[str] = frozenset(),
        life_hands: int | None = None,
        wanted: Set[int] = frozenset(),
    ):
        """A line `in_chips` follows the run's hands, and one in big blinds the player's own.

        The hands whose numbers are `wanted` are put in `kept`.
        """
        self.kept: dict[int, PlayedHand] = {}
        self.players = {name: PlayerTotals() for name in names}
        self.lives = {name: AverageLife(life_hands) for name in remembering if life_hands}
        self._in_chips = in_chips
        biggest: list[tuple[int, int, PlayedHand]] = []
        for _, heat in groupby(hands, attrgetter("heat")):
            tables = set()
            for hand in heat:
                self._add(hand)
                _keep_if_big(biggest, hand)
                if hand.id in wanted:
                    self.kept[hand.id] = hand
                if remembering or carrying:
                    tables.add(frozenset(hand.players))
            self._end_heat(tables, remembering, carrying)
        self.biggest = [hand for *_, hand in sorted(biggest, reverse=True)]
        self.players = {name: each for name, each in self.players.items() if each.hands}

    def only(self, names: Iterable[str]) -> Self:
        part = copy(self)
        part.players = {name: self.players[name] for name in names if name in self.players}
        return part

    def _end_heat(
        self, tables: Set[frozenset[str]], remembering: Set[str], carrying: Set[str]
    ) -> None:
        for table in tables:
            for name in table & self.players.keys():
                self.players[name].met_memory |= bool(table & remembering)
                self.players[name].met_carried_state |= bool(table & carrying)
        for name in frozenset().union(*tables) & self.players.keys():
            self.players[name].end_heat()

    def _add(self, hand: PlayedHand) -> None:
        record, setup = hand.record, hand.record.setup
        players = [self.players.get(name) or PlayerTotals() for name in setup.names]
        starts = [KIND_OF.get(mask_of(cards)) for cards in record.dealt]
        _count_choices(hand, players, starts)
        table, voluntary, raised, folds = frozenset(setup.names), set(), set(), {}
        for street, seat, kind, _, _ in record.history:
            if kind == FOLD:
                folds[seat] = street
            elif street is not Street.HOLE:
                players[seat].calls += kind == CALL
                players[seat].bets += kind in (BET, RAISE)
            elif kind in (CALL, BET, RAISE):
                voluntary.add(seat)
                if kind != CALL:
                    raised.add(seat)
        went_on = list(folds.values()).count(Street.HOLE) < len(players) - 1
        winners = {seat for award in record.awards for seat in award.winners}
        big_blind, structure = setup.stakes.unit, STRUCTURES[setup.rules.betting]
        unit = 1 if self._in_chips else big_blind
        for seat, (player, net, adjusted) in enumerate(zip(players, record.net, hand.adjusted_net)):
            player.hands += 1
            if setup.game == 1:  # the same deal from another seat would show the others' cards
                _keep_if_big(player.biggest, hand)
            player.voluntary += seat in voluntary
            player.raised += seat in raised
            player.saw_more += went_on and folds.get(seat) is not Street.HOLE
            player.showdowns += seat in record.shown
            player.showdowns_won += seat in record.shown and seat in winners
            at_stake = structure.most_lost(setup.stakes, setup.rules, setup.purses[seat])
            player.most_lost = max(player.most_lost, at_stake / big_blind)
            position = position_of(len(players), setup.button, seat)
            player.by_position[position].add(adjusted / big_blind)
            if start := starts[seat]:
                player.by_start[start].add(adjusted / big_blind)
            ending = SHOWDOWN if seat in record.shown else UNCALLED
            player.raw_by_ending[fold_on(folds[seat]) if seat in folds else ending].add(
                net / big_blind
            )
            if life := self.lives.get(setup.names[seat]):
                life.add(setup.number, adjusted / big_blind)
            player.line.add(
                hand.id if self._in_chips else player.hands, net / unit, adjusted / unit, table
            )


def _count_choices(hand: PlayedHand, players: list[PlayerTotals], starts: list[str | None]) -> None:
    """Moves that were made for a player after a fault say nothing of how it plays."""
    history, forced = hand.history, hand.forced_moves()
    for step, tendency, is_taken in chances(hand.record):
        if step not in forced:
            players[history[step].seat].chances[tendency] += 1
            players[history[step].seat].taken[tendency] += is_taken
    moved = set()
    for step, (street, seat, kind, _, _) in enumerate(history):
        if street is not Street.HOLE:
            break
        if kind in _FIRST_MOVES and seat not in moved:
            moved.add(seat)
            if (start := starts[seat]) and step not in forced:
                players[seat].first_moves[start][_FIRST_MOVES[kind]] += 1


def _keep_if_big(biggest: list[tuple[int, int, PlayedHand]], hand: PlayedHand) -> None:
    entry = hand.pot, -hand.id, hand
    (heapq.heappush if len(biggest) < REPLAYS else heapq.heappushpop)(biggest, entry)


def fold_on(street: Street) -> str:
    return f"Fold: {street}"


ENDINGS = *map(fold_on, Street), UNCALLED, SHOWDOWN
