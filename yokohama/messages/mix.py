"""A decision that is left to chance."""

from collections.abc import ItemsView, Iterator, Mapping
from numbers import Real
from typing import Any

from yokohama.errors import InputError
from yokohama.messages.moves import Move
from yokohama.text import describe

TOLERANCE = 1e-4  # how far from 1 the sum may be, which allows for 32-bit floats


class Mix(Mapping[Move, float]):
    """Moves with their probabilities: `Mix({Call(): 0.7, Bet(40): 0.3})`. It cannot be changed.

    Making one checks only that it is given a mapping, and raises InputError if not. `problem` says
    whether the probabilities are sound.
    """

    __slots__ = ("_chances",)
    _chances: dict[Move, float]

    def __init__(self, chances: Mapping[Move, float]) -> None:
        try:
            object.__setattr__(self, "_chances", dict(chances))
        except (TypeError, ValueError):
            raise InputError(
                "a Mix takes moves with their probabilities, such as "
                f"{{Call(): 0.7, Bet(40): 0.3}}, not {describe(chances)}"
            ) from None

    def problem(self) -> str:
        """What is wrong with it, in words, or "". Whether its moves are legal is not asked."""
        if not self._chances:
            return "a Mix needs at least one move"
        total = 0.0
        for move, chance in self._chances.items():
            if not isinstance(move, Move):
                return f"{describe(move)} in a Mix is not a move"
            is_number = type(chance) is float or isinstance(chance, Real)
            if not is_number or not 0 <= chance <= 1 + TOLERANCE:
                return (
                    f"the probability of {describe(move)} must be a number from 0 to 1, "
                    f"not {describe(chance)}"
                )
            total += float(chance)
        if abs(total - 1) > TOLERANCE:
            return f"the probabilities in a Mix must add up to 1, not {total:.6g}"
        return ""

    def draw(self, uniform: float) -> Move:
        """The move that a random number from 0 to 1 picks, and never one of probability 0.

        The moves take their shares in the order given. Raises InputError if there is a `problem`.
        """
        if problem := self.problem():
            raise InputError(problem)
        left = uniform * sum(map(float, self._chances.values()))
        for move, chance in self._chances.items():
            if chance:
                picked = move
                left -= float(chance)
                if left < 0:
                    break
        return picked

    def items(self) -> ItemsView[Move, float]:
        return self._chances.items()

    def __getitem__(self, move: Move) -> float:
        return self._chances[move]

    def __iter__(self) -> Iterator[Move]:
        return iter(self._chances)

    def __len__(self) -> int:
        return len(self._chances)

    def __hash__(self) -> int:
        return hash(frozenset(self._chances.items()))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("a Mix cannot be changed: make another")

    def __reduce__(self) -> tuple[Any, ...]:
        return Mix, (self._chances,)

    def __repr__(self) -> str:
        return f"Mix({self._chances!r})"
