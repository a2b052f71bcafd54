"""Carries on a stored run: to its end, or beyond."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any, cast

from attrs import evolve

import yokohama
from yokohama import sigterm
from yokohama.bots.entries import Bot, BotLike
from yokohama.errors import InputError
from yokohama.experiments.execution.options import RunOptions, take_run_options
from yokohama.experiments.execution.runner import Resumed, run_plan
from yokohama.experiments.extension import Extension
from yokohama.experiments.kinds.league.grades import GRADES, write_grades
from yokohama.experiments.kinds.league.result import League
from yokohama.experiments.results import Interrupted, Result
from yokohama.experiments.stored import load_run
from yokohama.experiments.stored_bots import load_stored_bots, require_unchanged
from yokohama.experiments.tallied import tally_stored
from yokohama.keywords import naming_keywords
from yokohama.records.files import check_writable
from yokohama.records.store import Extent, Store
from yokohama.schema import structure


@sigterm.as_interrupt()
@naming_keywords()
def resume(
    path: str | PathLike[str], bots: Iterable[BotLike] = (), *, copies: int = 1, **options: Any
) -> Result:
    """Finish an interrupted run or, with `hands`, extend any but a tournament to that many.

    Give its `bots` again if they were classes, or have moved. Raises InputError if one has changed.
    `options` are `concurrency`, and those that say where a run is played and who watches. Returns
    the whole result.
    """
    if (csv := options.pop("csv", None)) is None:
        return _resume(path, bots, copies, options)
    check_writable(Path(csv), GRADES, "--csv")
    if not isinstance(load_run(path).result, League):
        raise InputError(f"--csv is for a league's grades: for the hands of {path}, use export")
    write_grades(result := cast(League, _resume(path, bots, copies, options)), csv)
    return result


def _resume(
    path: str | PathLike[str], bots: Iterable[BotLike], copies: int, options: dict[str, Any]
) -> Result:
    run_options = take_run_options(options)
    hands, parameters = options.pop("hands", None), options.pop("parameters", None)
    changed = {"concurrency": options.pop("concurrency")} if "concurrency" in options else {}
    if options:
        raise InputError(f"a resumed run keeps its settings: leave out {', '.join(options)}")
    with Store(Path(path)) as store:
        header = store.header
        kind, settings, tally = tally_stored(store)
        if hands is not None and kind.extension(store, settings, hands)[0] == settings:
            hands = None
    structure(header.settings | changed, type(settings))  # which checks it
    if tally.is_finished() and hands is None:
        return evolve(tally.result(), path=Path(path))
    if tally.is_finished() and tally.heats < tally.planned:
        raise InputError(
            f"{path} stopped because it was decided, as a longer run would have: for more hands, "
            "start one without --until-decided"
        )
    kind.check_resumable(Path(path))
    if header.version != yokohama.__version__:
        raise InputError(
            f"{path} was begun by Yokohama {header.version}, whose hands may differ from this "
            "version's: install that one to resume it"
        )
    if bots:
        entered = kind.enter(bots, copies, settings, parameters)
    else:
        entered = load_stored_bots(header.bots, settings.loading)
    with Store(Path(path)) as store:
        require_unchanged(store, entered)
    with Store(Path(path), writing=True) as store:
        if hands is not None:
            return _extend(store, entered, hands, run_options, changed)
        # Tallied again, because another process may have added heats while the bots loaded.
        kind, settings, tally = tally_stored(store)
        plan = kind.plan(header.seed, entered, evolve(settings, **changed))
        return run_plan(plan, run_options, Resumed(store, tally, store.add))


def _extend(
    store: Store, bots: list[Bot], hands: int, options: RunOptions, changed: dict[str, Any]
) -> Result:
    kind, settings, before = tally_stored(store)
    longer, whole_heats = kind.extension(store, settings, hands)
    tally = tally_stored(store, longer, whole_heats).tally
    extension = Extension(store, longer, Extent(tally.heats, tally.hands), before.heats)
    as_it_was = evolve(before.result(), path=store.path)
    plan = kind.plan(store.header.seed, bots, evolve(longer, **changed))
    try:
        result = run_plan(plan, options, Resumed(store, tally, extension.add))
    except Interrupted:
        if extension.is_stored:
            raise
        raise Interrupted(as_it_was) from None
    return result if extension.is_stored else as_it_was
