"""The options that several commands share: each is declared once, and a command names its own."""

import inspect
from collections.abc import Callable
from copy import copy
from typing import Annotated, Any, TypeVar, get_args

from typer import Argument, Option

from yokohama.errors import InputError

Command = TypeVar("Command", bound=Callable[..., None])

BOT = "a house bot's name, a folder, file.py[:Class], module:Class, mit:FOLDER or acpc:COMMAND"


def flag(name: str, help: str) -> Any:
    # Without the metavar, the help says <bool>, as if it took a value.
    return Option(name, help=help, metavar="", show_default=False)


def _flag(name: str, help: str) -> Any:
    return Annotated[bool | None, flag(name, help)]


def _value(kind: Any, metavar: str, help: str, *names: str) -> Any:
    return Annotated[kind | None, Option(*names, metavar=metavar, help=help)]


RunFile = Annotated[str, Argument(metavar="FILE", help="A stored run.")]
OneBot = Annotated[str, Argument(metavar="BOT", help=f"It is {BOT}, or NAME=BOT.")]
ContestConfig = Annotated[
    str | None, Argument(metavar="[CONFIG]", help='A contest\'s TOML file, or "contest".')
]
Json = Annotated[bool, flag("--json", "Print one JSON object and nothing else.")]
Host = Annotated[str, Option(metavar="H", help="The address to listen on.")]
Port = Annotated[int, Option(metavar="P", help="0 picks a free one.")]
_BROKER = Option(metavar="URL", help="A Redis server, such as redis://127.0.0.1:6379.")
Broker = Annotated[str, _BROKER]

# By their heading in --help, and then by the parameter's name. One that is not given is None.
_SHARED: dict[str, dict[str, Any]] = {
    "Options": {
        "bots": _value(list[str], "BOT", f"Add a player: {BOT}. Repeatable.", "--bot"),
        "against": _value(
            list[str], "BOT...", "The opponents: each in turn, or with --seats several at once."
        ),
        "until_decided": _flag(
            "--until-decided", "Stop once there is a winner. --hands is the cap."
        ),
        "csv": _value(str, "FILE", "Write a league's standings, for grades."),
        "config": _value(str, "FILE", 'A match\'s TOML file, or "research", for settings.'),
        "start_at": _value(int, "N", "Start the contest once N players are in."),
        "pace": _value(float, "SECONDS", "Slows play for people (in rooms, default 1)."),
        "broker": Annotated[str | None, _BROKER],
        "trust_proxy": _value(
            str, "ADDRESSES", "Proxies whose forwarded headers count (default: loopback)."
        ),
    },
    "The game": {
        "variant": _value(str, "NAME", "holdem (default), omaha, draw, leduc or kuhn."),
        "betting": _value(
            str,
            "NAME",
            "no-limit, pot-limit, limit, full-bet-limit or contest (default: the variant's).",
        ),
        "raise_cap": _value(str, "N,...", "In limit, the most bets and raises on each street."),
        "suitless": _flag("--suitless", "In draw, no straights or flushes."),
        "seats": _value(int, "N", "The most players at a table: 2 to 9."),
        "blinds": _value(str, "SMALL/BIG", "Default 1/2."),
        "ante": _value(int, "N", "From every player."),
        "big_blinds": _value(int, "N", "The purse, in big blinds (default 100)."),
        "acpc_game": _value(str, "FILE", "Take the rules from an ACPC game file."),
    },
    "Luck": {
        "seed": _value(str, "S", "Any text. The same seed gives the same hands."),
        "no_duplicate": _flag("--no-duplicate", "Do not play each deal from every seat."),
        "heat_size": _value(int, "N", "Hands in a bot's life (default 500; in a league, 250)."),
    },
    "The bots": {
        "sets": _value(list[str], "NAME.PARAMETER=VALUE", "For a bot. Repeatable.", "--set"),
        "copies": _value(int, "N", "Enter each bot this many times."),
        "timeout": _value(float, "SECONDS", "Time for a move (default 5)."),
        "load_timeout": _value(float, "SECONDS", "Time to import or construct a bot (default 60)."),
        "max_calls": _value(int, "N", "Stop, as Ctrl-C does, after N new recorded calls."),
        "strict": _flag("--strict", "Stop after a heat with a fault, and exit with 1."),
        "pdb": _flag("--pdb", "Turn the clock off, so that breakpoint() works."),
    },
    "Other people's bots": {
        "isolate": _flag("--isolate", "Run each bot in a process of its own."),
        "no_isolate": _flag("--no-isolate", "Run a folder's entrants in this process."),
        "memory": _value(int, "MB", "The cap on an isolated bot's memory (default 2048)."),
        "allow_read": _value(list[str], "PATH", "Let confined bots read this too. Repeatable."),
        "allow_network": _flag("--allow-network", "Let confined bots use the network."),
        "keep_output": _value(str, "FOLDER", "Keep here the files that confined bots write."),
        "no_sandbox": _flag("--no-sandbox", "Do not confine isolated bots and programs."),
    },
    "Where it plays": {
        "concurrency": _value(
            int, "N", "Decisions in flight at once, for a bot that waits or takes batches."
        ),
        "workers": _value(int, "N", "Processes (default: every core, for a long run)."),
        "cluster": _value(str, "ADDRESS", "A Dask scheduler to play on."),
        "runtime": _value(str, "NAME", "simulated (default) or threaded."),
    },
    "What it shows and keeps": {
        "out": _value(str, "FILE", "Where to store the run (default: runs/)."),
        "no_store": _flag("--no-store", "Keep no file."),
        "json": Annotated[bool | None, get_args(Json)[1]],
        "watch": _flag("--watch", "Print each hand as a story."),
        "unit": _value(str, "NAME", "Show bb/100 (bb) or mbb/hand (mbb)."),
        "log_level": _value(str, "LEVEL", "Log to standard error: debug, info, warning or error."),
        "log_format": _value(str, "FORMAT", "console or json (lines)."),
    },
}

