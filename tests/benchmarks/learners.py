"""Bots that remember. Each has a twin that is just as strong, on other random numbers."""

from yokohama import Call, Fold, Player


class Styled(Player):
    """Is timid or not for the whole of a life."""

    def __init__(self, is_twin=False):
        self.is_timid = (self.rng.random() < 0.5) != is_twin

    def next_move(self, spot):
        return Fold() if self.is_timid else Call()


class Bandit(Player):
    """Tries three styles, and then mostly plays the one that has won most."""

    def __init__(self, is_twin=False):
        self.is_twin = is_twin
        self.won, self.tried = [0] * 3, [0] * 3

    def on_start_round(self, notice):
        if self.is_twin:
            self.rng.random()
        untried = [style for style in range(3) if self.tried[style] < 5]
        if untried or self.rng.random() < 0.05:
            self.style = self.rng.choice(untried or range(3))
        else:
            self.style = max(range(3), key=lambda style: self.won[style] / self.tried[style])

    def on_stop_round(self, notice):
        self.won[self.style] += notice.net
        self.tried[self.style] += 1

    def next_move(self, spot):
        if self.style == 0 and spot.to_call:
            return Fold()
        return spot.bet_pot(0.5) if self.style == 2 and spot.to_call <= 1 else Call()
