"""Nothing passes from one life to another, and what a life keeps is noticed."""

import functools
import os
import random
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from support.real_bots import MODES, bot, modes

import yokohama
from yokohama import Call, Entry, Fold, Player, run_comparison, run_match, run_sweep
from yokohama.testing import check_bot

# It folds cards that it has held before, so any state that reaches another life changes its score.
SEEN = """
import functools
from yokohama import Call, Fold, Player
import helper
SEEN = set()
def default(seen=set()): return seen
@functools.cache
def cached(): return set()
class B(Player):
    seen = set()
    def __init__(self, where="self", ranks=2):
        places = {"self": set(), "class": B.seen, "module": SEEN, "helper": helper.SEEN}
        self.held = (places | {"default": default(), "cache": cached()})[where]
        self.ranks = ranks
    def next_move(self, spot):
        key = tuple(card.rank for card in spot.cards[: self.ranks])
        is_new = spot.board or key not in self.held
        self.held.add(key)
        return Call() if is_new else Fold()
"""
PLACES = "self", "class", "module", "helper", "default", "cache"


def write_seen():
    Path("seen.py").write_text(SEEN)
    Path("helper.py").write_text("SEEN = set()")


def seen_score(where, **options):
    entry = Entry("seen.py", parameters={"where": where})
    result = run_match([entry, "maniac"], 200, seed=1, heat_size=20, **options)
    assert result["B"].remembers and not result.faults and "state passed" not in result.verdict
    return result["B"].bb_per_100, result["B"].ci95


@modes
def test_state_in_a_module_or_a_class_scores_as_state_on_self(mode):
    write_seen()
    places = PLACES if mode == "one worker" else PLACES[:3]
    assert {seen_score(where, **MODES[mode]) for where in places} == {seen_score("self", workers=1)}


def test_what_a_life_puts_in_the_environment_ends_with_it(monkeypatch):
    monkeypatch.setenv("SEEN_A", "the caller's")
    write_seen()
    Path("helper.py").write_text(
        "import os\n"
        "class Seen:\n"
        "    def __contains__(self, key): return 'SEEN' + repr(key) in os.environ\n"
        "    def add(self, key): os.environ['SEEN' + repr(key)] = os.environ['SEEN_A'] = '1'\n"
        "SEEN = Seen()"
    )
    assert seen_score("helper", workers=1) == seen_score("self", workers=1)
    assert {k: v for k, v in os.environ.items() if "SEEN" in k} == {"SEEN_A": "the caller's"}


def test_versions_and_settings_share_nothing():
    write_seen()
    module, own = (Entry("seen.py", w, parameters={"where": w}) for w in ("module", "self"))
    assert run_comparison(module, own, ["maniac"], 200, seed=1, heat_size=20).difference == 0

    def scores(entry):
        result = run_sweep(entry, {"ranks": [1, 2]}, ["maniac"], 100, seed=1, heat_size=10)
        return [(each.name, each.bb_per_100) for each in result.standings]

    assert scores(module) == scores(own)


@pytest.mark.parametrize(
    ("top", "body", "move", "remembers"),
    [
        ("", "", "self.rng.choice([Call(), Fold()])", False),
        ("import random", "", "random.choice([Call(), Fold()])", False),
        ("TABLE = {1: [2]}", "def __init__(self): self.table = dict(TABLE)", "Call()", False),
        ("", "", "self.log.info('hm') or Call()", False),
        ("", "", "__import__('colorsys') and Call()", False),
        ("", "def __init__(self): self.style = self.rng.random()", "Call()", True),
        ("import random\nSTYLE = random.random()", "", "Call()", True),
        ("", "def __init__(self): self.style = os.urandom(8)", "Call()", True),
        ("import numpy\nSTYLE = numpy.random.rand()", "", "Call()", True),
        ("import numpy\nN = numpy.zeros(3)", "", "N.__iadd__(1) is N and Call()", True),
        ("import itertools\nN = itertools.count(1)", "", "next(N) and Call()", True),
        ("N = (n for n in range(1, 999))", "", "next(N) and Call()", True),
        ("", "def on_stop_round(self, n): self.tilt = n.net < 0", "Call()", True),
        ("__seen = []\ndef note(): __seen.append(1)", "", "note() or Call()", True),
        ("from sys import stderr", "", "Call()", False),
        ("N = []", "stateless = True", "N.append(1) or Call()", False),
    ],
)
@pytest.mark.parametrize("isolate", [False, True])
def test_who_remembers(top, body, move, remembers, isolate):
    Path("b.py").write_text(bot(move, top, body))
    result = run_match(["b.py", "caller"], 20, seed=1, isolate=isolate)
    assert not result.faults
    assert (bool(result["B"].remembers), bool(result["Caller"].remembers)) == (remembers, False)


