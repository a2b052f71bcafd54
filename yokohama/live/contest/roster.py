"""Who is in a contest: its entrants with their keys, and its local bots."""

from collections.abc import Iterable, Mapping, Sequence

from yokohama.bots.entries import Bot
from yokohama.errors import InputError
from yokohama.experiments.stored_bots import load_stored_bot, stored_bots
from yokohama.live.contest.file import ContestFile
from yokohama.live.contest.phase import Phase
from yokohama.live.contest.summary import RosterLine
from yokohama.live.messages import WEB, EntrantKey, EntrantKeyed
from yokohama.live.scheduler import CommandError, SchedulerContext, unused_name
from yokohama.records.file_format import StoredBot
from yokohama.tables.ledger import Account
from yokohama.text import say

MAX_PLAYERS = 1000  # entrants and bots


class Roster:
    """Adds and removes players, stores each change, and gives the web servers the keys' hashes."""

    def __init__(self, context: SchedulerContext, file: ContestFile) -> None:
        self._context = context
        self._file = file
        self._accounts = context.ledger.accounts
        self._entrants = file.entrants
        self._polled: dict[str, float] = {}  # when each entrant was last heard from

    def register(self, name: str, game_id: str, key_hash: str) -> None:
        self.require_places(1)
        if unused_name(name, list(self._accounts)) != name:
            raise CommandError("That name is taken: choose another.")
        if any(
            each.game_id.replace(" ", "") == game_id.replace(" ", "")
            for each in self._entrants.values()
        ):
            raise CommandError("That game_id is taken: choose another.")
        self._entrants[name] = EntrantKey(game_id, key_hash)
        self._accounts[name] = Account(name, self._file.settings.purse)
        self._file.save_roster([StoredBot(name, None, "", "{}", None)])
        self._publish_key(name)

    def replace_key(self, name: str, key_hash: str) -> None:
        if name not in self._entrants:
            raise CommandError("No entrant has that name: give it as the standings do.")
        self._entrants[name] = EntrantKey(self._entrants[name].game_id, key_hash)
        self._file.save_roster()
        self._publish_key(name)

    def forget(self, name: str) -> None:
        """Remove a player before the start, which frees their name and game_id."""
        self._entrants.pop(name, None)
        self._polled.pop(name, None)
        self._context.bots.remove(name, self._accounts.pop(name).purse)
        self._file.save_roster(removed=name)

    def require_places(self, more: int) -> None:
        if self._file.progress.phase is not Phase.REGISTERING:
            raise CommandError("Registration is closed.")
        if len(self._accounts) + more > MAX_PLAYERS:
            raise CommandError(f"The contest is full: it takes {MAX_PLAYERS} players.")

    def enter_bots(self, bots: Sequence[Bot]) -> list[str]:
        rows = []
        for bot, row in zip(bots, stored_bots(bots)):
            name = unused_name(bot.name, list(self._accounts))
            self._accounts[name] = Account(name, bot.purse or self._file.settings.purse)
            self._start_bot(name, bot)
            rows.append(row._replace(name=name))
        self._file.save_roster(rows)
        return [row.name for row in rows]

    def restart_bots(self, given: Mapping[str, Bot]) -> None:
        for bot in self._file.bots:
            if bot.spec:
                now = load_stored_bot(bot, self._file.settings.loading)
            elif bot.name in given:
                now = given[bot.name]
            else:
                raise InputError(f"{bot.name} was given in Python: give it again in bots=")
            if now.digest != bot.digest:  # not refused, or nobody could finish the contest
                say(f"{bot.name} has changed since the contest began, and plays on as it is now.")
            self._start_bot(bot.name, now)

    def heard_from(self, names: Iterable[str]) -> None:
        self._polled.update(dict.fromkeys(self._entrants.keys() & names, self._context.clock()))

    def game_id(self, name: str) -> str | None:
        return self._entrants[name].game_id if name in self._entrants else None

    def lines(self) -> list[RosterLine]:
        now = self._context.clock()
        silent = {name: round(now - when, 1) for name, when in self._polled.items()}
        return [RosterLine(name, self.game_id(name), silent.get(name)) for name in self._accounts]

    def _start_bot(self, name: str, bot: Bot) -> None:
        purse, timeout = self._accounts[name].purse, self._file.settings.timeout
        self._context.bots.add(name, name, bot, purse, timeout)

    def _publish_key(self, name: str) -> None:
        key = self._entrants[name]
        self._context.broker.publish(WEB, EntrantKeyed(name, key, self._accounts[name].purse))
