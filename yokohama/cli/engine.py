from typing import Any

from yokohama.cli import options


@options.takes(options.LOGS)
def engine(broker: options.Broker, **shared: Any) -> None:
    """Run a service that plays the hands. Several may share a repository."""
    from yokohama.live.services import run_services

    options.start_live_logs(shared)
    run_services(broker, has_engine=True)
