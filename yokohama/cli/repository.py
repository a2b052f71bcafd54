from typing import Any

from yokohama.cli import options


@options.takes(options.LIVE, **options.LIVE_HELP)
def repository(broker: options.Broker, config: options.ContestConfig = None, **shared: Any) -> None:
    """Run the service that keeps the purses and runs the bots."""
    from yokohama.live.options import RepositoryOptions
    from yokohama.live.services import run_services

    options.start_live_logs(shared)
    shared["out"] = shared["out"] or (None if config else "runs/rooms.sqlite")
    run_services(broker, RepositoryOptions(config=config, **options.keywords(shared)))
