"""Makes a stored run longer."""

from yokohama.errors import InputError
from yokohama.records.blocks import unpack
from yokohama.records.heat import Heat
from yokohama.records.store import Extent, Store
from yokohama.schema import unstructure
from yokohama.settings import Settings


class Extension:
    """Stores a longer run's heats. Until it `is_stored`, the file is as it was.

    The stored heats after those that are `kept` were cut short. They are played again in full,
    and all replaced at once.
    """

    def __init__(self, store: Store, settings: Settings, kept: Extent, stored_heats: int) -> None:
        self.is_stored = False
        self._store = store
        self._settings = settings
        self._kept = kept
        self._stored_heats = stored_heats
        self._again: list[Heat] = []

    def add(self, heat: Heat) -> None:
        if self.is_stored:
            self._store.add(heat)
            return
        if heat.index < self._stored_heats:
            self._check_recurs(heat)
        self._again.append(heat)
        if heat.index + 1 >= self._stored_heats:
            self._store.extend(unstructure(self._settings), self._kept, self._again)
            self.is_stored, self._again = True, []

    def _check_recurs(self, heat: Heat) -> None:
        records = {each.record for block in heat.blocks for each in unpack(block.data)}
        for hand in self._store.played_in(heat.index):
            if hand.record not in records:
                raise InputError(
                    f"hand {hand.id} of {self._store.path} did not recur when it was played again, "
                    "so the run cannot be extended: a bot must draw only from self.rng and never "
                    "time out; or start a longer run"
                )