COUNTS = []


class InAClass(Player):
    hands = 0

    def next_move(self, spot):
        InAClass.hands += 1
        return Call()


class InAGlobal(Player):
    def next_move(self, spot):
        COUNTS.append(1)
        return Call()


@functools.cache
def strength(cards):
    return len(cards)


class InACache(Player):
    def next_move(self, spot):
        return strength(spot.cards) and Call()


class Promises(InACache):
    stateless = True


@pytest.mark.parametrize(
    ("cls", "cause"),
    [
        (InAClass, "the class attribute InAClass.hands"),
        (InAGlobal, "the global COUNTS"),
        (InACache, "the cache of strength()"),
    ],
)
def test_a_class_whose_state_outlasts_a_life_gets_no_verdict(cls, cause):
    result = run_match([cls, "shark"], 3000, seed=1, heat_size=100, workers=1)
    assert result.finished and result.winner is None
    assert cause in result.verdict and "stateless = True" in result.verdict


def test_the_promise_of_stateless_gives_the_verdict_back():
    assert run_match([Promises, "shark"], 3000, seed=1, workers=1).winner == "Shark"


@pytest.mark.parametrize("workers", [1, 2])
def test_state_in_a_file_gets_no_verdict_but_a_log_does(workers):
    log = "def on_stop(self): open(HERE / 'notes', 'a').write('x')"
    reads = "NOTES = (HERE / 'notes').exists() and (HERE / 'notes').read_text()"

    def verdict(top):
        Path("b.py").write_text(bot(top=top, body=log))
        return run_match(["b.py", "shark"], 3000, seed=1, workers=workers, heat_size=100).verdict

    assert verdict("").startswith("Shark beats")
    assert "B through the file notes" in verdict(reads)


def test_a_shared_result_is_made_once_and_again_when_its_file_changes():
    top = """
        import yokohama
        @yokohama.shared
        def chart():
            sys.made.append(1)
            return (HERE / "chart").read_text()
    """
    Path("b.py").write_text(bot("Call() if chart() == 'call' else Fold()", top))
    scores = []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "made", [], raising=False)
        for chart in "call", "folds":
            Path("chart").write_text(chart)
            result = run_match(["b.py", "maniac"], 40, seed=1, heat_size=2, workers=1)
            scores.append(result["B"].raw_bb_per_100)
            assert len(sys.made) == len(scores) and not result["B"].remembers
    assert scores[0] != scores[1]


def test_a_shared_result_that_is_changed_gets_no_verdict():
    top = "import yokohama\n@yokohama.shared\ndef notes(): return []"
    Path("b.py").write_text(bot("notes().append(1) or Call()", top))
    assert "the result of notes()" in run_match(["b.py", "shark"], 40, workers=1).verdict


def test_shared_takes_only_a_function():
    with pytest.raises(yokohama.InputError, match="marks a function"):
        yokohama.shared(dict)


def test_a_run_that_mostly_imports_says_so(capsys):
    Path("b.py").write_text(bot(top="import time\ntime.sleep(0.3)"))
    run_match(["b.py", "caller"], 8, heat_size=2, workers=1)
    assert capsys.readouterr().err.count("@yokohama.shared") == 1


