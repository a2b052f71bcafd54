"""The progress bar of a long job. It shows in a terminal or a notebook, and goes when it ends."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from time import monotonic
from typing import Any

# Takes the stage, how much of it is done, its total, and perhaps a note to put after the bar.
Show = Callable[..., None]

DELAY_SECONDS = 0.5  # a job that is over sooner shows nothing
NOTEBOOK_SECONDS = 0.25  # between updates, each of which is a message to the browser


def progress_bar() -> AbstractContextManager[Show]:
    if type(sys.stderr).__module__.startswith("ipykernel"):
        return _in_notebook()
    if sys.stderr and sys.stderr.isatty():
        return _in_terminal()
    return nullcontext(lambda *_: None)


@contextmanager
def _in_terminal() -> Iterator[Show]:
    from rich.console import Console
    from rich.progress import Progress

    console, due = Console(file=sys.stderr), monotonic() + DELAY_SECONDS
    columns: list[Any] = [*Progress.get_default_columns(), "{task.fields[note]}"]
    bar = Progress(
        *columns, console=console, transient=True, redirect_stdout=False, redirect_stderr=False
    )
    task = bar.add_task("", total=None, note="")

    def show(stage: str, done: float, total: float, note: str = "") -> None:
        if stage != bar.tasks[0].description:  # the last stage's speed does not predict this one's
            bar.reset(task, description=stage, completed=int(done), note=note)
        bar.update(task, completed=done, total=total, note=note)
        if monotonic() > due:
            bar.start()

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()


@contextmanager
def _in_notebook() -> Iterator[Show]:
    """A bar in plain HTML. Rich's would need ipywidgets, which a kernel may not have."""
    from IPython.display import DisplayHandle

    handle: Any = DisplayHandle()  # type: ignore[no-untyped-call]
    due, is_shown = monotonic() + DELAY_SECONDS, False

    def show(stage: str, done: float, total: float, note: str = "") -> None:
        nonlocal due, is_shown
        if monotonic() > due:
            share = done / (total or 1)
            bar = f'{stage} <progress value="{share:.3f}"></progress> {share:.0%} {note}'.rstrip()
            (handle.update if is_shown else handle.display)({"text/html": bar}, raw=True)
            due, is_shown = monotonic() + NOTEBOOK_SECONDS, True

    try:
        yield show
    finally:
        if is_shown:
            handle.update({"text/html": ""}, raw=True)
