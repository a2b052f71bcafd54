from typing import Annotated, Any

from typer import Argument, Option

from yokohama.cli import options, playing


@playing.takes(playing.MATCH | playing.EVERY_RUN)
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
    until_decided: playing.UntilDecided = None,
    exact: Annotated[
        bool | None, options.flag("--exact", "In Kuhn or Leduc, work the value out exactly.")
    ] = None,
    config: playing.Config = None,
    **shared: Any,
) -> None:
    """Find out which bot is better, and how sure that is."""
    from yokohama.errors import InputError
    from yokohama.experiments.api import run_match
    from yokohama.experiments.config import is_config

    configs = [each for each in bots if is_config(each)] + ([config] if config else [])
    if len(configs) > 1:
        raise InputError(f"a match has one config: leave out {configs[0]} or {configs[1]}")
    config = configs[0] if configs else None
    shared |= {"config": config, "hands": hands, "until_decided": until_decided, "exact": exact}
    playing.play(run_match, "match", bots=[each for each in bots if each not in configs], **shared)
