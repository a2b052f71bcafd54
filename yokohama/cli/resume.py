from typing import Annotated, Any

from typer import Option

from yokohama.cli import options


@options.takes(f"{options.LOGS} csv concurrency workers cluster max_calls strict json")
def resume(
    file: options.RunFile,
    hands: Annotated[
        int | None, Option(metavar="N", help="Extend a match, comparison or league to N.")
    ] = None,
    **shared: Any,
) -> None:
    """Finish an interrupted run, or extend a finished one."""
    from yokohama.cli.presenting import present
    from yokohama.experiments import resuming

    present(resuming.resume, path=file, hands=hands, **shared)
