"""Version 2.0.0 of the Annual Computer Poker Competition's protocol: `acpc:COMMAND`.

Every player is sent `MATCHSTATE:position:hand:betting:cards` after every move. The one to act sends
it back with `:f`, `:c` or `:r`. Positions count from the button's left, and in no-limit a raise
has the player's total for the whole hand.
"""

import os
import re
import shlex
from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

from attrs import evolve

from yokohama.bots.adapters import acpc_game
from yokohama.bots.processes.program import HOST, Program
from yokohama.bots.processes.program_instance import ProgramInstance, StartProgram
from yokohama.bots.specs.programs import ProgramSpec, after_prefix, folder_with
from yokohama.cards.card import RANKS, Cards
from yokohama.errors import InputError, WrongTable
from yokohama.guard.explain import BotError
from yokohama.messages import Bet, Call, Fold, Move, NextMove, Status
from yokohama.messages.answers import Substitute
from yokohama.poker.seats import paid_in
from yokohama.poker.table import BET, BETTING_MOVES, FOLD, RAISE
from yokohama.poker.variants import variant_of
from yokohama.settings import MatchSettings, Settings
from yokohama.text import describe

STARTER = "startme.sh"  # of a folder, as the competition had its entries
MAX_ACTIONS = 64  # on a street, which is what the reference client has room for
_IN = "--in="
_MANY_CORRECTED = 3
OTHER_GAME = "another game"  # the cause of a fault, once most moves are corrected
_ADVICE = (
    "; most of its raises or folds are corrected, so it may expect another game: give its game "
    "file with --acpc-game"
)


class AcpcSpec(ProgramSpec):
    keeps_order = True

    def __init__(self, words: list[str], folder: Path) -> None:
        self.is_folder = words[-1] == f"./{STARTER}"
        scripts = [word for word in words if os.path.isfile(folder / word) and not _is_game(word)]
        name = folder.name if self.is_folder else Path([*scripts, *words][0]).stem
        if len(scripts) > 1 and os.path.isabs(words[0]) and not self.is_folder:
            name = Path(scripts[1]).stem  # the first is its interpreter
        super().__init__(name, folder, words, [])

    @classmethod
    def find(cls, bot: object) -> Self | None:
        command = after_prefix(bot, "acpc")
        if folder := folder_with(bot if command is None else command, STARTER):
            is_executable = os.access(folder / STARTER, os.X_OK)  # which a zip file loses
            return cls([*["sh"] * (not is_executable), f"./{STARTER}"], folder)
        if command is None:
            return None
        words, folder = _split(command), Path.cwd()
        if words and words[0].startswith(_IN):
            folder = Path(os.path.realpath(os.path.expanduser(words.pop(0).removeprefix(_IN))))
        if not words or not os.path.isdir(folder):
            remedy = "check the folder" if words else 'write it as "acpc:./player holdem.game"'
            raise InputError(f"{describe(bot)} has no command to run: {remedy}")
        return cls([os.path.expanduser(word) for word in words], folder)

    @classmethod
    def seen_from(cls, bot: str, folder: Path) -> str | None:
        if not (command := after_prefix(bot, "acpc")):
            return None
        if folder_with(folder / command, STARTER):
            return f"acpc:{folder / command}"
        words = _split(command)
        if words and words[0].startswith(_IN):
            folder /= os.path.expanduser(words.pop(0).removeprefix(_IN))
        return f"acpc:{shlex.join([f'{_IN}{folder}', *words])}"

    @property
    def label(self) -> str:
        return f"acpc:{self.name}"

    @property
    def text(self) -> str:
        return f"acpc:{shlex.join([f'{_IN}{self.folder}', *self.words])}"

    def own_table(self) -> dict[str, Any]:
        return next(map(acpc_game.read_game, self._game_files()), {})

    def check_table(self, table: Settings | None, seats: int | None = None) -> None:
        table = self.match_table(table)
        if table.variant not in acpc_game.GAMES or table.betting not in acpc_game.BETTING.values():
            raise InputError(
                f"{self.label} cannot be told of {table.title}: give --variant holdem, leduc or "
                "kuhn, and --betting no-limit or limit"
            )
        if table.has_blinds and table.ante:
            raise InputError(f"{self.label} cannot be told of blinds and an ante: leave out --ante")
        if (seats or 2) > acpc_game.MAX_SEATS:
            raise InputError(f"{self.label} plays two or three seats: give --seats 2 or --seats 3")
        for path in self._game_files():
            self._check_game(path, table, seats)

    def instance(
        self, start: StartProgram, parameters: Mapping[str, Any], timeout: float
    ) -> ProgramInstance:
        return AcpcInstance(self.words, start, timeout)

    def _game_files(self) -> list[Path]:
        named = [self.folder / word for word in self.words if _is_game(word)]
        return [Path(os.path.relpath(path)) for path in named if os.path.isfile(path)]

    def _check_game(self, path: Path, table: MatchSettings, seats: int | None) -> None:
        """Raise WrongTable unless its game file is the table's, as it would misread any other."""
        game = acpc_game.read_game(path)
        if acpc_game.differences(game, table) or seats not in (None, game["seats"]):
            raise WrongTable(
                f"{self.label} is started with another game than this table's",
                f"give --acpc-game {shlex.quote(str(path))}, and bots for its "
                f"{game['seats']} seats",
            )


