"""Plays a program at a seat: starts it, and starts it again after a crash."""

import sys
from collections.abc import Callable, Sequence
from typing import Any

from yokohama.bots.processes.program import Program
from yokohama.cards.card import Cards
from yokohama.guard.explain import BotError
from yokohama.guard.instance import Equipment, RemoteInstance
from yokohama.guard.memory import Memory
from yokohama.messages import Deal, Fold, Move, NextMove, Status

# Takes a function from a port to the command, and the player's name.
StartProgram = Callable[[Callable[[int], list[str]], str], Program]


class ProgramInstance(RemoteInstance):
    """A subclass speaks the protocol. Each instance has a process that no other has used."""

    is_program = True
    farewell = ""  # the last line that it is sent

    def __init__(self, words: Sequence[str], start: StartProgram, timeout: float) -> None:
        super().__init__(frozenset({Deal, Status}))
        self.words = words
        self.timeout = timeout
        self.is_stateless = False
        self._start, self._name = start, ""
        self._program: Program | None = None
        self.out_of_time = ""  # once its protocol's own clock has run out, the words for that

    def command(self, port: int) -> list[str]:
        raise NotImplementedError

    def greet(self, program: Program) -> None:
        """Read what the program says first, just after it has connected."""

    def begin_hand(self, cards: Cards) -> None:
        raise NotImplementedError

    def ask(self, program: Program, spot: NextMove) -> Move:
        raise NotImplementedError

    def end_hand(self, program: Program, result: Status) -> None:
        raise NotImplementedError

    def default_move(self, spot: NextMove) -> Move:
        """The move that is played for it when it cannot answer."""
        return Fold()

    def construct(self, purse: int, equipment: Equipment) -> None:
        """Start it without waiting, so that a table's programs start in parallel."""
        self._name = equipment.name
        self._launch()

    def connect(self) -> None:
        """Start it if need be, and wait until it has connected. Raises BotError."""
        program = self._program if self._program and self._program.is_alive else self._launch()
        if not program.is_connected:
            program.allow(self.load_timeout)
            try:
                program.accept()
                self.greet(program)
            except BotError as error:
                error.is_final = True
                raise

    def look(self, is_last: bool) -> Memory:
        """Its state cannot be seen, so it is taken to remember unless the user says otherwise."""
        return Memory(remembers=True, is_stateless=self.is_stateless)

    def stop(self, purse: int) -> None:
        if self._program:
            self._program.end(self.farewell, self.timeout)
            self._pass_on_prints()

    def release(self) -> None:
        if self._program:
            self._program.kill()

    def call(self, purse: int, message: Any) -> Move | None:
        program, kind = self._program, type(message)
        assert program
        try:
            move = None
            if kind is NextMove:
                move = self._answer(program, message)
            elif kind is Deal and not self.out_of_time:
                self.connect()
                self.begin_hand(message.cards)
            elif kind is Status and message.awards and program.is_alive:
                self.end_hand(program, message)
            late, program.lateness = program.lateness, None
            if late:
                raise late
            return move
        except BotError as error:
            if kind is NextMove and not error.is_final:
                instead = self.default_move(message)
                error.instead = None if type(instead) is Fold else instead
            raise
        finally:
            self._pass_on_prints()

    def _launch(self) -> Program:
        self._program = self._start(self.command, self._name)
        return self._program

    def _answer(self, program: Program, spot: NextMove) -> Move:
        if self.out_of_time:
            raise BotError("timeout", self.out_of_time)
        if not program.is_alive:  # since earlier in this hand, which has been counted
            return self.default_move(spot)
        return self.ask(program, spot)

    def _pass_on_prints(self) -> None:
        if self._program and (text := self._program.printed.take()):
            sys.stdout.write(text)  # which the Guard captures, as for any bot
