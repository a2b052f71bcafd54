import random

import numpy as np
import pytest
from support.commands import ROOT
from yokohama.players.expert import Expert
from yokohama.players.shark import Shark

from yokohama import Bet, Call, Entry, Fold, Mix, Player, Range, new_hand, parse_cards, run_match
from yokohama.cards.card import DECK, mask_of
from yokohama.solving import hands
from yokohama.solving.playing_out import Playout
from yokohama.solving.resolving import ranges_at
from yokohama.solving.runouts import Runouts
from yokohama.solving.strategy import paid_by_seat, shipped
from yokohama.solving.strength import scores_on
from yokohama.testing import assert_legal, spot_after

TABLE = {"purses": (10_000, 10_000), "blinds": (50, 100)}
BOARD = "Ks 9h 4d 2c 7s"


def any_move(spot, rng):
    """Mostly small and odd bets, which lead far from the tree."""
    return rng.choice([Call(), Bet(spot.min_bet), spot.bet_pot(0.03 * 200 ** rng.random())])


def test_the_shipped_strategy_is_the_one_that_the_docs_command_makes():
    strategy, docs = shipped(), (ROOT / "docs/guides/expert.md").read_text("utf-8")
    assert strategy.digest == "a419423d1ae32f10ff14390804e425fd40fe40c5efebc5d135e8c0969e14317e"
    command = "yokohama train --big-blinds {depth} --deals {deals} --seed {seed}"
    assert command.format(**strategy.stored.about) in docs and strategy.digest in docs
    assert (ROOT / "yokohama/solving/expert.npz").stat().st_size <= 8_000_000


def test_a_hand_on_the_tree_is_found_exactly_at_any_stakes():
    strategy, rng = shipped(), random.Random(1)
    for scale in [1, 7] * 100:
        hand, node = new_hand(purses=10_000 * scale, blinds=(50 * scale, 100 * scale)), 0
        while not hand.is_over:
            assert [each.node for each in strategy.locate(hand.spot())] == [node]
            node = rng.choice(strategy.tree.children(node))
            move = strategy.tree.move(node)
            hand.apply(Bet(move.amount * scale) if isinstance(move, Bet) else move)


def test_a_bet_between_two_sizes_has_the_pseudo_harmonic_weights():
    found = shipped().locate(spot_after("raise 200, call, bet 200", "AhAd", BOARD[:8], **TABLE))
    low = (0.75 - 0.5) * (1 + 0.3) / ((0.75 - 0.3) * (1 + 0.5))
    assert [shipped().tree.total[each.node] for each in found] == [120, 300]
    assert [each.weight for each in found] == pytest.approx([low, 1 - low])


@pytest.mark.parametrize("checks", ["", "check, "])
@pytest.mark.parametrize("bet", [100, 200, 400])
def test_a_tiny_bet_cannot_buy_the_pot(checks, bet):
    line = f"raise 300, raise 1140, call, {'check, ' * 4}{checks}bet {bet}"
    spot = spot_after(line, "AhAd", BOARD, **TABLE)
    answer, held = shipped().answer(spot), ranges_at(shipped(), spot)[spot.seat]
    folds = answer.chances[:, answer.moves.index(Fold())] @ held / held.sum()
    assert folds < bet / (2280 + bet) + 0.1


def test_every_answer_is_legal_and_the_same_alone_as_among_all():
    rng, strategy = random.Random(1), shipped()
    for seed in range(400):
        purses = [round(2 ** rng.uniform(0, 13)) for _ in range(2)]
        blinds = rng.choice([(1, 2), (5, 10), (2, 2), (1, 3)])
        hand = new_hand(purses=purses, blinds=blinds, ante=rng.choice([0, 0, 1, 5]), seed=seed)
        while not hand.is_over:
            spot = hand.spot()
            everyone, (mix,) = strategy.answer(spot), strategy.mixes(spot, [spot.cards])
            assert not mix.problem() and mix == everyone.mix(hands.PLACE_OF[mask_of(spot.cards)])
            for move in everyone.moves:
                assert_legal(move, spot)
            hand.apply(any_move(spot, rng))


