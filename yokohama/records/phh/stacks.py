"""Whether a hand's recorded finishing stacks agree with the pots that it awards."""

from collections.abc import Sequence
from fractions import Fraction

from yokohama.poker.pots import Award
from yokohama.records.phh.reader import UNKNOWN_STACK

MOST_RAKE = Fraction(1, 3)  # rooms take a tenth at most, but a fixed fee weighs more in a small pot


def fits(recorded: Sequence[int], certain: Sequence[int], open_pots: Sequence[Award]) -> bool:
    """Whether the open pots can be shared out so that `certain` becomes `recorded`."""
    known = _known(certain)
    gains = {seat: recorded[seat] - certain[seat] for seat in known}
    for seat, gain in gains.items():
        if not 0 <= gain <= _at_stake(seat, open_pots):
            return False
    unexplained = sum(pot.amount for pot in open_pots) - sum(gains.values())
    return unexplained == 0 or (unexplained > 0 and len(known) < len(certain))


def without(purses: Sequence[int], awards: Sequence[Award]) -> list[int]:
    """The purses before these awards."""
    before = list(purses)
    for award in awards:
        for seat, share in zip(award.winners, award.shares):
            before[seat] -= share
    return before


def shares_of(awards: Sequence[Award], seats: int) -> list[int]:
    return [-lack for lack in without([0] * seats, awards)]


def gains_of(
    recorded: Sequence[int], before: Sequence[int], otherwise: Sequence[int | Fraction]
) -> list[int | Fraction]:
    """What the stacks say that each seat collected. `otherwise` stands for an unknown stack."""
    known = _known(before)
    return [
        recorded[seat] - before[seat] if seat in known else x for seat, x in enumerate(otherwise)
    ]


def rake_of(
    winnings: Sequence[int | Fraction], awards: Sequence[Award], open_pots: Sequence[Award]
) -> int | Fraction | None:
    """The rake that explains the winnings, or None. A rake is small, and favours nobody."""
    settled = [award for award in awards if award not in open_pots]
    beyond: int | Fraction = 0  # what only the open pots can have paid
    by_pots: dict[tuple[bool, ...], list[int | Fraction]] = {}
    for seat, (won, due) in enumerate(zip(winnings, shares_of(settled, len(winnings)))):
        if not due - int(due * MOST_RAKE) <= won <= due + _at_stake(seat, open_pots):
            return None
        beyond += max(0, won - due)
        if not _at_stake(seat, open_pots):
            by_pots.setdefault(tuple(seat in each.winners for each in settled), []).append(won)
    if any(max(tied) - min(tied) > sum(pots) for pots, tied in by_pots.items()):  # odd chips apart
        return None
    pot = sum(award.amount for award in awards)
    if pot - sum(winnings) > pot * MOST_RAKE or beyond > sum(each.amount for each in open_pots):
        return None
    return pot - sum(winnings)


def _known(purses: Sequence[int]) -> list[int]:
    return [seat for seat, purse in enumerate(purses) if purse < UNKNOWN_STACK // 2]


def _at_stake(seat: int, pots: Sequence[Award]) -> int:
    return sum(pot.amount for pot in pots if seat in pot.winners)
