"""The benchmark: one score for a bot, against a frozen `expert`, and what its decisions cost."""