def _is_game(word: str) -> bool:
    return word.lower().endswith(".game")


def _split(command: str) -> list[str]:
    try:
        if "\0" not in command:
            return shlex.split(command)
    except ValueError:
        pass
    raise InputError(f"cannot split the command {describe(command)} into words: check its quotes")


class AcpcInstance(ProgramInstance):
    _hands = _corrected = _raises = 0

    def command(self, port: int) -> list[str]:
        return [*self.words, HOST, str(port)]

    def greet(self, program: Program) -> None:
        line = program.read_line()
        if not re.match(r"VERSION:2\.", line):
            raise program.fail("crash", f"it began with {describe(line)}, not VERSION:2.0.0")

    def begin_hand(self, cards: Cards) -> None:
        self._cards, self._number = cards, self._hands
        self._hands += 1
        self._sent = 0  # states of this hand

    def ask(self, program: Program, spot: NextMove) -> Move:
        state, ignored = self._catch_up(program, spot), ""
        while True:
            try:
                line = program.read_line()
            except BotError as error:
                error.detail += ignored
                raise
            if line.lower().startswith(f"{state.lower()}:") or line == state:
                return self._counted(read_move(line[len(state) + 1 :], spot))
            if line and line[0] not in "#;":
                ignored = f"; it sent {describe(line)}, which does not answer {state}"

    def end_hand(self, program: Program, result: Status) -> None:
        self._catch_up(program, result)

    def _counted(self, move: Move) -> Move:
        """Count the move. Once most raises and folds are corrected, the fault names --acpc-game."""
        self._raises += isinstance(move, Bet)
        if not isinstance(move, Substitute):
            return move
        self._corrected += 1
        if self._corrected < _MANY_CORRECTED or self._corrected <= self._raises:
            return move
        return evolve(move, reason=move.reason + _ADVICE, cause=OTHER_GAME)

    def _catch_up(self, program: Program, view: NextMove | Status) -> str:
        """Send the states that it has not had, and return the last."""
        states = match_states(view, self._cards, self._number)
        program.allow(self.timeout, self.load_timeout)
        program.send("".join(f"{state}\r\n" for state in states[self._sent :]))
        self._sent = len(states)
        return states[-1]


def match_states(view: NextMove | Status, own: Cards, number: int) -> list[str]:
    """A seat's state before the first move of a hand, and after each."""
    setup, variant = view.setup, variant_of(view.setup)
    count, streets = len(setup.names), [street for street, _ in variant.streets]
    seats = [(setup.button + 1 + position) % count for position in range(count)]
    # The dealer's short decks have the highest ranks.
    top = max(card.rank for card in variant.deck_for(count))
    raised = str.maketrans(RANKS[: top - 1], RANKS[14 - top :])
    sizes = [0, *(size for _, size in variant.streets)]
    boards = ["".join(view.board[start:end]) for start, end in pairwise(sizes)]
    rounds, paid, states = [""] * len(streets), [0] * count, []

    def add_state(street: int, shown: Mapping[int, Cards]) -> None:
        holes = "|".join("".join(shown.get(seat, ())) for seat in seats)
        cards = "/".join([holes, *boards[1 : street + 1]]).translate(raised)
        betting = "/".join(rounds[: street + 1])
        states.append(f"MATCHSTATE:{seats.index(view.seat)}:{number}:{betting}:{cards}")

    for action in view.history:
        paid[action.seat] += action.chips
        if action.kind in BETTING_MOVES:
            add_state(street := streets.index(action.street), {view.seat: own})
            if action.kind in (BET, RAISE):
                rounds[street] += "r" if setup.rules.limit_sizes else f"r{paid[action.seat]}"
            else:
                rounds[street] += "f" if action.kind == FOLD else "c"
    shown = view.shown if isinstance(view, Status) else {}
    add_state(streets.index(view.street), {view.seat: own, **shown})
    return states


def read_move(action: str, spot: NextMove) -> Move:
    """As ACPC's dealer does, correct a raise's size, and play any other mistake as a call."""
    letter, shown = action[:1].lower(), describe(action)
    if letter in ("c", "k"):
        return Call()
    if letter == "f":
        return (
            Fold()
            if spot.to_call
            else Substitute(Call(), shown, "a free fold is played as a check")
        )
    is_limit, size = spot.setup.rules.limit_sizes, re.match(r".\s*([-+]?[0-9]{1,18})", action)
    if letter not in ("r", "b") or not (size or is_limit):
        return Substitute(
            Call(), shown, "that is not f, c or r with its size; it is played as a call"
        )
    moves = [each for each in spot.history if each.street == spot.street]
    taken = sum(each.kind in BETTING_MOVES for each in moves)
    if not spot.can_raise or taken + len(spot.setup.names) > MAX_ACTIONS:
        return Substitute(Call(), shown, "it cannot raise here; that is played as a call")
    if is_limit or not size:
        return Bet(spot.min_bet)
    earlier = paid_in(spot.history, len(spot.setup.names))[spot.seat] - spot.seats[spot.seat].bet
    least, most, total = earlier + spot.min_bet, earlier + spot.max_bet, int(size[1])
    if least <= total <= most:
        return Bet(total - earlier)
    total = least if total < least else most
    reason = f"a raise is to {least} to {most} for the whole hand; it is played as r{total}"
    return Substitute(Bet(total - earlier), shown, reason)
