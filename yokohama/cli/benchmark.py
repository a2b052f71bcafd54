from typing import Annotated, Any

from typer import Argument, Option

from yokohama.cli import options, playing

_FIXED = "copies", "variant", "betting", "raise_cap", "suitless", "seats"
_SHARED = {name: each for name, each in playing.EVERY_RUN.items() if name not in _FIXED}
_OF_A_MATCH = "concurrency", "heat_size", "unit"


@playing.takes(_SHARED | {name: playing.MATCH[name] for name in _OF_A_MATCH})
def benchmark(
    bot: Annotated[str, Argument(metavar="BOT", help=f"It is {options.BOT}, or NAME=BOT.")],
    hands: Annotated[
        int | None, Option(metavar="N", help="Hands to play (default 12,000).")
    ] = None,
    **shared: Any,
) -> None:
    """Give a bot one score, against expert, and estimate what its decisions cost."""
    from yokohama.experiments.api import run_benchmark

    playing.play(run_benchmark, "benchmark", bot=bot, hands=hands, **shared)
