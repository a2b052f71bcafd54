from typing import Annotated

from typer import Option

from yokohama.cli import options


def report(
    file: options.RunFile,
    output: Annotated[
        str | None,
        Option("--output", "--out", "-o", metavar="X.html", help="Default: beside the run."),
    ] = None,
) -> None:
    """Write a run's report: one HTML file that works offline."""
    from yokohama.experiments.kinds.league.result import League
    from yokohama.experiments.report.page import handouts_beside
    from yokohama.experiments.stored import load_run
    from yokohama.text import printable

    run = load_run(file)
    page = run.report(output or run.path.with_suffix(".html"))
    folder = handouts_beside(page)
    more = f", and a page for each entrant in {folder}" if isinstance(run.result, League) else ""
    print(printable(f"Wrote {page}{more}"))
