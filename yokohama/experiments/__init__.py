"""Tournaments and matches: their settings, heats, workers and statistics."""
