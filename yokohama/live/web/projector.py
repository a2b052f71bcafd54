"""The tables of a contest as an audience sees them."""

from yokohama.live.messages import HandUpdate, Message, Snapshot
from yokohama.live.web.backend import Backend, Observer
from yokohama.live.web.schemas import Json


class Projector(Observer):
    """Keeps each table's last result for two waves, since a table closes as its game ends."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._contest_id = ""
        self._results: dict[tuple[int, int], HandUpdate] = {}  # by wave and table
        backend.observers.append(self)

    def tables(self) -> list[Json]:
        tables, hands = self._backend.tables, sorted(self._backend.hands.items())
        return [_shown(tables[game].wave, tables[game].number, hand) for game, hand in hands]

    def results(self) -> list[Json]:
        return [_shown(*where, self._results[where]) for where in sorted(self._results)]

    def on_message(self, message: Message) -> None:
        if isinstance(message, Snapshot) and message.contest:
            if self._contest_id != message.contest.id:
                self._results.clear()
            self._contest_id = message.contest.id

    def on_hand(self, hand: HandUpdate) -> None:
        table = self._backend.tables[hand.setup.game]
        if hand.record and table.wave:
            self._results[table.wave, table.number] = hand
            for where in [each for each in self._results if each[0] < table.wave - 1]:
                del self._results[where]


def _shown(wave: int, table: int, hand: HandUpdate) -> Json:
    shown = {"wave": wave, "table": table, "hand": hand.setup.number, "scene": hand.scene}
    shown["stakes"] = hand.setup.stakes._asdict()
    return shown | ({"net": hand.record.net} if hand.record else {})
