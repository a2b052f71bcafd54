"""What the report counts for a poker player, and how its figures are marked, saved and printed."""

import base64
import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect
from support.bots import Folder

from yokohama import (
    AllIn,
    Bet,
    Call,
    Fold,
    Player,
    load_run,
    new_hand,
    run_comparison,
    run_match,
    run_tournament,
)
from yokohama.experiments.kinds.match.kind import MatchKind
from yokohama.experiments.kinds.tournament.tally import TournamentTally
from yokohama.experiments.report import breakdowns, charts
from yokohama.experiments.report.parts import HeatCell, HeatMap, ReportPart, Section
from yokohama.experiments.report.tendencies import chances
from yokohama.experiments.report.totals import HandTotals
from yokohama.experiments.units import Unit
from yokohama.records.heat import Heat
from yokohama.settings import TournamentSettings

MOVES = {"f": Fold(), "c": Call(), "a": AllIn()}


@pytest.mark.parametrize(
    ("moves", "table", "expected"),
    [
        ("f f", {}, "-Open -Open"),
        ("c f c", {}, "-Open"),  # after a limp, nobody can open
        (
            "6 f c c 8 f",
            {},
            "+Open +Fold_to_open -3-bet -Fold_to_open -3-bet +C-bet +Fold_to_c-bet",
        ),
        ("6 20 f f", {}, "+Open -Fold_to_open +3-bet +Fold_to_3-bet"),
        ("6 20 60 f f", {}, "+Open -Fold_to_open +3-bet"),  # the opener faces a 4-bet
        ("6 20 f c c 9 f", {}, "+Open -Fold_to_open +3-bet -Fold_to_3-bet -C-bet"),
        ("6 c c 4 f", {"seats": 2}, "+Open -Fold_to_open -3-bet +C-bet +Fold_to_c-bet"),
        ("6 c 4 f", {"seats": 2}, "+Open -Fold_to_open -3-bet"),  # it was bet into
        ("6 c c c c 4 f", {"seats": 2}, "+Open -Fold_to_open -3-bet -C-bet"),
        ("a c", {"seats": 2}, "+Open -Fold_to_open"),  # nobody can raise an all-in
    ],
)
def test_chances_are_counted_as_poker_players_count_them(moves, table, expected):
    state = new_hand(**{"seats": 3, "purses": 200, "blinds": (1, 2), "seed": 1} | table)
    for move in moves.split():
        state.apply(MOVES.get(move) or Bet(int(move)))
    while not state.is_over:
        state.apply(Call())
    found = [f"{'+' if did else '-'}{name}" for _, name, did in chances(state.hand.settle())]
    assert " ".join(each.replace(" ", "_") for each in found) == expected


def played(bots, hands, **options):
    found = []
    result = run_match(bots, hands, seed=1, on_hand=found.append, **options)
    return found, HandTotals(found, list(result), False)


def test_tendencies_have_counts_and_leave_out_moves_that_faults_made():
    class Crasher(Player):
        def next_move(self, spot):
            return Call() if spot.street == "hole" else 1 / 0

    rows = {
        name: row for name, *row in breakdowns.tendencies(played(["maniac", Crasher], 20)[1]).rows
    }
    assert rows["Crasher"] == ["0% (0/10)", "0% (0/20)", "n/a", "0% (0/20)", "n/a", "n/a"]
    assert rows["Maniac"][0] == "100% (10/10)"


def test_winnings_have_figures_only_where_they_say_something():
    _, totals = played([Folder, "maniac"], 4000, big_blinds=2)
    rows = {name: row for name, *row in breakdowns.positions(totals, Unit()).rows}
    assert rows["Folder"][1].startswith("-50.0")
    cells = [cell for row in breakdowns.starting_hands(totals, Unit())["Folder"] for cell in row]
    shown = [cell for cell in cells if cell.rate]
    assert 0 < len(shown) < 169
    player = totals.players["Folder"]
    for cell in shown:
        mean = 100 * player.by_start[cell.kind].estimate(1, 0.05).mean
        assert float(cell.rate) == pytest.approx(mean, abs=0.51) and -mean > float(cell.margin[1:])


def test_a_short_tournament_shows_no_empty_figures():
    run_tournament(["maniac", "caller", "mixer"], seed=1, out="run", max_hands=2)
    text = load_run("run").report("page.html").read_text("utf-8")
    assert "too few hands for a figure" in text and not re.search("∞|unsure|± \\d", text)


def test_positions_have_the_names_that_the_export_has():
    result = run_comparison("maniac", "caller", ["caller"], 200, seed=1, out="run", variant="kuhn")
    run = load_run("run")
    exported = set(run.table().column("position").to_pylist())
    totals = HandTotals(run.hands(), list(result), False)
    assert set(breakdowns.positions(totals, Unit()).headings[1:]) == exported == {"BB", "BTN"}
    assert {each.position for each in result.departures} <= exported


def test_a_chart_marks_each_change_of_opponent_and_says_when_it_is_cut():
    _, totals = played(["rock", "caller", Folder], 60, seats=2, heat_size=5)
    tables = totals.players["Rock"].line.tables
    others = [(hand, *(table - {"Rock"})) for hand, table in tables]
    assert others == [(0, "Caller"), (10, "Folder"), (20, "Caller"), (30, "Folder")]
    assert "A ring marks" in charts.winnings(totals, "Chips", "raw", 3).caption
    alone = charts.winnings(totals.only(["Rock"]), "Chips", "raw", 3)
    svg = base64.b64decode(alone.url.partition(",")[2]).decode()
    assert (svg.count("stroke-dasharray"), svg.count(">Folder<")) == (3, 2)
    assert "first 1 of 3 players" in alone.caption
    cut = charts.intervals(["A"], {"Raw": [(1, (0, 2))]}, "Won", out_of=40)
    assert "Only the first 1 of 40" in cut.caption


