"""What the commands that play a run have in common."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from typer.core import TyperCommand

from yokohama.errors import InputError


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
    """Call the Python function for a `kind` of run with the options given, and present it."""
    from yokohama.cli.presenting import present
    from yokohama.records.file_format import fresh_path

    out, no_store = chosen.pop("out"), chosen.pop("no_store")
    if out is not None and no_store:
        raise InputError("give --out or --no-store, not both")
    if not no_store:
        chosen["out"] = Path(out) if out else fresh_path(Path("runs"), kind)
    present(call, **chosen)
