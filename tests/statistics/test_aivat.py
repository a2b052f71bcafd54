import math
import random
from functools import cache

import numpy as np
import pytest
from yokohama.players.expert import Expert

from yokohama import AllIn, Bet, Call, Fold, Player, Range, parse_cards, run_benchmark, run_match
from yokohama.cards.card import DECK, mask_of
from yokohama.messages.hand_state import HandState
from yokohama.poker import variants
from yokohama.poker.chance import Chance
from yokohama.poker.hand import Deck
from yokohama.poker.table import DEFAULT_RULES, Setup, Stakes
from yokohama.solving.hands import CARDS, PLACE_OF, possible, weights_of
from yokohama.solving.runouts import Runouts
from yokohama.solving.strategy import shipped
from yokohama.statistics.luck.decisions import Judge

SETUP = Setup(1, 1, ("bot", "expert"), (10_000, 10_000), 1, Stakes(50, 100), DEFAULT_RULES)
OWN, TURN = parse_cards("Qh Jh"), parse_cards("Qs 9h 4h 2c")
PLACE = PLACE_OF[mask_of(OWN)]
RIVERS = [(card,) for card in DECK if card not in OWN + TURN]


def dealt(other, board, moves=()):
    """The bot is in seat 0, which acts first after the flop."""
    hand = variants.new_hand(SETUP, Deck(OWN + other + board, Chance(b"")))
    hand.advance()
    state = HandState(hand, 0.0, 0)
    for move in moves:
        state.apply(move)
    return state


@cache
def every_runout(board):
    return Runouts(shipped().buckets, board, RIVERS if len(board) == 4 else [()])


class ExactJudge(Judge):
    def _runouts(self, board, *_):
        return every_runout(board)


@pytest.fixture(scope="module")
def judge():
    return ExactJudge(shipped(), Chance.from_seed("1"))


def odd_move(spot):
    """No size is in the tree, and the river's card matters."""
    if spot.to_call:
        return Fold() if spot.board[-1] in parse_cards("As Ac Ks Kc") else Call()
    return spot.bet_pot(
        0.47 if spot.street == "turn" else 0.11 if "s" in str(spot.board[-1]) else 2.2
    )


def endings(state, chance):
    if state.is_over:
        yield state, chance
        return
    spot = state.spot()
    moves, chances = shipped().answer_with(spot, [spot.cards])
    for move, each in zip(moves, chances[0]) if spot.seat else [(odd_move(spot), 1)]:
        if each:
            after = state.copy()
            after.apply(move)
            yield from endings(after, chance * each)


def test_over_every_card_and_move_the_estimate_has_exactly_the_mean_of_the_result(judge):
    before, weights = (Bet(270), Call(), Call(), Call()), weights_of(Range("9s9d, KhTh, 8s7s"))
    weights[PLACE_OF[mask_of(parse_cards("KhTh"))]] = 0.5
    spot = dealt(parse_cards("9s9d"), TURN + RIVERS[0], before).spot()
    start = judge.value(spot, every_runout(TURN).deals(PLACE, 0, weights, 10**6, 0))
    rows = []
    for other in np.flatnonzero(weights):
        for river in (each for each in RIVERS if each[0] not in CARDS[other]):
            state = dealt(CARDS[other], TURN + river, before)
            for end, chance in endings(state, weights[other] / weights.sum() / 44):
                actions = [a for a in end.hand.history[len(spot.history) :] if a.kind != "return"]
                found = judge.follow(state.copy(), 0, actions, weights, random.Random(1))
                rows.append((chance, end.net[0], start + sum(each.gain for each in found)))
    chances, nets, estimates = np.array(rows).T
    assert chances.sum() == pytest.approx(1) and len(rows) > 132
    assert chances @ estimates == pytest.approx(chances @ nets, abs=1e-6)
    assert abs(chances @ nets - start) > 10  # so the gains are needed
    assert np.cov(estimates, aweights=chances) < np.cov(nets, aweights=chances) / 2


def test_the_value_before_the_deal_is_that_of_the_experts_real_first_move(judge):
    """Otherwise leaving that move out of the sum would bias it."""
    state = dealt(parse_cards("9s9d"), TURN + RIVERS[0])
    deals = judge._opening.deals(PLACE, 0, possible(mask_of(OWN)) * 1.0, 3000, 0.5)
    assert judge._gain(state, state.spot(), None, deals) == pytest.approx(0, abs=1e-9)


def test_sampled_deals_have_the_mean_of_them_all():
    rng, weights = random.Random(1), weights_of(Range("AhKh, 9s9d, 8h7h, QdTd, 3c3d"))
    weights[PLACE_OF[mask_of(parse_cards("AhKh"))]] = 0.2

    def edge(runouts, most):
        deals = runouts.deals(PLACE, 0, weights, most, rng.random())
        return deals.weights @ deals.wins, deals.weights.sum()

    exact = edge(every_runout(TURN), 10**6)
    samples = [edge(Runouts(shipped().buckets, TURN, rng.sample(RIVERS, 2)), 7) for _ in range(600)]
    errors = np.std(samples, axis=0) / math.sqrt(len(samples))
    assert exact[1] == pytest.approx(1) and all(abs(np.mean(samples, axis=0) - exact) < 3 * errors)


class Folder(Player):
    """Limps or raises off the tree, and then gives up, so that even raw results vary little."""

    def next_move(self, spot):
        if spot.history[-1].kind == "blind":
            return Bet(240) if self.rng.random() < 0.5 else Call()
        return Fold() if spot.to_call else Call()


@pytest.mark.slow
def test_by_simulation_it_agrees_with_a_longer_match_for_bets_off_the_tree():
    truth = run_match([Folder, Expert], 1500, blinds=(50, 100), seed=1, workers=1)["Folder"]
    hands = []
    run_benchmark(Folder, 1000, seed=1, on_hand=hands.append)
    chips = [hand.adjusted_net[hand.players.index("Folder")] for hand in hands]
    margin = 3 * np.std(chips) / math.sqrt(len(chips))  # at 50/100, chips a hand are bb/100
    assert abs(np.mean(chips) - truth.bb_per_100) < margin < -truth.bb_per_100 / 2


def test_the_error_of_the_sampled_boards_is_not_shared_by_a_whole_heat():
    """It would not shrink with the hands, as the interval does."""

    class Shover(Player):
        def next_move(self, spot):
            return AllIn()

    run_benchmark(Shover, hands=2, seed=1, on_hand=(played := []).append)
    [record] = [each.record for each in played if each.players[1] == "Shover"]

    def gains(numbers, seed):
        judge = Judge(shipped(), Chance.from_seed(str(seed)))
        again = (record._replace(setup=record.setup._replace(number=number)) for number in numbers)
        return [judge.decisions(each, 1)[0].gain for each in again]

    heats = np.array([gains(range(50, 450, 50), seed) for seed in range(6)])
    if_independent = math.sqrt(heats.var(axis=1, ddof=1).mean() / heats.shape[1])
    assert heats.mean(axis=1).std(ddof=1) < 2 * if_independent
