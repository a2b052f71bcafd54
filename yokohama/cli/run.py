from typing import Annotated

from typer import Argument

from yokohama.cli import options


def run(
    config: Annotated[
        str | None, Argument(metavar="[CONFIG]", help="A TOML file, or a ready-made one's name.")
    ] = None,
    bot: options.Bots = None,
    copies: options.Copies = 1,
    seed: options.Seed = None,
    seats: options.Seats = None,
    timeout: options.Timeout = None,
    runtime: options.Runtime = None,
    strict: options.Strict = False,
    watch: options.Watch = False,
    json: options.Json = False,
    log_level: options.LogLevel = None,
    log_format: options.LogFormat = None,
) -> None:
    """Play a tournament to a winner."""
    from functools import partial

    from yokohama.cli.session import conduct
    from yokohama.experiments.api import run_tournament

    settings = options.given(seats=seats, timeout=timeout, runtime=runtime)
    play = partial(run_tournament, bot or (), config=config, copies=copies, seed=seed, **settings)
    conduct(play, json, strict, watch, log_level, log_format)
