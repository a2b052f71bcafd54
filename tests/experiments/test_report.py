import re
import threading

import pytest
from playwright.sync_api import expect
from support.bots import Folder, Wild
from support.cli import yokohama

from yokohama import (
    AllIn,
    Call,
    Entry,
    Player,
    load_run,
    run_comparison,
    run_match,
    run_sweep,
    run_tournament,
)
from yokohama.experiments.labels import short_names
from yokohama.experiments.report import breakdowns
from yokohama.experiments.report.totals import HandTotals
from yokohama.experiments.units import Unit

NAME = "</script><img src=x onerror=alert(1)> $\\x$ 猫"


class Rude(Wild):
    def next_move(self, spot):
        if self.rng.random() < 0.05:
            raise ValueError("<img src=y>")
        return super().next_move(spot)


@pytest.mark.parametrize(
    ("run", "options", "charts"),
    [
        (run_match, {"hands": 600, "seats": 2}, 2),
        (lambda bots, **options: run_comparison(*bots[:2], bots[2:], 200, **options), {}, 2),
        (lambda bots, **o: run_sweep("mixer", {"raises": [0, 1]}, bots, 60, **o), {}, 2),
        (run_tournament, {"repeat": 5}, 3),
        (run_tournament, {"variant": "draw"}, 1),
    ],
)
def test_the_report_works_offline_and_a_name_stays_text(run, options, charts, new_page, tmp_path):
    run([Entry(Rude, NAME), Wild, "rock"], seed=1, out="run", **options)
    page = new_page(load_run("run").report(tmp_path / "report.html").as_uri())
    expect(page.get_by_role("heading", name=NAME).last).to_be_visible()
    assert (
        page.evaluate("[...document.images].map(image => image.naturalWidth > 0)")
        == [True] * charts
    )
    expect(page.locator("#told")).to_contain_text("1 of")
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#told")).to_contain_text("2 of")
    page.locator("#slider").press("End")
    expect(page.locator("#told")).to_contain_text("wins")
    expect(page.locator(".seat.winner").first).to_be_visible()


def test_styles_of_bots_whose_style_is_known():
    hands = []
    run_match([Folder, "maniac", "caller"], 300, seed=1, on_hand=hands.append)
    totals = HandTotals(hands, ["Folder", "Maniac", "Caller"], False)
    folder, maniac, caller = totals.players.values()
    assert (folder.hands, folder.voluntary, folder.showdowns) == (300, 0, 0)
    positions, endings = (
        table(totals, Unit()) for table in (breakdowns.positions, breakdowns.endings)
    )
    assert positions is None and not breakdowns.starting_hands(totals, Unit())  # only noise
    assert endings.headings == ["Player", "Fold: hole", "Showdown"]
    assert endings.rows[:2] == [["Folder", "-50 ± 100", ""], ["Maniac", "", "unclear"]]
    grids = breakdowns.first_moves(totals)
    assert [grid.overall() for grid in grids.values()] == [[1, 0, 0, 0], [0, 0, 1, 0], [0, 1, 0, 0]]
    rows = grids["Maniac"].rows()
    assert [rows[0][0][0], rows[0][1][0], rows[1][0][0]] == ["AA", "AKs", "AKo"]
    held = [hand.cards[hand.players.index("Maniac")] for hand in hands]
    with_ace_king = sum({a[0], b[0]} == {"A", "K"} and a[1] != b[1] for a, b in held)
    assert grids["Maniac"].counts["AKo"] == with_ace_king
    assert (maniac.raised, maniac.calls, maniac.showdowns) == (300, 0, 300)
    assert (caller.voluntary, caller.raised, caller.bets) == (300, 0, 0)
    assert folder.line.points()[-1] == (300, -150, -150)


def report_of(run, *args, **options):
    run(*args, seed=1, out="run", **options)
    return load_run("run").report("report.html").absolute()


def words_of(path):
    text = path.read_text("utf-8")
    return re.sub(r"(?s)<(style|script).*?</\1>|<details><summary>Settings.*|<[^>]*>", " ", text)


