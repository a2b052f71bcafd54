"""Finds a hand's chances to open, 3-bet and make a continuation bet, and to fold to each."""

from collections.abc import Iterator

from yokohama.poker.record import HandRecord
from yokohama.poker.table import BET, BETTING_MOVES, CALL, FOLD, RAISE, Street

OPEN, THREE_BET, C_BET = "Open", "3-bet", "C-bet"
FOLD_TO_OPEN, FOLD_TO_THREE_BET, FOLD_TO_C_BET = "Fold to open", "Fold to 3-bet", "Fold to c-bet"
TENDENCIES = OPEN, THREE_BET, C_BET, FOLD_TO_OPEN, FOLD_TO_THREE_BET, FOLD_TO_C_BET


def chances(record: HandRecord) -> Iterator[tuple[int, str, bool]]:
    """For each chance: the index of its action, the tendency, and whether the player took it."""
    purses, totals = list(record.setup.purses), [0] * len(record.setup.names)
    live = set(range(len(purses)))
    raisers: list[int] = []  # on the first street
    bettors: list[int] = []  # on the second that has betting
    is_unopened, second = True, None
    for step, (street, seat, kind, chips, total) in enumerate(record.history):
        if kind in BETTING_MOVES:
            if street is not Street.HOLE and second is None:
                second = street
            raises, folds = kind in (BET, RAISE), kind == FOLD
            if street is Street.HOLE:
                standing = max(*totals, record.setup.stakes.big_blind)
                with_more = {at for at in live if purses[at] + totals[at] > standing}
                could_raise = raises or (seat in with_more and len(with_more) > 1)
                if is_unopened and could_raise:
                    yield step, OPEN, raises
                elif len(raisers) == 1:
                    yield step, FOLD_TO_OPEN, folds
                    if could_raise:
                        yield step, THREE_BET, raises
                elif len(raisers) == 2 and seat == raisers[0]:
                    yield step, FOLD_TO_THREE_BET, folds
                is_unopened &= not raises and kind != CALL
                raisers += [seat] * raises
            elif street is not second or not raisers:
                return
            else:
                if not bettors and seat == raisers[-1]:
                    yield step, C_BET, raises
                elif bettors == raisers[-1:]:
                    yield step, FOLD_TO_C_BET, folds
                bettors += [seat] * raises
            live -= {seat} if folds else set()
        purses[seat] -= chips
        totals[seat] = total if chips else totals[seat]
