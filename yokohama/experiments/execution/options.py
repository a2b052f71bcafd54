"""The options that every kind of run takes."""

from os import PathLike
from typing import Any, Literal

from attrs import fields_dict, frozen

from yokohama.errors import InputError
from yokohama.experiments.plan import Progress
from yokohama.experiments.recorder import OnHand
from yokohama.schema import check_range


@frozen(kw_only=True)
class RunOptions:
    """Where a run is played and stored, and who watches it. None of it changes the hands."""

    out: str | PathLike[str] | None = None
    workers: int | None = None
    cluster: str | None = None
    max_calls: int | None = None  # of `recorded` functions, after which it stops as for Ctrl-C
    strict: bool = False
    pdb: bool = False
    on_hand: OnHand | None = None
    progress: Progress | Literal[False] | None = None  # by default, a progress bar

    def __attrs_post_init__(self) -> None:
        if self.workers is not None:
            check_range("workers", self.workers, 1, 1024)
        if self.max_calls is not None:
            check_range("max_calls", self.max_calls, 0, 10**12)
        if not isinstance(self.out, str | PathLike | None):
            raise InputError("out must be the path of a new file")
        if self.cluster and self.workers:
            raise InputError("a cluster has its own workers: give --cluster or --workers")
        if self.pdb and (self.cluster or (self.workers or 1) > 1):
            raise InputError("the debugger needs this process: leave out --workers and --cluster")


def take_run_options(options: dict[str, Any]) -> RunOptions:
    """Remove the RunOptions from a call's keywords, and return them."""
    return RunOptions(
        **{name: options.pop(name) for name in fields_dict(RunOptions) if name in options}
    )