def test_a_bot_that_shares_what_is_slow_is_not_told_to(capsys):
    top = """
        import time, yokohama
        class SlowToHash(dict):
            __module__ = "collections"
            def __reduce_ex__(self, _): return time.sleep(0.5) or "model"
        @yokohama.shared
        def load(): return SlowToHash()
    """
    Path("b.py").write_text(bot(top=top, body="def __init__(self): load()"))
    run_match(["b.py", "caller"], 8, heat_size=2, workers=1)
    assert "@yokohama.shared" not in capsys.readouterr().err


@pytest.mark.parametrize("draw", ["random.random()", "numpy.random.rand()"])
def test_global_generators_are_seeded_and_left_as_they_were(draw):
    Path("b.py").write_text(bot(f"Call() if {draw} < 0.7 else Fold()", "import random, numpy"))
    before = random.getstate(), np.random.get_state()[1].tolist()
    first, *others = (
        run_match(["b.py", "maniac"], 200, seed=1, heat_size=20, workers=n) for n in (1, 1, 2)
    )
    assert others == [first, first]
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before


class Tilts(Player):
    stateless = True
    lost = False

    def on_stop_round(self, notice):
        self.lost = notice.net < 0

    def next_move(self, spot):
        return Fold() if self.lost and spot.to_call else Call()


class Counts(Tilts):
    def next_move(self, spot):
        return self.rng.choice([Call(), spot.bet_pot(1)])


def test_check_holds_a_bot_to_its_promise():
    [problem] = check_bot(Tilts, 30).problems
    assert problem.kind == "not stateless" and "a fresh one plays Call()" in problem.detail
    assert not check_bot(Counts, 30).problems


FROM_SETTING = {
    "a method": ("", "self.top = top; self.chosen = self.load()"),
    "a closure": ("", "self.chosen = yokohama.shared(lambda: sys.made.append(1) or top)()"),
    "a global": (
        "@yokohama.shared\ndef load(): return sys.made.append(1) or read()\ndef read(): return TOP",
        "global TOP; TOP = top; self.chosen = load()",
    ),
    "an object of its own class": (
        "@dataclasses.dataclass(frozen=True)\nclass Config: top: int\n"
        "@yokohama.shared\ndef load(config): return sys.made.append(1) or config.top",
        "self.chosen = load(Config(top))",
    ),
}


@pytest.mark.parametrize("way", FROM_SETTING)
def test_a_shared_result_is_made_once_for_each_setting_that_it_depends_on(way, monkeypatch):
    top, made = FROM_SETTING[way]
    body = f"""
        def __init__(self, top=0): {made}; assert self.chosen == top
        @yokohama.shared
        def load(self): return sys.made.append(1) or self.read()
        def read(self): return self.top
    """
    Path("b.py").write_text(bot(top=f"import dataclasses, yokohama\n{top}", body=body))
    monkeypatch.setattr(sys, "made", [], raising=False)
    result = run_sweep("b.py", {"top": [1, 2]}, ["caller"], 8, seed=1, heat_size=2, workers=1)
    assert not result.faults and len(sys.made) == 2


@pytest.mark.parametrize("at_import", ["", "load()"])
@pytest.mark.parametrize(("act", "passes"), [("len(SEEN)", False), ("SEEN.append(1)", True)])
def test_a_shared_object_of_the_bots_own_class_is_watched_with_its_globals(act, passes, at_import):
    top = f"""
        import yokohama
        class Model:
            def __init__(self): self.weights = [1]
            def act(self): {act}
        @yokohama.shared
        def load(): return Model()
        {at_import}
        SEEN = []
    """
    Path("b.py").write_text(bot("load().act() or Call()", top))
    result = run_match(["b.py", "shark"], 40, workers=1)
    assert not result.faults and ("state passed" in result.verdict) == passes


