"""Betting trees, a solver for one spot, and the training of a strategy for the whole game."""
