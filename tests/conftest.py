import os
import threading

import pykka
import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("thorough", settings.get_profile("quick"), max_examples=5000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _no_actor_is_left_running():
    before = set(threading.enumerate())
    yield
    assert not pykka.ActorRegistry.get_all()
    for thread in set(threading.enumerate()) - before:
        if thread.name in ("yokohama", "Round", "Game", "GameEngine", "PlayerRepository"):
            thread.join(10)
            assert not thread.is_alive(), thread.name
