"""Plays heats on this machine's cores, and hands them back in order."""

import os
import queue
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from yokohama.experiments.execution.worker import Worker
from yokohama.guard.call_line import Ask
from yokohama.records.heat import Heat

Heats = Generator[Heat, None, None]


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_order(
    indexes: Sequence[int],
    at_once: int,
    submit: Callable[[Sequence[int]], Any],
    result: Callable[[Any, float], list[Heat]],
    ahead: Callable[[], int],
    tick: Callable[[], None],
) -> Heats:
    """Submit heats `at_once` at a time, and only a little ahead, so that memory does not grow.

    `result` raises TimeoutError after so many seconds, and then `tick` is called.
    """

    def waited_for(submitted: Any) -> list[Heat]:
        while True:
            with suppress(TimeoutError):
                return result(submitted, 0.1)
            tick()

    pending: deque[Any] = deque()
    for start in range(0, len(indexes), at_once):
        pending.append(submit(indexes[start : start + at_once]))
        while len(pending) > ahead():
            yield from waited_for(pending.popleft())
    while pending:
        yield from waited_for(pending.popleft())


def on_this_machine(
    job: bytes,
    indexes: Sequence[int],
    at_once: int,
    count: int,
    ask: Ask | None,
    tick: Callable[[], None],
) -> Heats:
    """A thread waits on each Worker. See worker.py for why this is no ProcessPoolExecutor."""
    workers = [Worker(job) for _ in range(min(count, len(indexes)))]
    idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def play(some: Sequence[int]) -> list[Heat]:
        worker = idle.get()
        try:
            return worker.play(some, ask)
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(len(workers))
    try:
        at_once = min(at_once, -(-len(indexes) // count))
        yield from in_order(
            indexes,
            at_once,
            lambda i: threads.submit(play, i),
            Future.result,
            lambda: 3 * count,
            tick,
        )
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.close()
        threads.shutdown()
