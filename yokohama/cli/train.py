from pathlib import Path
from typing import Annotated

from typer import Exit, Option


def train(
    out: Annotated[
        str, Option("--out", "-o", metavar="FILE", help="Where to write the strategy.")
    ] = "strategy.npz",
    big_blinds: Annotated[int, Option(metavar="N", help="Each purse, in big blinds.")] = 100,
    deals: Annotated[
        int, Option(metavar="N", help="How long to train. A million take about 12 seconds.")
    ] = 20_000_000,
    seed: Annotated[
        str, Option(metavar="S", help="Any text. The same seed gives the same strategy.")
    ] = "1",
) -> None:
    """Train a heads-up strategy for `expert` by self-play. The same command resumes it."""
    import sys

    from yokohama.progress import progress_bar
    from yokohama.records.files import FileKind, check_writable
    from yokohama.solving import training
    from yokohama.text import quoted, say

    path = Path(out)
    check_writable(path, FileKind("a strategy", r"(?s)PK.{0,30}about\.npy"), "--out")
    try:
        with progress_bar() as progress:
            strategy = training.train(path, big_blinds, deals, seed, progress)
    except KeyboardInterrupt:
        say("Stopped. Give the same command to carry on.", sys.stderr)
        raise Exit(130) from None
    say(
        f"Wrote {path}, from {strategy.stored.about['deals']:,} deals at {big_blinds} big blinds. "
        f"Its hash is {strategy.digest}.\n"
        f"To play it: yokohama match expert shark --big-blinds {big_blinds} "
        f"--set Expert.strategy={quoted(path)}\n"
        f"Keep {training.checkpoint_of(path)} if you may want to carry on with more --deals."
    )
