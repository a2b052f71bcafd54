"""MIT Pokerbots: `mit:FOLDER` is built and run by its commands.json.

The engine sends a line of clauses, each a letter and its value, and the bot answers every line.
T is its clock, P its seat, H its cards, B the board, O the opponent's cards and D its winnings.
F, C, K and R are moves: fold, call, check, and raise to a total for the street.
"""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from time import monotonic
from typing import Any, Self

from yokohama.bots.files import read_code
from yokohama.bots.processes.program import Program
from yokohama.bots.processes.program_instance import ProgramInstance, StartProgram
from yokohama.bots.specs.programs import CODE, ProgramSpec, after_prefix, folder_with
from yokohama.cards.card import Cards
from yokohama.errors import InputError, WrongTable
from yokohama.messages import Bet, Call, Check, Fold, Move, NextMove, Status
from yokohama.messages.answers import Substitute
from yokohama.poker.seats import paid_in
from yokohama.poker.table import BET, CALL, CHECK, FOLD, RAISE, Stakes, Street
from yokohama.settings import Settings
from yokohama.text import describe, read_text

COMMANDS = "commands.json"
GAME_CLOCK = 30.0  # seconds, for all of a game's rounds
_BUILT_IN = {"SMALL_BLIND": 1, "BIG_BLIND": 2, "STARTING_STACK": 400, "NUM_ROUNDS": 1000}
_CONSTANT = re.compile(rf"\b({'|'.join(_BUILT_IN)}) *= *([0-9]{{1,12}})\b")
_VARIANTS = {
    "three-board": r"\b(AssignAction|ASSIGN_ACTION\w*|NUM_BOARDS)\b",
    "auction": r"\b(BidAction|BID_ACTION\w*|Type::BID)\b",
    "bounty": r"\b(bounty_hits|bountyHits|bounties)\b",
    "discard": r"\b(DiscardAction|DISCARD_ACTION\w*|Type::DISCARD)\b",
}
# Signs of the years whose game differed, but whose skeletons still play plain hold'em.
_SWAPS = r"""clause\[0\] *== *['"]U['"]|case 'U'"""
_STREETS, _LAST_STREET = r"(?i)proceed_?street", r"(?i)street(\(\))? *(==|>=) *5\b"
_PLAIN = "but plays plain hold'em here"
MAX_ROUNDS = 100_000
_CLAUSES = {FOLD: "F", CALL: "C", CHECK: "K"}
_BOARD_SIZES = {Street.HOLE: 0, Street.FLOP: 3, Street.TURN: 4, Street.RIVER: 5}


