from contextlib import ExitStack
from pathlib import Path

import pytest
from support.repository import Repository

from yokohama import load_run
from yokohama.live.contest.file import open_store
from yokohama.live.contest.places import BY_HAND, BY_LOT, placings
from yokohama.live.contest.scheduler import ANNOUNCE_SECONDS, REST_PACES, Contest
from yokohama.live.messages import (
    WEB,
    ContestUpdate,
    HostCommand,
    PlayerLeft,
    RegisterEntrant,
    WrongToken,
)
from yokohama.records.store import Store
from yokohama.settings import TournamentSettings
from yokohama.tables.ledger import Account, Exit


@pytest.fixture
def start():
    """Starts a repository. With names it begins a contest, and otherwise carries on with one."""
    with ExitStack() as stack:

        def start(names="", pace=None, file="contest", **settings):
            stack.close()
            opened = open_store(Path(file), TournamentSettings(**settings), "seed")
            store = stack.enter_context(opened)
            repository = Repository(lambda c: Contest(c, store, [], "token", len(names), pace), 0)
            for name in names:
                repository.ask(RegisterEntrant(name, f"id-{name}", "hash"))
            return repository

        yield start


def host(repository, command, name=""):
    return repository.ask(HostCommand("token", command, name))


def resumed(repository):
    host(repository, "resume")
    return repository


def play_out(repository, hands=1000):
    """Finish hands, in the order of their grants. Return their setups."""
    played, grants = [], repository.poll().grants
    while grants and len(played) < hands:
        played.append(grants[0].setup)
        grants += repository.finish(grants.pop(0))
    return played


def test_a_table_that_has_played_its_game_waits_for_the_rest_of_the_wave(start):
    repository = start("abcd", seats=2, game_length=1)
    first, second = repository.poll().grants
    assert not repository.finish(first)
    wave = [each.setup for each in repository.finish(second)]
    assert [(each.game, each.number) for each in wave] == [(3, 2), (4, 2)]
    assert sorted(each.table for each in host(repository, "status").contest.standings) == [
        1,
        1,
        2,
        2,
    ]


def test_max_hands_ends_it_in_mid_game_with_winners(start):
    repository = start("ab", game_length=2, max_hands=3)
    assert not host(repository, "status").winners
    assert [(each.game, each.number) for each in play_out(repository)] == [(1, 1), (1, 2), (2, 3)]
    report = host(repository, "status")
    assert report.contest.phase == "over" and [each.place for each in report.winners] == [1, 2]
    assert all(each.game_id == f"id-{each.name}" for each in report.winners)


def test_a_pause_outlasts_the_hand_in_play_and_a_restart(start):
    repository = start("ab")
    [grant] = repository.poll().grants
    host(repository, "pause")
    assert not repository.finish(grant)
    repository = start()
    assert repository.ask(HostCommand("guess", "resume")) == WrongToken()
    assert not repository.poll().grants
    host(repository, "resume")
    assert [each.setup.number for each in repository.poll().grants] == [2]


def test_the_hands_that_each_was_dealt_outlast_a_restart(start):
    play_out(start("ab"), 2)
    play_out(resumed(start()), 1)
    with Store(Path("contest")) as store:
        assert [hands for *_, hands in next(store.heats(list)).summary] == [3, 3]


def test_a_restart_comes_back_paused_and_keeps_the_pace_unless_given_another(start):
    start("ab", pace=2)
    for pace, expected in (None, 2), (0, 0), (None, 0):
        repository = start(pace=pace)
        assert host(repository, "status").contest.phase == "paused"
        assert not repository.poll().grants
        assert resumed(repository).poll().grants[0].pace == expected


def test_a_command_that_does_not_suit_the_phase_is_refused(start):
    repository = start()
    assert "has not started" in host(repository, "pause").reason
    assert host(repository, "close").contest.phase == "closed"
    assert "has started" in host(start("ab", file="other"), "open").reason


def test_a_table_rests_between_hands(start):
    repository = start("ab", pace=2)
    assert not repository.finish(*repository.poll().grants)
    repository.wait(2 * REST_PACES - 0.5)
    assert not repository.poll().grants
    repository.wait(0.5)
    assert repository.poll().grants


def test_the_standings_are_announced_once_for_several_hands(start):
    repository = start("ab", game_length=9)
    repository.heard[WEB].clear()

    def announced():
        return [m.contest.hands for m in repository.heard[WEB] if isinstance(m, ContestUpdate)]

    play_out(repository, hands=3)
    repository.wait(ANNOUNCE_SECONDS / 2)
    assert not announced()
    for _ in range(2):
        repository.wait(2 * ANNOUNCE_SECONDS)
    assert announced() == [3]


def test_a_restart_after_every_hand_changes_no_hand(start):
    settings = {"seats": 2, "game_length": 2, "max_hands": 10}
    unbroken = play_out(start("abcde", file="unbroken", **settings))
    repository, broken = start("abcde", **settings), []
    while played := play_out(repository, hands=1):
        broken += played
        repository = resumed(start())
    assert sorted(broken) == sorted(unbroken) and len(broken) == 20


def test_a_tie_goes_by_the_hand_shown_and_then_by_lot():
    accounts = [Account("winner", 50), *(Account(x, 0, exit=Exit(1, False, 10)) for x in "abcd")]
    shown = {"a": 5, "b": 9, "c": 5}
    orders = set()
    for lot in "0123456789":
        placed = placings(accounts, shown, lot, is_over=True)
        assert [each.place for each in placed] == [1, 2, 3, 4, 5]
        assert [each.tie_break for each in placed] == ["", BY_HAND, BY_LOT, BY_LOT, BY_HAND]
        orders.add("".join(each.account.name for each in placed[1:]))
    assert orders == {"bacd", "bcad"}
    assert [each.place for each in placings(accounts, shown, None, True)] == [1, 2, 2, 2, 2]


def test_the_stored_contest_has_three_winners_and_says_how(start):
    repository = start("abcd", purse=5)
    assert {each.place for each in host(repository, "status").contest.standings} == {1}
    repository.finish(*repository.poll().grants, move="call")
    winners, result = host(repository, "status").winners, load_run("contest").result
    assert [(each.place, each.name) for each in result.standings[:3]] == [
        (each.place, each.name) for each in winners
    ]
    assert f"{winners[2].name} has place 3 by the better hand shown." in result.verdict


@pytest.mark.parametrize("ending", ["played", "won", "void", "restart", "no hand"])
def test_a_team_removed_in_play_is_dealt_no_more_and_comes_last(start, ending):
    repository = start("ab", game_length=9)
    grants = [] if ending == "no hand" else repository.poll().grants
    host(repository, "remove", "a")
    if ending == "played":
        assert repository.heard["engine"] == [PlayerLeft(grants[0].lease, "a")]
        repository.finish(*grants, timed_out="a", move="call")
    elif ending == "won":  # as if it had been all-in, and had no turn at which to be folded
        repository.finish(*grants, timed_out="b", move="call")
        assert len(set(repository.purses.values())) == 1 and load_run("contest").result.hands == 0
    elif ending == "void":
        repository.wait(60)
    elif ending == "restart":
        repository = start()
    assert [each.name for each in host(repository, "status").winners] == ["b"]
    assert list(load_run("contest").result) == ["b", "a"]
    assert load_run("contest").result.finished and not repository.poll().grants
