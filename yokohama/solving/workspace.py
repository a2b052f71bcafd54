# cython: boundscheck=False, wraparound=False, initializedcheck=False
"""One thread's working space for one street of a solve."""

from math import prod

import numpy as np

from yokohama.solving import steps
from yokohama.solving.tree import Array

_SPARE_ROWS = 33  # in which the C turns leaves on their side


def aligned_zeros(shape: tuple[int, ...]) -> Array:
    """Floats that begin at a multiple of 64 bytes, so that no vector straddles two cache lines."""
    size = prod(shape)
    memory = np.zeros(size + 16, np.float32)
    skipped = -memory.ctypes.data % 64 // 4
    return memory[skipped : skipped + size].reshape(shape)


class Workspace:
    """steps.py says what the arguments are."""

    def __init__(self, hands: Array, numbers: Array, sizes: Array, terms: Array, rows: int) -> None:
        self._hands, self._numbers, self._sizes, self._terms = hands, numbers, sizes, terms
        self.rows = aligned_zeros((3, max(rows, _SPARE_ROWS), hands.shape[3]))
        self._rows = self.rows

    def run(
        self,
        program: tuple[Array, Array],
        given: Array,
        found: Array,
        player: int,
        mode: int,
        start: int,
        stop: int,
    ) -> None:
        """Compiled, it lets other threads run meanwhile."""
        steps.run(
            program[0],
            program[1],
            self._hands,
            self._numbers,
            self._rows,
            given,
            found,
            self._terms,
            self._sizes,
            player,
            mode,
            start,
            stop,
        )