def played_out(strategy, spot, seat, cards, other):
    """What `cards` net, from a spot in the tree on the turn or the river."""
    rivers = [(card,) for card in DECK if card not in spot.board + cards]
    runouts = Runouts(strategy.buckets, spot.board, rivers if len(spot.board) == 4 else [()])
    player, other = int(seat == spot.button), other * hands.possible(mask_of(spot.board))
    _, *deals = runouts.deals(hands.PLACE_OF[mask_of(cards)], player, other, 10**6, 0)
    ((node, *_),) = strategy.locate(spot)
    return Playout(strategy).total(node, *deals, paid_by_seat(spot), 10_000) * (1 - 2 * player)


def plainly_played_out(hand, seat, own, other):
    """The chips that hand number `own` nets, times the weight of the other's hands, on a river."""
    spot, strategy, total = hand.spot(), shipped(), 0.0
    answer, scores = strategy.answer(spot), scores_on(mask_of(spot.board))
    for move, chances in zip(answer.moves, answer.chances.T):
        reach, after = other * (chances[own] if spot.seat == seat else chances), hand.copy()
        after.apply(move)
        if not after.is_over:
            total += plainly_played_out(after, seat, own, reach)
        elif move == Fold():
            total += after.net[seat] * reach.sum()
        else:
            chips = 10_000 - spot.purse + spot.to_call
            total += chips * reach @ np.sign(scores[own] - scores)
    return total


def test_playing_a_river_out_agrees_with_a_plain_walk():
    strategy, rng, rivers = shipped(), random.Random(1), 0
    for seed in range(150):
        hand = new_hand(**TABLE, seed=seed)
        while not hand.is_over and (spot := hand.spot()).street != "river":
            hand.apply(strategy.mixes(spot, [spot.cards])[0].draw(rng.random()))
        if not hand.is_over:
            own = hands.PLACE_OF[mask_of(spot.cards)]
            other = ranges_at(strategy, spot)[1] * hands.possible(mask_of(spot.cards))
            worth = played_out(strategy, spot, spot.seat, spot.cards, other)
            plain = plainly_played_out(hand, spot.seat, own, other) / other.sum()
            assert worth == pytest.approx(plain, abs=10)
            rivers += 1
    assert rivers > 20


def test_the_turn_is_played_out_over_every_river():
    spot = spot_after("raise 300, call, check, check, check, all-in", "9s9d", "Ks9h4h2c", **TABLE)
    a_set = hands.weights_of(Range("9s9d"))  # which calls, and beats a flush with two of the hearts
    worth = played_out(shipped(), spot, 1 - spot.seat, parse_cards("7h6h"), a_set)
    assert worth == pytest.approx(10_000 * (2 * 7 / 44 - 1))


@pytest.mark.parametrize("resolve", [False, True])
def test_many_spots_get_the_answers_that_each_would(resolve):
    bot, spots = Expert(resolve), []
    for line, size in ("raise 250", 0), (f"raise 250, call, {'check, ' * 4}bet 777", 14):
        spot = spot_after(line, "AhAd", BOARD[:size], **TABLE)
        spots += spot.with_cards("KhKd"), spot.with_cards("6h3d")
    together = bot.next_moves(spots)
    assert together == [bot.next_move(spot) for spot in spots]
    assert together[2].get(Fold(), 0) < 0.01 and together[3].get(Call(), 0) < 0.01
    assert all(isinstance(each, Mix) for each in together)


def test_it_resolves_rivers_far_from_its_tree_without_a_fault():
    class Odd(Player):
        def next_move(self, spot):
            return any_move(spot, self.rng) if spot.board else Call()

    resolver = Entry("expert", parameters={"resolve": True})
    assert not run_match([resolver, Odd], 60, seed=1, ante=1, workers=1).faults


@pytest.mark.parametrize("table", [{"seats": 3}, {"betting": "limit"}, {"variant": "omaha"}])
def test_elsewhere_it_plays_as_the_shark_does(table):
    expert, shark = Expert(), Shark()
    for seed in range(10):
        hand = new_hand(seed=seed, **table)
        while not hand.is_over:
            move = shark.next_move(hand.spot())
            assert expert.next_move(hand.spot()) == move
            hand.apply(move)


@pytest.mark.slow
@pytest.mark.parametrize(("rival", "depth"), [("mixer", 100), ("mixer", 30), ("caller", 300)])
def test_it_wins_at_its_own_depth_and_at_others(rival, depth):
    expert = run_match(["expert", rival], 3000, seed=1, big_blinds=depth, workers=1)["Expert"]
    assert expert.ci95[0] > 0 and not expert.remembers
