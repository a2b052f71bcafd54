"""Yokohama: write a poker bot, and find out how good it is.

The public names are listed in __init__.pyi. Each is imported on first use, so that a command, or a
bot in a process of its own, loads only what it needs.
"""

import lazy_loader

from yokohama import compiled  # noqa: F401 (it must choose a build before any other import)

__version__ = "0.3.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
