from typing import Annotated, Any

from typer import Argument, Option

from yokohama.cli import options, playing


@options.takes(
    f"{options.MATCH} bots csv no_isolate",
    without="seats copies",
    bots="Add a yardstick. Repeatable.",
)
def league(
    folder: Annotated[
        str,
        Argument(metavar="FOLDER", help="A folder or zip file, whose entries are the entrants."),
    ],
    hands: Annotated[
        int | None, Option(metavar="N", help="Hands for each pairing (default 1,000).")
    ] = None,
    rank_by: Annotated[
        str | None,
        Option(metavar="NAME", help="total (default), or runoff: drop the last, and rank again."),
    ] = None,
    reuse: Annotated[
        str | None, Option(metavar="FILE", help="A stored league: play only what has changed.")
    ] = None,
    **shared: Any,
) -> None:
    """Rank a folder of bots by a heads-up round robin."""
    from yokohama.experiments.api import run_league

    shared |= {"hands": hands, "rank_by": rank_by, "reuse": reuse}
    playing.play(run_league, "league", folder=folder, **shared)
