"""Converts between loaded bots and the store's rows for them."""

import json
from collections.abc import Sequence
from typing import Any

from attrs import evolve

from yokohama.bots.entries import Bot, Entry, checked, load_bot
from yokohama.bots.processes.sandbox.sandbox import require_confinement
from yokohama.bots.submissions.opening import as_submitted
from yokohama.errors import InputError
from yokohama.experiments.bot_files import group_names
from yokohama.records.file_format import StoredBot
from yokohama.records.store import Store
from yokohama.schema import survives_json
from yokohama.settings import Loading
from yokohama.text import clip, encodable


def stored_bots(bots: Sequence[Bot]) -> list[StoredBot]:
    """The store's rows. A row has a spec only if that and its parameters can remake the bot."""
    stored = []
    for each in bots:
        spec = each.text
        if not survives_json(each.parameters) or (spec and spec != encodable(spec)):
            spec = None
        try:
            parameters = _as_json(each)
        except (ValueError, RecursionError) as error:
            reason = f"cannot store {each.name}'s parameters ({clip(str(error), 60)}): change them"
            raise InputError(reason) from None
        stored.append(StoredBot(each.name, spec, each.digest, parameters, each.purse, each.typed))
    return stored


def origins(bots: Sequence[Bot]) -> dict[str, tuple[str | None, dict[str, Any]]]:
    """Each bot's source and parameters by name, just as a stored run would give them back."""
    return {bot.name: (bot.typed, _plain_parameters(bot)) for bot in bots}


def _plain_parameters(bot: Bot) -> dict[str, Any]:
    try:
        return dict(json.loads(_as_json(bot))) if bot.parameters else {}
    except (ValueError, RecursionError):
        return {}  # such a run plays, but cannot be stored


def _as_json(bot: Bot) -> str:
    return json.dumps(bot.parameters, skipkeys=True, default=_type_name)


def _type_name(value: object) -> str:
    return type(value).__name__


def load_stored_bot(bot: StoredBot, loading: Loading) -> Bot:
    """Load the bot from its file as that is now, which may differ from the run's."""
    if bot.spec is None:
        raise InputError(f"{bot.name} was given in Python: use yokohama.resume(path, bots)")
    entry = Entry(bot.spec, parameters=json.loads(bot.parameters), purse=bot.purse)
    return checked([evolve(load_bot(entry, loading), name=bot.name)])[0]


def load_stored_bots(bots: Sequence[StoredBot], loading: Loading) -> list[Bot]:
    """Load a stored run's bots again, each file once, however many settings of it there are."""
    require_confinement(loading)
    loaded: dict[str | None, Bot] = {}
    for bot in bots:
        if bot.spec not in loaded:
            loaded[bot.spec] = load_stored_bot(bot, loading)
    return [
        evolve(loaded[b.spec], name=b.name, parameters=json.loads(b.parameters), purse=b.purse)
        for b in bots
    ]


def change_in(store: Store, old: StoredBot, bot: Bot, first_copy: str | None = None) -> str | None:
    """How a bot differs from a stored one, as the end of a sentence, or None if it does not.

    Its files may have moved. They are stored under the name of the `first_copy` of its code.
    """
    [new], manifest = stored_bots([bot]), bot.launcher.manifest
    files = store.bot_files(first_copy or old.name)
    if files and first_copy in (None, old.name) and (path := manifest.changed_since(files)):
        was_there = manifest.name_of(path) in files
        remedy = "put that back as it was" if was_there else "move that new file away"
        return f", in {as_submitted(path)}, so its hands would not compare: {remedy}"
    new = new._replace(digest=manifest.digest(files))
    if old._replace(spec=None, source=None) != new._replace(spec=None, source=None):
        return ", so its hands would not compare: restore it"
    return None


def require_unchanged(store: Store, entered: list[Bot]) -> None:
    """Raises InputError unless names, source and parameters are as stored."""
    before = store.header.bots
    if [bot.name for bot in before] != [bot.name for bot in entered]:
        raise InputError("these are not the run's bots: give the same ones, in the same order")
    firsts = group_names(entered)
    for old, bot in zip(before, entered):
        if change := change_in(store, old, bot, firsts[bot.name]):
            raise InputError(
                f"{old.name} has changed since the run began{change}, or start a new run"
            )
