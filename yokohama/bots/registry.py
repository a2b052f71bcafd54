"""The kinds of Spec. The first that recognises what a user gave is used."""

from yokohama.bots.adapters.acpc import AcpcSpec
from yokohama.bots.adapters.mit import MitSpec
from yokohama.bots.adapters.pypokerengine import PyPokerEngineFile, PyPokerEngineObject
from yokohama.bots.spec import Spec, check_text
from yokohama.bots.specs.files import FileSpec
from yokohama.bots.specs.installed import InstalledSpec, house_bots
from yokohama.bots.specs.objects import ClassSpec, InstanceSpec
from yokohama.errors import InputError
from yokohama.text import describe, suggest

SPECS: list[type[Spec]] = [
    *(InstanceSpec, PyPokerEngineObject, ClassSpec),
    *(AcpcSpec, MitSpec, PyPokerEngineFile, FileSpec, InstalledSpec),
]


def find_spec(bot: object) -> Spec:
    """The Spec for what a user gave as a bot. Raises InputError if no kind knows it."""
    if isinstance(bot, str):
        check_text(bot)
    for kind in SPECS:
        if spec := kind.find(bot):
            return spec
    raise InputError(
        f"there is no house bot {describe(str(bot))} ({suggest(str(bot), house_bots())}); "
        "give your own as a folder, file.py, "
        "file.py:Class, module:Class, mit:FOLDER or acpc:COMMAND"
    )
