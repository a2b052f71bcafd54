"""The house bots. Each is an ordinary bot, written against the public API alone."""
