"""Finding a bot by name, and loading it."""
