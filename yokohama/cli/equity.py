from typing import Annotated

from typer import Argument, Option

from yokohama.cli import options


def equity(
    hands: Annotated[
        list[str],
        Argument(
            metavar="HAND_OR_RANGE...",
            help='AhKh, "QQ+, AKs:0.5", or a file with a range. One alone meets a random hand.',
        ),
    ],
    board: Annotated[str, Option(metavar="CARDS", help="3, 4 or 5 shared cards.")] = "",
    dead: Annotated[str, Option(metavar="CARDS", help="Cards that nobody is dealt.")] = "",
    samples: Annotated[
        int, Option(metavar="N", help="Deals to sample, if there are more ways than this.")
    ] = 2_000_000,
    exact: Annotated[bool, options.flag("--exact", "Count every deal, up to 50 million.")] = False,
    json: options.Json = False,
) -> None:
    """Print how often each hand or range wins and ties at a showdown, and its equity."""
    import sys
    from json import dumps

    from yokohama.cards.matchup import matchup
    from yokohama.cli.streams import rule_for
    from yokohama.experiments.text_tables import TextTable
    from yokohama.text import clip

    found = matchup(hands, board, dead, samples, exact)
    if json:
        print(dumps(found._asdict() | {"hands": [each._asdict() for each in found.hands]}))
        return
    rows = [
        [clip(" ".join(hand.split()), 60), *(f"{share:.2%}" for share in (wins, ties, equity))]
        for hand, wins, ties, equity, _ in found.hands
    ]
    table = TextTable(["Hand", "Wins", "Ties", "Equity"], rows)
    print(table.as_text(rule_for(sys.stdout)), end="\n\n")
    if found.exact:
        print("Exact: every deal was counted.")
    else:
        margin = max(each.margin for each in found.hands)
        print(f"From {samples:,} sampled deals: each equity is ±{margin:.2%}, with 95% confidence.")
