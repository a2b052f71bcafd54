from typing import Annotated, Any

from typer import Option

from yokohama.cli import options


@options.takes(
    f"{options.ISOLATION} seed sets pdb",
    without="memory keep_output",
    seed="For that bot's rng, in place of the seat's.",
    pdb="Stop in the bot at each of its spots.",
)
def replay(
    file: options.RunFile,
    hand: Annotated[
        str, Option(metavar="N", help="Which hand, from 1, or a comparison's pair, as 988/1988.")
    ],
    bot: Annotated[
        str | None, Option("--bot", metavar="BOT", help="Show what this bot would have done.")
    ] = None,
    player: Annotated[
        str | None, Option("--as", metavar="NAME", help="The player whose spots it is given.")
    ] = None,
    **shared: Any,
) -> None:
    """Tell a stored hand as a story, with what each bot printed."""
    from yokohama.testing.replay import replay_hand

    print(replay_hand(file, hand, bot, player, **options.keywords(shared)))
