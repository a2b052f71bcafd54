"""What programs are sent, against transcripts worked out by hand from the two protocols."""

import re

import pytest
from support.programs import acpc, logs, mit

from yokohama import Bet, Call, Fold, parse_cards
from yokohama.bots.adapters.acpc import match_states
from yokohama.bots.entries import enter
from yokohama.messages.answers import play
from yokohama.messages.views import question
from yokohama.poker.chance import Chance
from yokohama.poker.hand import Deck
from yokohama.poker.table import Setup
from yokohama.poker.variants import new_hand
from yokohama.settings import MatchSettings
from yokohama.testing.guarded import ask_guarded
from yokohama.testing.script import Script

CARDS = "Td As  8h Tc  2c 8c 3h  9c  Kh"  # the big blind's, the button's, and the board


def table(settings, cards, seats=2):
    names, purses = tuple("ABC"[:seats]), (settings.purse,) * seats
    setup = Setup(1, 1, names, purses, seats - 1, settings.stakes, settings.rules)
    return setup, Deck(parse_cards(cards), Chance())


def heard(bot, seat, moves, cards=CARDS, **options):
    """The lines that it is sent in a hand of these moves, and what it is taken to answer."""
    settings = MatchSettings(keep_output="kept", **options)
    script = Script(*table(settings, cards), moves=tuple(moves))
    done = ask_guarded(enter([bot], 1, settings.loading)[0], script, seat, 0, 20).heard
    [text] = logs().values()
    return text, [answer for _, answer in done.asked], done.faults


def test_acpc_no_limit_raises_are_totals_for_the_hand():
    moves = Bet(300), Bet(900), Call(), Bet(900), Bet(2700), Call(), Call(), Call(), Call(), Call()
    game = {"blinds": "50/100", "big_blinds": 200}
    text, answers, faults = heard(acpc("r900,r1800,c,"), 0, moves, **game)
    assert text.split("\r\n") == [
        "MATCHSTATE:0:0::TdAs|",
        "MATCHSTATE:0:0:r300:TdAs|",
        "MATCHSTATE:0:0:r300r900:TdAs|",
        "MATCHSTATE:0:0:r300r900c/:TdAs|/2c8c3h",
        "MATCHSTATE:0:0:r300r900c/r1800:TdAs|/2c8c3h",
        "MATCHSTATE:0:0:r300r900c/r1800r3600:TdAs|/2c8c3h",
        "MATCHSTATE:0:0:r300r900c/r1800r3600c/:TdAs|/2c8c3h/9c",
        "MATCHSTATE:0:0:r300r900c/r1800r3600c/c:TdAs|/2c8c3h/9c",
        "MATCHSTATE:0:0:r300r900c/r1800r3600c/cc/:TdAs|/2c8c3h/9c/Kh",
        "MATCHSTATE:0:0:r300r900c/r1800r3600c/cc/c:TdAs|/2c8c3h/9c/Kh",
        "MATCHSTATE:0:0:r300r900c/r1800r3600c/cc/cc:TdAs|8hTc/2c8c3h/9c/Kh",
        "",
    ]
    assert answers[:3] == [Bet(900), Bet(900), Call()] and not faults


def test_acpc_an_all_in_shows_every_street_at_once():
    text, *_ = heard(acpc(), 1, [Bet(200), Call()])
    assert text.split()[-2:] == [
        "MATCHSTATE:1:0:r200:|8hTc",
        "MATCHSTATE:1:0:r200c///:TdAs|8hTc/2c8c3h/9c/Kh",
    ]


def test_acpc_a_fold_shows_nothing_and_limit_raises_have_no_size():
    text, answers, _ = heard(acpc("r,"), 0, [Bet(4), Bet(6), Fold()], betting="limit")
    assert text.split()[-1] == "MATCHSTATE:0:0:rrf:TdAs|" and answers == [Bet(6)]


