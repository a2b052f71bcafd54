"""Keeps classmates' names and the host's paths off a page that is handed back."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from yokohama.guard.faults import Fault
from yokohama.text import clip, printable

_LONGEST = 20_000  # characters of a text that are looked at
# The folders before a path's last part. Only between quotes can they be taken to have spaces.
_FOLDERS = re.compile(
    r"""(?<=["'])(?:[A-Za-z]:\\|/)[^"'\n]*[/\\]"""
    r"""|(?<![\w.:/\\\0])(?:[A-Za-z]:\\|~?/|\.\./)(?:[^\s"'/\\]+[/\\]+)+"""
)


class Mask:
    def __init__(self, own: str, aliases: Mapping[str, str], folder: str) -> None:
        """`aliases` are what to call the others, and `folder` is the league's."""
        self._aliases = {name: alias for name, alias in aliases.items() if name != own}
        # Its own name is matched too, so that a classmate's which is part of it is left alone.
        names = sorted({own, *aliases}, key=len, reverse=True)
        self._names = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, names))})(?!\w)")
        folders = {folder, os.path.realpath(folder), os.getcwd(), str(Path.home())}
        known = sorted((each for each in folders if len(each) > 1), key=len, reverse=True)
        self._known = re.compile("|".join(re.escape(printable(each)) for each in known) or "^\0")
        # A message may name the league's folder from the current one.
        name = re.escape(printable(os.path.basename(folder)))
        self._relative = re.compile(rf"""(?<![^\s"'(])(?:[^\s"'/]+/)*{name}/""")

    def name(self, name: str) -> str:
        return self._aliases.get(name, name)

    def text(self, text: str) -> str:
        # The known folders may have spaces, which would end the path.
        text = self._known.sub("/host", clip(text, _LONGEST))
        text = self._relative.sub("", _FOLDERS.sub("", text))
        return self._names.sub(lambda found: self.name(found[0]), text)

    def fault(self, fault: Fault) -> Fault:
        texts = {name: getattr(fault, name) for name in ("detail", "move", "traceback", "cause")}
        return fault._replace(**{name: self.text(text) for name, text in texts.items()})  # type: ignore[arg-type]
