from contextlib import ExitStack
from pathlib import Path

import pytest
from support.repository import Repository

from yokohama import InputError
from yokohama.live.messages import (
    AddBot,
    JoinRoom,
    LeaveRoom,
    PlayerLeft,
    RegisterBots,
    SitIn,
    StillConnected,
)
from yokohama.live.rooms.file import open_rooms_file
from yokohama.live.rooms.scheduler import ABSENCE_SECONDS, AWAY_SECONDS, REST_PACES, Rooms
from yokohama.live.storage import sole_use


@pytest.fixture
def start():
    """Starts a repository on the test's one file, and seats players whose keys are their names."""
    with ExitStack() as stack:

        def start(keys="", pace=0):
            file = stack.enter_context(open_rooms_file(Path("rooms")))
            repository = Repository(lambda context: Rooms(context, file, 30, None), pace)
            for key in keys:
                join(repository, key)
            return repository

        yield start


def join(repository, key, room="home"):
    return repository.ask(JoinRoom(key, key, "texas-holdem", room))


def chairs(repository):
    tables = repository.snapshot().tables
    return {chair.name: chair for table in tables for chair in table.room.chairs if chair}


def stay(repository, keys, seconds):
    for _ in range(int(seconds)):
        repository.tell(StillConnected(list(keys)))
        repository.wait(1)


def test_a_seat_is_kept_for_a_while_without_a_connection(start):
    repository = start("ab")
    stay(repository, "a", AWAY_SECONDS + 1)
    assert chairs(repository)["b"].sitting_out and not repository.poll().grants
    assert join(repository, "b", "HOME").seat == "kept" and not chairs(repository)["b"].sitting_out
    stay(repository, "a", ABSENCE_SECONDS)
    assert set(chairs(repository)) == {"a", "b"}
    stay(repository, "a", 1)
    assert set(chairs(repository)) == {"a"} == set(repository.purses)


def test_in_a_full_room_the_seat_of_whoever_is_longest_away_goes_to_a_newcomer(start):
    repository = start("abcdefghi")
    assert "full" in join(repository, "j").reason
    stay(repository, "abcdefgh", 2)
    stay(repository, "abcdefg", AWAY_SECONDS + 1)
    assert join(repository, "j").seat == "new" and set(chairs(repository)) == set("abcdefghj")


def test_seats_are_kept_while_no_web_server_is_heard(start):
    repository = start("ab")
    repository.wait(100 * ABSENCE_SECONDS)
    stay(repository, "", ABSENCE_SECONDS)
    assert len(chairs(repository)) == 2
    stay(repository, "", 1)
    assert not repository.snapshot().tables


def test_two_missed_turns_in_a_row_sit_a_person_out_until_they_sit_in(start):
    repository = start("abc")
    [grant] = repository.poll().grants
    for timed_out in "a", "", "a":
        [grant] = repository.finish(grant, timed_out=timed_out, move="call")
        assert "a" in grant.keys
    [grant] = repository.finish(grant, timed_out="a", move="call")
    assert "a" not in grant.keys and chairs(repository)["a"].sitting_out
    repository.ask(SitIn("a"))
    assert "a" in repository.finish(grant)[0].keys


def test_a_hand_without_a_turn_does_not_excuse_a_missed_one(start):
    repository = start("ab")
    [grant] = repository.poll().grants
    absent = grant.setup.names[grant.setup.button]
    for _ in range(2):  # in the second hand the other folds first
        [grant] = repository.finish(grant, timed_out=absent)
    assert not repository.finish(grant, timed_out=absent)
    assert chairs(repository)[absent].sitting_out


def test_a_room_rests_between_hands(start):
    repository = start("ab", pace=2)
    assert not repository.finish(*repository.poll().grants)
    repository.wait(2 * REST_PACES - 0.5)
    assert not repository.poll().grants
    repository.wait(0.5)
    assert repository.poll().grants


def test_a_player_who_leaves_in_a_hand_is_folded_and_keeps_the_seat_until_it_ends(start):
    repository = start("abc")
    [grant] = repository.poll().grants
    repository.tell(LeaveRoom("a"))
    repository.wait(0.1)
    assert repository.heard["engine"] == [PlayerLeft(grant.lease, "a")] * 2
    assert chairs(repository)["a"].leaving and join(repository, "a", "elsewhere").is_temporary
    assert sorted(repository.finish(grant)[0].keys) == ["b", "c"] == sorted(chairs(repository))


def test_added_bots_go_with_the_last_person_and_registered_ones_play_on(start):
    repository = start("a")
    repository.ask(AddBot("a", "rock"))
    repository.ask(RegisterBots(["rock", "rock"], "traditional"))
    repository.tell(LeaveRoom("a"))
    [grant] = repository.poll().grants
    assert sorted(grant.setup.names) == ["Rock", "Rock-2"]
    assert repository.bots.keys == set(grant.keys) == set(repository.purses)


def test_a_restart_voids_the_hand_in_play_and_deals_it_again(start):
    before = start("abc")
    [in_play] = before.finish(*before.poll().grants)
    after = start()
    [again] = after.finish(in_play)
    assert again.setup == in_play.setup and after.purses == before.purses
    assert join(after, "d", "new").game == again.setup.game + 1


def test_a_restart_drops_those_who_were_leaving(start):
    before = start("abc")
    before.poll()
    before.tell(LeaveRoom("a"))
    assert set(chairs(start())) == {"b", "c"}
    with open_rooms_file(Path("rooms")) as file:
        assert file.issued == 2000


def test_a_file_has_one_server_at_a_time_and_its_lock_stays():
    path = Path("new/rooms")
    with sole_use(path), pytest.raises(InputError, match="another server"), sole_use(path):
        pass
    assert Path("new/rooms.lock").exists()
    with sole_use(path):
        pass
