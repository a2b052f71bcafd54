from yokohama.cli import options


def engine(
    broker: options.Broker,
    log_level: options.LogLevel = "error",
    log_format: options.LogFormat = None,
) -> None:
    """Run a service that plays the hands. Several may share a repository."""
    from yokohama.live.services import run_services

    options.start_logs(log_level, log_format)
    run_services(broker, has_engine=True)
