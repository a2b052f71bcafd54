from typing import Annotated, Any

from typer import Argument, Option

from yokohama.cli import options, playing


@options.takes(f"{options.MATCH} against until_decided")
def compare(
    new: Annotated[str, Argument(metavar="NEW", help=f"It is {options.BOT}, or NAME=BOT.")],
    old: Annotated[str, Argument(metavar="OLD", help="The version to compare it with.")],
    hands: Annotated[
        int | None, Option(metavar="N", help="Hands in all, half for each (default 10,000).")
    ] = None,
    **shared: Any,
) -> None:
    """Find out whether a new version does better against the same opponents, and where."""
    from yokohama.experiments.api import run_comparison

    playing.play(run_comparison, "comparison", new=new, old=old, hands=hands, **shared)
