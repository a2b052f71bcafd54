"""How a run's figures are worked out. A stored run keeps the method that it was begun with."""

from typing import NamedTuple


class Method(NamedTuple):
    number: int  # which the run's header stores
    counts_lives: bool = True  # its heats say who remembers, and its intervals allow for that
    counts_folded_hands: bool = True  # in every kind of run, and not only in a league
    removes_card_luck: bool = True  # rather than only the luck of all-ins
    allows_for_rare_pots: bool = True  # in its intervals
    caveat: str = ""  # a sentence for the verdict


METHOD = Method(3)  # of a new run
