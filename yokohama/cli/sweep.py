from typing import Annotated, Any

from typer import Option

from yokohama.cli import options, playing


@options.takes(f"{options.MATCH} against")
def sweep(
    bot: options.OneBot,
    vary: Annotated[
        list[str] | None,
        Option(metavar="PARAMETER=V1,V2,...", help="Values for a parameter. Repeat it for a grid."),
    ] = None,
    hands: Annotated[
        int | None, Option(metavar="N", help="Hands for each setting (default 10,000).")
    ] = None,
    **shared: Any,
) -> None:
    """Try a bot's parameters on the same deals, and confirm the best on fresh ones."""
    from yokohama.bots.typed import read_grid
    from yokohama.experiments.api import run_sweep

    playing.play(run_sweep, "sweep", bot=bot, vary=read_grid(vary or ()), hands=hands, **shared)
