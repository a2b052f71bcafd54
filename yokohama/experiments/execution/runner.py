"""Takes a plan through its heats: chooses where they run, stores them and tallies them."""

import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from time import monotonic
from typing import Any, NamedTuple

from attrs import evolve

from yokohama import logs, sigterm
from yokohama.bots.entries import launchers_of
from yokohama.compiled import advise_if_slow
from yokohama.errors import InputError
from yokohama.experiments.bot_files import FileRecord
from yokohama.experiments.call_book import CallBook
from yokohama.experiments.execution import cluster, pools
from yokohama.experiments.execution.advice import LoadingAdvice, WaitingAdvice
from yokohama.experiments.execution.options import RunOptions
from yokohama.experiments.execution.worker import pack_job
from yokohama.experiments.plan import HeatInterrupted, Plan
from yokohama.experiments.recorder import HeatRecorder, OnHand
from yokohama.experiments.results import DataChanged, Interrupted, Result
from yokohama.experiments.stored_bots import origins, stored_bots
from yokohama.experiments.tally import Tally
from yokohama.progress import progress_bar
from yokohama.records.file_format import Header
from yokohama.records.heat import Heat
from yokohama.records.store import Store, hands_of
from yokohama.schema import unstructure
from yokohama.text import say

# Workers take about half a second to start, so by default they are used only beyond these.
WORTH_HANDS = 20_000
WORTH_SECONDS = 3.0
STEPS = 1000  # of progress, in each heat


class Resumed(NamedTuple):
    store: Store
    tally: Tally
    add: Callable[[Heat], None]  # stores a heat


@sigterm.as_interrupt()
def run_plan(plan: Plan, options: RunOptions, resumed: Resumed | None = None) -> Result:
    """Play the heats that the tally lacks. Raises Interrupted on Ctrl-C, and DataChanged."""
    store, tally, add = resumed or (None, plan.tally(), None)
    if not resumed:
        tally.origins = origins(plan.bots)
    plan.debugging = options.pdb
    if options.pdb and plan.settings.isolate:
        raise InputError(
            "the debugger cannot reach an isolated bot: leave out --isolate or, in a league, add "
            "--no-isolate"
        )

    started, loading = monotonic(), LoadingAdvice(plan.bots)
    report = options.progress
    waiting = WaitingAdvice(plan.could_overlap() and not (options.cluster or options.on_hand))

    def progress(done: int, total: int) -> None:
        book.check()
        if done:
            waiting.look()
        if show:
            show("Playing", done, total, str(book))
        elif report:
            report(done, total)

    def result() -> Result:
        return evolve(tally.result(), path=store.path if store else None)

    try:
        with ExitStack() as stack:
            show, options = None, evolve(options, progress=progress)
            if report is None and not (options.on_hand or options.pdb or logs.shown):
                show = stack.enter_context(progress_bar())
            client = None
            if options.cluster:
                client = stack.enter_context(cluster.connect(options.cluster))
            cores = 1 if options.on_hand else pools.cores()
            plan.announce(tally, len(client.nthreads()) if client else options.workers or cores)
            if options.out is not None and not store:
                settings = unstructure(plan.settings)
                header = Header(tally.kind, plan.seed, settings, stored_bots(plan.bots))
                store = stack.enter_context(Store.create(Path(options.out), header))
                add = store.add
            plan.ask = book = stack.enter_context(closing(CallBook(store, options.max_calls)))
            heats = stack.enter_context(closing(_stages(plan, tally, options, bool(store), client)))
            files = stack.enter_context(closing(FileRecord(plan.bots, plan.files, store)))
            while not tally.is_finished():
                heat = next(heats)
                heat.calls = book.take(heat.index) or heat.calls
                files.add(heat)
                if add:
                    add(heat)
                tally.add(heat)
                advise_if_slow(monotonic() - started)
                loading.add(heat)
                progress(*_steps(tally, 0))
                if options.strict and heat.fault_counts:
                    break
    except KeyboardInterrupt as interruption:
        if isinstance(interruption, HeatInterrupted) and tally.planned == 1:
            tally.add(interruption.heat)  # shown but not stored, so resuming plays it afresh
        raise Interrupted(evolve(result(), finished=False)) from None
    except DataChanged as change:
        change.result = evolve(result(), finished=False)
        raise
    return result()


