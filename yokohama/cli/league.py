from typing import Annotated, Any

from typer import Argument, Option

from yokohama.cli import options, playing

_SHARED = playing.MATCH | playing.EVERY_RUN


@playing.takes({name: each for name, each in _SHARED.items() if name not in ("seats", "copies")})
def league(
    folder: Annotated[
        str,
        Argument(metavar="FOLDER", help="A folder or zip file, whose entries are the entrants."),
    ],
    bots: Annotated[
        list[str] | None, Option("--bot", metavar="BOT", help="Add a yardstick. Repeatable.")
    ] = None,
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
    csv: options.Csv = None,
    no_isolate: options.NoIsolate = False,
    config: playing.Config = None,
    **shared: Any,
) -> None:
    """Rank a folder of bots by a heads-up round robin."""
    from yokohama.experiments.api import run_league

    shared["isolate"] = options.isolation(shared["isolate"], no_isolate)
    shared |= {"config": config, "hands": hands, "rank_by": rank_by, "reuse": reuse, "csv": csv}
    playing.play(run_league, "league", folder=folder, bots=bots, **shared)
