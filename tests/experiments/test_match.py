import random
from collections import Counter, defaultdict
from copy import deepcopy

import pytest
from support.bots import Folder, Wild

from yokohama import (
    AllIn,
    Entry,
    Fold,
    InputError,
    Interrupted,
    LeaveGame,
    Player,
    load_run,
    run_match,
    run_tournament,
)
from yokohama.bots.entries import enter
from yokohama.experiments.kinds.match.kind import MatchPlan
from yokohama.experiments.recorder import HeatRecorder
from yokohama.settings import MatchSettings


class Shover(Player):
    def next_move(self, spot):
        return AllIn()


def test_folding_to_a_raiser_loses_75_bb_per_100():
    result = run_match([Folder, "maniac"], 1000)
    folder = result["Folder"]
    assert (folder.bb_per_100, result.winner) == (-75, "Maniac")
    assert folder.ci95 == pytest.approx((-105, -45), abs=0.1)  # three purses in 1,000 hands
    assert run_match([Folder, "maniac"], 1000, duplicate=False)["Folder"].bb_per_100 == -75


def test_each_deal_is_played_from_every_seat_by_a_different_instance():
    deals, seen = defaultdict(list), defaultdict(list)

    class Spy(Wild):
        def on_deal(self, notice):
            seen[self].append(notice.cards)

    def note(hand):
        deals[hand.heat, hand.number].append(hand)

    result = run_match([Spy] * 4, 398, seed=1, heat_size=60, on_hand=note)
    assert result.hands == 400 and len(deals) == 100
    for hands in deals.values():
        assert len({hand.cards for hand in hands}) == 1
        assert all(len(set(seat)) == 4 for seat in zip(*(hand.players for hand in hands)))
        assert {hand.purses for hand in hands} == {(200,) * 4}
    assert sorted(map(len, seen.values())) == [40] * 16 + [60] * 16
    after_spy = Counter(h[0].players[h[0].players.index("Spy") - 3] for h in deals.values())
    assert len(after_spy) == 3 and min(after_spy.values()) > 15


def test_the_figures_are_those_of_the_hands():
    hands = []
    result = run_match([Wild, "rock", Shover], 900, seed=1, heat_size=70, on_hand=hands.append)
    for each in result.standings:
        seats = [(hand, hand.players.index(each.name)) for hand in hands]
        assert each.raw_bb_per_100 == pytest.approx(sum(h.net[s] for h, s in seats) / 18)
        assert each.bb_per_100 == pytest.approx(sum(h.adjusted_net[s] for h, s in seats) / 18)
        assert each.bb_per_100 != each.raw_bb_per_100


def test_removing_card_luck_narrows_the_interval():
    each = run_match([Shover, "caller"], 1000, seed=1, duplicate=False).standings[0]
    assert each.ci95[1] - each.ci95[0] < 0.5 * (each.raw_ci95[1] - each.raw_ci95[0])


class WildTwin(Wild):
    """Plays as well as Wild, but by other random numbers, so that their results do not cancel."""

    def next_move(self, spot):
        self.rng.random()
        return super().next_move(spot)


@pytest.mark.slow
def test_between_equals_the_interval_covers_zero():
    runs = (run_match([Wild, WildTwin], 200, seed=seed) for seed in range(300))
    intervals = [each["Wild"].ci95 for each in runs]
    assert 273 <= sum(low <= 0 <= high for low, high in intervals) <= 296


@pytest.mark.slow
def test_between_equals_looking_after_every_heat_seldom_names_a_winner():
    """Heats are played once and drawn at random, with the two bots swapped half of the time."""
    plan = MatchPlan("1", enter([Wild, WildTwin]), MatchSettings(hands=10**5, until_decided=True))
    heats = [plan.play(HeatRecorder(index, False)) for index in range(40)]
    for heat in deepcopy(heats):
        for sums in heat.summary["estimates"].values():
            sums["sums"].reverse()
        heats.append(heat)
    rng, winners = random.Random(1), 0
    for _ in range(200):
        tally = plan.tally()
        while tally.heats < 40 and not tally.is_finished():
            tally.add(rng.choice(heats))
        winners += bool(tally.result().winner)
    assert winners <= 10


