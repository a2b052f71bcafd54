"""A spot in words, and the move that a reply states."""

import random
import re

import pytest

from yokohama import AllIn, Bet, Call, Check, Discard, Fold, Player, new_hand, run_match
from yokohama.poker.structures import STRUCTURES
from yokohama.poker.variants import VARIANTS


def after(*moves, **table):
    hand = new_hand(seed=1, **table)
    for move in moves:
        hand.apply(move)
    return hand.spot()


FACING = after(Bet(200), purses=20_000, blinds=(50, 100))  # 100 to call, and a pot of 300
OPEN = after(Call(), Check(), purses=20_000, blinds=(50, 100))
LIMIT = after(betting="limit")
DRAW = after(Check(), Check(), variant="draw", cards=["As Ah Td 7c 2c", None])

STATED = {
    Call(): [
        "**Call**",
        "CALL",
        "call 100",
        "[call]",
        "Call.\r\n",
        "Call()",
        "1. Call",
        "Calling.",
        "I\u2019ll just call here.",
        "I'm going to call your raise to 200.",
        "I call the all-in",
        "Fold? No. Call.",
        "I won't fold. I call.",
        "I call. I won't fold.",
        "I call, not fold",
        "I could fold or raise to 600, but I'll call.",
        "I'd rather not raise, so call.",
        "Facing a raise, I call.",
        "I call. Folding would be too weak, and a raise only makes worse hands fold.",
        "I call, and if he bets again I fold.",
        "I call. If he bets the flop, I'll fold.",
        "I call to see if the flop helps.",
        "I call. I bet he is bluffing.",
        "I fold. Wait, actually, I call.",
        "All in all, calling is best.",
        "Call - the pot odds are good.",
        "The best move here is to call.",
        "Action: call\nReasoning: I would fold to a bigger bet.",
        "### Final Answer\n\n**Call**",
        "**Decision:** Call (100 chips)",
        "Options:\n- Fold\n- Call\n- Raise to 600\n\nMy move: call",
        "I call.\n\nAlso considered:\n- Fold: too tight\n- Raise to 600: too thin",
        "<think>I fold. Or I raise to 600.</think>\nCall",
        "I should fold.</think>call",
        "<answer>call</answer>",
        "The final answer is $\\boxed{\\text{call}}$",
        '{"action": "call", "amount": 100, "reason": "I fold {later}. I raise to 900."}',
        "~~Fold~~ Call",
        "I call.\n\nAlternatively, fold.",
        "Don't fold, call!",
        "That said, I call instead of folding. Raising is not the best play.",
        '{"opponent": {"action": "raise", "amount": 200}, "action": "call"}',
        "I call now. On the turn I will fold.",
        "I call. In the worst case, I fold.",
        "I considered a raise to 600 but decided to call.",
        '{"action": "call", "amount": 8, "flop": {"bet": 2}, "tu',
        "Option 1: Fold. Bad.\nOption 2: Call. Fine.\n\nFinal decision: Call",
        "1. Hand: good\n2. Decision: call",
        "Action: fold\nWait, the odds are good.\nAction: call",
        "I call. After the flop I will check.",
        "Call. No need to panic and fold.",
        "I'll play it safe and call.",
        "I'll call, but I'll be careful.",
        "Based on the odds I will call.",
        "[THINK]I fold.[/THINK]Call",
        'Here is my move: {"action": "call"}',
    ],
    Fold(): [
        '{"action": "fold"}',
        "{'move': 'FOLD', 'amount': None}",
        "I can't call, so I fold.",
        "I don't think I should call. I fold.",
        "He raises to 200. I fold my hand.",
        "I would fold.",
        "You should fold because the hand is weak.",
        "Opponent: raise to 200\nAction: fold",
        "Action: fold\n\nReason: I need to call 100 to see the flop, and my hand is trash.",
    ],
    Bet(600): [
        "I'll raise to 600.",
        "[bet 600]",
        "Raise(600)",
        "<action>raise</action><amount>600</amount>",
        "raise 600",
        "raise_to 600",
        "Raise: 600",
        "raise by 400",
        "raise by 400, making it 600",
        "Raise (to 600)",
        "I raise 400 more.",
        "I'll raise you 400.",
        "Action: raise to 600. Weak hands will miss and fold.",
        "I raise by 400 to 600",
        "I raise by 400, for a total of 600.",
        "I raise from 200 to 600",
        "I re-raise to **$600** for value.",
        "3-bet to 6bb",
        "raise to 6 big blinds (600 chips)",
        "raise by 4 BB",
        "I make it 600",
        "raise to 0.6k",
        "I raise the pot",
        "I'll raise to 600 to build the pot. This raise makes weak hands fold.",
        "Action: raise\nAmount: 600",
        'Sure:\n```json\n{\n  "reasoning": "Call?",\n"action": "raise",\n  "amount": 600\n}\n```',
        '{"action": {"type": "raise", "amount": 600.0}}',
        '{"action": "raise", "raise_by": 400}',
        '{"action": "raise_to", "amount": "600"}',
        '{"action": "raise", "amount_bb": 6}',
    ],
    Bet(1500): ["I raise to 1,500.", "raise to 1.5k", '{"action": "bet", "amount": "1,500"}'],
    Bet(300): ["min-raise", "I raise the minimum."],
    Bet(250): ["raise to 2.5bb"],  # too small, which the table says
    AllIn(): ["All-in!", "I'm all in", "I shove.", '{"action": "all_in"}', "I raise all-in"],
    Check(): ["I check"],
}
UNCLEAR = [
    *(None, "", "  ", "asdf", "600", "The cat recalled a folder.", "{", '{"amount": 600}'),
    *("I don't fold", "Do not call.", "Never fold!", "I will not be raising to 600", "No call"),
    *("Call or fold", "I call or fold.", "check/fold", "I check-raise to 600", "[fold] [call]"),
    *("Should I call?", "Call?", "Maybe I call", "I might fold", "I could raise to 600"),
    *("If he raises, I fold.", "I fold if he raises", "I call, unless he has aces."),
    *("I raise", "I raise a lot", "I raise to 600 or 800", "raise to 600-800", "raise 3x"),
    *("raise to 600 (or 800)", "raise to 600, 700 or 800", "raise 400 (to 600)"),
    *("raise 400, making it 600", "I raise 400 chips, bringing my total to 600."),
    *("raise to 1.500", "raise to 1 500", "raise to 1,5", "raise to 600.5", "raise to -600"),
    *("raise to 200", "raise by 400 to 900", "raise to six hundred", "raise to " + "9" * 5000),
    *("I call. Wait, no.", "I call. Actually, a fold is wiser.", "I call. No, I won't call."),
    *("I call. I raise a bit.", "I should fold. But the odds justify a call."),
    *("He will fold.", "He thinks I will fold.", "Opponent's action: call", "Alice: fold"),
    *("He may check, and then fold.", "Let me check the odds.", "I bet he has it."),
    *("- fold\n- call 100\n- raise to 600", "Fold\nCall", "Legal moves: fold, call, all-in"),
    *("Fold: too weak.", "Folding is bad.", "Action: call. I would fold with worse."),
    *("<think>I call.", "<think>I call.</think>", '{"action": "raise", "amount": 60'),
    *('{"fold": 0.2, "call": 0.8}', '{"options": [{"action": "fold"}, {"action": "call"}]}'),
    *("I call. Against a shove, I fold.", "I fold. Maybe I call.", "I check my cards."),
    "I should fold. But when the odds are this good, I call.",
    'He said "I fold".',
    *("Option 1: Fold\nOption 2: Call", "### Fold\nIt is safe.\n### Call\nIt needs"),
    *("Action: call\nSecond choice: fold", "Action: call (70%), raise to 600 (30%)"),
    *("I call. On a bad flop, I fold.", "Action: raise to 600\nWhat if he shoves? I fold."),
    *("I could play it safe and fold.", "It is unlikely that I will fold.", "I need to call 100."),
    *("I would call, but the price is too high.", "I want to go all-in, but my hand is weak."),
    *("raise 400 (600 in total)", "I raise to 600. Sorry, I meant 800.", "raise to 600 (all-in)"),
    *('End with your move, as in "Action: call".', "Let's check: the pot is 300."),
    *("Pot: 300\nBet: 400", '{"action": "raise", "amount": 400, "total_bet": 600}'),
    *('{"action": "raise", "pot": {"size": 900}}', '{"action": "raise", "amount": 300 * 2}'),
    '{"action": "call"}\nTo fold I would send {"action": "fold"}',
    FACING.describe(),
]


