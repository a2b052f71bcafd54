import os
import tomllib
import tracemalloc
from pathlib import Path

import pytest
from support.cli import as_json, refusal, yokohama
from support.commands import ROOT

from yokohama import InputError, verify

HANDS = Path(__file__).parent / "hands"
REASONS = {
    "bet-below-big-blind": "below the minimum of 10",
    "bet-more-than-stack": "more than the 70 chips",
    "checker-raises-short-all-in-bet": "does not reopen",
    "duplicate-card": "duplicate card 8c",
    "flop-before-big-blind-option": "p2 is still to act",
    "heads-up-button-first-on-flop": "out of turn",
    "out-of-turn": "out of turn",
    "raise-below-minimum-over-short-big-blind": "below the minimum of 20",
    "raise-below-minimum": "below the minimum of 50",
    "raise-with-every-opponent-all-in": "every opponent is all-in",
    "short-all-in-does-not-reopen": "does not reopen",
}


def test_every_legal_hand_passes():
    found = as_json("verify", HANDS / "legal.phhs")
    assert (found["hands"], found["passed"], found["failures"]) == (37, 37, [])


@pytest.mark.parametrize("path", sorted(HANDS.glob("illegal/*")), ids=lambda path: path.stem)
def test_an_illegal_hand_is_refused_at_its_last_action_for_its_reason(path):
    [failure] = verify(path).failures
    assert failure.action == len(tomllib.loads(path.read_text())["actions"]) - 1
    assert REASONS[path.stem] in failure.reason


@pytest.mark.slow
def test_the_published_pluribus_hands_pass():
    given = os.environ.get("YOKOHAMA_PLURIBUS")
    path = Path(given) if given else next(ROOT.parent.glob("*/hands/pluribus.phhs"), None)
    if not path:
        pytest.skip("the Pluribus hands are not ours to ship: set YOKOHAMA_PLURIBUS to a copy")
    assert verify(path).passed == 10_000


def check(actions, finishing=None, deal="AsAh KsKh 2c7d", **fields):
    holes = [f"d dh p{i} {cards}" for i, cards in enumerate(deal.split(), 1)]
    fields = {
        "variant": "'NT'",
        "antes": [0] * len(holes),
        "blinds_or_straddles": [1, 2],
        "min_bet": 2,
        "starting_stacks": [100] * len(holes),
        "actions": holes + actions.split(","),
    } | fields
    if finishing:
        fields["finishing_stacks"] = finishing
    Path("hand.phh").write_text("\n".join(f"{key} = {value}" for key, value in fields.items()))
    return [failure.reason for failure in verify("hand.phh").failures]


BOARD = "d db 3h8sTc,d db 4d,d db Jd"
SHOVE = "p3 f,p1 cbr 100,p2 cc"


@pytest.mark.parametrize(
    ("actions", "finishing", "fields"),
    [
        ("p3 f # weak,# a note,,p1 f", [99, 101, 100], {}),
        (
            "p3 cbr 0.25,p1 f,p2 f",
            [99.95, 99.9, 100.15],
            {"blinds_or_straddles": [0.05, 0.1], "min_bet": 0.1},
        ),
        (f"{SHOVE},{BOARD},p1 sm,p2 sm KsKh", [0, 200, 100], {}),
        (f"{SHOVE},p1 sm AsAh,p2 sm -,{BOARD}", [200, 0, 100], {"deal": "???? KsKh ????"}),
        (f"{SHOVE},{BOARD},p2 sm KsKh", [0, 200, 100], {"deal": "???? ???? ????"}),
        (f"{SHOVE},{BOARD}", [0, 200, 100], {"deal": "???? ???? ????"}),
        ("p3 f,p1 f,p2 sm KsKh", [99, 101, 100], {}),
        (
            f"p3 cc,p1 f,p2 cc,{BOARD}",
            [99, 96, 7],
            {"deal": "KsKh 2c7d AsAh", "antes": [0, 2, 0], "starting_stacks": [100, 100, 2]},
        ),
        ("p1 f,p2 cc,p3 cbr 8,p2 f", [99, 96, 105], {"blinds_or_straddles": [1, 2, 4]}),
        ("p2 f", [101, 99], {"deal": "AsAh KsKh", "antes": [0, 2]}),
        ("p3 cbr 6,p1 f,p2 f", "[inf, 98, inf]", {"starting_stacks": "[inf, 100, inf]"}),
        ("p3 cbr 6", None, {}),
    ],
    ids=[
        "comments",
        "decimals",
        "muck",
        "revealed",
        "unshown",
        "all-unknown",
        "winner-shows",
        "big-blind-ante",
        "straddle",
        "heads-up-ante",
        "unknown-stacks",
        "unfinished",
    ],
)
def test_what_real_files_hold(actions, finishing, fields):
    assert check(actions, finishing, **fields) == []


