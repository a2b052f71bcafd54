"""Plays a program at a seat: starts it, starts it again after a fault, and gives up on it."""

import sys
from collections.abc import Sequence
from typing import Any

from yokohama.bots.processes.program import Program
from yokohama.cards.card import Cards
from yokohama.guard.explain import BotError
from yokohama.guard.instance import Equipment, RemoteInstance
from yokohama.guard.policy import STRIKES
from yokohama.messages import Deal, Fold, Move, NextMove, Status
from yokohama.messages.answers import Substitute


class ProgramInstance(RemoteInstance):
    """A subclass speaks the protocol. Each instance has a process that no other has used."""

    can_be_benched = False  # the Guard would bar one method, and a protocol needs them all
    farewell = ""

    def __init__(self, words: Sequence[str], folder: str, memory_mb: int, timeout: float) -> None:
        super().__init__(frozenset({Deal, Status}))
        self.words = words
        self.timeout = timeout
        self._folder = folder
        self._memory_mb = memory_mb
        self._program: Program | None = None
        self.strikes = 0
        self.given_up: BotError | None = None  # why it is no longer started

    def command(self, port: int) -> list[str]:
        raise NotImplementedError

    def greet(self, program: Program) -> None:
        """It has just connected."""

    def begin_hand(self, cards: Cards) -> None:
        raise NotImplementedError

    def ask(self, program: Program, spot: NextMove) -> Move:
        raise NotImplementedError

    def end_hand(self, program: Program, result: Status) -> None:
        raise NotImplementedError

    def default_move(self, spot: NextMove) -> Move:
        """When it cannot answer."""
        return Fold()

    def construct(self, purse: int, equipment: Equipment) -> None:
        """It is waited for only at its first hand, so that a table's programs start together."""
        self._launch()

    def connect(self) -> None:
        """Raises BotError."""
        program = self._program if self._program and self._program.is_alive else self._launch()
        if not program.is_connected:
            program.allow(self.load_timeout)
            try:
                program.accept()
                self.greet(program)
            except BotError as error:
                self.given_up = BotError(error.kind, f"{error.detail}, so it does not play")
                raise

    def stop(self, purse: int) -> None:
        if self._program:
            self._program.end(self.farewell, self.timeout)
            self._pass_on_prints()

    def release(self) -> bool:
        if self._program:
            self._program.kill()
        return True

    def call(self, purse: int, message: Any) -> Move | None:
        program, kind = self._program, type(message)
        assert program
        try:
            if kind is NextMove:
                return self._answer(program, message)
            if kind is Deal and not self.given_up:
                self.connect()
                self.begin_hand(message.cards)
            elif kind is Status and message.awards and program.is_alive:
                self.end_hand(program, message)
            return None
        except BotError as error:
            self.strikes += 1
            if self.strikes == STRIKES and not self.given_up:
                reason = f"after {STRIKES} faults in a row, it is not started again in this heat"
                self.given_up = BotError(error.kind, reason)
            if kind is NextMove and type(move := self.default_move(message)) is not Fold:
                return Substitute(move, "", error.detail, error.kind)
            raise
        finally:
            self._pass_on_prints()

    def _launch(self) -> Program:
        self._program = Program(self.command, self._folder, self._memory_mb)
        return self._program

    def _answer(self, program: Program, spot: NextMove) -> Move:
        if self.given_up:
            return Substitute(self.default_move(spot), "", self.given_up.detail, self.given_up.kind)
        if not program.is_alive:  # since earlier in this hand, which has been counted
            return self.default_move(spot)
        move = self.ask(program, spot)
        self.strikes = 0
        return move

    def _pass_on_prints(self) -> None:
        if self._program and (text := self._program.take_printed()):
            sys.stdout.write(text)  # which the Guard captures, as for any bot
