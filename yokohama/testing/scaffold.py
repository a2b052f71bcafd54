"""A new bot and its tests."""

import keyword
import re
import sys
from importlib.resources import files
from os import PathLike
from pathlib import Path
from string import Template

import yokohama
from yokohama.errors import InputError, RunError
from yokohama.records.files import cannot_write
from yokohama.text import describe

_TAKEN_MODULES = {"yokohama", "hypothesis", "pytest", "conftest", "attr", "attrs", "pykka"}


def new_bot(name: str | PathLike[str]) -> tuple[Path, Path]:
    """Write a bot and its test file: "river-rat" gives RiverRat in river_rat.py.

    Returns the two paths. Raises InputError for a name that is unfit or taken, and RunError if the
    files cannot be written.
    """
    path = Path(name)
    words = re.findall(r"[A-Z]+(?![a-z])[0-9]*|[A-Z]?[a-z0-9]+", path.name.removesuffix(".py"))
    module, cls = "_".join(words).lower(), "".join(word[0].upper() + word[1:] for word in words)
    if not re.fullmatch(r"[A-Za-z][\w -]{0,49}(\.py)?", path.name, re.ASCII):
        raise InputError(
            f"{describe(path.name)} cannot name a bot: use up to 50 letters, digits, - and _, "
            "starting with a letter"
        )
    taken = keyword.iskeyword(module) or keyword.iskeyword(cls) or cls in dir(yokohama)
    if taken or module in sys.stdlib_module_names or module in _TAKEN_MODULES:
        raise InputError(f"{module} means something else in Python: try {module}_bot")
    bot, test = path.with_name(f"{module}.py"), path.with_name(f"test_{module}.py")
    try:
        for each in bot, test:
            if each.exists():
                raise InputError(f"{each} exists already: choose another name")
        bot.parent.mkdir(parents=True, exist_ok=True)
        for each, template in (bot, "bot.template"), (test, "test.template"):
            text = (files(__package__) / template).read_text("utf-8")
            each.write_text(Template(text).substitute(module=module, cls=cls), "utf-8")
    except OSError as error:
        raise RunError(cannot_write(bot, error, "the name")) from None
    return bot, test
