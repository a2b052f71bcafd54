from typing import Annotated, Any

from typer import Argument, Option

from yokohama.cli import options, playing


@options.takes(f"{options.EVERY_RUN} bots")
def run(
    config: Annotated[
        str | None, Argument(metavar="[CONFIG]", help="A TOML file, or a ready-made one's name.")
    ] = None,
    repeat: Annotated[
        int | None, Option(metavar="N", help="Play N tournaments, and report rates.")
    ] = None,
    **shared: Any,
) -> None:
    """Play a tournament to a winner."""
    from yokohama.experiments.api import run_tournament

    playing.play(run_tournament, "tournament", config=config, repeat=repeat, **shared)