# Sets of those names, for `takes`.
RULES = "variant betting raise_cap suitless"
ISOLATION = "isolate memory allow_read allow_network keep_output no_sandbox"
LOGS = "log_level log_format"
EVERY_RUN = (
    f"{RULES} {ISOLATION} {LOGS} seats seed sets copies timeout load_timeout max_calls strict pdb "
    "workers cluster runtime out no_store json watch"
)
MATCH = (
    f"{EVERY_RUN} config blinds ante big_blinds acpc_game no_duplicate heat_size unit concurrency"
)
LIVE = f"{ISOLATION} {LOGS} bots copies out start_at seed timeout pace load_timeout"
LIVE_HELP = {
    "bots": "Enter it in the contest, or offer it in the rooms.",
    "out": "Where to store play. Give it again to carry on.",
    "timeout": "Time for a move (in rooms, default 30).",
}


def takes(names: str, without: str = "", **help: str) -> Callable[[Command], Command]:
    """Show Typer the shared options in `names`, less those `without`, for a command's `**shared`.

    Names are separated by spaces. `help` has the command's own words for any of them.
    """
    wanted = set(names.split()) - set(without.split())

    def parameter(name: str, annotation: Any, heading: str) -> inspect.Parameter:
        kind, option = get_args(annotation)
        option = copy(option)  # other commands share it
        option.rich_help_panel, option.help = heading, help.get(name, option.help)
        only = inspect.Parameter.KEYWORD_ONLY
        return inspect.Parameter(name, only, annotation=Annotated[kind, option], default=None)

    def decorate(command: Command) -> Command:
        *own, _ = inspect.signature(command).parameters.values()
        added = [
            parameter(name, annotation, heading)
            for heading, group in _SHARED.items()
            for name, annotation in group.items()
            if name in wanted
        ]
        command.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
        return command

    return decorate


def keywords(chosen: dict[str, Any]) -> dict[str, Any]:
    """The options that the user gave, as the Python functions take them.

    Raises InputError for options that contradict each other, or a --set that cannot be read.
    """
    given = {name: value for name, value in chosen.items() if value not in (None, [])}
    for name in "duplicate", "isolate", "sandbox":
        if given.pop(f"no_{name}", False):
            if given.get(name):
                raise InputError(f"give --{name} or --no-{name}, not both")
            given[name] = False
    if "memory" in given:
        given["memory_mb"] = given.pop("memory")
    if "sets" in given:
        from yokohama.bots.typed import read_sets

        given["parameters"] = read_sets(given.pop("sets"))
    return given


def start_live_logs(chosen: dict[str, Any]) -> None:
    """As `start_logs`, for a service. It logs errors by default, and its bots' faults too."""
    chosen["log_level"] = chosen["log_level"] or ("warning" if chosen.get("bots") else "error")
    start_logs(chosen)


def start_logs(chosen: dict[str, Any]) -> None:
    """Take the LOGS options out of `chosen`, and start logging if either was given."""
    level, style = chosen.pop("log_level", None), chosen.pop("log_format", None)
    if level or style:
        from yokohama import logs
        from yokohama.schema import check_choice

        level, style = (level or "info").lower(), style or "console"
        check_choice("--log-level", level, ("debug", "info", "warning", "error"))
        check_choice("--log-format", style, ("console", "json"))
        logs.show(level, style)
