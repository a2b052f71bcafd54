"""The methods of runs that were begun in formats 1 and 2, which keep the figures that they had."""

from yokohama.records.method import METHOD, Method

_SECOND = Method(
    2,
    counts_lives=False,
    counts_folded_hands=False,
    caveat="It is in format 2, whose intervals may be too narrow for a bot that remembers.",
)
_FIRST = _SECOND._replace(
    number=1,
    removes_card_luck=False,
    allows_for_rare_pots=False,
    caveat="It is in format 1, whose intervals may be too narrow.",
)
METHODS = {method.number: method for method in (_FIRST, _SECOND, METHOD)}