def test_a_reply_gives_the_last_move_that_it_states():
    expected = {text: move for move, texts in STATED.items() for text in texts}
    assert {text: FACING.parse_move(text) for text in expected} == expected


def test_an_unclear_reply_gives_a_reason_and_no_move():
    assert {text: move for text in UNCLEAR if (move := FACING.parse_move(text))} == {}
    assert "least total is 300" in FACING.parse_move("raise to 200").reason


@pytest.mark.parametrize(
    ("spot", "text", "move"),
    [
        (OPEN, "[bet 100]", Bet(100)),
        (OPEN, "I bet half the pot.", Bet(100)),
        (OPEN, "Bet 75% of the pot", Bet(150)),
        (OPEN, "bet 2/3 pot", Bet(133)),
        (OPEN, "On the flop I check back.", Check()),
        (LIMIT, "I raise.", Bet(4)),
        (LIMIT, "raise 2", Bet(4)),
        (LIMIT, "raise to 2", None),
        (DRAW, "I stand pat.", Discard()),
        (DRAW, '{"action": "discard", "cards": []}', Discard()),
        (DRAW, '{"action": "discard", "cards": ["7c", "2c"]}', Discard(("7c", "2c"))),
        (DRAW, "I discard 2♣, 7♣ and 10♦.", Discard(("Td", "7c", "2c"))),
        (DRAW, "Discard the seven of clubs and the 2 of clubs", Discard(("7c", "2c"))),
        (DRAW, "I discard 2c as it is low.", Discard(("2c",))),
        (DRAW, "I keep As Ah and discard Td 7c 2c.", Discard(("Td", "7c", "2c"))),
        (DRAW, "I keep As Ah and discard 2c.", None),
        (DRAW, "I discard 2c and the seven.", None),
        (DRAW, "I discard 2c. I also discard 7c.", None),
        (DRAW, "I discard 2c. I discard 7c.", None),
        (DRAW, "I discard 7c as well as 2c.", None),
        (DRAW, "I keep all but the 2c", None),
        (DRAW, "I keep As Ah and draw two.", None),
        (DRAW, "I discard three cards", None),
        (DRAW, "discard Kh", None),
        (DRAW, "I bet 10", None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_amounts_and_cards_are_read_at_their_spot(spot, text, move):
    assert (spot.parse_move(text) or None) == move


@pytest.mark.parametrize(
    "piece", ["{", '{"a": ', '"', " ", "\n", "9", "<think></think>", "a:", "*"]
)
def test_a_huge_reply_is_read(piece):
    """Work that grew with the square of the length would pass the test's time limit."""
    assert FACING.parse_move("I call.\n" + piece * (100_000 // len(piece))) == Call()


@pytest.mark.parametrize("betting", STRUCTURES)
@pytest.mark.parametrize("variant", VARIANTS)
def test_every_move_that_is_described_can_be_parsed_and_played(variant, betting):
    rng = random.Random(0)
    for seed in range(8):
        hand = new_hand(purses=[9, 30, 200], variant=variant, betting=betting, seed=seed)
        while not hand.is_over:
            spot = hand.spot()
            told, _, legal = spot.describe().partition("The legal moves are:\n")
            assert f"Pot: {spot.pot}\n" in told
            seen = {*spot.cards, *spot.board, *(getattr(spot, "_dealt", None) or ())}
            if variant not in ("kuhn", "leduc"):  # whose whole deck is listed
                assert set(re.findall(r"\b[2-9TJQKA][cdhs]\b", told)) == seen | {"Th"}
            legal = re.sub(r"N, .* from (\d+) to (\d+)", r"\1\n- raise to \2", legal)
            lines = re.sub("CARDS.*", spot.cards[0], legal).split("\n")
            moves = [spot.parse_move(line) for line in lines]
            for move in moves:
                hand.copy().apply(move)
            assert (len(moves) > 2) == getattr(spot, "can_raise", True)
            hand.apply(rng.choice(moves[1:]))


def test_a_spot_in_words():
    table = {"purses": [6, 50, 90], "cards": [None, None, "As Kd"], "board": "2c 7d Jh"}
    assert after(Bet(6), Call(), Call(), Bet(10), **table).describe().split("\n\n")[1:] == [
        "Players, clockwise, ending with the dealer:\n"
        '- SB ("P1"): 0 chips left, all-in\n'
        '- BB ("P2"): 34 chips left, 10 in on this street\n'
        "- BTN (you): 84 chips left",
        "Preflop: SB posts a blind of 1. BB posts a blind of 2. You raise to 6. "
        "SB calls 5 (all-in). BB calls 4.\nFlop (2c 7d Jh): BB bets 10.",
        "Your cards: As Kd\nBoard: 2c 7d Jh\nPot: 28\nThe main pot and the side pots: 18, 10\n"
        "It is your turn. The legal moves are:\n- fold\n- call 10\n"
        "- raise to N, where N is your total for this street, from 20 to 84\n- all-in",
    ]


def test_a_bot_is_asked_again_with_the_reason():
    class Mumbler(Player):
        def next_move(self, spot):
            is_again = "refused: the reply states no move" in spot.describe()
            return spot.parse_move("I call." if is_again else "Tough spot.")

    assert not run_match([Mumbler, "Caller"], hands=4).faults
