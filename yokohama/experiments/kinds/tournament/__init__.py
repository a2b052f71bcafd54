"""A tournament: blinds rise, and players are placed by order of elimination."""