def _steps(tally: Tally, part_of_heat: float) -> tuple[int, int]:
    """How much of the run is done, and its total, for a progress bar."""
    done, total = tally.work(tally.heats + part_of_heat), tally.work(tally.planned)
    return int(min(done, total) * STEPS), int(total * STEPS)


def _stages(
    plan: Plan, tally: Tally, options: RunOptions, stores: bool, client: Any
) -> pools.Heats:
    """Yield heats stage after stage, until the caller finds the tally finished."""
    plan.begin_stage(tally)
    if limit := plan.limit_on_overlap():
        say(f"note: {limit}.", sys.stderr)
    while True:
        yield from _heats(plan, tally, options, stores, client)
        plan.begin_stage(tally)


def _heats(plan: Plan, tally: Tally, options: RunOptions, stores: bool, client: Any) -> pools.Heats:
    """Yield a stage's heats, played in this process until workers are asked for or worthwhile."""

    def progress(done: int, total: int) -> None:
        advise_if_slow(monotonic() - started)
        if options.progress:
            options.progress(*_steps(tally, done / total))

    def unplayed() -> Sequence[int]:
        indexes = range(tally.heats, end)
        return [index for index in indexes if index not in ready] if ready else indexes

    def tick() -> None:
        progress(0, 1)

    keeps, started, first = stores or bool(options.on_hand), monotonic(), tally.heats
    end, ready = tally.stage_end(), plan.ready_heats()
    # Each worker would add to the calls in flight, which a server may limit.
    stays_here = options.pdb or options.on_hand or plan.overlaps()
    may_use_workers = options.workers is None and not stays_here and pools.cores() > 1
    yield from _ready(plan, tally, options)
    manifests = (launcher.manifest for launcher in launchers_of(plan.bots))
    if client and tally.heats < end and any(each.may_read_more() for each in manifests):
        # One heat is played on this machine, to see which files must be sent.
        trial = pools.on_this_machine(pack_job(plan, keeps), [tally.heats], 1, 1, plan.ask, tick)
        for heat in _watched(trial, plan, tally, options):
            plan.files.learn(heat.files)
            yield heat
    job = pack_job(plan, keeps, bool(client)) if client or (options.workers or 1) > 1 else None
    if not client and tally.planned == 1:
        job = None  # a worker cannot speed up one heat, or hand back part of it on Ctrl-C
    with plan.overlapping(() if job else unplayed()):
        while not job and tally.heats < end:
            done, left = tally.heats - first, end - tally.heats
            is_slow = done and (monotonic() - started) / done * left > WORTH_SECONDS
            if may_use_workers and left > 1 and (is_slow or plan.expected_hands() >= WORTH_HANDS):
                try:
                    job = pack_job(plan, keeps)
                    break
                except InputError:
                    may_use_workers = False
            yield plan.play_heat(
                HeatRecorder(tally.heats, stores, options.on_hand, tally.hands), progress
            )
            yield from _ready(plan, tally, options)

    indexes = unplayed()
    if not job or not indexes:
        return
    if client:
        heats = cluster.on_a_cluster(job, indexes, plan.heats_at_once(), client, plan.ask, tick)
    else:
        workers = options.workers or pools.cores()
        heats = pools.on_this_machine(job, indexes, plan.heats_at_once(), workers, plan.ask, tick)
    yield from _watched(heats, plan, tally, options)


def _watched(heats: pools.Heats, plan: Plan, tally: Tally, options: RunOptions) -> pools.Heats:
    """Yield heats that were played elsewhere, with those between them that were ready."""
    with closing(heats):
        for heat in heats:
            yield _shown(heat, tally.hands, options.on_hand)
            yield from _ready(plan, tally, options)


def _ready(plan: Plan, tally: Tally, options: RunOptions) -> pools.Heats:
    """Yield the next heats for as long as the plan has them ready, as from a reused league."""
    while tally.heats in plan.ready_heats():
        yield _shown(plan.ready_heat(tally.heats), tally.hands, options.on_hand)


def _shown(heat: Heat, hands_before: int, on_hand: OnHand | None) -> Heat:
    """Give `on_hand` the hands of a heat that was played elsewhere."""
    if on_hand:
        faults = heat.faults_after(hands_before)
        for block in heat.blocks:
            for hand in hands_of(block.data, heat.index, hands_before + 1, faults):
                on_hand(hand)
            hands_before += block.hands
    return heat
