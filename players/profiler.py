from collections import Counter, defaultdict

from yokohama import NextMove, Status

from .shark import Shark


class Profiler(Shark):
    """Plays like the shark, but learns who folds and who bluffs, and makes them pay for it."""

    def __init__(self) -> None:
        self.seen: dict[str, Counter[str]] = defaultdict(Counter)

    def on_status(self, notice: Status) -> None:
        if not notice.winners:
            return  # the last Status of a hand has its whole history
        names = [seat.name for seat in notice.seats]
        for action in notice.history:
            if action.kind in ("fold", "check", "call", "bet", "raise"):
                stage = "early" if action.street == "hole" else "late"
                self.seen[names[action.seat]].update([action.kind, f"{stage} {action.kind}"])

    def fold_rate(self, spot: NextMove, stage: str) -> float:
        """How often the stickiest opponent gives up against a bet. It starts at one in two."""
        rates = []
        for i, seat in enumerate(spot.seats):
            if i != spot.seat and seat.state != "folded":
                folds, *others = (
                    self.seen[seat.name][f"{stage} {k}"] for k in ("fold", "call", "raise")
                )
                rates.append((folds + 2) / (folds + sum(others) + 4))
        return min(rates)

    def credit(self, spot: NextMove, seat: int) -> float:
        """A bet means much from one who seldom bets, and nothing from one who always does."""
        seen = self.seen[spot.seats[seat].name]
        bets = seen["bet"] + seen["raise"]
        rate = (bets + 2) / (bets + seen["fold"] + seen["check"] + seen["call"] + 8)
        return max(0.0, min(1.5, 0.45 / rate - 0.5))

    def width(self, spot: NextMove) -> float:
        steals = self.fold_rate(spot, "early") > 0.65 and spot.opponents <= 2
        return 1.0 if steals else super().width(spot)

    def worth_a_bet(self, spot: NextMove) -> float:
        never_folds = self.fold_rate(spot, "late") < 0.2
        return super().worth_a_bet(spot) - 0.05 * never_folds

    def bluff_rate(self, spot: NextMove) -> float:
        # A bluff of half the pot pays if it works one time in three.
        return min(0.8, max(0.0, 2 * (self.fold_rate(spot, "late") - 0.35)))
