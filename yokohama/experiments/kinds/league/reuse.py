"""Takes from an earlier league the heats that playing would only repeat."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from attrs import evolve, fields_dict

import yokohama
from yokohama.bots.entries import Bot
from yokohama.bots.manifest import CHANGING, Digests
from yokohama.errors import InputError
from yokohama.experiments.bot_files import group_names
from yokohama.experiments.kinds.league.tally import LeagueLayout, LeagueSummary, LeagueTally
from yokohama.experiments.kinds.rates.layout import HeatLayout
from yokohama.experiments.stored_bots import change_in
from yokohama.records.heat import Heat
from yokohama.records.store import Store
from yokohama.schema import structure, unstructure
from yokohama.settings import LeagueSettings

# The settings that change no hand, and so may differ from the reused league's.
_FREE = {
    *("rank_by", "unit", "folder", "reuse", "refused", "config_path", "keep_output"),
    *("whole_names", "caveats", "keeps_order", "concurrency"),
}


def reusing(path: Path, seed: object, given: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """A stored league's seed and settings, with those `given` laid over them.

    Raises InputError if what is given would change the hands.
    """
    old_seed, old = _earlier_league(path)
    settings = unstructure(old) | {"keep_output": None} | given
    settings |= {"reuse": str(path.absolute()), "refused": ()}
    others = _other_settings(old, structure(settings, LeagueSettings))
    if seed is not None and str(seed) != old_seed:
        others = ["seed"]
    if others:
        name = others[0]
        raise InputError(
            f"--reuse keeps the seed and settings of {path}, whose {name} is another: leave that "
            "out, or play without --reuse"
        )
    return old_seed, settings


def _earlier_league(path: Path) -> tuple[str, LeagueSettings]:
    """A stored league's seed and settings. Raises InputError if its heats cannot be reused."""
    with Store(path) as store:
        header = store.header
    if header.kind != LeagueTally.kind:
        raise InputError(f"{path} is a {header.kind}: --reuse takes a stored league")
    if header.version != yokohama.__version__:
        raise InputError(
            f"{path} was played by Yokohama {header.version}, whose hands may differ from this "
            "version's: leave out --reuse"
        )
    return header.seed, structure(header.settings, LeagueSettings)


def _other_settings(one: LeagueSettings, other: LeagueSettings) -> list[str]:
    """The names of the settings that differ in a way that would change the play."""

    def played(settings: LeagueSettings, name: str) -> Any:
        meant = {"blinds": settings.stakes[:2], "raise_cap": settings.rules.raise_caps}
        return meant.get(name, getattr(settings, name))

    names = [name for name in fields_dict(LeagueSettings) if name not in _FREE]
    return [name for name in names if played(one, name) != played(other, name)]


class Reuse:
    def __init__(
        self,
        path: Path,
        seed: str,
        bots: Sequence[Bot],
        settings: LeagueSettings,
        layout: HeatLayout,
    ) -> None:
        """Find the heats at `path` that can be reused. Raises InputError unless it is a league."""
        self._path, self._layout = path, layout
        self._found: dict[int, tuple[Heat, int]] = {}  # each heat there, and the hands before it
        self._files: dict[str, Digests] = {}  # of the bots that have not changed
        self._firsts = group_names(bots)
        old_seed, old = _earlier_league(path)
        if old_seed == seed and not _other_settings(old, settings):
            with Store(path) as store:
                self._find(store, bots, old)
        self.heats = frozenset(self._found)

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return type(None), ()  # workers only play

    def heat(self, index: int) -> Heat:
        heat, hands_before = self._found[index]
        with Store(self._path) as store:
            heat = store.with_hands(heat, hands_before)
        # What its bots read only while playing must count when this run is reused in its turn.
        files = {self._firsts[name]: self._files[name] for name in self._layout.heat(index)[0]}
        return evolve(heat, index=index, summary=heat.summary | {"reused": True}, files=files)

    def _find(self, store: Store, bots: Sequence[Bot], settings: LeagueSettings) -> None:
        before = {bot.name: bot for bot in store.header.bots}
        for bot in bots:
            first = self._firsts[bot.name]
            if bot.name not in before or change_in(store, before[bot.name], bot, first):
                continue
            # Stricter than resuming, since playing again costs only time.
            files, manifest = store.bot_files(first), bot.launcher.manifest
            is_changed = manifest.changed_since(files) or manifest.may_use_new_file(files)
            if CHANGING not in files and not is_changed:
                self._files[bot.name] = files
        old, hands = LeagueLayout(list(before), settings), 0
        tables = {pair: at for at, pair in enumerate(self._layout.tables)}
        for heat in store.heats(LeagueSummary):
            pair, turn = old.heat(heat.index)[0], heat.index // len(old.tables)
            if all(name in self._files for name in pair):
                self._found[turn * len(tables) + tables[pair]] = heat, hands
            hands += heat.hands
