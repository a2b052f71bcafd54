import itertools
from collections import defaultdict
from pathlib import Path

import pytest
from scipy import stats
from support.bots import Wild
from support.cli import as_json, refusal, yokohama
from yokohama.players.shark import Shark

from yokohama import (
    Call,
    Discard,
    Entry,
    Fold,
    Interrupted,
    Player,
    load_run,
    resume,
    run_comparison,
    run_match,
    verify,
)


class Timid(Shark):
    def next_move(self, spot):
        if spot.street == "river" and spot.to_call:
            return Fold()
        return (
            spot.bet_pot(0)
            if spot.pot == 3 and self.rng.random() < 0.02
            else super().next_move(spot)
        )


@pytest.mark.slow
def test_folding_every_river_is_found_as_the_main_departure():
    result = run_comparison(Timid, "shark", ["maniac", "mixer"], 4000, seed=1, out="run")
    main = result.departures[0]
    assert (main.street, main.new, result.winner) == ("river", "fold", "Shark")
    assert main.ci95[1] < 0 and len({each.street for each in result.departures}) == 2
    parts = sum(each.bb_per_100 for each in result.departures) + result.luck + result.unattributed
    assert parts == pytest.approx(result.difference) and result.luck and not result.unattributed
    assert result.difference == pytest.approx(sum(x.difference for x in result.opponents) / 2)
    run = load_run("run")
    assert run.result == result
    for new, old in zip(map(run.hand, main.hands), map(run.hand, main.old_hands), strict=True):
        seat = new.players.index("Timid")
        assert new.cards == old.cards and old.players[seat] == "Shark"
        assert ("river", seat, "fold") in [each[:3] for each in new.history]
        assert new.net[seat] < old.net[seat]
    assert verify(*run.export("run.phhs", "phh")).passed == 4000


def test_the_figures_are_those_of_the_paired_hands_at_a_full_table():
    deals, dealt = defaultdict(float), defaultdict(set)

    def note(hand):
        name = "new" if "new" in hand.players else "old"
        seat = hand.players.index(name)
        deals[hand.heat, hand.number] += hand.adjusted_net[seat] * (1 if name == "new" else -1)
        others = tuple(each for each in hand.players if each != name)
        dealt[hand.heat, hand.game, hand.number].add((seat, others, hand.cards))

    bots = "new=maniac", "old=caller", [Wild, "rock"]
    result = run_comparison(*bots, 4000, seats=4, seed=1, heat_size=100, on_hand=note)
    assert [each.name for each in result.opponents] == ["Wild", "Wild-2", "Rock"]
    assert len(dealt) == 2000 and {len(each) for each in dealt.values()} == {1}
    rates = [100 * chips / 2 / 4 for chips in deals.values()]
    expected = stats.ttest_1samp(rates, 0).confidence_interval()
    assert result.ci95 == pytest.approx(expected, abs=0.01 * (expected.high - expected.low))


def test_the_same_bot_twice_plays_every_hand_alike():
    result = run_comparison("shark", "shark", ["profiler"], 400, seed=1, duplicate=False)
    assert (result.difference, result.departures, result.winner) == (0, (), None)
    assert result.ci95[0] < 0 < result.ci95[1] and "every hand alike" in result.verdict


def test_an_opponent_that_differs_first_is_unattributed():
    class Drifter(Player):
        moves = itertools.count()  # shared by its instances, so the two versions meet other play

        def next_move(self, spot):
            return (
                spot.bet_pot() if next(self.moves) % 11 == 0 else Fold() if spot.to_call else Call()
            )

    result = run_comparison("caller", "caller", [Drifter], 200, seed=1)
    assert not result.departures and result.unattributed == pytest.approx(result.raw_difference)
    assert result.unattributed


