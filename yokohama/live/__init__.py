"""Live play: a repository, engines and web servers that exchange JSON through a broker.

The repository lends a table's players to an engine for one hand, on a lease. The engine plays the
hand with the usual Game and Round, and publishes its whole state after each step. A message may be
lost at any time, so each says how things stand rather than what changed, and is repeated.
"""
