from yokohama.cli import options


def resume(
    file: options.RunFile,
    workers: options.Workers = None,
    cluster: options.Cluster = None,
    strict: options.Strict = False,
    json: options.Json = False,
    log_level: options.LogLevel = None,
    log_format: options.LogFormat = None,
) -> None:
    """Finish an interrupted run."""
    from functools import partial

    from yokohama.cli.presenting import present
    from yokohama.experiments import api

    play = partial(api.resume, file, workers=workers, cluster=cluster)
    present(play, json, strict, False, False, log_level, log_format)
