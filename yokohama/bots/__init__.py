"""From what a user names to a bot at a table, in three steps.

A Spec is what the user typed, resolved. A Manifest lists the bot's files with their hashes. A
Launcher starts a life: one instance, from its constructor to the end of its heat. Nothing passes
from one life to another.
"""
