"""Ready-made tournaments, run by name."""
