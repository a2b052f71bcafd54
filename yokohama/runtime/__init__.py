"""The actor base and its two runtimes. Nothing here knows poker."""