@pytest.mark.parametrize(
    ("actions", "finishing", "fields", "reason"),
    [
        (f"{SHOVE},{BOARD}", [0, 200, 100], {}, "the rules give [200, 0, 100]"),
        (f"{SHOVE},{BOARD}", [0, 100, 200], {"deal": "???? ???? ????"}, "finishing_stacks"),
        ("p3 cbr 6", [99, 98, 103], {}, "stop before"),
        ("p3 cbr 2.5", None, {}, "2.5 is below the minimum of 4"),
        ("p3 cbr 2", None, {}, "no raise"),
        ("p3 sm 2c7d", None, {}, "before the betting is over"),
        (f"{SHOVE},p1 sm AsAd", None, {}, "not dealt"),
        (f"{SHOVE},d db 3h8s", None, {}, "takes 3"),
        ("p3 f,p1 f,p2 cc", None, {}, "closed"),
        ("p9 f", None, {}, "no player"),
        ("p3 jump", None, {}, "not an action"),
        ("p3 f", None, {"min_bet": "'two'"}, "must hold numbers"),
    ],
)
def test_what_is_wrong_is_named(actions, finishing, fields, reason):
    [found] = check(actions, finishing, **fields)
    assert reason in found


def test_another_variant_is_unsupported_not_wrong():
    assert check("p1 sd", variant="'F2L3D'") == []
    assert "unsupported" in refusal("verify", "hand.phh")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(encoding):
    Path("w.phhs").write_text((HANDS / "legal.phhs").read_text(), encoding, newline="\r\n")
    assert verify("w.phhs").passed == 37


@pytest.mark.parametrize(
    ("data", "reason"), [(b"", "no hands"), (b"[1]\na=1\n[2]\nb=", "TOML"), (b"\xff\0", "UTF-8")]
)
def test_a_file_that_is_not_phh_is_bad_input(data, reason):
    Path("bad.phhs").write_bytes(data)
    with pytest.raises(InputError, match=reason):
        verify("bad.phhs")


def test_a_failure_exits_with_1():
    done = yokohama("verify", HANDS / "illegal/out-of-turn.phh", status=1)
    assert "action 4" in done.stdout


def test_unknown_hands_may_share_a_side_pot_in_any_way():
    actions = f"p3 cbr 10,p1 cbr 100,p2 cc,{BOARD}"
    fields = {"deal": "???? ???? AsAh", "starting_stacks": [100, 100, 10]}
    assert check(actions, [0, 180, 30], **fields) == []
    assert check(actions, [0, 210, 0], **fields) != []
    assert check("p3 cbr 6", "[inf, inf, inf]", starting_stacks="[inf, inf, inf]") == []


STOLEN = "p3 cbr 10,p1 f,p2 cc,d db 3h8sTc,p2 cbr 15,p3 f"  # p2 wins 21
CHOPPED = f"{SHOVE},{BOARD}"


@pytest.mark.parametrize(
    ("actions", "deal", "finishing", "winnings", "rake"),
    [
        (STOLEN, "AsAh KsKh 2c7d", [99, 110.25, 90], [0, 20.25, 0], 0.75),
        (STOLEN, "AsAh KsKh 2c7d", [99, 111, 90], [0, 21, 0], 0),
        (CHOPPED, "AsKh AdKc 2c7d", [98.5, 98.5, 100], [98.5, 98.5, 0], 3),
        (CHOPPED, "???? ???? ????", [0, 196, 100], [0, 196, 0], 4),
    ],
)
def test_a_rake_that_the_winnings_show_passes(actions, deal, finishing, winnings, rake):
    assert check(actions, finishing, deal, winnings=winnings) == []
    assert as_json("verify", "hand.phh").get("rake", 0) == rake
    assert (f"a rake of {rake}," in yokohama("verify", "hand.phh").stdout) == bool(rake)


