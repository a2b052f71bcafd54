import random
import runpy
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from filelock import FileLock
from support.cli import as_json, refusal, yokohama
from support.commands import ROOT

from yokohama import Fold, InputError
from yokohama.poker.chance import Chance
from yokohama.solving import archive, clustering, training
from yokohama.solving.sampling import Sampler
from yokohama.solving.self_play import BATCH, deal
from yokohama.solving.strategy import load_strategy, shipped
from yokohama.testing import spot_after

OUT = Path("strategy.npz")


@pytest.fixture(autouse=True)
def _with_the_buckets_at_hand(monkeypatch):
    monkeypatch.setattr(clustering, "work_out", lambda step: shipped().buckets)


def train(out, batches, seed="1", progress=lambda *_: None):
    return training.train(out, 3, batches * BATCH, seed, progress)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    path = tmp_path_factory.mktemp("trained") / "strategy.npz"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(clustering, "work_out", lambda step: shipped().buckets)
        train(path, 3)
    return path


def test_it_learns_to_play_a_short_purse(trained):
    strategy = load_strategy(trained)
    facing = spot_after("raise 300", "Ah Kh", purses=(300, 300), blinds=(50, 100))
    good, bad = strategy.mixes(facing, [facing.cards, spot_after("", "3c 2d").cards])
    assert Fold() not in good and bad[Fold()] > 0.5


def test_stopping_anywhere_or_adding_deals_changes_nothing(trained, monkeypatch):
    def stop_at(*place):
        def progress(stage, done, _):
            if (stage, done) == place:
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            train(OUT, 2, progress=progress)

    stop_at("Training", 1)  # and that batch is lost
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    stop_at("Training", 1)
    assert not OUT.exists()
    train(OUT, 3)
    assert OUT.read_bytes() == trained.read_bytes()


def test_both_builds_learn_the_same_and_seeds_differ():
    source = runpy.run_path(ROOT / "yokohama/solving/sampling.py")["Sampler"]
    blank, found = training.Training(6, "1", shipped().buckets), []
    for cls, seed in (Sampler, "1"), (source, "1"), (Sampler, "2"):
        regrets, sums = blank.regrets.copy(), blank.sums.copy()
        deals = deal(blank.buckets, Chance.from_seed(seed), 40)
        cls(blank.tree, blank.layout, regrets).learn(*deals, 3.0, sums)
        found.append(regrets.tobytes() + sums.tobytes())
    assert found[0] == found[1] != found[2]


def test_the_command_trains_what_expert_then_plays_and_guards_its_files():
    command = "train", "--big-blinds", 3, "--out", "new/short.npz"
    assert "50,000 deals" in yokohama(*command, "--deals", 1).stdout
    options = "--big-blinds", 3, "--hands", 100, "--no-store"
    played = as_json(
        "match", "expert", "caller", "--set", "Expert.strategy=new/short.npz", *options
    )
    assert not played["faults"] and not any(each["remembers"] for each in played["standings"])
    assert "--seed 1: give those" in refusal(*command, "--seed", 2)
    with FileLock("new/.short.npz.lock"):
        assert "another training" in refusal(*command)
    Path("notes.txt").write_text("mine")
    assert "left alone" in refusal("train", "--out", "notes.txt")
    assert "--big-blinds must be from 2" in refusal("train", "--big-blinds", 1)


def test_a_new_training_does_not_replace_a_finished_strategy(trained):
    OUT.write_bytes(trained.read_bytes())
    with pytest.raises(InputError, match="has no checkpoint"):
        train(OUT, 1, seed="2")
    assert OUT.read_bytes() == trained.read_bytes()


def test_fewer_deals_than_a_checkpoint_has_had_are_refused(trained):
    with pytest.raises(InputError, match="150000 deals already"):
        train(trained, 1)


def test_any_damage_gets_our_own_error_or_does_no_harm():
    whole, rng = archive.archived("strategy", {}, {"a": np.arange(50)}), random.Random(1)
    archive.write(whole, OUT, compress=True)
    data, refused = OUT.read_bytes(), 0
    for at in range(len(data)):
        for damaged in data[:at], data[:at] + rng.randbytes(1) + data[at + 1 :]:
            OUT.write_bytes(damaged)
            try:
                assert archive.read(OUT, "strategy", "").arrays["a"].tolist() == list(range(50))
            except InputError:
                refused += 1
    assert refused > 1.5 * len(data)


@pytest.mark.parametrize("kind", ["strategy", "checkpoint"])
@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("river_centres", lambda array: np.tile(array, 6)),  # more than the C loop has room for
        ("river_centres", lambda array: np.tile(array, (2, 1))),
        ("flop_entries", lambda array: array + 1),
        ("turn_starts", lambda array: array + 1),
        ("tree_first regrets", np.zeros_like),
        ("parts sums", lambda array: array[:-1]),
    ],
)
def test_arrays_that_do_not_fit_are_refused_even_with_a_right_hash(trained, kind, name, change):
    path = trained if kind == "strategy" else training.checkpoint_of(trained)
    about, arrays, _ = archive.read(path, kind, "")
    [name] = arrays.keys() & name.split()
    arrays[name] = change(arrays[name])
    if name == "regrets":
        del about["deals"]
    archive.write(archive.archived(kind, about, arrays), OUT, compress=False)
    with pytest.raises(InputError, match="parts do not fit"):
        (load_strategy if kind == "strategy" else training.Training.load)(OUT)


def test_the_shipped_strategy_passes_the_checks_of_a_users():
    assert load_strategy(ROOT / "yokohama/solving/expert.npz").digest == shipped().digest


def test_a_file_with_a_stray_member_or_too_much_to_unpack_is_refused(trained, monkeypatch):
    with zipfile.ZipFile(shutil.copy(trained, OUT), "a") as file:
        file.writestr("notes.txt", "")
    with pytest.raises(InputError, match="damaged"):
        load_strategy(OUT)
    monkeypatch.setattr(archive, "MAX_BYTES", 1 << 20)
    with pytest.raises(InputError, match="damaged"):
        load_strategy(trained)


def test_other_files_and_later_versions_are_named(trained):
    with pytest.raises(InputError, match="is not a strategy"):
        load_strategy(training.checkpoint_of(trained))
    with pytest.raises(InputError, match="cannot read"):
        load_strategy(OUT)
    archive.write(archive.archived("strategy", {"version": 2}, {}), OUT, compress=False)
    with pytest.raises(InputError, match="later version"):
        load_strategy(OUT)
    archive.write(archive.archived("strategy", {}, {}), OUT, compress=False)
    with pytest.raises(InputError, match="damaged"):
        load_strategy(OUT)
