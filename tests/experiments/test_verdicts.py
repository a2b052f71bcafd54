"""What is concluded from heats, when bots remember or have faults."""

import random
import statistics
from itertools import product

import pytest
from scipy import stats
from support.heats import comparison, feed, league, match, steady, sweep

from yokohama.experiments.kinds import kind_named
from yokohama.experiments.kinds.comparison.departures import Where
from yokohama.experiments.kinds.tournament.tally import TournamentTally
from yokohama.records.heat import Heat
from yokohama.settings import TournamentSettings

PURSES = -10_000, 10_000


def between(chips):
    return chips, -chips


def ahead(table, turn):
    return between(8 + turn % 2)


def width(standing):
    return standing.ci95[1] - standing.ci95[0]


def styles(rng, lives=2):
    """Chips a deal between two bots that are timid in half of their lives."""
    return 6 * sum(rng.getrandbits(1) - rng.getrandbits(1) for _ in range(lives))


def test_an_interval_is_students_over_heats_where_a_bot_remembers():
    chips = [3, -2, 9, 4, -6, 1]
    result = feed(match(hands=6000), lambda _, turn: between(chips[turn]), "B")
    rates = [25 * each for each in chips]
    expected = stats.t.interval(0.96, 5, statistics.mean(rates), stats.sem(rates))
    assert result["A"].ci95 == pytest.approx(expected)
    assert (result["A"].remembers, result["B"].remembers, result.life_hands) == (False, True, 500)
    assert "B remembers, so this result is for lives of 500 hands" in result.verdict


def test_heats_that_agree_leave_the_interval_as_wide_as_over_deals():
    forgetful, remembering = (feed(match(), lambda *_: between(1), who) for who in ("", "A"))
    assert remembering["A"].ci95 == forgetful["A"].ci95 and width(forgetful["A"]) > 5
    assert forgetful.life_hands is None and forgetful.verdict == "A beats B, with 95% confidence."


@pytest.mark.parametrize("hands", [2, 1000, 4000, 4002])
def test_under_five_heats_there_is_no_verdict_and_the_hands_that_would_do_are_named(hands):
    result = feed(match(hands=hands), ahead, "A")
    assert result.winner is None and result["B"].ci95 == result["B"].raw_ci95 == PURSES
    assert "5,000 hands" in result.verdict and "stateless" in result.verdict
    assert result.plain_hands is None
    assert "all the purses allow" in kind_named("match").standings(result).rows[0]
    assert feed(match(hands=hands + result.more_hands), ahead, "A").winner == "A"


def test_a_short_last_heat_counts_for_less_and_is_still_covered():
    rng = random.Random(1)
    runs = [feed(match(hands=4400), lambda *_: between(rng.gauss(0, 9)), "A") for _ in range(300)]
    assert 0.94 <= statistics.mean(r["A"].ci95[0] < 0 < r["A"].ci95[1] for r in runs) < 0.99


@pytest.mark.parametrize("heats", [5, 6, 7])
def test_bots_that_pick_one_of_two_styles_seldom_have_a_winner(heats):
    """Exactly, over every way that the lives can fall. The versions' styles are opposite."""
    chance = 0
    for wins, losses in product(range(heats + 1), repeat=2):
        if (level := heats - wins - losses) >= 0:
            chips = [6] * wins + [-6] * losses + [0] * level
            result = feed(comparison(hands=2000 * heats), lambda _, n, c=chips: (c[n], 0), "AB")
            odds = stats.multinomial.pmf([wins, losses, level], heats, [0.25, 0.25, 0.5])
            chance += odds * bool(result.winner)
    assert 0 < chance <= 0.05


@pytest.mark.slow
@pytest.mark.parametrize(
    "tally",
    [
        lambda: match(),
        lambda: match(hands=30_000, until_decided=True),
        lambda: league(hands=1500),
        lambda: league("ABCDEF", hands=400),
    ],
)
def test_equals_that_remember_seldom_have_a_winner(tally):
    rng = random.Random(1)
    runs = (feed(tally(), lambda *_: between(styles(rng)), "ABCDEF") for _ in range(100))
    assert sum(bool(each.winner) for each in runs) <= 7


def test_until_decided_keeps_the_life_and_waits_for_ten_heats_only_if_a_bot_remembers():
    forgetful, remembering = (
        feed(match(hands=10**6, until_decided=True), ahead, who) for who in ("", "B")
    )
    assert (forgetful.winner, forgetful.hands) == ("A", 1000)
    assert (remembering.winner, remembering.hands, remembering.life_hands) == ("A", 10_000, 500)


def test_more_hands_decide_it_if_the_gap_and_the_spread_stay():
    def won(_, turn):
        return between(2 + (5 if turn % 2 else -5))

    total = 6000 + feed(match(hands=6000), won, "A").more_hands
    assert feed(match(hands=round(total * 0.6 / 2000) * 2000), won, "A").winner is None
    assert feed(match(hands=round(total * 1.1 / 2000) * 2000), won, "A").winner == "A"


def test_dealing_saves_nothing_when_lives_make_all_the_spread():
    result = feed(match(), lambda _, turn: between(40 if turn % 2 else -40), "A")
    assert 9000 <= result.plain_hands <= 11_000