@pytest.mark.parametrize(
    ("wins", "winner", "words"),
    [
        ((15, 5), "A", "A wins more often than B, with 95% confidence."),  # p = 0.041
        ((14, 6), None, "Undecided: A cannot be told from B"),  # p = 0.115
        ((15, 5, 0), None, "allowing for 3 comparisons. But A wins more often than C."),
    ],
)
def test_repeated_tournaments_have_a_headline(wins, winner, words):
    tally, names = TournamentTally("1", TournamentSettings(repeat=20)), "ABC"[: len(wins)]
    for first in "".join(name * count for name, count in zip(names, wins)):
        order = sorted(names, key=lambda name: name != first)
        tally.add(Heat(tally.heats, 1, [(name, at, 0, 1) for at, name in enumerate(order, 1)]))
    result = tally.result()
    assert (
        result.verdict.startswith(f"A won {wins[0]} of 20 tournaments") and words in result.verdict
    )
    assert result.winner == winner


def saved(tab, link):
    with tab.expect_download() as download:
        link.click()
    svg = ElementTree.parse(download.value.path())
    return [each.text for each in svg.iter("{http://www.w3.org/2000/svg}text")]


# Whether any number in a table runs over more than one line.
BREAKS_A_NUMBER = r"""() => {
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = new Range();
  while (texts.nextNode()) {
    if (!texts.currentNode.parentElement.closest("td")) continue;
    for (const found of texts.currentNode.data.matchAll(/[-+]?\d[\d,.\/]*\d/g)) {
      range.setStart(texts.currentNode, found.index);
      range.setEnd(texts.currentNode, found.index + found[0].length);
      if (range.getClientRects().length > 1) return found[0];
    }
  }
}"""


def on_a4(tab):
    tab.emulate_media(media="print")
    tab.set_viewport_size({"width": 700, "height": 1000})  # within its margins
    assert tab.evaluate("document.documentElement.scrollWidth") <= 700
    assert not tab.evaluate(BREAKS_A_NUMBER)


def test_a_pair_is_replayed_side_by_side_and_every_figure_is_saved(new_page):
    result = run_comparison("rock", "mixer", ["maniac"], 200, seed=1, out="run")
    tab = new_page(load_run("run").report("page.html").absolute().as_uri(), has_touch=True)
    expect(tab.get_by_text("Unattributed is what comes from pairs")).to_be_visible()
    first = result.departures[0]
    new, old = tab.locator(".side").all()
    expect(new).to_contain_text(f"Rock, hand {first.hands[0]}:")
    expect(old).to_contain_text(f"Mixer, hand {first.old_hands[0]}:")
    left, right = new.bounding_box(), old.bounding_box()
    assert left["y"] == right["y"] and 0 <= left["x"] < left["x"] + left["width"] < right["x"]
    tab.get_by_role("button", name="Where they part").tap()
    expect(new.locator(".told")).to_contain_text(f"Rock {first.new.split()[0]}s")
    expect(old.locator(".told")).to_contain_text(f"Mixer {first.old.split()[0]}s")
    tab.locator("#slider").press("End")
    expect(tab.locator(".told")).to_contain_text(["wins", "wins"])
    tab.locator("#picker").press("End")  # the smallest of the biggest pots
    expect(old).to_be_hidden()

    assert tab.locator("figure").count() == tab.locator("figure a[download]").count() == 4
    assert {"AA", "72o", "22"} <= set(saved(tab, tab.locator("a.save").first))
    on_a4(tab)


def test_a_wide_heat_map_is_saved_whole_and_printed_in_pieces_that_can_be_read(
    new_page, monkeypatch
):
    names = [f"a_long_name_of_{number}_x" for number in range(24)]
    cells = [[HeatCell("-12.3k", "", -1, True)] * 24] * 24
    run_match(["caller"] * 2, 2, out="run")
    sections = [Section("Cross-table", heat_map=HeatMap(names, cells))]
    part = ReportPart(title="A class", sections=sections, method=[])
    monkeypatch.setattr(MatchKind, "report", lambda *_: part)  # quicker than a league of 24
    tab = new_page(load_run("run").report("page.html").absolute().as_uri())
    assert saved(tab, tab.locator("a.save").first).count("-12.3k") == 24 * 24
    on_a4(tab)
    sizes = tab.locator(".heat td.down").evaluate_all(
        "all => all.filter(c => c.offsetWidth).map(c => parseFloat(getComputedStyle(c).fontSize))"
    )
    assert len(sizes) == 24 * 24 and min(sizes) >= 10  # pixels, which is 7.5 points


def test_omahas_cards_are_whole_on_a_phone(new_page):
    run_match(["caller"] * 4, 4, seed=1, out="run", variant="omaha")
    tab = new_page(load_run("run").report("page.html").absolute().as_uri(), width=375)
    frame = tab.locator(".table-frame").bounding_box()
    cards = tab.locator(".seat .card").evaluate_all(
        "all => all.map(c => c.getBoundingClientRect())"
    )
    assert len(cards) == 16
    assert all(
        frame["x"] <= each["left"] < each["right"] <= frame["x"] + frame["width"] for each in cards
    )
