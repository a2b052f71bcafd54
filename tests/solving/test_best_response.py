"""A plain best response, a pair of hands at a time, that shares no arithmetic with the solver."""

import runpy
from functools import cache

import pytest
from support.commands import ROOT

from yokohama import Bet, Fold, Range, best_hand, solve
from yokohama.cards.card import DECK
from yokohama.solving import cfr
from yokohama.solving.solution import Point

# Cached, because each test walks its tree three times.
rank, after, mix = cache(best_hand), cache(Point.after), cache(Point.mix)


@pytest.fixture(autouse=True)
def _forgetting_the_tree():
    yield
    for each in after, mix, showdown:
        each.cache_clear()


@cache
def showdown(pot, paid, ours, theirs, board):
    """What we take from the pot, less what we added to it, over every way to finish the board."""
    if len(board) < 5:
        cards = [card for card in DECK if card not in ours + theirs + board]
        return sum(showdown(pot, paid, ours, theirs, (*board, c)) for c in cards) / len(cards)
    own, other = rank(ours + board), rank(theirs + board)
    return (1 if own > other else 0.5 if own == other else 0) * (pot + 2 * paid) - paid


def values(point, player, pot, pairs, is_best, before=0, bets=(0, 0)):
    """By our hand. `pairs` has the weight with which each two hands come to the point."""
    found = dict.fromkeys([ours for ours, _ in pairs], 0.0)
    if not pairs:
        return found
    if point.is_over:
        for (ours, theirs), weight in pairs.items():
            found[ours] += weight * showdown(pot, before + min(bets), ours, theirs, point.board)
    elif point.turn is None:
        for card in set(DECK) - set(point.board):
            share = 1 / (48 - len(point.board))
            left = {(a, b): w * share for (a, b), w in pairs.items() if card not in a + b}
            if not any(left.values()):  # one of them is sure to hold it
                continue
            later = values(after(point, card), player, pot, left, is_best, before + bets[0])
            for ours, value in later.items():
                found[ours] += value
    else:
        actor = point.turn
        mixes = {hand: mix(point, hand) for hand in {pair[actor != player] for pair in pairs}}
        by_move = {}
        for move in point.moves:
            onward = pairs
            if actor != player:
                onward = {(a, b): w * mixes[b][move] for (a, b), w in pairs.items()}
            if move == Fold():
                chips = before + bets[actor]
                by_move[move] = dict.fromkeys(found, 0.0)
                for (ours, _), weight in onward.items():
                    by_move[move][ours] += weight * (-chips if actor == player else pot + chips)
            else:
                total = move.amount if isinstance(move, Bet) else max(bets)
                now = (bets[0], total) if actor else (total, bets[1])
                by_move[move] = values(
                    after(point, move), player, pot, onward, is_best, before, now
                )
        for ours in found:
            each = {move: by_hand[ours] for move, by_hand in by_move.items()}
            if actor != player:
                found[ours] = sum(each.values())
            elif is_best:
                found[ours] = max(each.values())
            else:
                found[ours] = sum(mixes[ours][move] * value for move, value in each.items())
    return found


def pairs_of(ranges, board, player):
    ours, theirs = Range(ranges[player]), Range(ranges[1 - player])
    return {
        (a, b): ours.weight(a) * theirs.weight(b)
        for a in ours
        for b in theirs
        if len({*a, *b, *board}) == 4 + len(board)
    }


@pytest.fixture(params=["this build", "NumPy"])
def _either_build(request, monkeypatch):
    if request.param == "NumPy":
        source = runpy.run_path(ROOT / "yokohama/solving/workspace.py")
        monkeypatch.setattr(cfr, "Workspace", source["Workspace"])


CASES = {
    "blockers": ("Ah 9h 4h 2c 2d", ["KhQh, KhQs, AK, 99", "KhJh, QhJh, AQs, KK"], 100, 400, {}),
    "weights": ("Ks 9h 4d 2c 7s", ["AA:0.2, 65s:0.9, K9s", "KQ:0.35, 44:0.1"], 75, 333, {}),
    "ties": ("As Ks Qd Jd 3c", ["ATs, T9s, 33", "TT, ATs, 54s"], 50, 200, {"bets": [0.2, 2]}),
    "short purse": ("Ks 9h 4d 2c 7s", ["AA, 65s", "KQs, 99"], 1000, 7, {}),
    "many sizes": (
        *("Ks 9h 4d 2c 7s", ["AA, 6s5s", "KhQh, 9s9d, 8s8d"], 10, 200),
        {"bets": [0.3, 0.6, 1, 2], "raises": [0.5, 1.5]},
    ),
    "turn": ("Td 9d 6h Qc", ["AdKd, QsQh:0.5, 5s4s", "KsJs:0.3, AdQs, 8d7d"], 20, 90, {}),
    "flop": ("Td 9d 6h", ["AdKd, 6s6c:0.5", "AdTs, QsJs"], 20, 30, {"bets": []}),
}


@pytest.mark.slow
@pytest.mark.usefixtures("_either_build")
@pytest.mark.parametrize("case", CASES)
def test_the_value_and_the_exploitability_are_as_reported(case):
    board, ranges, pot, purse, sizes = CASES[case]
    target = 0.2 if case == "flop" else 0.03  # far from an equilibrium, so there is much to find
    solution = solve(board, ranges, pot=pot, purse=purse, target=target, **sizes)

    def mean(player, is_best):
        pairs = pairs_of(ranges, solution.board, player)
        return sum(values(solution, player, pot, pairs, is_best).values()) / sum(pairs.values())

    gain = (mean(0, True) + mean(1, True) - pot) / 2 / pot
    assert 0 < solution.exploitability <= target
    assert gain == pytest.approx(solution.exploitability, abs=1e-5)
    assert mean(0, False) == pytest.approx(solution.value, abs=pot * 1e-5)


@pytest.mark.parametrize(
    ("line", "before", "bets"),
    [("", 0, (0, 0)), ("check, bet 10", 0, (0, 10)), ("bet 10, call, 2d, check", 10, (0, 0))],
)
def test_a_moves_worth_is_what_playing_on_wins(line, before, bets):
    board, ranges, pot, purse, _ = CASES["turn"]
    point = solve(board, ranges, pot=pot, purse=purse, target=0.05).after(line)
    player, pairs = point.turn, pairs_of(point.ranges, point.board, point.turn)
    for ours, value in values(point, player, pot, pairs, False, before, bets).items():
        mean = value / sum(weight for (a, _), weight in pairs.items() if a == ours)
        reported = sum(point.mix(ours)[move] * worth for move, worth in point.worth(ours).items())
        assert reported == pytest.approx(mean + before + bets[player], abs=1e-3)
