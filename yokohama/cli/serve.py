from yokohama.cli import options


def serve(
    config: options.ContestConfig = None,
    bot: options.ServerBots = None,
    copies: options.Copies = 1,
    host: options.Host = "127.0.0.1",
    port: options.Port = 8000,
    trust_proxy: options.TrustProxy = None,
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
    broker: options.OptionalBroker = None,
    log_level: options.LogLevel = None,
    log_format: options.LogFormat = None,
) -> None:
    """Serve rooms for people and bots, or, given a config, a contest."""
    from yokohama.live import serving

    options.start_logs(log_level or options.live_log_level(bot), log_format)
    given = options.given(bots=bot, copies=copies, out=out, start_at=start_at, seed=seed)
    given |= options.given(
        timeout=timeout, pace=pace, isolate=isolate, memory_mb=memory, load_timeout=load_timeout
    )
    given |= options.confinement(no_sandbox, allow_read, allow_network, keep_output)
    serving.serve(config, host=host, port=port, broker=broker, trust_proxy=trust_proxy, **given)
