from typing import Any

from yokohama.cli import options


@options.takes(f"{options.LIVE} broker trust_proxy", **options.LIVE_HELP)
def serve(
    config: options.ContestConfig = None,
    host: options.Host = "127.0.0.1",
    port: options.Port = 8000,
    **shared: Any,
) -> None:
    """Serve rooms for people and bots, or, given a config, a contest."""
    from yokohama.live import serving

    options.start_live_logs(shared)
    serving.serve(config, host=host, port=port, **options.keywords(shared))
