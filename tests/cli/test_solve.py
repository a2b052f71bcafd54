from pathlib import Path

import pytest
from playwright.sync_api import expect
from support.cli import as_json, refusal, yokohama
from support.solving import CHIPS, RANGES, RIVER

from yokohama import solve
from yokohama.solving import page

SPOT = "solve", *RANGES, "--board", RIVER, "--pot", 200, "--purse", 900
SMALL = "AA, 87s, 54s", "KK, QJs:0.5, A9s"


def test_it_prints_the_strategy_and_writes_a_page():
    printed = yokohama(*SPOT, "--target", "0.01%", "--line", "check, bet 100").stdout
    assert "Fold   Call   Raise 500   All-in" in printed and "value is 91.11" in printed
    assert "\nKJs " in printed and Path("solution-Td9d6hQc2s.html").exists()


def test_the_json_is_what_python_gives_however_it_is_typed():
    Path("first.txt").write_text(RANGES[0].replace(",", ",\r\n"))
    found = as_json("solve", "first.txt", *SPOT[2:], "--bets", "25%; 3/4 all-in", "--raises", "")
    solution = solve(RIVER, RANGES, **CHIPS, bets=[0.25, 0.75], raises=[])
    assert found["value"] == solution.value
    assert found["moves"] == ["check", "bet 50", "bet 150", "all-in"]
    assert found["hands"]["AsAh"]["worth"] == list(solution.worth("AhAs").values())


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--bets", "half"], "--bets takes numbers"),
        (["--target", "0.5"], "write 0.5% or 50%"),
        (["--board", "Td 9d"], "3, 4 or 5 cards"),
        (["--line", "bet 5"], "moves are check, bet 100"),
        (["--out", "notes.txt"], "left alone"),
    ],
)
def test_bad_options_get_one_line(options, words):
    Path("notes.txt").write_text("mine")
    assert words in refusal(*SPOT, *options)


def test_the_page_can_be_clicked_through_to_the_river(new_page):
    solution = solve("Td 9d 6h Qc", SMALL, **CHIPS, bets=[0.5])
    Path("page.html").write_text(page.page_of(solution), "utf-8")
    shown = new_page(Path("page.html").absolute().as_uri())
    expect(shown.locator("#grid button")).to_have_count(169)
    for target in "#move-1", "#move-1", "#card-Jd", "#move-0", "#kind-KK":
        shown.click(target)
    point = solution.after("bet 100, call, Jd, check")
    expect(shown.locator("#told")).to_have_text("The second player acts. The pot is 400.")

    def percentages(selector):
        return [float(each.strip("%")) / 100 for each in shown.locator(selector).all_inner_texts()]

    assert percentages("#moves b") == pytest.approx(list(point.mix().values()), abs=0.02)
    kings = [point.ranges[1].weight("KsKh"), *point.mix("KsKh").values()]
    assert percentages("#hands tr:nth-child(2) td") == pytest.approx(kings, abs=0.01)
    shown.click("#back-0")
    shown.click("#kind-AA")
    worths = map(float, shown.locator("#hands tr:nth-child(2) small").all_inner_texts())
    assert list(worths) == pytest.approx(list(solution.worth("AsAh").values()), abs=0.06)


def test_the_page_says_when_a_street_was_too_large_for_it(new_page, monkeypatch):
    monkeypatch.setattr(page, "MAX_NUMBERS", 1000)
    yokohama("solve", *SMALL, "--board", "Td9d6hQc", "--pot", 20, "--purse", 20, "-o", "page.html")
    shown = new_page(Path("page.html").absolute().as_uri())
    shown.click("#move-0")
    shown.click("#move-0")
    expect(shown.locator("#told")).to_contain_text("too large for a page")


def test_a_machine_without_the_memory_gets_one_line(monkeypatch):
    monkeypatch.setattr("yokohama.solving.cfr.aligned_zeros", lambda _: bytearray(1 << 60))
    spot = "AA", "KK", "--board", "2c 3d 7h", "--pot", 10, "--purse", 10
    assert "out of memory" in refusal("solve", *spot)
    assert "takes numbers" in refusal("solve", *spot, "--target", "9" * 400 + "/1")
