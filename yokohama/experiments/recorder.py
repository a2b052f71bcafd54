"""Collects the hands, faults and prints of one heat as it is played."""

import logging
import sys
import threading
from collections import Counter
from collections.abc import Callable

from yokohama import logs
from yokohama.bots.submissions.opening import as_submitted
from yokohama.guard.faults import BENCHED, Fault, Remark, log_fault
from yokohama.guard.scope import show_caller
from yokohama.player import QUESTIONS
from yokohama.poker.plain import to_json
from yokohama.poker.record import HandRecord
from yokohama.records.blocks import BLOCK_SIZE, StoredHand, pack_json
from yokohama.records.heat import FAULTS_IN_MEMORY, Heat
from yokohama.records.played import PlayedHand, played_hand

MAX_REMARKS = 1_000_000  # characters of each bot's, in one heat
_DROPPED = f"[not kept: it has printed over {MAX_REMARKS:,} characters in this heat]"

OnHand = Callable[[PlayedHand], None]
# Called with each hand. Returns its nets with luck removed, or None if it had none.
Score = Callable[[HandRecord], tuple[float, ...] | None]


class HeatRecorder:
    """Builds a Heat from what the actors report. With `keeps`, the Heat holds every hand."""

    def __init__(
        self, index: int, keeps: bool, on_hand: OnHand | None = None, hands_before: int = 0
    ) -> None:
        self.heat = Heat(index)
        self.hands_ahead = 0  # that have ended out of turn, in this heat or later ones
        self.score: Score | None = None
        self.shows_hands = keeps or bool(on_hand)
        self._keeps = keeps
        self._on_hand = on_hand
        self._hands_before = hands_before
        self._logged = logs.enabled(logging.DEBUG)
        self._unpacked: list[bytes] = []  # each hand's JSON
        self._waiting: dict[tuple[int, int], list[Fault | Remark]] = {}  # by game and hand
        self._between: dict[str, list[Remark]] = {}  # printed between hands, by player
        self._remarked: Counter[str] = Counter()
        self._faults_kept: Counter[str] = Counter()
        self._lock = threading.Lock()

    def hand(self, record: HandRecord) -> None:
        heat = self.heat
        heat.hands += 1
        adjusted = self.score(record) if self.score else None
        faults, remarks = self._claim(record) if self._waiting or self._between else ((), ())
        if self._keeps:
            self._unpacked.append(to_json(StoredHand(record, adjusted, remarks)))
            if len(self._unpacked) == BLOCK_SIZE:
                self._pack()
        if self._logged:
            for name, net in zip(record.setup.names, record.net):
                where = {"game": record.setup.game, "hand": record.setup.number, "player": name}
                logs.emit(logging.DEBUG, "hand_played", **where, net=net)
        if self._on_hand:
            hand = self._hands_before + heat.hands
            faults = tuple(fault._replace(hand=hand) for fault in faults)
            show_caller()
            stored = StoredHand(record, adjusted, remarks)
            self._on_hand(played_hand(hand, heat.index, stored, faults))

    def fault(self, fault: Fault) -> None:
        log_fault(fault)
        # A broken bot repeats itself, and this keeps one copy of the text.
        traceback = sys.intern(as_submitted(fault.traceback))
        fault = fault._replace(detail=as_submitted(fault.detail), traceback=traceback)
        with self._lock:
            if fault.kind != BENCHED:
                self.heat.fault_counts[fault.player] += 1
            if fault.number is None:
                self._keep(fault)
            else:
                self._waiting.setdefault((fault.game, fault.number), []).append(fault)

    def remark(self, remark: Remark) -> None:
        with self._lock:
            if remark.number is None:
                self._between.setdefault(remark.player, []).append(remark)
            else:
                self._waiting.setdefault((remark.game, remark.number), []).append(remark)

    def close(self, summary: object) -> Heat:
        with self._lock:
            for notes in self._waiting.values():  # of hands that an interruption cut short
                for note in notes:
                    if isinstance(note, Fault):
                        self._keep(note)
            self.heat.last_words = [each for remarks in self._between.values() for each in remarks]
        if self._unpacked:
            self._pack()
        self.heat.summary = summary
        return self.heat

    def _pack(self) -> None:
        self.heat.blocks.append(pack_json(self._unpacked))
        self._unpacked.clear()

    def _claim(self, record: HandRecord) -> tuple[tuple[Fault, ...], tuple[Remark, ...]]:
        game, number = record.setup[:2]
        with self._lock:
            notes: list[Fault | Remark] = []
            for name in record.setup.names if self._between else ():
                notes += self._claim_between(name, game)
            notes += _in_order(self._waiting.pop((game, number), []))
            hand = self.heat.hands
            faults = tuple(n._replace(hand=hand) for n in notes if isinstance(n, Fault))
            remarks = tuple(n for n in notes if isinstance(n, Remark))
            for fault in faults:
                self._keep(fault)
            self.heat.folded_hands.update({f.player for f in faults if f.took_the_move})
            for remark in remarks:
                self.heat.printed.setdefault(remark.player, hand)
        is_capped = self._keeps and not self._on_hand
        return faults, self._within_cap(remarks) if is_capped else remarks

    def _within_cap(self, remarks: tuple[Remark, ...]) -> tuple[Remark, ...]:
        """Past MAX_REMARKS, replace a bot's prints in each hand with a one-line notice."""
        kept, dropped = [], set()
        for remark in remarks:
            self._remarked[remark.player] += len(remark.text)
            if self._remarked[remark.player] <= MAX_REMARKS:
                kept.append(remark)
            elif remark.player not in dropped:
                dropped.add(remark.player)
                kept.append(remark._replace(text=_DROPPED))
                self.heat.prints_dropped.setdefault(remark.player, self.heat.hands)
        return tuple(kept)

    def _claim_between(self, name: str, game: int) -> list[Remark]:
        """What a bot printed between hands goes with the next hand that it plays."""
        claimed: list[Remark] = []
        later: list[Remark] = []
        for remark in self._between.pop(name, ()):
            is_for_another = remark.method == "on_start_game" and remark.game != game
            (later if is_for_another else claimed).append(remark._replace(step=0))
        if later:
            self._between[name] = later
        return claimed

    def _keep(self, fault: Fault) -> None:
        is_counted = fault.kind != BENCHED
        if is_counted:
            self.heat.fault_groups.add(fault)
            self._faults_kept[fault.player] += 1
        if self._keeps or (is_counted and self._faults_kept[fault.player] <= FAULTS_IN_MEMORY):
            self.heat.faults.append(fault)


def _in_order(notes: list[Fault | Remark]) -> list[Fault | Remark]:
    """By step, and within one by player, with the one who is asked there last.

    Some bots hear notices late, so the order in which notes come would depend on how each is run.
    """
    asked = {(note.step, note.player) for note in notes if note.method in QUESTIONS.values()}
    return sorted(notes, key=lambda n: (n.step, (n.step, n.player) in asked, n.player))
