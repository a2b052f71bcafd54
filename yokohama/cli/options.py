"""Options that several commands share, and what they mean."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from yokohama.errors import InputError

BOT = "a house bot's name, a folder, file.py[:Class], module:Class, mit:FOLDER or acpc:COMMAND"


def flag(name: str, help: str) -> Any:
    # Without the metavar, the help says <bool>, as if it took a value.
    return Option(name, help=help, metavar="", show_default=False)


Bots = Annotated[
    list[str] | None, Option("--bot", metavar="BOT", help=f"Add a player: {BOT}. Repeatable.")
]
Sets = Annotated[
    list[str] | None, Option("--set", metavar="NAME.PARAMETER=VALUE", help="For a bot. Repeatable.")
]
Copies = Annotated[int, Option(metavar="N", help="Enter each bot this many times.")]
Seed = Annotated[
    str | None, Option(metavar="S", help="Any text. The same seed gives the same hands.")
]
Seats = Annotated[int | None, Option(metavar="N", help="The most players at a table: 2 to 9.")]
Timeout = Annotated[float | None, Option(metavar="SECONDS", help="Time for a move (default 5).")]
LoadTimeout = Annotated[
    float | None, Option(metavar="SECONDS", help="Time to import or construct a bot (default 60).")
]
Runtime = Annotated[str | None, Option(metavar="NAME", help="simulated (default) or threaded.")]
Strict = Annotated[bool, flag("--strict", "Stop after a heat with a fault, and exit with 1.")]
Json = Annotated[bool, flag("--json", "Print one JSON object and nothing else.")]
Watch = Annotated[bool, flag("--watch", "Print each hand as a story.")]
LogLevel = Annotated[
    str | None,
    Option(metavar="LEVEL", help="Log to standard error: debug, info, warning or error."),
]
LogFormat = Annotated[str | None, Option(metavar="FORMAT", help="console or json (lines).")]
Workers = Annotated[
    int | None, Option(metavar="N", help="Processes (default: every core, for a long run).")
]
MaxCalls = Annotated[
    int | None, Option(metavar="N", help="Stop, as Ctrl-C does, after N new recorded calls.")
]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="A Dask scheduler to play on.")]
Out = Annotated[str | None, Option(metavar="FILE", help="Where to store the run (default: runs/).")]
NoStore = Annotated[bool, flag("--no-store", "Keep no file.")]
Isolate = Annotated[bool | None, flag("--isolate", "Run each bot in a process of its own.")]
NoIsolate = Annotated[bool, flag("--no-isolate", "Run a folder's entrants in this process.")]
Csv = Annotated[str | None, Option(metavar="FILE", help="Write a league's standings, for grades.")]
Memory = Annotated[
    int | None, Option(metavar="MB", help="The cap on an isolated bot's memory (default 2048).")
]
NoSandbox = Annotated[bool, flag("--no-sandbox", "Do not confine isolated bots and programs.")]
AllowRead = Annotated[
    list[str] | None, Option(metavar="PATH", help="Let confined bots read this too. Repeatable.")
]
AllowNetwork = Annotated[bool | None, flag("--allow-network", "Let confined bots use the network.")]
KeepOutput = Annotated[
    str | None, Option(metavar="FOLDER", help="Keep here the files that confined bots write.")
]
Variant = Annotated[
    str | None, Option(metavar="NAME", help="holdem (default), omaha, draw, leduc or kuhn.")
]
Betting = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="no-limit, pot-limit, limit, full-bet-limit or contest (default: the variant's).",
    ),
]
RaiseCap = Annotated[
    str | None, Option(metavar="N,...", help="In limit, the most bets and raises on each street.")
]
Suitless = Annotated[bool | None, flag("--suitless", "In draw, no straights or flushes.")]
Pdb = Annotated[bool, flag("--pdb", "Turn the clock off, so that breakpoint() works.")]
ContestConfig = Annotated[
    str | None, Argument(metavar="[CONFIG]", help='A contest\'s TOML file, or "contest".')
]
ServerBots = Annotated[
    list[str] | None,
    Option("--bot", metavar="BOT", help="Enter it in the contest, or offer it in the rooms."),
]
Host = Annotated[str, Option(metavar="H", help="The address to listen on.")]
Port = Annotated[int, Option(metavar="P", help="0 picks a free one.")]
TrustProxy = Annotated[
    str | None,
    Option(metavar="ADDRESSES", help="Proxies whose forwarded headers count (default: loopback)."),
]
LiveOut = Annotated[
    str | None, Option(metavar="FILE", help="Where to store play. Give it again to carry on.")
]
StartAt = Annotated[
    int | None, Option(metavar="N", help="Start the contest once N players are in.")
]
LiveTimeout = Annotated[
    float | None, Option(metavar="SECONDS", help="Time for a move (in rooms, default 30).")
]
Pace = Annotated[
    float | None, Option(metavar="SECONDS", help="Slows play for people (in rooms, default 1).")
]
_BROKER = Option(metavar="URL", help="A Redis server, such as redis://127.0.0.1:6379.")
Broker = Annotated[str, _BROKER]
OptionalBroker = Annotated[str | None, _BROKER]
RunFile = Annotated[str, Argument(metavar="FILE", help="A stored run.")]


def given(**values: Any) -> dict[str, Any]:
    """The options that the user set, so that the others keep their defaults."""
    return {name: value for name, value in values.items() if value is not None}


def confinement(
    no_sandbox: bool, allow_read: list[str] | None, allow_network: bool | None, keep: str | None
) -> dict[str, Any]:
    """The settings that these options give."""
    sandbox, allowed = False if no_sandbox else None, allow_read or None
    return given(sandbox=sandbox, allow_read=allowed, allow_network=allow_network, keep_output=keep)


def isolation(isolate: bool | None, no_isolate: bool) -> bool | None:
    if isolate and no_isolate:
        raise InputError("give --isolate or --no-isolate, not both")
    return False if no_isolate else isolate


def live_log_level(bots: list[str] | None) -> str:
    """A server with bots logs warnings by default, because their faults are logged as those."""
    return "warning" if bots else "error"


def start_logs(level: str | None, style: str | None) -> None:
    from yokohama import logs
    from yokohama.schema import check_choice

    if level or style:
        level, style = (level or "info").lower(), style or "console"
        check_choice("--log-level", level, ("debug", "info", "warning", "error"))
        check_choice("--log-format", style, ("console", "json"))
        logs.show(level, style)


def destination(out: str | None, no_store: bool, kind: str) -> Path | None:
    from yokohama.records.file_format import fresh_path

    if out is not None and no_store:
        raise InputError("give --out or --no-store, not both")
    return None if no_store else Path(out) if out else fresh_path(Path("runs"), kind)
