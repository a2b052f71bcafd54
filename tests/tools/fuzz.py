"""Coverage-guided fuzzing of our parsers: fuzz.py TARGET -max_total_time=180 (needs atheris).

Anything but one of our own errors is a finding.
"""

import sys
from contextlib import suppress
from pathlib import Path

import atheris
import msgspec

# First, or its import hook would come before atheris's and hide the source of compiled modules.
import yokohama  # noqa: F401

with atheris.instrument_imports(include=["yokohama"]):
    from yokohama import Fold, InputError, Range, best_hand, equities, equity, parse_cards, showdown
    from yokohama.bots.adapters import acpc, mit
    from yokohama.bots.adapters.acpc_game import parse_game
    from yokohama.bots.registry import find_spec
    from yokohama.bots.typed import read_grid, read_sets, split_name
    from yokohama.experiments.config import parse_config
    from yokohama.guard.wire import read_move, write_move
    from yokohama.live.messages import HandUpdate, PlayerMove, Turn, decode, encode
    from yokohama.live.web.contest_moves import contest_move
    from yokohama.live.web.room_moves import read_frame, room_move
    from yokohama.messages.answers import Substitute, copy_move
    from yokohama.records.phh.reader import tables_in
    from yokohama.records.phh.verify import check_hand
    from yokohama.testing import assert_legal, spot_after

ROOT = Path(__file__).parents[2]
SPOT = spot_after("", "2c 3c 4c 5c 7d", variant="draw")
TURN = {"id": "", "seat": 0, "timeout": 1, "ends": 1, "min_bet": 2, "max_bet": 198}
VIEW = {"setup": SPOT.setup, "history": SPOT.history, "street": "hole", "cards": [SPOT.cards]}
HAND = HandUpdate(lease="", engine="", keys=[], board=(), **VIEW)
SPOTS = [
    spot_after("raise 6", "AhKh", purses=[200, 200]),
    spot_after("all-in", "AhKh", purses=[200, 200]),
    spot_after("call, check", "AhKh", "2c 3c 4c", purses=[200, 200], betting="limit"),
]
GAME = """GAMEDEF
nolimit
numPlayers = 2
numRounds = 4
stack = 20000 20000
blind = 100 50
firstPlayer = 2 1 1 1
numSuits = 4
numRanks = 13
numHoleCards = 2
numBoardCards = 0 3 1 1
END GAMEDEF
"""


def cards(text):
    with suppress(InputError):
        parse_cards(text)
    board, *hands = text.split("|")
    str(showdown(*hands, board=board))


def ranges(text):
    found = Range(text)
    assert Range(str(found)) == found


def equity_of(text):
    own, board, dead, *against = (text + "||").split("|")
    against = [each for each in against if each] or len(text) % 26
    with suppress(InputError):
        best_hand(own, board)
    assert 0 <= equity(own, board, against, dead=dead, samples=1 + len(text) % 40) <= 1
    assert all(0 <= e <= 1 for e in equities(own, board, against, dead=dead, samples=2).values())


def phh(text):
    for _, fields in tables_in([text], "x"):
        if isinstance(fields, dict):
            check_hand(fields)


def wire(text):
    frame = read_frame(text)
    with suppress(ValueError):
        copy_move(read_move(frame.get("answer")))
    for turn in Turn(**TURN, can_raise=True), Turn(**TURN, drawing=True):
        action, _, parameters = text.partition(" ")
        for move in room_move(HAND, turn, frame), contest_move(HAND, turn, action, parameters):
            sent = encode(PlayerMove("", "", "", write_move(copy_move(move))))
            copy_move(read_move(decode(sent).move))


def typed(text):
    """It finds a BOT, and never loads or starts it."""
    for read in read_sets, read_grid:
        with suppress(InputError):
            read(text.split("\n"))
    find_spec(split_name(text)[1])


def replies(text):
    """Whatever a program answers is played as a legal move."""
    for spot in SPOTS:
        for move in acpc.read_move(text, spot), mit.read_move(text, spot, Fold()):
            assert_legal(move.instead if isinstance(move, Substitute) else move, spot)


def services(text):
    with suppress(msgspec.DecodeError, RecursionError):
        encode(decode(text.encode()))


TARGETS = {
    "typed": (
        typed,
        ["new=shark", "a.bluff=[0.1, true]", "acpc:--in=. ./a 'b c'", "mit:~", "x.py:A"],
    ),
    "game": (parse_game, [GAME, GAME.replace("nolimit", "limit\nraiseSize = 100 100 200 200")]),
    "replies": (replies, ["r40", "R 40", "c", "K"]),
    "services": (services, [encode(PlayerMove("a", "b", "c", ["bet", 5])).decode()]),
    "cards": (cards, ["2c3c4c|Ah Kh|10d,9♠", "|77377|KK2K2"]),
    "ranges": (
        ranges,
        ["QQ+, AKs, A2s-A5s, T9o-65o, AhKh any", "AK:0.5 0.25(JJ) [50]TT,99[/50] 15% 22 - 66"],
    ),
    "equity": (
        equity_of,
        [
            "AhKh|Qh Jh 2c|3d|QQ+|any|JJ:1e-300",
            "QQ+||AsAd|TT+",
            "AA|2c3c4c5c6c||AA|AA",
            "7h2c",
            "QQ+|2c7d9h3s4d|Ac|QhQd,KK:1e-14,JJ:1e-15",
        ],
    ),
    "phh": (phh, (ROOT / "tests/records/hands/legal.phhs").read_text().split("\n\n")),
    "config": (
        lambda text: parse_config(text, Path("x")),
        [path.read_text() for path in ROOT.glob("config/*.toml")],
    ),
    "wire": (
        wire,
        [
            '{"message_type":"bet","bet":50.0,"answer":["discard",["Ah"]]}',
            "replacement 125",
            "bet 5",
        ],
    ),
}
target, seeds = TARGETS[sys.argv[1]]


def attempt(data):
    with suppress(InputError):
        target(data.decode(errors="replace"))


corpus = Path(f"corpus-{sys.argv[1]}")
corpus.mkdir(exist_ok=True)
for number, seed in enumerate(seeds):
    (corpus / str(number)).write_text(seed)
atheris.Setup([sys.argv[0], str(corpus), "-timeout=10", *sys.argv[2:]], attempt)
atheris.Fuzz()