def test_an_opponent_that_remembers_ties_only_its_own_table():
    result = feed(comparison("XY"), ahead, "Y")
    x, y = result.opponents
    assert result.winner is None and result.ci95 == y.ci95 == (-20_000, 20_000)
    assert x.ci95[0] > 0 and (x.remembers, y.remembers) == (False, True)
    assert feed(comparison("XY", hands=10_000 + result.more_hands), ahead, "Y").winner == "A"


def test_an_entrant_pools_its_pairings():
    three, four = (feed(league(names), ahead, names) for names in ("ABC", "ABCD"))
    assert three.winner is None and "1,500 hands in each pairing" in three.verdict
    assert three["A"].place_range == (1, 3) and three["A"].ci95 == PURSES
    assert feed(league(hands=1500), ahead, "ABC").winner == four.winner == "A"
    assert four.life_hands == 250 and {each.ci95 for each in four.cross_table} == {PURSES}


def test_one_entrant_that_remembers_widens_the_others_even_where_its_lives_agreed():
    def won(table, turn):
        return between(0 if "F" not in table else 6 if "A" in table or turn else -6)

    result = feed(league("ABCDEF"), won, "F")
    assert result["A"].bb_per_100 == 30 and -100 < result["A"].ci95[0] < 0
    assert width(feed(league("ABCDEF"), won)["A"]) < width(result["A"]) / 2


def test_a_runoff_says_what_its_last_round_needs():
    result = feed(league("ABCD", rank_by="runoff"), ahead, "AB")
    assert result.winner is None and "2,500 hands in each pairing" in result.verdict
    assert feed(league("ABCD", rank_by="runoff", hands=2500), ahead, "AB").winner == "A"


@pytest.mark.parametrize("tally", [match, comparison, lambda: sweep("AB"), lambda: league("ABCD")])
def test_state_that_passes_between_lives_leaves_no_verdict(tally):
    def won(table, turn):
        return ahead(table, turn)[: 1 if getattr(made, "best", None) else 2]

    result = feed(made := tally(), won, "A", carried_over={"A": "the global SEEN"})
    assert result.winner is None and result["A"].ci95 == PURSES
    for words in (
        "A through the global SEEN",
        "on self",
        "as a file",
        "yokohama.shared",
        "stateless",
    ):
        assert words in result.verdict


def test_giving_a_file_is_no_remedy_for_state_in_a_file():
    result = feed(match(), ahead, carried_over={"A": "the file notes.txt"})
    assert "notes.txt" in result.verdict and "as a file" not in result.verdict


@pytest.mark.parametrize(("folded", "winner"), [(50, "A"), (51, None)])
def test_a_match_has_no_winner_if_over_a_twentieth_of_a_bots_hands_were_folded(folded, winner):
    result = feed(match(), ahead, folded=lambda _: {"B": folded})
    assert (result.winner, result["B"].fault_share) == (winner, folded / 1000)
    assert result["A"].fault_share == 0 and ("5.1% of B's hands" in result.verdict) != bool(winner)


def test_an_opponents_faults_spoil_a_comparison():
    result = feed(comparison(), ahead, folded=lambda _: {"X": 200})
    assert (result.winner, result.opponents[0].fault_share) == (None, 0.1)


def test_a_sweep_ranks_a_faulty_setting_last_and_counts_the_confirmation_apart():
    result = feed(
        sweep(hands=2000),
        lambda _, turn: (9, 6, 1) if turn < 2 else (6,),
        folded=lambda turn: {"A": 100} if turn < 2 else {"B": 200},
    )
    assert (list(result), result.best, result.winner) == (["B", "C", "A"], {"n": "B"}, "B")
    assert [each.fault_share for each in result.standings] == [0, 0, 0.1]
    assert result.confirmation.fault_share == 0.2 and "Ranked last" in result.verdict


def test_a_tournaments_fault_share_is_of_the_hands_that_the_bot_was_dealt():
    tally = TournamentTally("1", TournamentSettings(repeat=2))
    for index, dealt in enumerate((10, 30)):
        heat = Heat(index, 90, [("A", 1, 2000, 90), ("B", 2, 0, dealt)])
        heat.folded_hands["B"] = 5
        tally.add(heat)
    assert [each.fault_share for each in tally.result().standings] == [0, 0.25]


def test_a_round_robin_does_not_say_that_its_leader_beats_everybody():
    chips = {("A", "B"): 40, ("A", "C"): -4, ("B", "C"): 4}
    result = feed(match("ABC", seats=2), lambda table, _: between(chips[table]))
    assert result.winner == "A" and "beat" not in result.verdict
    assert result.verdict.startswith("A wins more from the whole field than every other bot")


@pytest.mark.parametrize(("others", "is_sure"), [(0, True), (30, False)])
def test_a_departure_is_sure_only_after_allowing_for_the_others(others, is_sure):
    def departures(deals, turn):
        chips = [(9, 2, 8, 3, 8)[turn], *[0] * others]
        return [
            {"where": Where("flop", "BB", "bet", str(n)), "count": 1, "examples": []}
            | {"sums": steady(deals, [each])}
            for n, each in enumerate(chips)
        ]

    result = feed(comparison(), ahead, "B", departures=departures)
    largest = result.departures[0]
    assert largest.ci95[0] > 0 and largest.sure == ("gains" in result.verdict) == is_sure