@pytest.mark.parametrize(
    ("actions", "deal", "finishing", "winnings"),
    [
        (STOLEN, "AsAh KsKh 2c7d", [99, 90, 110], [0, 0, 20]),
        (STOLEN, "AsAh KsKh 2c7d", [98, 111, 90], [0, 21, 0]),
        (STOLEN, "AsAh KsKh 2c7d", [99, 112, 90], [0, 22, 0]),
        (STOLEN, "AsAh KsKh 2c7d", [99, 109, 90], [0, 20, 0]),
        (CHOPPED, "AsKh AdKc 2c7d", [97, 0, 100], [97, 0, 0]),
        (CHOPPED, "???? ???? ????", [150, 150, 100], [150, 150, 0]),
    ],
)
def test_rake_excuses_no_other_difference(actions, deal, finishing, winnings):
    assert check(actions, finishing, deal, winnings=winnings)


@pytest.mark.parametrize("fields", [{"finishing": [99, 110.5, 90]}, {"winnings": [0, 20.5, 0]}])
def test_the_stacks_or_the_winnings_alone_can_show_a_rake(fields):
    assert check(STOLEN, **fields) == [] and verify("hand.phh").rake == 0.5


def test_a_wrong_payout_does_not_pass_for_a_rake():
    assert check(STOLEN, [99, 100, 90]) and check(CHOPPED, [100, 90, 100], "AsKh AdKc 2c7d")
    assert check(CHOPPED, [96, 95, 100], "AsKh AdKc 2c7d") == []


@pytest.mark.parametrize("finishing", [None, [99, 111, 90]])
@pytest.mark.parametrize("winnings", [[0, 22, 0], [0, 0, 21], [0, 0, 0], [-1, 22, 0]])
def test_winnings_that_cannot_be_are_refused(finishing, winnings):
    assert "cannot be" in check(STOLEN, finishing, winnings=winnings)[0]


def test_a_stored_run_is_named_and_one_hand_is_exported_in_the_form_for_one():
    yokohama("match", "rock", "mixer", "--hands", 1, "--no-duplicate", "--out", "one")
    yokohama("match", "rock", "mixer", "--hands", 2, "--out", "two")
    assert "yokohama export one --format phh" in refusal("verify", "one")
    assert "write x.phhs" in refusal("export", "two", "--format", "phh", "-o", "x.phh")
    assert not Path("x.phh").exists()
    yokohama("export", "one", "--format", "phh", "-o", "x.phh")
    assert tomllib.loads(Path("x.phh").read_text())["variant"] == "NT" and verify("x.phh").passed


def test_the_published_limit_and_omaha_hands_pass():
    path = next(ROOT.parent.glob("*/hands/limit-and-omaha.phhs"), None)
    if not path:
        pytest.skip("these hands of the 2023 World Series are not ours to ship")
    assert verify(path).passed == 14


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("# a match\nSTATE:7:f:2c3d|AhAs:50|-50:Left|Right\n", "an ACPC log"),
        ("MATCHSTATE:1:4:r250:|JdJc\n", "an ACPC log"),
        ("\nPokerStars Zoom Hand #42: Hold'em No Limit ($5/$10)\n", "a PokerStars history"),
        ("Full Tilt Poker Game #9: Table Elm\n", "a Full Tilt history"),
    ],
)
def test_another_format_is_named_with_its_converter(text, name):
    from pokerkit import HandHistory

    Path("hands.txt").write_text(text)
    line = refusal("verify", "hands.txt")
    assert f"is {name}, not PHH" in line
    assert hasattr(HandHistory, line.split("HandHistory.")[1].split()[0])


def test_a_small_file_takes_little_memory():
    tracemalloc.start()
    try:
        assert check("p3 f,p1 f") == []
        assert tracemalloc.get_traced_memory()[1] < 50 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("stack", "passes"), [(10**15, True), ("inf", True), (10**15 + 1, False)])
def test_a_stack_has_a_limit_and_a_blind_has_none(stack, passes):
    Path("big.phh").write_text(f"""
variant = "NT"
antes = [0, 0]
blinds_or_straddles = [1, {9 * 10**17}]
min_bet = 2
starting_stacks = [50, {stack}]
actions = ["d dh p1 AhAd", "d dh p2 2c7d", "p2 f"]
""")
    assert verify("big.phh").passed == passes
