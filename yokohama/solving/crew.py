"""Threads that share out the tasks of a pass."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

PassTask = Callable[[int, int], None]  # takes the number of the thread, and that of the task
ShareOut = Callable[[PassTask, int], None]


def alone(task: PassTask, count: int) -> None:
    for number in range(count):
        task(0, number)


@contextmanager
def crew(threads: int) -> Iterator[ShareOut]:
    """Yields a function that does `count` tasks. The caller is thread 0.

    After an error, Ctrl-C or a timeout, no more tasks are begun.
    """
    if threads == 1:
        yield alone
        return

    def share(task: PassTask, count: int) -> None:
        waiting = list(range(count))

        def work(thread: int) -> None:
            try:
                while True:
                    try:
                        # From both ends, so that a thread tends to keep the boards in its cache.
                        number = waiting.pop(-(thread % 2))
                    except IndexError:
                        return
                    task(thread, number)
            finally:
                waiting.clear()

        helpers = [pool.submit(work, thread) for thread in range(1, threads)]
        work(0)
        for helper in helpers:
            if not helper.cancel():
                helper.result()

    with ThreadPoolExecutor(threads - 1, "yokohama-solver") as pool:
        yield share
