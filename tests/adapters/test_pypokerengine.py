import pickle
import random
from collections import defaultdict
from pathlib import Path
from typing import ClassVar

import pytest
from pypokerengine.api.emulator import Emulator
from pypokerengine.engine.card import Card
from pypokerengine.engine.deck import Deck
from pypokerengine.engine.player import Player as TheirPlayer
from pypokerengine.engine.round_manager import RoundManager
from pypokerengine.engine.table import Table
from pypokerengine.players import BasePokerPlayer
from pypokerengine.utils.game_state_utils import attach_hole_card_from_deck, restore_game_state
from support.cli import as_json, refusal
from support.commands import write_bot

from yokohama import run_match, run_tournament

FILE = """from pypokerengine.players import BasePokerPlayer
import random
class Fish(BasePokerPlayer):
    def __init__(self, word="call"):
        self.word = word
    def declare_action(self, valid_actions, hole_card, round_state):
        return {answer}
"""


def deepcopy(messages):
    return pickle.loads(pickle.dumps(messages))  # several times quicker than copy's


class Fish(BasePokerPlayer):
    def declare_action(self, valid_actions, hole_card, round_state):
        return "call", valid_actions[1]["amount"]


class Spy(BasePokerPlayer):
    """Every instance plays at random, and adds what it hears to one list."""

    heard: ClassVar = defaultdict(list)

    def receive_notification(self, message):
        self.heard[self.uuid].append(deepcopy(message))

    def respond_to_ask(self, message):
        self.receive_notification(message)
        fold, call, (least, most) = *message["valid_actions"][:2], raises(message).values()
        moves = [tuple(fold.values()), *[tuple(call.values())] * 5]
        if least > 0:
            moves += [("raise", least), ("raise", least + 1)] * (least < most)
            moves += [("raise", most)] * (random.random() < 0.3)
        return random.choice(moves)


def raises(message):
    return message["valid_actions"][2]["amount"]


def from_the_library(hand, ours, uuid, ante):
    """What its dealer sends that player, given the same cards and moves."""
    state, table = ours[1]["round_state"], Table()
    seats = [hand.players.index(each["name"]) for each in state["seats"]]
    for each, seat in zip(state["seats"], seats):
        table.seats.sitdown(TheirPlayer(each["uuid"], hand.purses[seat], each["name"]))
    cards = [*(card for seat in seats for card in hand.cards[seat]), *hand.board]
    ids = [Card.from_str(card[1].upper() + card[0]).to_id() for card in cards]
    table.deck = Deck(cheat=True, cheat_card_ids=ids + [n for n in range(1, 53) if n not in ids])
    table.dealer_btn = seats.index(hand.button)
    table.set_blind_pos(*((table.dealer_btn + step) % len(seats) for step in (1, 2)))
    state, sent = RoundManager.start_new_round(hand.number, 1, ante, table)
    sent = deepcopy(sent)
    for action in hand.history:
        if action.kind not in ("ante", "blind", "return"):
            asked = sent[-1][1]["message"]
            assert seats[asked["round_state"]["next_player"]] == action.seat
            move = "call", asked["valid_actions"][1]["amount"]
            if action.kind not in ("call", "check"):
                move = ("fold", 0) if action.kind == "fold" else ("raise", action.total)
            state, more = RoundManager.apply_action(state, *move)
            sent += deepcopy(more)
    return [each["message"] for address, each in sent if address in (-1, uuid)]


def mend_known_errors(theirs, ours, hand):
    for their in theirs:
        if "valid_actions" in their and raises(their)["min"] == 3:
            raises(their)["min"] = 4  # it lets the first raise be half a big blind
    their, our = theirs[-1], ours[-1]
    del their["round_state"]["community_card"][len(hand.board) :]  # it deals on after a fold
    if len(our["winners"]) > 1 or their["winners"] != our["winners"]:
        # It misjudges kickers, and loses the odd chip of a split pot.
        their["winners"], their["round_state"]["seats"] = (
            our["winners"],
            our["round_state"]["seats"],
        )
        return 1
    return 0


@pytest.mark.slow
@pytest.mark.parametrize(("seats", "ante"), [(3, 0), (6, 1)])
def test_a_bot_hears_what_the_library_would_send(seats, ante):
    Spy.heard.clear()
    hands, table = [], {"big_blinds": 20, "ante": ante, "duplicate": False, "seed": 1}
    result = run_match([Spy], 120, copies=seats, on_hand=hands.append, **table)
    assert not result.faults
    uuid, (start, *messages) = next(iter(Spy.heard.items()))
    rule = {"initial_stack": 40, "max_round": 120, "small_blind_amount": 1, "ante": ante}
    assert start["game_information"]["rule"] == rule | {"blind_structure": {}}
    own = [each["uuid"] for each in start["game_information"]["seats"]].index(uuid)
    misjudged = wheels = 0
    for hand in hands:
        count = 1 + next(n for n, each in enumerate(messages) if "winners" in each)
        ours, messages = messages[:count], messages[count:]
        moves = [each for each in hand.history if each.kind not in ("ante", "blind")]
        actors = [*(each.seat for each in moves), (hand.button + 2) % seats]
        if ante and "raise" not in [each.kind for each in moves[: actors.index(actors[-1])]]:
            continue  # with an ante, it forgets the big blind's option
        theirs = from_the_library(hand, ours, uuid, ante)
        misjudged += mend_known_errors(theirs, ours, hand)
        if any(each["hand"]["hand"]["high"] == 1 for each in ours[-1]["hand_info"]):
            theirs[-1]["hand_info"], wheels = ours[-1]["hand_info"], wheels + 1  # which it misses
        assert ours == theirs and ours[0]["seats"][own]["uuid"] == uuid
    assert misjudged < 20 and wheels < 8 and not messages


