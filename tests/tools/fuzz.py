"""Coverage-guided fuzzing of our parsers: fuzz.py TARGET -max_total_time=180 (needs atheris).

Anything but one of our own errors is a finding.
"""

import io
import json
import math
import shutil
import sys
import tempfile
import warnings
import zipfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import atheris
import msgspec
import numpy as np

# First, or its import hook would come before atheris's and hide the source of compiled modules.
import yokohama  # noqa: F401

with atheris.instrument_imports(include=["yokohama"]):
    from yokohama import Fold, InputError, Range, best_hand, equities, equity, parse_cards, showdown
    from yokohama.bots.adapters import acpc, mit
    from yokohama.bots.adapters.acpc_game import parse_game
    from yokohama.bots.registry import find_spec
    from yokohama.bots.submissions.opening import open_submission
    from yokohama.bots.typed import read_grid, read_sets, split_name
    from yokohama.experiments.config import parse_config
    from yokohama.guard.wire import read_move, write_move
    from yokohama.live.messages import HandUpdate, PlayerMove, Turn, decode, encode
    from yokohama.live.web.contest_moves import contest_move
    from yokohama.live.web.room_moves import read_frame, room_move
    from yokohama.messages.answers import Substitute, copy_move
    from yokohama.messages.replies import move_in  # noqa: F401
    from yokohama.records.phh.reader import tables_in
    from yokohama.records.phh.verify import check_hand
    from yokohama.solving import archive, soundness, summary  # noqa: F401
    from yokohama.solving.solve import solve
    from yokohama.solving.strategy import load_strategy, shipped, strategy_in
    from yokohama.solving.training import Training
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
HOLDEM = [
    spot_after(moves, "AhKh", board, purses=[20, 30])
    for moves, board in [
        ("", ""),
        ("raise 6", ""),
        ("call, check, bet 2", "2c 3c 4c"),
        ("call, check, check, check", "2c 3c 4c Qd"),
        ("call, check, check, check, check, check", "2c 3c 4c Qd As"),
        ("call, check, check, check, bet 2, call, bet 2, raise 5", "2c 3c 4c Qd As"),
    ]
]
ODD = [None, True, -1, 0, 1e-300, 0.5, 2**63, 10**400, 10**5000, math.inf, math.nan, "", "1", b"1"]
ODD += [[], [[]], {}, 1j, np.float32(1), np.array(1), np.ones((2, 2)), range(1, 10**12)]
BOT = "from yokohama import *\nclass A(Player):\n    def next_move(self, spot): return Call()\n"
CELLS = f"!pip install x\n%time a = 1\nif a:\n  %ls \\\n b\f%%writefile -a b.py\n{BOT}\f%%time\nx?"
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


def words(text):
    """A reply gives a move or a false one, at once."""
    for spot in *SPOTS, SPOT:
        move = spot.parse_move(text)
        assert repr(move) and (move or move.reason)


def submission(name, data):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_bytes(data)
        shutil.rmtree(open_submission(Path(folder, name), "").folder)


