from typing import Annotated

from typer import Option

from yokohama.cli import options


def report(
    file: options.RunFile,
    output: Annotated[
        str | None, Option("--output", "-o", metavar="X.html", help="Default: beside the run.")
    ] = None,
) -> None:
    """Write a run's report: one HTML file that works offline."""
    from yokohama.experiments.stored import load_run
    from yokohama.text import printable

    run = load_run(file)
    print(printable(f"Wrote {run.report(output or run.path.with_suffix('.html'))}"))