def test_acpc_leduc_is_dealt_from_the_highest_ranks():
    moves = Bet(2), Call(), Call(), Call()
    text, *_ = heard(acpc(), 0, moves, "Jh Ks Qs", variant="leduc")
    assert text.split()[2:] == [
        "MATCHSTATE:0:0:rc/:Qh|/Ks",
        "MATCHSTATE:0:0:rc/c:Qh|/Ks",
        "MATCHSTATE:0:0:rc/cc:Qh|As/Ks",
    ]


def test_acpc_three_seats_count_from_the_small_blind():
    hand = new_hand(*table(MatchSettings(), "Td As 8h Tc 7d 7s 2c 8c 3h 9c Kh", 3))
    for move in Bet(6), Fold(), Call():
        play(hand, move)
        hand.advance()
    states = match_states(question(hand, 5, 0, ""), hand.cards[1], 7)
    assert states[-2:] == ["MATCHSTATE:1:7:r6f:|8hTc|", "MATCHSTATE:1:7:r6fc/:|8hTc|/2c8c3h"]


@pytest.mark.parametrize(
    ("reply", "played"),
    [
        ("r7", Bet(2)),
        ("r9999", Bet(194)),
        ("r-1", Bet(2)),
        ("f", Call()),
        ("r", Call()),
        ("x", Call()),
    ],
)
def test_acpc_mends_a_move_as_the_dealer_does_and_counts_it(reply, played):
    _, answers, faults = heard(acpc(f"c,{reply},"), 0, [Bet(6), Call(), Fold()])
    assert answers[1] == played
    assert [(each.kind, each.move) for each in faults] == [("illegal move", repr(reply))]


def mit_lines(text):
    """Without the clock, which must never go up."""
    clocks = [float(each) for each in re.findall(r"^T(\d+\.\d{3}) ", text, re.M)]
    assert clocks[0] == 30 and clocks == sorted(clocks, reverse=True)
    return re.sub(r"(?m)^T\S+ ", "", text).splitlines()


def test_mit_hears_each_move_once_and_its_own_too():
    moves = Bet(6), Call(), Call(), Bet(10), Bet(30), Call(), Call(), Call(), Bet(8), Call()
    text, answers, faults = heard(mit("C,K,R30,"), 0, moves, big_blinds=200)
    assert mit_lines(text) == [
        "P1 HTd,As R6",
        "C B2c,8c,3h",
        "K R10",
        "R30 C B2c,8c,3h,9c",
        "K K B2c,8c,3h,9c,Kh",
        "R8 C O8h,Tc D-44",
        "Q",
    ]
    assert answers[2] == Bet(30) and not faults


@pytest.mark.parametrize(
    ("seat", "lines"),
    [
        (0, ["P1 HTd,As R400", "C B2c,8c,3h", "K K B2c,8c,3h,9c",
             "K K B2c,8c,3h,9c,Kh", "K K O8h,Tc D-400"]),
        (1, ["P0 H8h,Tc", "R400 C B2c,8c,3h K", "K B2c,8c,3h,9c K",
             "K B2c,8c,3h,9c,Kh K", "K OTd,As D400"]),
    ],
)  # fmt: skip
def test_mit_checks_down_an_all_in(seat, lines):
    assert mit_lines(heard(mit(), seat, [Bet(400), Call()], big_blinds=200)[0]) == [*lines, "Q"]


def test_mit_hears_of_a_hand_in_which_it_had_no_turn():
    assert mit_lines(heard(mit(), 0, [Fold()], big_blinds=200)[0]) == ["P1 HTd,As F D1", "Q"]


@pytest.mark.parametrize("reply", ["R3", "R401", "R", "?", ""])
def test_mit_checks_or_folds_for_an_illegal_move(reply):
    moves = Call(), Call(), Call(), Bet(2), Fold()
    _, answers, faults = heard(mit(f"{reply},C,K,"), 0, moves, big_blinds=200)
    assert [type(each).__name__ for each in answers] == ["Check", "Check", "Fold"]
    assert [each.kind for each in faults] == ["illegal move"] * 3
