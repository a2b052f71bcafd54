"""A sweep: a grid of one bot's parameters, and then the best setting again."""
