from typing import Annotated, Any

from typer import Argument, Option

from yokohama.cli import options, playing


@options.takes(f"{options.MATCH} until_decided")
def match(
    bots: Annotated[
        list[str],
        Argument(
            metavar="[CONFIG] BOT...",
            help=f"Each is {options.BOT}, or NAME=BOT. CONFIG is a TOML file, or research.",
        ),
    ],
    hands: Annotated[
        int | None, Option(metavar="N", help="Hands to play in all (default 10,000).")
    ] = None,
    exact: Annotated[
        bool | None, options.flag("--exact", "In Kuhn or Leduc, work the value out exactly.")
    ] = None,
    **shared: Any,
) -> None:
    """Find out which bot is better, and how sure that is."""
    from yokohama.errors import InputError
    from yokohama.experiments.api import run_match
    from yokohama.experiments.config import is_config

    configs = list(filter(None, [*filter(is_config, bots), shared["config"]]))
    if len(configs) > 1:
        raise InputError(f"a match has one config: leave out {configs[0]} or {configs[1]}")
    shared |= {"config": configs[0] if configs else None, "hands": hands, "exact": exact}
    playing.play(run_match, "match", bots=[each for each in bots if each not in configs], **shared)
