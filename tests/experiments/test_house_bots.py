import pytest
from yokohama.players.rock import Rock

from yokohama import AllIn, Bet, Call, Fold, Player, run_match
from yokohama.testing import decide, spot


class Uniform(Player):
    def next_move(self, spot):
        return self.rng.choice([Fold(), Call(), Bet(self.rng.randint(spot.min_bet, spot.max_bet))])


class Shover(Player):
    def next_move(self, spot):
        return AllIn()


@pytest.mark.parametrize(
    ("rival", "hands"),
    [
        ("caller", 400),
        ("maniac", 600),
        ("mixer", 600),
        ("rock", 4000),
        (Uniform, 800),
        (Shover, 1000),
    ],
)
def test_the_shark_wins_by_more_than_its_interval(rival, hands):
    assert run_match(["shark", rival], hands, seed=1)["Shark"].ci95[0] > 0


@pytest.mark.slow
@pytest.mark.parametrize(("rival", "hands"), [("caller", 300), ("maniac", 600), ("mixer", 400)])
def test_the_planner_wins_by_more_than_its_interval(rival, hands):
    assert run_match(["planner", rival], hands, seed=1)["Planner"].ci95[0] > 0


@pytest.mark.parametrize("rival", ["caller", "maniac", "mixer"])
@pytest.mark.parametrize("game", ["omaha", "leduc", "kuhn", "limit"])
def test_the_shark_wins_in_the_other_games_too(game, rival):
    rules = {"betting": game} if game == "limit" else {"variant": game}
    hands = 4000 if game == "kuhn" else 800  # where even the best play wins little
    assert run_match(["shark", rival], hands, seed=1, **rules)["Shark"].ci95[0] > 0


def test_the_profiler_takes_more_than_the_shark_from_a_bot_with_a_habit():
    shark, profiler = (
        run_match([bot, Shover], 6000, seed=1).standings[0] for bot in ("shark", "profiler")
    )
    assert profiler.ci95[0] > shark.ci95[1]


def test_the_rock_knows_an_overpair_from_the_boards_own_pairs():
    aces, rags = (spot(cards, "Qh Qd 2c 2s 5h", pot=100, to_call=40) for cards in ("AhAd", "Ac7d"))
    assert decide(Rock, aces) != Fold() == decide(Rock, rags)
