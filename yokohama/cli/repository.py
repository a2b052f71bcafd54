from yokohama.cli import options


def repository(
    broker: options.Broker,
    config: options.ContestConfig = None,
    bot: options.HostedBots = None,
    copies: options.Copies = 1,
    out: options.LiveOut = None,
    start_at: options.StartAt = None,
    seed: options.Seed = None,
    timeout: options.LiveTimeout = None,
    pace: options.Pace = None,
    isolate: options.Isolate = None,
    memory: options.Memory = None,
    log_level: options.LogLevel = None,
    log_format: options.LogFormat = None,
) -> None:
    """Run the service that keeps the purses and hosts the bots."""
    from yokohama.live.offer import Offer
    from yokohama.live.services import run_services

    options.start_logs(log_level or options.live_log_level(bot), log_format)
    out = out or (None if config else "runs/rooms.sqlite")
    offer = options.given(config=config, bots=bot, copies=copies, out=out, start_at=start_at)
    offer |= options.given(seed=seed, timeout=timeout, pace=pace, isolate=isolate, memory_mb=memory)
    run_services(broker, Offer(**offer))
