from typing import Annotated, Any

from typer import Option

from yokohama.cli import options


def resume(
    file: options.RunFile,
    hands: Annotated[
        int | None, Option(metavar="N", help="Extend a match, comparison or league to N.")
    ] = None,
    csv: options.Csv = None,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    max_calls: options.MaxCalls = None,
    strict: options.Strict = False,
    json: options.Json = False,
    log_level: options.LogLevel = None,
    log_format: options.LogFormat = None,
) -> None:
    """Finish an interrupted run, or extend a finished one."""
    from functools import partial

    from yokohama.cli.presenting import present
    from yokohama.experiments import resuming

    where: dict[str, Any] = {"workers": workers, "cluster": cluster, "max_calls": max_calls}
    play = partial(resuming.resume, file, hands=hands, csv=csv, **where)
    present(play, as_json=json, strict=strict, log_level=log_level, log_format=log_format)