class MitSpec(ProgramSpec):
    parameters = "game_clock", "stateless"

    def __init__(self, folder: Path) -> None:
        build, run = _commands(folder)
        super().__init__(folder.name, folder, run, build)
        skeleton = self._read_skeleton()
        constants = {name: int(value) for name, value in _CONSTANT.findall(skeleton)}
        self._built_in = _BUILT_IN | constants
        self.game_rounds = self._built_in["NUM_ROUNDS"]
        self.caveat = _caveat(skeleton, self._built_in["STARTING_STACK"])
        if not 1 <= self.game_rounds <= MAX_ROUNDS:
            remedy = f"make it 1 to {MAX_ROUNDS:,}"
            raise InputError(f"{self.label} has a NUM_ROUNDS of {self.game_rounds:,}: {remedy}")

    @classmethod
    def find(cls, bot: object) -> Self | None:
        if (where := after_prefix(bot, "mit")) is None:
            return cls(folder) if (folder := folder_with(bot, COMMANDS)) else None
        if not where or not os.path.isfile(Path(os.path.expanduser(where), COMMANDS)):
            raise InputError(f"{describe(bot)} is no folder with a {COMMANDS}: check the path")
        return cls(Path(where).expanduser().resolve())

    @classmethod
    def seen_from(cls, bot: str, folder: Path) -> str | None:
        where = after_prefix(bot, "mit")
        return f"mit:{folder / os.path.expanduser(where)}" if where else None

    @property
    def label(self) -> str:
        return f"mit:{self.folder.name}"

    @property
    def text(self) -> str:
        return f"mit:{self.folder}"

    def own_table(self) -> dict[str, Any]:
        small, big, purse, _ = self._built_in.values()
        return {"blinds": (small, big), "big_blinds": purse // max(1, big)}

    def check_table(self, table: Settings | None, seats: int | None = None) -> None:
        table = self.match_table(table)
        small, big, purse, _ = self._built_in.values()
        given = table.variant, table.betting, table.stakes, table.purse, seats or 2
        if given == ("holdem", "no-limit", Stakes(small, big), purse, 2):
            return
        options = f"--seats 2 --blinds {small}/{big} --big-blinds {purse // max(1, big)}"
        remedy = f"give {options}, and no other rules"
        if not big or purse % big:
            remedy = "make its STARTING_STACK a whole number of big blinds"
        raise WrongTable(
            f"{self.label} is built for heads-up no-limit hold'em with blinds of {small}/{big} "
            f"and purses of {purse}",
            remedy,
        )

    def instance(
        self, start: StartProgram, parameters: Mapping[str, Any], timeout: float
    ) -> ProgramInstance:
        instance = MitInstance(self.words, start, timeout)
        instance.set_clock(parameters.get("game_clock", GAME_CLOCK))
        return instance

    def _read_skeleton(self) -> str:
        """The course's own code in it, less comments. It has the constants, and tells the year."""
        code = [path for path in sorted(self.paths()) if path.suffix in CODE and path.is_file()]
        skeleton = [path for path in code if "skeleton" in path.relative_to(self.folder).parts]
        text = b"\n".join(map(read_code, skeleton or code)).decode("latin-1")
        text = re.sub(r"(?m)(#|//).*", "", text)
        for name, pattern in _VARIANTS.items():
            if re.search(pattern, text):
                raise InputError(
                    f"{self.label} is written for MIT's {name} variant, which is not played "
                    "here: move its strategy to the skeleton for plain hold'em"
                )
        return text


def _caveat(skeleton: str, purse: int) -> str:
    if re.search(_SWAPS, skeleton):
        return f"written for MIT's game of 2022, in which hole cards are swapped, {_PLAIN}"
    if not re.search(_STREETS, skeleton):
        return ""
    if not re.search(_LAST_STREET, skeleton):
        return f"written for MIT's game of 2023, which has extra board cards, {_PLAIN}"
    if purse == 200:  # all that sets that year's skeleton apart
        return f"probably written for MIT's game of 2020, in which ranks are permuted, {_PLAIN}"
    return ""


def _commands(folder: Path) -> tuple[list[str], list[str]]:
    path = folder / COMMANDS
    try:
        data = json.loads(read_text(path, 1 << 20))
    except (json.JSONDecodeError, RecursionError) as error:
        where = f"{path}, line {getattr(error, 'lineno', 1)}"
        raise InputError(f"{where}: not valid JSON; correct it") from None
    build, run = (data.get("build", []), data.get("run")) if isinstance(data, dict) else ([], [])
    for words in build, run or None:
        if not isinstance(words, list) or not all(
            isinstance(word, str) and "\0" not in word for word in words
        ):
            example = '{"build": [], "run": ["python3", "player.py"]}'
            raise InputError(f"{path} must give each command as a list of words: {example}")
    return build, list(run or ())


class MitInstance(ProgramInstance):
    farewell = "Q\n"

    def set_clock(self, seconds: float) -> None:
        self._game_clock = self._clock = seconds

    def command(self, port: int) -> list[str]:
        return [*self.words, str(port)]

    def default_move(self, spot: NextMove) -> Move:
        return Fold() if spot.to_call else Check()

    def begin_hand(self, cards: Cards) -> None:
        self._cards = cards
        self._clauses: list[str] = []  # that it has yet to be sent
        self._step = self._board_size = 0  # the actions and board cards that have become clauses

    def ask(self, program: Program, spot: NextMove) -> Move:
        self._catch_up(spot)
        self._show_board(spot.board)
        return read_move(self._exchange(program), spot, self.default_move(spot))

    def end_hand(self, program: Program, result: Status) -> None:
        self._catch_up(result)
        seat, is_button = result.seat, result.seat == result.button
        # After an all-in, that engine has both players check each street. The big blind is first.
        for size in (3, 4, 5) if result.shown else ():
            if self._show_board(result.board[:size]):
                self._clauses += ["K"] * is_button
                self._exchange(program)
                self._clauses += ["K"] * (2 - is_button)
        if result.shown:
            self._clauses.append(f"O{','.join(result.shown[1 - seat])}")
        won = sum(n for a in result.awards for at, n in zip(a.winners, a.shares) if at == seat)
        self._clauses.append(f"D{won - paid_in(result.history, 2)[seat]}")
        self._exchange(program)

    def _catch_up(self, view: NextMove | Status) -> None:
        if not self._step:
            self._clauses += [f"P{int(view.seat != view.button)}", f"H{','.join(self._cards)}"]
        for street, _, kind, _, total in view.history[self._step :]:
            if clause := f"R{total}" if kind in (BET, RAISE) else _CLAUSES.get(kind):
                self._show_board(view.board[: _BOARD_SIZES[street]])
                self._clauses.append(clause)
        self._step = len(view.history)

    def _show_board(self, board: Cards) -> bool:
        if is_new := len(board) > self._board_size:
            self._board_size = len(board)
            self._clauses.append(f"B{','.join(board)}")
        return is_new

    def _exchange(self, program: Program) -> str:
        line = f"T{self._clock:.3f} {' '.join(self._clauses)}\n"
        self._clauses.clear()
        seconds = min(self.timeout, self._clock)
        program.allow(seconds, self.load_timeout if seconds < self._clock else 0)
        started = monotonic()
        try:
            program.send(line)
            return program.read_line()
        finally:
            self._clock -= min(monotonic() - started, seconds)  # being waited for is free
            if self._clock <= 0:
                reason = f"its game clock of {self._game_clock:g} s ran out, so it checks or folds"
                self.out_of_time = reason
                raise program.fail("timeout", reason)


def read_move(reply: str, spot: NextMove, instead: Move) -> Move:
    letter = reply[:1]
    if letter == "K" and not spot.to_call:
        return Check()
    if letter in ("C", "F") and spot.to_call:
        return Call() if letter == "C" else Fold()
    amount = re.fullmatch(r"R *\+?([0-9]{1,18})", reply)
    if amount and spot.can_raise and spot.min_bet <= int(amount[1]) <= spot.max_bet:
        return Bet(int(amount[1]))
    legal = ["F", "C"] if spot.to_call else ["K"]
    legal += [f"R{spot.min_bet} to R{spot.max_bet}"] * spot.can_raise
    played = "folds" if spot.to_call else "checks"
    return Substitute(
        instead, describe(reply), f"the legal moves are {', '.join(legal)}; it {played}"
    )