def test_sizes_and_discards_are_told_apart():
    class Drawer(Player):
        def __init__(self, first):
            self.first = first

        def next_move(self, spot):
            return Call()

        def next_draw(self, spot):
            return Discard(spot.cards[self.first : self.first + 2])

    def moves(bot, parameter, new, old, **options):
        versions = (Entry(bot, parameters={parameter: value}) for value in (new, old))
        result = run_comparison(*versions, ["caller"], 40, seed=1, **options)
        return {(each.new, each.old) for each in result.departures}

    assert moves("maniac", "size", 0.6, 0.7, blinds="50/100") == {("raise less", "raise more")}
    assert moves(Drawer, "first", 0, 1, variant="draw") == {("discard other cards", "discard")}
    assert moves(Drawer, "first", 0, 4, variant="draw") == {("discard more", "discard fewer")}


BOTS = Entry("mixer", parameters={"folds": 0.4}), "mixer", ["mixer", "rock"]


@pytest.mark.parametrize(
    "options", [{"workers": 2}, {"isolate": True, "workers": 1}, {"runtime": "threaded"}], ids=str
)
def test_it_is_the_same_wherever_it_is_played(options):
    here, there = (run_comparison(*BOTS, 160, seed=1, heat_size=10, **o) for o in ({}, options))
    assert (here.standings, here.opponents, here.luck) == (
        there.standings,
        there.opponents,
        there.luck,
    )
    assert [each.ci95 for each in here.departures] == [each.ci95 for each in there.departures]


def test_it_resumes_with_bots_that_were_classes():
    def stop(done, total):
        if done > 1000:
            raise KeyboardInterrupt

    options = {"seed": 1, "heat_size": 10, "workers": 1, "seats": 3}
    with pytest.raises(Interrupted) as stopped:
        run_comparison(Wild, "mixer", [Wild], 240, out="run", progress=stop, **options)
    assert stopped.value.result.hands == 60
    whole = run_comparison(Wild, "mixer", [Wild], 240, **options)
    assert resume("run", [Wild, "mixer", Wild]).departures == whole.departures


def test_an_opponents_faults_are_told_and_fail_a_strict_run():
    Path("bad.py").write_text("import yokohama\nclass Bad(yokohama.Player):\n  next_move = None")
    done = yokohama(
        "compare", "rock", "mixer", "--against", "bad.py", "--hands", 400, "--strict", status=1
    )
    assert "Bad: exception in next_move" in done.stdout and "of Bad's hands" in done.stdout


def test_the_command_takes_several_opponents_and_knows_the_versions_as_new_and_old():
    command = "compare", "mixer", "mixer", "--against", "rock", "m=maniac", "--hands", 80
    data = as_json(*command, "--set", "new.raises=0.9", "--against", "caller")
    assert [each["name"] for each in data["opponents"]] == ["Rock", "m", "Caller"]
    assert {"difference", "ci95", "winner", "verdict", "luck", "unattributed"} <= data.keys()
    assert {"street", "position", "count", "hands", "ci95"} <= data["departures"][0].keys()
    assert "--against shark" in refusal("compare", "rock", "mixer")


WITH_GLOBALS = """import yokohama
STATE = {"calls": 0}
class Global(yokohama.Player):
    def __init__(self, folds=None):
        STATE["folds"] = folds
    def next_move(self, spot):
        STATE["calls"] += 1
        folds = STATE["calls"] % 7 == 0 if STATE["folds"] is None else STATE["folds"]
        return yokohama.Fold() if folds else yokohama.Call()
"""


@pytest.mark.parametrize("isolate", [False, True])
def test_versions_and_their_opponents_share_no_globals(isolate):
    for name in "hero.py", "villain.py":
        Path(name).write_text(WITH_GLOBALS)
    options = {"seed": 1, "isolate": isolate, "heat_size": 10, "workers": 1}
    result = run_comparison("hero.py", "hero.py", ["villain.py"], 120, **options)
    assert "every hand alike" in result.verdict
    sets = {"a.folds": True, "b.folds": False}
    assert (
        run_match(["a=hero.py", "b=hero.py"], 40, parameters=sets, **options)["a"].bb_per_100 == -75
    )


def test_a_subclass_of_the_shark_keeps_its_own_bluff_rate():
    bold = type("Bold", (Shark,), {"bluff": 0.9})
    assert (bold().bluff, bold(0.1).bluff, Shark().bluff) == (0.9, 0.1, 0.25)