def test_until_decided_stops_early_and_an_undecided_match_says_how_much_more():
    result = run_match(["maniac", "mixer"], 10**9, seed=1, until_decided=True, workers=1)
    assert (result.winner, result.finished) == ("Maniac", True) and result.hands <= 3000
    result = run_match(["mixer"] * 3, 600, seed=1, duplicate=False)
    assert result.winner is None and f"{result.more_hands:,} more hands" in result.verdict
    assert "3 comparisons" in result.verdict


def test_a_handful_of_hands_decides_nothing():
    result = run_match([Folder, "maniac"], 1)
    assert (result.hands, result.winner, result["Folder"].ci95) == (2, None, (-10_000, 10_000))


def test_a_round_robin_has_a_cross_table():
    result = run_match([Folder, "maniac", Shover], 1200, seats=2, seed=1)
    cross = {(each.name, each.opponent): each.bb_per_100 for each in result.cross_table}
    assert (
        cross["Folder", "Maniac"] == cross["Folder", "Shover"] == -cross["Shover", "Folder"] == -75
    )
    assert (result["Folder"].bb_per_100, result["Folder"].hands) == (-75, 800)


def test_leaving_a_match_is_a_fault():
    class Leaver(Player):
        def next_move(self, spot):
            return LeaveGame()

    result = run_match([Leaver, "maniac"], 400)
    assert result.hands == 400 and result.faults[0].kind == "left" and "faults" in result.verdict


def test_both_runtimes_give_the_same_figures():
    first, second = (
        run_match([Wild] * 3, 150, seed=1, runtime=r) for r in ("simulated", "threaded")
    )
    assert first == second


@pytest.mark.parametrize(("bots", "hands"), [(1, 10), (10, 10), (2, 0), (2, 1.5)])
def test_bad_matches_are_refused(bots, hands):
    with pytest.raises(InputError):
        run_match(["rock"] * bots, hands)


def test_repeated_tournaments_give_rates():
    result = run_tournament([Folder, "maniac"], repeat=20, seed=1, levels=[{"big_blind": 50}])
    first, second = result.standings
    assert (result.tournaments, first.name, first.top_three_rate) == (20, "Maniac", 1)
    assert first.win_rate_ci95[0] < first.win_rate == 1 - second.win_rate
    assert first.mean_place == pytest.approx(2 - first.win_rate)


def test_a_short_match_with_no_big_pot_names_no_winner():
    class Nit(Player):
        def next_move(self, spot):
            return AllIn() if spot.cards[0].rank == spot.cards[1].rank >= 13 else Fold()

    result = run_match([Shover, Nit], 200, big_blinds=200, seed=1)
    shover = result["Shover"]
    assert (shover.bb_per_100, result.winner) == (75, None) and shover.ci95[0] < -48


def test_a_bot_with_no_hands_has_no_score():
    def stop(done, total):
        if done > 1000:
            raise KeyboardInterrupt

    with pytest.raises(Interrupted) as stopped:
        run_match([Folder, "maniac", "rock"], 300, seats=2, out="run", progress=stop)
    result = stopped.value.result
    assert list(result) == ["Maniac", "Folder", "Rock"] and len(result.cross_table) == 2
    assert (result["Rock"].hands, result["Rock"].bb_per_100, result["Rock"].ci95) == (0, None, None)
    assert "n/a" in load_run("run").report("run.html").read_text("utf-8")


def test_close_versions_are_worth_many_times_their_hands_and_plain_dealing_about_its_own():
    bots = [Entry("shark", parameters={"bluff": 0.35}), "shark"]
    assert run_match(bots, 4000, seed=1).plain_hands > 20 * 4000
    plain = run_match([Wild, Wild], 2000, seed=1, duplicate=False, variant="draw")
    assert 1900 <= plain.plain_hands <= 2100


def test_a_tournament_gives_the_share_of_a_bots_hands_that_were_folded_for_it():
    class Broken(Player):
        def next_move(self, spot):
            raise ValueError

    result = run_tournament([Broken, "maniac"], seed=1)
    share = result["Broken"].faults / result.hands
    assert share > 0.5 and [each.fault_share for each in result.standings] == [0, share]
