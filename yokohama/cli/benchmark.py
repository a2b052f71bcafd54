from typing import Annotated, Any

from typer import Option

from yokohama.cli import options, playing


@options.takes(
    f"{options.EVERY_RUN} heat_size unit concurrency", without=f"{options.RULES} copies seats"
)
def benchmark(
    bot: options.OneBot,
    hands: Annotated[
        int | None, Option(metavar="N", help="Hands to play (default 12,000).")
    ] = None,
    **shared: Any,
) -> None:
    """Give a bot one score, against expert, and estimate what its decisions cost."""
    from yokohama.experiments.api import run_benchmark

    playing.play(run_benchmark, "benchmark", bot=bot, hands=hands, **shared)
