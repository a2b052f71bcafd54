"""A seed gives the same hands, notices, faults and scores, compiled or not."""

import hashlib
import json
import os
import subprocess
import sys

import pytest

import yokohama
from yokohama import (
    AllIn,
    Bet,
    Call,
    Check,
    Discard,
    Entry,
    Fold,
    LeaveGame,
    Player,
    RequestStatus,
)


class Erratic(Player):
    """Makes every kind of move, legal or not, and prints all that it is sent."""

    def next_move(self, spot):
        print(spot.seats, spot.pots, spot.purse, spot.pot_odds, spot.bet_pot(0.6), spot.opponents)
        print(spot.message, spot.retries_left, spot.position)
        u = self.rng.random()
        if u < 0.25:
            return Bet(self.rng.randint(spot.min_bet - 2, 3 * spot.min_bet))
        odd = [AllIn(), Check(), RequestStatus(), None, Discard(), Fold(), Fold(), Fold()]
        return self.rng.choice(odd) if u < 0.55 else LeaveGame() if u > 0.998 else Call()

    def next_draw(self, spot):
        print(spot.seats, spot.message)
        return Fold() if self.rng.random() < 0.1 else Discard(spot.cards[: self.rng.randint(0, 5)])

    def on_receive(self, message):
        print(self.purse, message)
        return super().on_receive(message)


BOTS = [Erratic, "mixer", "rock", "maniac", "caller"]
FIELD = [Entry(Erratic, count=9), Entry(Erratic, purse=7), *BOTS, Entry("mixer", count=8)]
ANTES = [{"small_blind": 5, "big_blind": 10, "ante": 3}, {"ante": 40}]
RUNS = {
    "tournament": (FIELD, {"repeat": 3}),
    "tournament, heads-up": (BOTS, {"seats": 2, "game_length": "winner"}),
    "tournament, antes": (FIELD, {"levels": ANTES, "hands_per_level": 3, "seats": 4}),
    "tournament, huge blinds": (BOTS, {"levels": [{"big_blind": 10**12}], "hands_per_level": 1}),
    "tournament, contest betting": (FIELD, {"betting": "contest"}),
    "tournament, draw": (FIELD, {"variant": "draw", "max_discards": 5, "repeat": 2}),
    "tournament, suitless": (FIELD, {"variant": "draw", "suitless": True, "betting": "contest"}),
    "match": (BOTS, {"hands": 400, "heat_size": 30}),
    "match, round robin": (BOTS, {"hands": 400, "seats": 2, "big_blinds": 20}),
    "match, no duplicates": (BOTS, {"hands": 200, "duplicate": False}),
    "match, draw": (BOTS, {"hands": 300, "variant": "draw"}),
}


def digest(name):
    bots, settings = RUNS[name]
    run = yokohama.run_match if name.startswith("match") else yokohama.run_tournament
    found = hashlib.sha256()

    def add(hand):
        found.update(repr((str(hand), hand.history, hand.adjusted_net, hand.faults)).encode())

    result = run(bots, seed=name, on_hand=add, **settings)
    found.update(repr(result.standings).encode())
    return f"{result.hands} {found.hexdigest()[:16]}"


@pytest.mark.slow
def test_the_source_plays_as_the_compiled_modules_do():
    environment = os.environ | {"YOKOHAMA_UNCOMPILED": "1"}
    printed = subprocess.check_output([sys.executable, __file__], env=environment)
    assert json.loads(printed) == {name: digest(name) for name in RUNS}


if __name__ == "__main__":
    print(json.dumps({name: digest(name) for name in RUNS}, indent=4))