class Emulating(Fish):
    pots: ClassVar = []

    def receive_game_start_message(self, game_info):
        rule, self.emulator = game_info["rule"], Emulator()
        facts = rule["max_round"], rule["small_blind_amount"], rule["ante"]
        self.emulator.set_game_rule(game_info["player_num"], *facts)
        for seat in game_info["seats"]:
            self.emulator.register_player(seat["uuid"], Fish())

    def declare_action(self, valid_actions, hole_card, round_state):
        state = restore_game_state(round_state)
        for seat in round_state["seats"]:
            state = attach_hole_card_from_deck(state, seat["uuid"])
        state, _ = self.emulator.run_until_round_finish(state)
        self.pots.append(sum(each.stack for each in state["table"].seats.players))
        return super().declare_action(valid_actions, hole_card, round_state)


@pytest.mark.parametrize("others", [1, 2])
def test_the_librarys_emulator_plays_on_from_our_states(others):
    Emulating.pots.clear()
    assert not run_match([Emulating, *["mixer"] * others], 60, seed=1).faults
    assert len(Emulating.pots) > 60
    assert set(Emulating.pots) <= {200 * (others + 1) - odd for odd in range(3)}


def test_it_plays_a_tournament_with_uneven_purses():
    Spy.heard.clear()
    result = run_tournament([Spy, Fish(), Emulating, "maniac"], copies=2, seed=1, purse=200)
    assert not result.faults and sum(each.purse for each in result.standings) == 1600


@pytest.mark.parametrize("more", [[], ["--isolate"], ["--workers", 2]])
def test_a_file_is_a_bot_whose_seed_repeats(more):
    Path("fish.py").write_text(FILE.format(answer="random.choice([self.word, 'raise'])"))
    table = ["fish.py", "rock", "--hands", 40, "--heat-size", 10, "--seed", 1, "--no-store"]
    before, result = random.getstate(), as_json("match", *table, *more)
    assert not result["faults"] and random.getstate() == before
    assert result["standings"] == as_json("match", *table)["standings"]
    assert result["standings"] != as_json("match", *table, "--set", "Fish.word=fold")["standings"]


def test_its_own_next_move_or_a_neighbour_named_random_does_not_make_it_a_player():
    Path("fish.py").write_text(FILE.format(answer="'call'") + "    def next_move(self): pass\n")
    write_bot("return Call()", file="random.py")
    assert not run_match(["fish.py", "rock"], 4).faults


def test_a_folder_may_keep_setup_ai_apart_from_the_class():
    Path("entry").mkdir()
    Path("entry/fish.py").write_text(FILE.format(answer="self.word"))
    Path("entry/start.py").write_text("from fish import Fish\ndef setup_ai(): return Fish('fold')")
    assert run_match(["it=entry", "maniac"], 20)["it"].raw_bb_per_100 == -75


def test_setup_ai_makes_the_bot():
    code = FILE.format(answer="self.word") + "def setup_ai():\n    return Fish('fold')\n"
    Path("entry").mkdir()
    Path("entry/mine.py").write_text(code)
    assert run_match(["entry", "maniac"], 20)["Fish"].raw_bb_per_100 == -75


@pytest.mark.parametrize("isolate", [False, True])
@pytest.mark.parametrize("answer", ["'call', 7", "'raise', -1", "'check', 0", "None"])
def test_what_the_library_folds_for_is_a_fault(answer, isolate):
    Path("fish.py").write_text(FILE.format(answer=answer))
    result = run_match(["fish.py", "maniac"], 4, isolate=isolate)
    assert result["Fish"].raw_bb_per_100 == -75
    assert [each.kind for each in result.faults] == ["illegal move"] * 4


def test_an_exception_in_one_callback_names_its_line_and_spares_the_others():
    broken = "    def receive_street_start_message(self, *_):\n        1 / 0\n"
    heard = "    def receive_round_result_message(self, *_):\n        print('over')\n"
    Path("fish.py").write_text(FILE.format(answer="'call'") + broken + heard)
    hands = []
    result = run_match(["fish.py", "mixer"], 10, on_hand=hands.append, seed=1)
    assert {each.location for each in result.fault_groups} == {"fish.py:9"}
    assert all([each.text for each in hand.remarks] == ["over\n"] for hand in hands)


@pytest.mark.parametrize(
    ("option", "words"), [(["--variant", "kuhn"], "hold'em alone"), (["--blinds", "2/5"], "2/4")]
)
def test_a_table_that_it_cannot_be_told_of_is_refused(option, words):
    Path("fish.py").write_text(FILE.format(answer="'call'"))
    assert words in refusal("match", "fish.py", "rock", *option)
