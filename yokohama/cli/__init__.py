"""The command line: one thin module per command.

A command's module imports nothing heavy until the command runs, so that --help is quick.
"""

import errno
import gc
import sys
from importlib import import_module
from typing import Annotated, NoReturn

import typer

import yokohama
from yokohama import sigterm
from yokohama.cli import options, streams
from yokohama.cli.playing import WithOpponents
from yokohama.errors import YokohamaError

COMMANDS = {
    "Write a bot": ("new", "check", "bots"),
    "Find out how good it is": (
        "match",
        "benchmark",
        "compare",
        "sweep",
        "exploit",
        "league",
        "run",
        "resume",
    ),
    "Look into a stored run": ("report", "replay", "export"),
    "Ask about cards and hands": ("equity", "showdown", "verify"),
    "Solve the game": ("solve", "train"),
    "Host live play": ("serve",),
    "Host it as separate services": ("repository", "engine", "web", "register"),
}

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
for _heading, _names in COMMANDS.items():
    for _name in _names:
        _class = WithOpponents if _name in ("compare", "sweep") else None
        _command = getattr(import_module(f"yokohama.cli.{_name}"), _name)
        app.command(_name, cls=_class, rich_help_panel=_heading)(_command)


@app.callback(invoke_without_command=True)
def _top(
    context: typer.Context,
    version: Annotated[bool, options.flag("--version", "Print the version.")] = False,
) -> None:
    """Write a poker bot, and find out how good it is."""
    if version:
        print(yokohama.__version__)
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def main() -> NoReturn:
    """Exit with 0 when done, 1 for a failed check, 2 for an error explained, 130 for Ctrl-C."""
    streams.prepare()
    gc.set_threshold(20_000)  # or a stored match spends a tenth of its time looking for cycles
    with sigterm.as_interrupt():
        _exit(exit_status(sys.argv[1:]))


def exit_status(arguments: list[str]) -> int:
    """Run one command, and print any error as one line."""
    try:
        return app(arguments, prog_name="yokohama", standalone_mode=False) or 0
    except typer.TyperException as error:
        return _refuse(f"{' '.join(error.format_message().split())} See --help.")
    except YokohamaError as error:
        from yokohama.keywords import naming_options

        return _refuse(naming_options(error, arguments))
    except Exception as error:
        return _crashed(error)
    except KeyboardInterrupt:
        return 130


def _refuse(reason: str) -> int:
    from yokohama.text import printable

    print(f"error: {printable(reason)}", file=sys.stderr)
    return 2


def _crashed(error: Exception) -> int:
    import traceback

    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        return _refuse("the disk is full: free some space and try again")
    if isinstance(error, MemoryError):
        return _refuse("out of memory: free some, raise this process's limit, or ask for less")
    traceback.print_exception(error)
    return 70  # our own bug, which must not pass for a failed check


def _exit(status: int) -> NoReturn:
    import threading

    from yokohama.runtime.kept_thread import is_idle

    others = set(threading.enumerate()) - {threading.main_thread()}
    if not others:
        gc.freeze()  # or the interpreter looks through every import once more
    elif not all(map(is_idle, others)):
        from yokohama.bots.lives.ending import end_process

        # A thread that a bot started, or is stuck in, would hold up an ordinary exit.
        end_process(status)
    sys.exit(status)
