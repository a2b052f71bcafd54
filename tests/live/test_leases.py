from contextlib import ExitStack

import pytest
from support.repository import Clock, Repository, result_of

from yokohama.live.leases import LEASE_SECONDS, Leases
from yokohama.live.messages import WEB, HandUpdate, JoinRoom
from yokohama.live.rooms.file import open_rooms_file
from yokohama.live.rooms.scheduler import Rooms
from yokohama.poker.table import Rules, Setup, Stakes
from yokohama.tables.ledger import Account, Ledger


def setup(game, names):
    return Setup(game, 1, tuple(names), (100,) * len(names), 0, Stakes(1, 2), Rules())


def test_a_table_and_a_player_are_each_leased_once_at_a_time():
    ledger = Ledger()
    ledger.accounts = {key: Account(key, 100) for key in "abcd"}
    leases = Leases(ledger, Clock())
    first = leases.grant("engine", setup(1, "ab"), "ab")
    assert leases.grant("engine", setup(1, "cd"), "cd") is None
    assert leases.grant("engine", setup(2, "bcd"), "bcd") is None
    assert ledger.available() == ("c", "d") and leases.of_game(1) is first
    leases.end(first)
    assert not leases.renew(first.id) and leases.grant("engine", setup(2, "bcd"), "bcd")


@pytest.fixture
def repository():
    """One room, with a hand ready for "a" and "b"."""
    with ExitStack() as stack:
        file = stack.enter_context(open_rooms_file(None))
        repository = Repository(lambda context: Rooms(context, file, 30, None))
        for key in "ab":
            repository.ask(JoinRoom(key, key, "texas-holdem", ""))
        yield repository


def results_shown(repository):
    return [each.lease for each in repository.heard[WEB] if isinstance(each, HandUpdate)]


def test_a_lease_runs_out_and_its_hand_is_granted_again(repository):
    [grant] = repository.poll().grants
    repository.wait(LEASE_SECONDS)
    assert not repository.poll().grants
    repository.wait(0.1)
    reply = repository.poll(playing=[grant.lease])
    [again] = reply.grants
    assert reply.ended == [grant.lease] and again.lease != grant.lease
    assert again.setup == grant.setup


def test_each_poll_renews_the_leases_that_it_names(repository):
    [grant] = repository.poll().grants
    for _ in range(3):
        repository.wait(LEASE_SECONDS - 1)
        reply = repository.poll(playing=[grant.lease])
        assert not reply.ended and not reply.grants
    repository.finish(grant)
    assert sorted(repository.purses.values()) == [995, 1005]


def test_a_result_delivered_twice_is_settled_once_and_acknowledged_twice(repository):
    [grant] = repository.poll().grants
    results = {grant.lease: result_of(grant)}
    first, second = repository.poll(results=results), repository.poll(results=results)
    assert first.ended == second.ended == results_shown(repository) == [grant.lease]
    assert sorted(repository.purses.values()) == [995, 1005]
    assert [each.setup.number for each in first.grants + second.grants] == [2]


def test_a_late_result_does_not_count_even_when_the_same_hand_is_leased_again(repository):
    [late] = repository.poll().grants
    repository.wait(LEASE_SECONDS + 1)
    [again] = repository.poll().grants
    repository.finish(late)
    assert repository.purses == {"a": 1000, "b": 1000} and not results_shown(repository)
    repository.finish(again)
    assert results_shown(repository) == [again.lease]


def test_the_result_of_another_lease_voids_the_hand(repository):
    [first] = repository.poll().grants
    [second] = repository.finish(first)
    before = repository.purses
    [third] = repository.poll(results={second.lease: result_of(first)}).grants
    assert repository.purses == before and third.setup == second.setup
    assert results_shown(repository) == [first.lease]


def test_an_engine_can_give_a_hand_up_as_void(repository):
    [grant] = repository.poll().grants
    [again] = repository.poll(results={grant.lease: None}).grants
    assert again.setup == grant.setup and not results_shown(repository)
