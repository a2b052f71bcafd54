from typing import Annotated

from typer import Option

from yokohama.cli import options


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
    seed: Annotated[
        str | None, Option(metavar="S", help="For that bot's rng, in place of the seat's.")
    ] = None,
    sets: options.Sets = None,
    isolate: options.Isolate = None,
    no_sandbox: options.NoSandbox = False,
    allow_read: options.AllowRead = None,
    allow_network: options.AllowNetwork = None,
    pdb: Annotated[bool, options.flag("--pdb", "Stop in the bot at each of its spots.")] = False,
) -> None:
    """Tell a stored hand as a story, with what each bot printed."""
    from yokohama.bots.typed import read_sets
    from yokohama.testing.replay import replay_hand

    how = options.given(seed=seed, isolate=isolate, pdb=pdb, parameters=read_sets(sets or ()))
    how |= options.confinement(no_sandbox, allow_read, allow_network, None)
    print(replay_hand(file, hand, bot, player, **how))
