from statistics import NormalDist

from yokohama import (
    AllIn,
    Bet,
    Call,
    Fold,
    Mix,
    Move,
    NextDraw,
    NextMove,
    Player,
    draw_strength,
    equity,
    preflop_strength,
    preflop_top,
)

# The share of hands to open with. It widens as fewer players are left to act.
OPENS = {"UTG": 0.14, "LJ": 0.17, "HJ": 0.21, "CO": 0.28, "BTN": 0.45, "SB": 0.42, "BB": 0.3}
OMAHA_EQUITIES = NormalDist(0.5, 0.07)  # roughly, of starting hands against a random one
SHORT = 10  # big blinds, at which a raise may as well be all-in


class Shark(Player):
    """Plays ranges by position, weighs equity against pot odds, bluffs, and shoves when short."""

    bluff = 0.25  # how often it bets a weak hand at one opponent

    def __init__(self, bluff: float | None = None) -> None:
        if bluff is not None:  # or it would hide a subclass's own
            self.bluff = bluff

    def next_move(self, spot: NextMove) -> Move | Mix:
        if spot.variant == "kuhn":
            return self.kuhn(spot)
        raises = sum(each.kind == "raise" for each in spot.history)
        if spot.variant in ("holdem", "omaha") and not spot.board and not raises:
            return self.open(spot)
        share = self.raw_share(spot) ** (1 + self.respect(spot))
        if share > self.worth_a_bet(spot):
            return self.bet(spot, 1.0 if share > 0.8 else 0.66)
        if not spot.to_call:
            bluffs = spot.opponents == 1 and self.rng.random() < self.bluff_rate(spot)
            return self.bet(spot, 0.5) if bluffs else Call()
        return Call() if share > spot.pot_odds else Fold()

    def next_draw(self, spot: NextDraw) -> Move:
        return spot.usual_discard()

    def open(self, spot: NextMove) -> Move:
        """Before the flop, when nobody has raised."""
        top, seats = self.top(spot), spot.seats
        width = self.width(spot)
        others = [
            s.purse + s.bet for i, s in enumerate(seats) if i != spot.seat and s.state != "folded"
        ]
        depth = min(spot.purse + seats[spot.seat].bet, max(others)) / spot.big_blind
        if depth <= SHORT:
            if top <= width * (0.8 if depth > 4 else 1.5):
                return AllIn()
        elif top <= width:
            return spot.bet_pot(0.75)
        elif spot.position == "SB" and top <= 1.5 * width:
            return Call()  # the price is good
        return Fold() if spot.to_call else Call()

    def top(self, spot: NextMove) -> float:
        """The share of starting hands that are as good as ours."""
        if len(spot.cards) == 2:
            return preflop_top(spot.cards)
        return 1 - OMAHA_EQUITIES.cdf(equity(spot.cards, rng=self.rng, samples=300))

    def width(self, spot: NextMove) -> float:
        if len(spot.seats) == 2 and spot.position == "BTN":
            return 0.88
        return OPENS.get(spot.position, OPENS["UTG"])

    def raw_share(self, spot: NextMove) -> float:
        """Our share of the pot against random cards."""
        if spot.variant == "draw":
            return draw_strength(spot.cards, suitless=spot.suitless) ** spot.opponents
        if spot.variant == "leduc":
            return self.leduc_share(spot) ** spot.opponents
        rivals = spot.opponents
        if not spot.board:
            in_pot = {each.seat for each in spot.history if each.kind in ("call", "raise")}
            rivals = max(1, min(rivals, len(in_pot - {spot.seat})))
            if len(spot.cards) == 2:
                return preflop_strength(spot.cards, rivals)
        return equity(spot.cards, spot.board, rivals, rng=self.rng, samples=120)

    def kuhn(self, spot: NextMove) -> Move:
        """Near the equilibrium: bet the best card, bluff with the worst, seldom call between."""
        above = ranks_above(spot)
        if not above:
            return spot.bet_pot()
        if spot.to_call:
            return Call() if above == 1 and self.rng.random() < 1 / 3 else Fold()
        is_bluff = above == len(spot.seats) and self.rng.random() < self.bluff_rate(spot)
        return spot.bet_pot() if is_bluff else Call()

    def leduc_share(self, spot: NextMove) -> float:
        (card,), others, above = spot.cards, len(spot.seats), ranks_above(spot)
        if not spot.board:
            return 0.7 - 0.4 * above / others
        if card.rank == spot.board[0].rank:
            return 1.0
        # Of the cards that are left, our twin ties, and a higher card or the board's twin wins.
        winning = 2 * above + (1 if spot.board[0].rank < card.rank else -1)
        return 1 - (winning + 0.5) / (2 * others)

    def respect(self, spot: NextMove) -> float:
        """Each bet against us says that the cards behind it are better than random."""
        bets = [each for each in spot.history if each.kind in ("bet", "raise")]
        return min(
            2.0, sum(self.credit(spot, each.seat) for each in bets if each.seat != spot.seat)
        )

    def credit(self, spot: NextMove, seat: int) -> float:
        return 0.4 if spot.street == "hole" else 0.8

    def worth_a_bet(self, spot: NextMove) -> float:
        return 0.62 if spot.to_call else 0.2 + 0.7 / (spot.opponents + 1)

    def bluff_rate(self, spot: NextMove) -> float:
        return self.bluff

    def bet(self, spot: NextMove, fraction: float) -> Move:
        move = spot.bet_pot(fraction)
        # A bet of most of the purse commits the rest too.
        return AllIn() if isinstance(move, Bet) and move.amount > 0.6 * spot.max_bet else move


def ranks_above(spot: NextMove) -> int:
    """In Kuhn and Leduc, whose decks have a rank for each player and one more."""
    return (13 if len(spot.seats) == 2 else 14) - spot.cards[0].rank
