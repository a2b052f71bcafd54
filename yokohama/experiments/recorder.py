"""The journal of one heat."""

import logging
import sys
import threading
from collections import Counter
from collections.abc import Callable
from typing import Any

from attrs import Factory, define

from yokohama import logs
from yokohama.actors.journal import Fault, Remark
from yokohama.poker.record import HandRecord
from yokohama.records.played import PlayedHand

FAULTS_IN_MEMORY = 20  # of each bot
MAX_REMARKS = 1_000_000  # characters of each bot's, in one heat


@define
class Heat:
    """What a heat comes to. Its hands are numbered from 1."""

    index: int
    hands: int = 0
    summary: Any = None
    fault_counts: Counter[str] = Factory(Counter)
    printed: dict[str, int] = Factory(dict)
    faults: list[Fault] = Factory(list)


class Recorder:
    def __init__(self, index: int, on_hand: Callable[[PlayedHand], None] | None = None) -> None:
        self.heat = Heat(index)
        self._on_hand = on_hand
        self._logged = logs.enabled(logging.DEBUG)
        self._waiting: dict[tuple[int, int | None], list[Fault | Remark]] = {}
        self._remarked: Counter[str] = Counter()
        self._lock = threading.Lock()

    def hand(self, record: HandRecord) -> None:
        self.heat.hands += 1
        faults, remarks = self._claim(record) if self._waiting else ((), ())
        if self._logged:
            for name, net in zip(record.setup.names, record.net):
                game, number = record.setup[:2]
                logs.emit(
                    logging.DEBUG, "hand_played", game=game, hand=number, player=name, net=net
                )
        if self._on_hand:
            heat = self.heat
            self._on_hand(PlayedHand(heat.hands, heat.index, record, record.net, faults, remarks))

    def fault(self, fault: Fault) -> None:
        where = {"game": fault.game, "hand": fault.number, "player": fault.player}
        logs.emit(logging.WARNING, "fault", **where, kind=fault.kind, detail=fault.detail)
        # A broken bot repeats itself, and this keeps one copy of the text.
        fault = fault._replace(traceback=sys.intern(fault.traceback))
        with self._lock:
            self.heat.fault_counts[fault.player] += 1
            if fault.number is None:
                self._keep(fault)
            else:
                self._waiting.setdefault((fault.game, fault.number), []).append(fault)

    def remark(self, remark: Remark) -> None:
        with self._lock:
            self._remarked[remark.player] += len(remark.text)
            if self._on_hand or self._remarked[remark.player] <= MAX_REMARKS:
                self._waiting.setdefault((remark.game, remark.number), []).append(remark)

    def close(self) -> Heat:
        """Keep the faults of hands that an interruption cut short."""
        with self._lock:
            for notes in self._waiting.values():
                self.heat.faults += [note for note in notes if isinstance(note, Fault)]
        return self.heat

    def _claim(self, record: HandRecord) -> tuple[tuple[Fault, ...], tuple[Remark, ...]]:
        game, number = record.setup[:2]
        with self._lock:
            # What was printed before the hand, by a constructor for one, goes with it.
            notes = self._waiting.pop((0, None), []) + self._waiting.pop((game, None), [])
            notes += self._waiting.pop((game, number), [])
            hand = self.heat.hands
            faults = tuple(n._replace(hand=hand) for n in notes if isinstance(n, Fault))
            remarks = tuple(n for n in notes if isinstance(n, Remark))
            for fault in faults:
                self._keep(fault)
            for remark in remarks:
                self.heat.printed.setdefault(remark.player, hand)
        return faults, remarks

    def _keep(self, fault: Fault) -> None:
        if sum(kept.player == fault.player for kept in self.heat.faults) < FAULTS_IN_MEMORY:
            self.heat.faults.append(fault)
