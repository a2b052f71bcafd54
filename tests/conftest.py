import gc
import os
import signal
import sys
import threading

import pykka
import pytest
from hypothesis import HealthCheck, settings
from support.warm import warm_starts

from yokohama.runtime.watchdog import abandoned_threads

# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
if threading.current_thread() is threading.main_thread():
    signal.signal(signal.SIGINT, signal.default_int_handler)

# Or each process that a test starts would compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False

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
OUR_THREADS = "yokohama", "Round", "Game", "GameEngine", "PlayerRepository"
# Each worker takes a file at a time. The long ones go first, so that all end together.
FIRST = "test_docs", "live/", "experiments/", "bots/", "adapters/", "cli/", "test_", "solving/"


def pytest_collection_modifyitems(items):
    def place(item):
        name = item.nodeid.removeprefix("tests/")
        return next((at for at, start in enumerate(FIRST) if name.startswith(start)), len(FIRST))

    items.sort(key=place)


def pytest_collection_finish():
    gc.freeze()  # or every collection would go through all that the tests have imported
    gc.set_threshold(20_000)  # as the command does


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    with warm_starts(not item.get_closest_marker("cold")):
        return (yield)


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def _no_actor_is_left_running():
    before = set(threading.enumerate())
    yield
    assert not pykka.ActorRegistry.get_all()  # which the threaded runtime's actors enter
    for thread in set(threading.enumerate()) - before:
        is_ours = thread.name.split("-")[0] in OUR_THREADS and not getattr(thread, "is_kept", False)
        if is_ours or thread in abandoned_threads:
            thread.join(10)
            assert not thread.is_alive(), thread.name


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright
    from support.commands import program

    # The shell opens a page in a third of the time, since it has no windows to build.
    path = program("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    unused = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PaintHolding,HttpsUpgrades,MediaRouter"
    unused += ",SpareRendererForSitePerProcess,RenderDocument"
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        options = ["--disable-gpu", f"--disable-features={unused}", "--disable-audio-output"]
        options += ["--in-process-gpu", "--enable-features=NetworkServiceInProcess2"]
        yield playwright.chromium.launch(executable_path=path, args=options)


@pytest.fixture
def new_page(browser):
    """Opens pages, each as a different visitor, and fails the test on any console error."""
    contexts, errors = [], []

    def open_page(url, width=1280, home=None, height=800, has_touch=False, may_fail=False):
        """With `may_fail`, a request that is refused or cannot be made is no error."""
        screen = {"viewport": {"width": width, "height": height}, "has_touch": has_touch}
        # Animations are slow with no GPU, and a click waits for them to end.
        contexts.append(
            browser.new_context(**screen, ignore_https_errors=True, reduced_motion="reduce")
        )
        page = contexts[-1].new_page()
        allowed = ("Failed to load resource", "WebSocket connection") if may_fail else ()

        def hear(message):
            if message.type == "error" and not message.text.startswith(allowed):
                errors.append(message.text)

        page.on("console", hear)
        page.on("pageerror", lambda error: errors.append(str(error)))
        home = home or ("/".join(url.split("/")[:3]) if url.startswith("http") else url)
        page.on("request", lambda r: r.url.startswith((home, "data:")) or errors.append(r.url))
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []
