"""The progress bar of a long command. It shows only on a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(stage: str) -> Iterator[Callable[[str, float, float], None]]:
    """Yields a function that takes the stage, how much of it is done, and its total."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich.console import Console
    from rich.progress import Progress

    console = Console(file=sys.stderr)
    with Progress(
        console=console, transient=True, redirect_stdout=False, redirect_stderr=False
    ) as bar:
        task = bar.add_task(stage, total=None)

        def show(now: str, done: float, total: float) -> None:
            nonlocal stage
            if now != stage:  # whose speed says nothing of the time that this one needs
                bar.reset(task, description=now, completed=int(done))
                stage = now
            bar.update(task, completed=done, total=total)

        yield show
