"""Has an error name what its reader typed: a keyword in Python, and an option in a command.

A message is written once, in either spelling. A public function has `naming_keywords`, which
respells the options in its errors. The command line prints `naming_options` of an error.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from yokohama.errors import YokohamaError

# The options whose keyword is the same word, with underscores for hyphens.
_ALIKE = (
    "acpc-game against allow-network allow-read ante betting big-blinds blinds board broker "
    "cluster concurrency copies csv hands heat-size host isolate keep-output load-timeout "
    "from-street max-calls range-size "
    "out pace pdb port purse raise-cap rank-by repeat reuse runtime seats seed "
    "spots start-at timeout trust-proxy unit until-decided variant vary workers"
)
KEYWORDS = {f"--{name}": name.replace("-", "_") for name in _ALIKE.split()} | {
    "--as": "player",
    "--bot": "bots",
    "--memory": "memory_mb",
    "--no-isolate": "isolate=False",
    "--no-sandbox": "sandbox=False",
    "--set": "parameters",
}
# What is in quotes is the user's, and a whole command to type is right as it is.
_KEPT = r"""(?<!\w)'[^']*'|"[^"]*"|\byokohama [a-z]+ .*"""
_OPTION = re.compile(rf"{_KEPT}|(?<![^ (])(--[a-z-]+)(?![^ ,:;)])(?: (\d+)(?![^ ,:;)]))?")
# A keyword that is a plain word counts only as the subject of a message.
_SUBJECT = r"^[a-z_]+(?=\S* (?:must|cannot) )"
_KEYWORD = re.compile(rf"{_KEPT}|({_SUBJECT}|(?<!\S)[a-z]+_[a-z_]+(?![^ ,:;]))")


@contextmanager
def naming_keywords(**own: str) -> Iterator[None]:
    """Respell the options in an error as keywords. `own` has a function's own for an option."""
    keywords = KEYWORDS | {f"--{option}": keyword for option, keyword in own.items()}

    def respelt(found: re.Match[str]) -> str:
        option, number = found.groups()
        if option not in keywords:
            return found[0]
        return f"`{keywords[option]}={number}`" if number else f"`{keywords[option]}`"

    try:
        yield
    except YokohamaError as error:
        if not error.as_written and (text := _OPTION.sub(respelt, str(error))) != str(error):
            error.as_written, error.args = str(error), (text,)
        raise


def naming_options(error: YokohamaError, arguments: Iterable[str]) -> str:
    """An error's text, with an option for each keyword that the command's `arguments` set.

    Any other keyword came from a config file, where it is spelt as in Python.
    """
    given = (word.partition("=")[0] for word in arguments)
    options = {KEYWORDS[option]: option for option in given if option in KEYWORDS}
    return _KEYWORD.sub(
        lambda found: options.get(found[1], found[0]), error.as_written or str(error)
    )
