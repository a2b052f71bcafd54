"""Reads a stored run's kind, settings and tally."""

import json
from itertools import islice
from typing import Any, NamedTuple

from yokohama.errors import InputError
from yokohama.experiments.kinds import KINDS, kind_named
from yokohama.experiments.kinds.base import Kind
from yokohama.experiments.tally import Tally
from yokohama.records.heat import FAULTS_IN_MEMORY
from yokohama.records.store import Store
from yokohama.schema import structure
from yokohama.settings import Settings
from yokohama.text import describe

_REMEDY = "upgrade Yokohama, or restore the file from a copy"


class Tallied(NamedTuple):
    kind: Kind[Any, Any, Any]
    settings: Settings
    tally: Tally


def tally_stored(
    store: Store, instead: Settings | None = None, heats: int | None = None
) -> Tallied:
    """Every heat under the run's own settings, or the first `heats` under those given `instead`.

    Raises InputError if this version does not know the run's kind or its settings.
    """
    header = store.header
    if header.kind not in KINDS:
        found = describe(header.kind)
        raise InputError(f"{store.path} holds an unknown kind of run, {found}: {_REMEDY}")
    kind = kind_named(header.kind)
    try:
        settings = instead or structure(header.settings, kind.settings_class)
    except InputError as error:
        raise InputError(f"cannot use the settings in {store.path} ({error}): {_REMEDY}") from None
    tally = kind.tally(store, settings)
    tally.origins = {b.name: (b.source or b.spec, json.loads(b.parameters)) for b in header.bots}
    for heat in islice(store.heats(tally.summary_type), heats):
        # The store numbers hands through the run, and a tally expects them by heat.
        tally.add(heat.shifted(-tally.hands))
    for name in tally.fault_counts:
        tally.keep_faults(store.faults(tally.heats, name, FAULTS_IN_MEMORY))
    for fault, count in store.like_faults(tally.heats):
        tally.fault_groups.add(fault, count)
    return Tallied(kind, settings, tally)
