"""The options of the commands that play a run, declared once."""

import inspect
from collections.abc import Callable
from copy import copy
from typing import Annotated, Any, TypeVar, get_args

from typer import Option
from typer.core import TyperCommand

from yokohama.cli import options
from yokohama.cli.options import flag

Command = TypeVar("Command", bound=Callable[..., None])

Against = Annotated[
    list[str] | None,
    Option(metavar="BOT...", help="The opponents: each in turn, or with --seats several at once."),
]
Config = Annotated[
    str | None, Option(metavar="FILE", help='A match\'s TOML file, or "research", for settings.')
]
UntilDecided = Annotated[
    bool | None, flag("--until-decided", "Stop once there is a winner. --hands is the cap.")
]

# By the name of the parameter, with its default.
MATCH: dict[str, tuple[Any, Any]] = {
    "no_duplicate": (
        Annotated[bool, flag("--no-duplicate", "Do not play each deal from every seat.")],
        False,
    ),
    "blinds": (Annotated[str | None, Option(metavar="SMALL/BIG", help="Default 1/2.")], None),
    "acpc_game": (
        Annotated[
            str | None, Option(metavar="FILE", help="Take the rules from an ACPC game file.")
        ],
        None,
    ),
    "ante": (Annotated[int | None, Option(metavar="N", help="From every player.")], None),
    "big_blinds": (
        Annotated[int | None, Option(metavar="N", help="The purse, in big blinds (default 100).")],
        None,
    ),
    "unit": (
        Annotated[str | None, Option(metavar="NAME", help="Show bb/100 (bb) or mbb/hand (mbb).")],
        None,
    ),
    "heat_size": (
        Annotated[
            int | None,
            Option(metavar="N", help="Hands in a bot's life (default 500; in a league, 250)."),
        ],
        None,
    ),
}
EVERY_RUN: dict[str, tuple[Any, Any]] = {
    "sets": (options.Sets, None),
    "copies": (options.Copies, 1),
    "seed": (options.Seed, None),
    "variant": (options.Variant, None),
    "betting": (options.Betting, None),
    "raise_cap": (options.RaiseCap, None),
    "suitless": (options.Suitless, None),
    "seats": (options.Seats, None),
    "timeout": (options.Timeout, None),
    "max_calls": (options.MaxCalls, None),
    "runtime": (options.Runtime, None),
    "workers": (options.Workers, None),
    "cluster": (options.Cluster, None),
    "out": (options.Out, None),
    "no_store": (options.NoStore, False),
    "load_timeout": (options.LoadTimeout, None),
    "isolate": (options.Isolate, None),
    "memory": (options.Memory, None),
    "no_sandbox": (options.NoSandbox, False),
    "allow_read": (options.AllowRead, None),
    "allow_network": (options.AllowNetwork, None),
    "keep_output": (options.KeepOutput, None),
    "pdb": (options.Pdb, False),
    "strict": (options.Strict, False),
    "watch": (options.Watch, False),
    "json": (options.Json, False),
    "log_level": (options.LogLevel, None),
    "log_format": (options.LogFormat, None),
}
# The headings of --help.
GROUPS = {
    "The game": "variant betting raise_cap suitless seats blinds ante big_blinds acpc_game",
    "Luck": "seed no_duplicate heat_size",
    "The bots": "sets copies timeout load_timeout max_calls strict pdb",
    "Other people's bots": "isolate memory allow_read allow_network keep_output no_sandbox",
    "Where it plays": "workers cluster runtime",
    "What it shows and keeps": "out no_store json watch unit log_level log_format",
}


def takes(shared: dict[str, tuple[Any, Any]]) -> Callable[[Command], Command]:
    """Show Typer these options in place of the command's `**shared`."""

    def decorate(command: Command) -> Command:
        *own, _ = inspect.signature(command).parameters.values()
        added = [
            _parameter(name, *shared[name], heading)
            for heading, names in GROUPS.items()
            for name in filter(shared.__contains__, names.split())
        ]
        command.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
        return command

    return decorate


def _parameter(name: str, kind: Any, default: Any, heading: str) -> inspect.Parameter:
    value, option = get_args(kind)
    option = copy(option)  # other commands list it under no heading
    option.rich_help_panel = heading
    only = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, only, annotation=Annotated[value, option], default=default)


class WithOpponents(TyperCommand):
    """Lets `--against` take every word up to the next option, which Typer cannot."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spelt: list[str] = []
        is_listing = False
        for word in args:
            if word.startswith("-"):
                is_listing = word.partition("=")[0] == "--against"
            elif is_listing and spelt[-1] != "--against":
                spelt.append("--against")
            spelt.append(word)
        return super().parse_args(ctx, spelt)


def play(call: Callable[..., Any], kind: str, **chosen: Any) -> None:
    """Call the Python function with the options that were given, and present its result."""
    from functools import partial

    from yokohama.bots.typed import read_sets
    from yokohama.cli.presenting import present

    shown = {n: chosen.pop(n) for n in ("strict", "watch", "pdb", "log_level", "log_format")}
    shown["as_json"] = chosen.pop("json")
    chosen["out"] = options.destination(chosen["out"], chosen.pop("no_store"), kind)
    chosen["parameters"] = read_sets(chosen.pop("sets") or ())
    chosen["memory_mb"] = chosen.pop("memory")
    sandbox = "no_sandbox", "allow_read", "allow_network", "keep_output"
    chosen |= options.confinement(*[chosen.pop(name) for name in sandbox])
    if chosen.pop("no_duplicate", False):
        chosen["duplicate"] = False
    present(partial(call, **options.given(**chosen)), **shown)
