from yokohama.cli import options


def repository(
    broker: options.Broker,
    config: options.ContestConfig = None,
    bot: options.ServerBots = None,
    copies: options.Copies = 1,
    out: options.LiveOut = None,
    start_at: options.StartAt = None,
    seed: options.Seed = None,
    timeout: options.LiveTimeout = None,
    pace: options.Pace = None,
    load_timeout: options.LoadTimeout = None,
    isolate: options.Isolate = None,
    memory: options.Memory = None,
    no_sandbox: options.NoSandbox = False,
    allow_read: options.AllowRead = None,
    allow_network: options.AllowNetwork = None,
    keep_output: options.KeepOutput = None,
    log_level: options.LogLevel = None,
    log_format: options.LogFormat = None,
) -> None:
    """Run the service that keeps the purses and runs the bots."""
    from yokohama.live.options import RepositoryOptions
    from yokohama.live.services import run_services

    options.start_logs(log_level or options.live_log_level(bot), log_format)
    out = out or (None if config else "runs/rooms.sqlite")
    given = options.given(config=config, bots=bot, copies=copies, out=out, start_at=start_at)
    given |= options.given(
        seed=seed,
        timeout=timeout,
        pace=pace,
        isolate=isolate,
        memory_mb=memory,
        load_timeout=load_timeout,
    )
    given |= options.confinement(no_sandbox, allow_read, allow_network, keep_output)
    run_services(broker, RepositoryOptions(**given))
