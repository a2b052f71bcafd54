"""A league: every two entrants of a folder play heads-up."""
