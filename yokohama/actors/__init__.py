"""The actors of a run: engine, repository, games, rounds, and the host around each bot."""
