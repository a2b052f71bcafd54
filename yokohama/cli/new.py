from typing import Annotated

from typer import Argument


def new(name: Annotated[str, Argument(metavar="NAME", help="Such as river-rat.")]) -> None:
    """Start a bot: a working, commented file and its tests."""
    from shlex import quote

    from yokohama.testing.scaffold import new_bot

    bot, test = (quote(str(path)) for path in new_bot(name))
    print(f"Wrote {bot} and {test}. Next:")
    print(f"  pytest {test}\n  yokohama check {bot}\n  yokohama match {bot} mixer")