def zipped(text):
    """Members end with a form feed, and a member's first line is its name."""
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        for member in text.split("\f"):
            name, _, content = member.partition("\n")
            is_zip = name.endswith(".zip")
            packed = zipped(content.replace("\v", "\f")) if is_zip else content
            file.writestr(zipfile.ZipInfo(name or "x"), packed, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def archives(data):
    """A zip file's own bytes, or else the text of a sound one's members."""
    submission("a.zip", data if data[:2] == b"PK" else zipped(data[:900].decode(errors="replace")))


def notebook_of(text):
    cells = [{"cell_type": "code", "source": each} for each in text.split("\f")]
    return json.dumps({"cells": cells})


def notebooks(data):
    """A notebook's own bytes, or else the text of its cells."""
    is_whole = data[:1] == b"{"
    submission("a.ipynb", data if is_whole else notebook_of(data.decode(errors="replace")).encode())


@cache
def small_strategy():
    training = Training(3, "1", shipped().buckets)
    training.learn()
    return training.strategy().stored


def tiny_archive():
    archive.write(archive.archived("strategy", {}, {"a": np.arange(3)}), Path("npz"), False)
    return Path("npz").read_bytes()


def strategies(data):
    """A file's own bytes, or else edits to a strategy's arrays, as if its hash were made anew."""
    if data[:2] == b"PK":
        Path("npz").write_bytes(data)
        load_strategy(Path("npz"))
    take, stored = atheris.FuzzedDataProvider(data), small_strategy()
    arrays = dict(stored.arrays)
    for _ in range(take.ConsumeIntInRange(1, 3)):
        name, number = take.PickValueInList(sorted(arrays)), take.ConsumeInt(2)
        edit, array = take.ConsumeIntInRange(0, 9), np.atleast_1d(arrays[name]).copy()
        if edit > 4 and array.size:
            array.flat[take.ConsumeUInt(2) % array.size] = np.array(number % 300 - 9)
        kind = take.PickValueInList(["f4", "i8", ">i4", "u1", "?"])
        edits = [array[:number], array.T, array.astype(kind), array[..., None], array.sum()]
        arrays[name] = np.asarray(edits[edit]) if edit < 5 else array
    strategy = strategy_in(stored._replace(arrays=arrays), Path("npz"))
    for spot in HOLDEM:
        for move in strategy.mixes(spot, [spot.cards])[0]:
            assert_legal(move, spot)


def solves(data):
    take = atheris.FuzzedDataProvider(data)

    def pick(*usual):
        is_odd = take.ConsumeIntInRange(0, 15) == 15
        return take.PickValueInList(ODD if is_odd else list(usual))

    def sizes():
        return [pick(0.5, 1, 20, 0.3) for _ in range(take.ConsumeIntInRange(0, 2))]

    kinds = "AA", "AsAd", "QQ+,AK", "KK:1e-30,2c2d", "5%", "AhKh,AhQh", "72o:0", "T9s-54s", None
    pair = [pick(*kinds), pick(*kinds)]
    options = {"bets": pick(sizes()), "raises": pick(sizes()), "target": pick(1, 0.1, 0)}
    options |= {"threads": pick(1, 3, 64), "seconds": pick(0.02, 1e-9), "memory_mb": pick(4, 1)}
    if not isinstance(options["seconds"], float) or options["seconds"] > 1:
        options["target"] = 1  # or it would rightly take long
    if take.ConsumeBool():
        spot = take.PickValueInList(HOLDEM)
        for move in spot.solve(pick(pair, dict(enumerate(pair))), **options):
            assert_legal(move, spot)
        return
    board = pick("Td 9d 6h Qc 2s", "As Ad Ah Ac Kh", "Ah Kh Qh Jh Th", "Td 9d 6h Qc", "2c 2d 2h")
    chips = {name: pick(1, 2, 7, 200, 10**12) for name in ("pot", "purse")}
    solution = solve(board, pick(pair), progress=False, **chips, **options)
    assert math.isfinite(solution.value) and solution.exploitability >= 0 and str(solution)
    steps = "check", "call", "fold", "all-in", "bet 100", "As", "3c", "bet " + "9" * 5000
    point = solution.after(*[pick(*steps) for _ in range(take.ConsumeIntInRange(0, 4))])
    assert str(point) and point.mix()
    point.worth(pick("AsAd", "AhKh", "2c2d"))


MEMBERS = [
    f"a/bot.py\n{BOT}\fa/data.txt\n1\f__MACOSX/._a\n\fa/b/\n",
    f"a.PY.txt\n{BOT}\fb.ipynb\n{notebook_of(BOT)}",
    f"a.zip\nb\\c.ipynb.json\n{notebook_of(CELLS)}\vd.py\n\fv/pyvenv.cfg\n\fv/lib/a.py\n",
]
BINARY = {
    "archives": (archives, [*MEMBERS, *map(zipped, MEMBERS)]),
    "notebooks": (notebooks, [BOT, CELLS, notebook_of(CELLS)]),
    "strategies": (strategies, [tiny_archive(), "0" * 20]),
    "solves": (solves, ["\0" * 40, "\1" * 40]),
}
TARGETS = BINARY | {
    "words": (
        words,
        [
            "<think>fold?</think> I won't call, so I raise to 2.5 BB.\n**Action:** bet 1,000 chips",
            '```json\n{"action": "raise", "amount": 40, "cards": ["2c"]}\n``` Discard 2c and 3c',
            "Bet 3/4 pot, or 50% of the pot, 3x, raise by 1.5k, min-raise, all-in, stand pat",
        ],
    ),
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
        target(data if sys.argv[1] in BINARY else data.decode(errors="replace"))


warnings.filterwarnings("ignore", "Duplicate name")
warnings.simplefilter("error", RuntimeWarning)  # as NumPy gives for 0 / 0
corpus = Path(f"corpus-{sys.argv[1]}")
corpus.mkdir(exist_ok=True)
for number, seed in enumerate(seeds):
    (corpus / str(number)).write_bytes(seed.encode() if isinstance(seed, str) else seed)
atheris.Setup([sys.argv[0], str(corpus), "-timeout=10", *sys.argv[2:]], attempt)
atheris.Fuzz()
