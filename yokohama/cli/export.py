from typing import Annotated

from typer import Option

from yokohama.cli import options


def export(
    file: options.RunFile,
    format: Annotated[str, Option("--format", metavar="FORMAT", help="phh, csv or parquet.")],
    output: Annotated[
        str,
        Option(
            "--output", "--out", "-o", metavar="PATH", help="A file for PHH, a folder for tables."
        ),
    ],
) -> None:
    """Write a run's hands as PHH, or its hands, actions, faults and calls as tables."""
    import sys

    from yokohama.experiments.stored import load_run
    from yokohama.text import printable

    for path in load_run(file).export(output, format):
        print(printable(f"Wrote {path}"), file=sys.stderr)