def test_common_faults_do_not_hide_the_timeouts_that_stopped_a_bot():
    class Flaky(Player):
        calls = 0

        def next_move(self, spot):
            self.calls += 1
            if self.calls > 40:
                threading.Event().wait(2)
            if self.calls % 4:
                raise ValueError(self.calls)
            raise KeyError(self.calls)

    result = run_match(
        [Flaky, "maniac"], 60, duplicate=False, timeout=0.5, load_timeout=0.5, out="run"
    )
    counts = [(each.kind, each.count) for each in load_run("run").result.fault_groups]
    assert counts == [(each.kind, each.count) for each in result.fault_groups]
    assert counts[-2:] == [("exception", 30), ("exception", 10)] and counts[0][0] == "timeout"
    page = words_of(load_run("run").report("report.html"))
    for text in page, yokohama("resume", "run").stdout:
        assert "it folds from now on" in text and re.search(r"30 times, at test_report.py:\d", text)


def test_the_replayer_tells_of_faults_draws_and_all_ins_and_survives_back(new_page):
    class Crasher(Wild):
        def next_move(self, spot):
            return Call() if spot.street == "hole" else 1 / 0

    class Shover(Wild):
        def next_move(self, spot):
            return Call() if spot.street == "hole" else AllIn()

    path = report_of(run_match, [Crasher, Shover], 10, variant="draw")
    told = path.read_text("utf-8").partition('id="replays"')[2]
    assert "Crasher folds (exception: ZeroDivisionError" in told and "and is all-in" in told
    assert re.search(r"replaces 1 card: \w\w for \w\w", told)
    assert not re.search(r"(?i)blind|bb/|luck removed", words_of(path))

    page = new_page(path.as_uri())
    page.locator("#picker").select_option(index=3)
    page.goto("data:text/html,away")
    page.go_back()
    hand = int(re.match(r"Hand (\d+)", page.locator("#picker").input_value())[1])
    shown = page.locator(".seat .card").evaluate_all("all => all.map(card => card.dataset.card)")
    assert tuple(shown) == sum(load_run("run").hand(hand).cards, ())


def test_the_biggest_pots_are_the_biggest():
    hands, levels = [], [{"small_blind": 1, "big_blind": 2}, {"small_blind": 200, "big_blind": 400}]
    options = {"levels": levels, "max_hands": 40, "purse": 10**4, "hands_per_level": 30}
    run_tournament([Folder, Folder, "caller"], seed=1, on_hand=hands.append, **options)
    biggest = [hand.pot for hand in HandTotals(hands, [], True).biggest]
    assert biggest == sorted((hand.pot for hand in hands), reverse=True)[:10]


def test_a_capped_tournament_of_two_is_described_as_it_was():
    text = words_of(report_of(run_tournament, ["rock", "caller"], max_hands=3, repeat=2))
    assert "placed by their purses" in text and "Top three" not in text


def test_zero_has_no_minus_and_a_small_margin_is_not_rounded_away():
    assert (Unit().show(-0.01), Unit().with_margin(-0.01, (-0.41, 0.39))) == ("+0.0", "+0.0 ± 0.4")


def test_long_names_keep_labels_of_their_own():
    names = [f"{'x' * 20}{middle}{'y' * 20}{end}" for middle in "ab" for end in "12"]
    assert len(set(short_names(names, 16))) == 4 and max(map(len, short_names(names, 16))) <= 16
    assert [each[-1] for each in short_names(names[:2], 16)] == ["1", "2"]


@pytest.mark.slow
def test_tables_fit_on_a4_and_charts_can_be_read_on_a_phone(new_page):
    bots = [Entry("mixer", f"{'a_very_long_name_' * 3}{number}") for number in range(9)]
    page = new_page(report_of(run_match, bots, 720, seats=2).as_uri(), width=375)
    scales = page.evaluate("[...document.images].map(image => image.width / image.naturalWidth)")
    assert min(scales) > 0.95 and page.evaluate("document.documentElement.scrollWidth") <= 375
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 700, "height": 1000})  # A4 within its margins
    assert page.evaluate("document.documentElement.scrollWidth") <= 700
    assert page.evaluate("[...document.querySelectorAll('table')].every(t => t.offsetWidth <= 700)")