def test_holding_a_shared_object_of_its_own_class_is_not_remembering():
    top = "import yokohama\nclass Model: pass\n@yokohama.shared\ndef load(): return Model()"
    Path("b.py").write_text(bot(top=top, body="def __init__(self): self.model = load()"))
    assert not run_match(["b.py", "caller"], 8, workers=1)["B"].remembers


@pytest.mark.parametrize(("step", "remembers"), [(0, False), (1, True)])
def test_a_tensor_counts_by_its_numbers_and_not_by_its_pickle(step, remembers, monkeypatch):
    class Tensor:
        """As much of PyTorch's as is used, since that is too large to need for a test."""

        is_leaf, grad = True, None

        def __init__(self):
            self.array = np.zeros(2)
            self.detach = self.to = self.contiguous = lambda *_, **__: self
            self.numpy = self.array.copy
            self.address = os.urandom(8)

    monkeypatch.setitem(sys.modules, "torch", SimpleNamespace(Tensor=Tensor))
    Tensor.__module__ = "torch"
    top = "import torch\nW = torch.Tensor()"
    Path("b.py").write_text(bot(f"[W.array.__iadd__({step}), Call()][1]", top))
    assert bool(run_match(["b.py", "caller"], 8, workers=1)["B"].remembers) == remembers


def test_enums_and_keys_in_a_shared_result_equal_those_of_every_life(monkeypatch):
    top = """
        import dataclasses, enum, yokohama
        class Act(enum.Enum): CALL = 1
        @dataclasses.dataclass(frozen=True)
        class Key: street: str
        @yokohama.shared
        def chart(): return sys.made.append(1) or {Key("hole"): Act.CALL}
    """
    Path("b.py").write_text(bot("chart()[Key('hole')] is Act.CALL and Call()", top))
    monkeypatch.setattr(sys, "made", [], raising=False)
    result = run_match(["b.py", "caller"], 8, heat_size=2, workers=1)
    assert not result.faults and not result["B"].remembers and len(sys.made) == 1
    assert "state passed" not in result.verdict


@pytest.mark.parametrize("isolate", [False, True])
def test_a_bot_that_keeps_its_state_in_a_file_of_its_own_remembers(isolate):
    def remembers(move):
        body = "def __init__(self): NOTES.write_text('')"
        Path("b.py").write_text(bot(f"[{move}, Call()][1]", "NOTES = HERE / 'notes'", body))
        result = run_match(["b.py", "caller"], 20, seed=1, isolate=isolate)
        assert not result.faults
        return result["B"].remembers

    assert remembers("NOTES.write_text(NOTES.read_text() + 'x')")
    assert not remembers("NOTES.read_text()") and not remembers("NOTES.write_text('x')")


def count():
    COUNTS.append(1)


class Counter:
    def __call__(self):
        COUNTS.append(1)


STRATEGIES = {"only": count}


class Dispatches(Player):
    def next_move(self, spot):
        return STRATEGIES["only"]() or Call()


class Holds(Player):
    def __init__(self, strategy):
        self.strategy = strategy

    def next_move(self, spot):
        return self.strategy() or Call()


@pytest.mark.parametrize(
    "given",
    [
        Dispatches,
        Holds(count),
        Holds(Counter()),
        Entry(Holds, parameters={"strategy": functools.partial(count)}),
    ],
)
def test_state_behind_a_function_that_a_bot_holds_gets_no_verdict(given):
    assert "the global COUNTS" in run_match([given, "shark"], 20, workers=1).verdict


class ImportsLate(Player):
    def next_move(self, spot):
        import late_notes

        return late_notes.SEEN.append(1) or Call()


def test_state_in_a_module_that_a_method_imports_gets_no_verdict(monkeypatch):
    Path("late_notes.py").write_text("SEEN = []")
    monkeypatch.syspath_prepend(Path.cwd())
    result = run_match([ImportsLate, "shark"], 2000, heat_size=50, workers=1)
    del sys.modules["late_notes"]
    assert "the global SEEN" in result.verdict
