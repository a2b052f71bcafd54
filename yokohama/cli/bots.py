def bots() -> None:
    """List the house bots and the ready-made configs."""
    from yokohama.bots.specs.installed import house_bot, house_bots
    from yokohama.experiments.config import ready_made

    print("House bots")
    for name in house_bots():
        about = (house_bot(name).__doc__ or "").partition("\n")[0]
        print(f"  {name:12}{about}")
    print("Ready-made configs")
    for name, path in ready_made().items():
        print(f"  {name:12}{path.read_text('utf-8').splitlines()[0].removeprefix('# ')}")
