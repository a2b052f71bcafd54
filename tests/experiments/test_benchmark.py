import shutil

import pytest
from support.cli import as_json, refusal, yokohama
from support.programs import acpc, mit
from yokohama.players.expert import Expert

from yokohama import (
    Call,
    Entry,
    Fold,
    InputError,
    Player,
    load_run,
    parse_cards,
    resume,
    run_benchmark,
)
from yokohama.bots.entries import enter
from yokohama.experiments.execution.advice import LoadingAdvice
from yokohama.records.heat import Heat
from yokohama.solving.strategy import shipped


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    path = tmp_path_factory.mktemp("benchmark") / "run.db"
    return run_benchmark("caller", 120, seed=1, heat_size=60, out=path, workers=1)


def test_the_opponent_is_frozen(stored):
    digest = "a419423d1ae32f10ff14390804e425fd40fe40c5efebc5d135e8c0969e14317e"
    assert (stored.version, stored.strategy_hash, shipped().digest) == (1, digest, digest)
    assert "Caller scores" in str(stored) and "on benchmark 1" in str(stored)


def test_the_parts_add_up_to_the_score_which_is_the_mean_of_the_stored_hands(stored):
    assert stored.ci95[0] < stored.score < stored.ci95[1] and "An estimate" in str(stored)
    for costs in stored.streets, stored.positions, stored.moves:
        assert sum(each.bb_per_100 for each in costs) == pytest.approx(stored.score)
    assert {each.name for each in stored.moves} <= {"check", "limp", "call", "call an all-in"}
    run = load_run(stored.path)
    hands = {hand.id: hand for hand in run.hands()}
    chips = sum(hand.adjusted_net[hand.players.index("Caller")] for hand in hands.values())
    assert run.result == stored and chips / 120 == pytest.approx(stored.score)
    assert max(each.hand for each in stored.worst) > 60
    for each in stored.worst:
        hand = hands[each.hand]
        assert parse_cards(each.cards) == hand.record.dealt[hand.players.index("Caller")]


def test_a_longer_run_report_and_replay(stored, tmp_path):
    path = shutil.copy(stored.path, tmp_path / "run.db")
    longer = resume(path, hands=130, workers=1)
    assert longer.hands == 130 and longer.score != stored.score
    yokohama("report", path, "--out", tmp_path / "page.html")
    assert "This part is an estimate" in (tmp_path / "page.html").read_text("utf-8")
    assert "Caller" in yokohama("replay", path, "--hand", stored.worst[0].hand).stdout


class FoldsAces(Expert):
    def next_move(self, spot):
        has_ace = any(str(card)[0] == "A" for card in spot.cards)
        return Fold() if has_ace and spot.to_call else super().next_move(spot)


def test_a_planted_fault_is_found_where_it_is():
    result = run_benchmark(FoldsAces, 200, seed=1, workers=1)
    assert (result.streets[0].name, result.moves[0].name) == ("hole", "fold")
    folds = [each for each in result.worst if each.move == "fold" and "A" in each.cards]
    assert len(folds) >= 3 and all(each.expert_move != each.move for each in result.worst)


def test_the_bot_is_asked_only_about_the_hands_that_it_plays():
    asked, played = [], []

    class Counting(Player):
        def next_move(self, spot):
            asked.append(spot)
            return Call()

    result = run_benchmark(Counting, 10, seed=1, on_hand=played.append)
    assert len(played) == 10 and len(asked) == sum(each.count for each in result.streets)


def test_json_and_a_bot_that_is_the_expert_itself():
    found = as_json("benchmark", "expert", "--hands", 4, "--no-store", "--set", "bot.resolve=false")
    assert found["kind"] == "benchmark" and found["bot"] == "Expert" and found["version"] == 1
    assert {each["name"] for each in found["standings"]} == {"Expert", "Opponent"}
    assert {"score", "ci95", "streets", "positions", "moves", "worst"} <= found.keys()


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ({"blinds": (1, 2)}, "same for every bot"),
        ({"big_blinds": 50}, "same for every bot"),
        ({"variant": "omaha"}, "same for every bot"),
        ({"duplicate": True}, "same for every bot"),
        ({"benchmark_version": 1}, "Yokohama itself"),
        ({"parameters": {"Expert.resolve": True}}, "Expert"),
        ({"bot": Entry("caller", count=2)}, "one bot"),
    ],
)
def test_nothing_can_change_the_table_or_the_opponent(options, told):
    with pytest.raises(InputError, match=told):
        run_benchmark(**{"bot": "caller", "hands": 2} | options)


def test_a_program_takes_it_if_its_table_allows():
    result = run_benchmark(acpc(), 6, seed=1)
    assert result.hands == 6 and not result.faults
    assert "the benchmark is no-limit hold'em at 50/100" in refusal("benchmark", mit())


def test_a_house_bots_loading_is_not_blamed_on_the_user(capsys):
    advice = LoadingAdvice(enter(["expert", FoldsAces]))
    advice.add(Heat(0, seconds=3, loading_seconds={"Expert": 2}))
    assert not capsys.readouterr().err
    advice.add(Heat(1, seconds=3, loading_seconds={"FoldsAces": 3}))
    assert "FoldsAces" in capsys.readouterr().err
