from typing import Annotated

from typer import Argument, Option

from yokohama.cli import options


def register(
    names: Annotated[
        list[str], Argument(metavar="NAME...", help="House bots, or those given to the repository.")
    ],
    broker: options.Broker,
    copies: Annotated[int, Option(metavar="N", help="Enter each bot this many times.")] = 1,
    variant: Annotated[str | None, Option(metavar="NAME", help="holdem or draw.")] = None,
) -> None:
    """Add bots to a running repository's contest or public rooms."""
    from yokohama.live.services import register_bots
    from yokohama.text import counted

    print(f"Registered {counted(len(register_bots(broker, names, copies, variant)), 'bot')}.")
