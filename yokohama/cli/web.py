from typing import Any

from yokohama.cli import options


@options.takes("trust_proxy")
def web(
    broker: options.Broker,
    host: options.Host = "127.0.0.1",
    port: options.Port = 8000,
    **shared: Any,
) -> None:
    """Run a service for the pages, WebSockets and contest API. Several may run."""
    from yokohama.live.services import run_services

    run_services(broker, address=(host, port), **shared)
