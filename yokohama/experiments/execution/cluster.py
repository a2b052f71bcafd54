"""Plays heats on a Dask cluster."""

import os
import pickle
import sys
import threading
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from yokohama.errors import InputError, RunError
from yokohama.experiments.execution.pools import Heats, in_order
from yokohama.experiments.execution.worker import Worker
from yokohama.guard.call_line import STOPPED, Ask
from yokohama.records.heat import Heat
from yokohama.text import clip, describe

CONNECT_SECONDS = 10
IDLE_SECONDS = 20  # after which a cluster's worker lets our process go

_local = threading.local()


def connect(address: str) -> Any:
    """A Dask client. Raises InputError if there is no Dask, or no scheduler at the address."""
    try:
        import distributed
    except ImportError:
        raise InputError('--cluster needs Dask: pip install ".[cluster]" in the clone') from None
    client: Any = distributed.Client
    try:
        return client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except Exception as error:
        raise InputError(
            f"cannot reach a Dask scheduler at {describe(address)} ({clip(str(error), 100)}): "
            "start one with dask scheduler, and give its tcp:// address"
        ) from None


def on_a_cluster(
    job: bytes,
    indexes: Sequence[int],
    at_once: int,
    client: Any,
    ask: Ask | None,
    tick: Callable[[], None],
) -> Heats:
    topic = f"yokohama-{os.urandom(8).hex()}"

    def answer(event: tuple[float, bytes]) -> None:
        """On the client's event loop, which must not wait for itself."""
        name, question = pickle.loads(event[1])
        reply = pickle.dumps(ask and ask(*question))
        client.loop.add_callback(client.scheduler.queue_put, name=name, data=reply)

    client.subscribe_topic(topic, answer)
    # Sent once, rather than with every heat, as it holds the bots' files.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        sent = client.submit(bytes, job, pure=False)

    def slots() -> int:
        return int(sum(client.nthreads().values()))

    def submit(some: Sequence[int]) -> tuple[int, Any]:
        return some[0], client.submit(_play_for_dask, sent, list(some), topic, pure=False)

    def result(submitted: tuple[int, Any], seconds: float) -> list[Heat]:
        index, future = submitted
        try:
            heats: list[Heat] = future.result(seconds)
        except Exception as error:
            if type(error).__name__ == "KilledWorker":
                raise RunError(f"heat {index} keeps killing its Dask worker: see its log") from None
            raise
        return heats

    if not slots():
        print("The scheduler has no workers yet: waiting for one.", file=sys.stderr)
    try:
        yield from in_order(indexes, at_once, submit, result, lambda: 2 + 2 * slots(), tick)
    except (RunError, InputError):
        raise
    except Exception as error:
        if type(error) is RuntimeError:
            raise
        cause = clip(" ".join(f"{type(error).__name__}: {error}".split()), 150)
        raise RunError(f"the cluster failed ({cause}): check it, then resume the run") from None


def _play_for_dask(job: bytes, indexes: list[int], topic: str) -> list[Heat]:
    """Play in a process of ours, so that each Dask thread has a core and no bot can kill Dask."""
    import distributed

    worker: Worker | None = getattr(_local, "worker", None)
    if worker is None or worker.job != job:
        if worker:
            worker.close()
        worker = _local.worker = Worker(job, IDLE_SECONDS)
    dask: Any = distributed.get_worker()
    key, done = dask.get_current_task(), threading.Event()

    def stop_if_unwanted() -> None:
        # Dask cannot stop a running task, and a heat that nobody awaits would hold its core.
        while not done.wait(0.5):
            if getattr(dask.state.tasks.get(key), "state", "cancelled") == "cancelled":
                worker.close()

    @cache
    def answers() -> Any:
        queue: Any = distributed.Queue
        return queue(client=distributed.get_client(dask.scheduler.address))

    def ask(*question: object) -> Any:
        dask.log_event(topic, pickle.dumps((answers().name, question)))
        while worker.is_open:
            with suppress(TimeoutError):
                return pickle.loads(answers().get(timeout=0.5))
        return STOPPED

    threading.Thread(target=stop_if_unwanted, daemon=True).start()
    try:
        return worker.play(indexes, ask)
    except BaseException:
        worker.close()
        _local.worker = None
        raise
    finally:
        done.set()
