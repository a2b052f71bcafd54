"""The contest's pages in a browser."""

import re
import sqlite3
from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import expect
from support.commands import wait_until
from support.contest import config, host, on_turn
from support.live import Entrant, client, free_port, serve

SCREENS = [{"width": 1920, "height": 1080}, {"width": 1024, "height": 768}]
LONGEST = "The Wonderful Womble Mathematics Men Two"
# Every name, amount and card that is cut off, off the screen, too small or under something else.
FAULTS = """() => {
  const items = [...document.querySelectorAll('.fit > span, .card, .stake, .pot, .title, .step b')]
    .map((node) => [node, node.getBoundingClientRect()]).filter(([, box]) => box.width);
  const outside = (a, b) => a.left < b.left - 1 || a.right > b.right + 1
    || a.top < b.top - 2 || a.bottom > b.bottom + 2;
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
  const screen = {left: 0, top: 0, right: innerWidth, bottom: innerHeight};
  return items.flatMap(([node, box]) => {
    const frames = ['.fit', '.small', '.large', '#standings', '.step'].map((x) => node.closest(x));
    const clipped = frames.some((each) => each && outside(box, each.getBoundingClientRect()));
    const covered = items.some(([other, its]) =>
      !other.contains(node) && !node.contains(other) && meet(box, its));
    const tiny = parseFloat(getComputedStyle(node).fontSize) < (node.closest('.name') ? 9 : 6);
    const fault = outside(box, screen) ? 'off' : clipped ? 'cut' : covered ? 'hid' : tiny && 'tiny';
    return fault ? [`${fault}: ${node.className} ${node.textContent}`] : [];
  });
}"""


def team_names(count):
    colours = "Red", "Blue", "Green", "Gold"
    return [LONGEST, *(f"Class {10 + n // 4}B Team {colours[n % 4]}" for n in range(count - 1))]


def texts(page, selector):
    return set(page.locator(selector).all_inner_texts())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("count", "variant", "seats"), [(4, "draw", 6), (30, "holdem", 9), (200, "draw", 6)]
)
def test_every_team_and_table_is_shown_whole_and_uncovered(new_page, count, variant, seats):
    names, rules = team_names(count), config(variant=repr(variant), seats=seats, timeout=600)
    with serve(rules, "--start-at", count) as server, client(server.url) as http:
        entrants = [Entrant(http, name, n) for n, name in enumerate(names, 1)]
        tables = -(-count // seats)
        wait_until(lambda: len(http.get("/standings").json()["tables"]) == tables)
        for each in [each for each in entrants if each.state()["play"]]:
            each.move("bet", 500)
        with closing(new_page("about:blank", home=server.url)) as page:
            page.clock.install()
            page.goto(server.url)
            expect(page.locator(".large .stake").get_by_text("500")).to_be_visible()
            page.clock.pause_at(page.evaluate("Date.now() / 1000") + 10)
            for screen in SCREENS:
                page.set_viewport_size(screen)
                listed, seated, titles = set(), set(), set()
                for _ in range(20):
                    page.clock.fast_forward(5000)
                    page.evaluate("dispatchEvent(new Event('resize'))")
                    assert page.evaluate(FAULTS) == []
                    listed |= texts(page, "#standings .name")
                    seated |= texts(page, ".place .name")
                    titles |= texts(page, ".title")
                    if listed == seated == set(names):
                        break
                assert listed == seated == set(names)
                assert titles == {f"Table {n}, hand 1" for n in range(1, tables + 1)}


def test_each_tables_showdown_is_shown_after_its_game_has_ended(new_page):
    rules = config(purse=10, timeout=600, seats=3, max_hands=1)
    with serve(rules, "--start-at", 9) as server, client(server.url) as http:
        entrants = [Entrant(http, name, n) for n, name in enumerate(team_names(9), 1)]
        with closing(new_page(server.url, 1024)) as page:
            wait_until(lambda: len(http.get("/standings").json()["tables"]) == 3)
            tables = {e["name"]: e["table"] for e in http.get("/standings").json()["standings"]}
            playing = [each for each in entrants if tables[each.name] < 3]  # so the wave goes on
            for _ in playing:
                on_turn(*playing).move("replacement")
            expect(page.locator(".card:not(.back)")).to_have_count(30)
            assert page.evaluate(FAULTS) == []


@pytest.mark.slow
def test_the_deciding_hand_is_shown_and_then_a_podium_of_three(new_page):
    rules = config(purse=10, timeout=600)  # the ante puts all four all-in
    with serve(rules, "--seed", 1) as server, client(server.url) as http, ExitStack() as stack:
        names = LONGEST, *(letter * 40 for letter in "WM@")
        entrants = [Entrant(http, name, f"{n}" * 40) for n, name in enumerate(names)]
        page = stack.enter_context(closing(new_page(server.url)))
        controls = stack.enter_context(closing(new_page(f"{server.url}/host#{server.token}", 390)))
        expect(page.locator("#headline")).to_contain_text("/registration")
        asked = []
        controls.once("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
        controls.get_by_role("button", name="Start").click()
        assert f"Not polling (4 of 4): {LONGEST}, " in asked[0]
        assert not host(server, "status").json()["started"]
        controls.once("dialog", lambda dialog: dialog.accept())
        controls.get_by_role("button", name="Start").click()
        expect(page.locator(".large .card.back")).to_have_count(20)
        controls.get_by_role("button", name="Pause").click()
        expect(page.locator(".paused #phase")).to_have_text("Paused")
        for _ in entrants:
            on_turn(*entrants).move("replacement")
        expect(page.locator(".large .card:not(.back)")).to_have_count(20)
        expect(page.locator(".winner .stake")).to_have_text("+30")
        winners = host(server, "status").json()["winners"]
        expect(page.locator(".step b")).to_have_text(
            [f"{w['place']}. {w['name']}" for w in winners]
        )
        assert [each["place"] for each in winners] == [1, 2, 3]
        expect(page.locator(".step").nth(1)).to_contain_text("by the better hand shown")
        for screen in SCREENS:
            page.set_viewport_size(screen)
            page.evaluate("dispatchEvent(new Event('resize'))")
            assert page.evaluate(FAULTS) == []
        for cell in controls.locator("#winners td").all():
            assert cell.evaluate("cell => cell.scrollWidth <= cell.clientWidth")
        expect(controls.locator("#winners tr")).to_have_count(3)
        assert controls.evaluate("document.documentElement.scrollWidth") == 390


@pytest.mark.slow
def test_the_heading_has_the_stakes_in_play_and_a_pause_between_waves_says_so(new_page):
    levels = "[{ante = 10}, {ante = 20}, {ante = 30}]"
    rules = config(timeout=600, seats=2, game_length=2, hands_per_level=1, levels=levels)
    with serve(rules, "--start-at", 4) as server, client(server.url) as http:
        entrants = [Entrant(http, name) for name in "ABCD"]
        tables = {
            each["name"]: each["table"] for each in host(server, "status").json()["standings"]
        }
        first, second = ([x for x in entrants if tables[x.name] == n] for n in (1, 2))
        with closing(new_page(server.url)) as page:
            expect(page.locator(".large .title")).to_have_text(re.compile("hand 1"))
            if page.inner_text(".large .title").startswith("Table 2"):
                first, second = second, first
            for _ in range(2):
                on_turn(*second).move("fold")
            expect(page.locator("#facts")).to_contain_text("2 hands")
            expect(page.locator("#facts")).to_contain_text("ante 10")
            on_turn(*first).move("fold")
            last = on_turn(*first)
            host(server, "pause")
            last.move("fold")
            expect(page.locator("#headline")).to_contain_text("Wave 2 goes on when the host")
            expect(page.locator("#facts")).not_to_contain_text("ante")
            assert page.evaluate(FAULTS) == []


@pytest.mark.slow
def test_the_host_sees_who_polls_issues_a_key_and_removes_a_team(new_page):
    with serve("contest", "--out", "run") as server, client(server.url) as http:
        ann, bo = Entrant(http, "Ann"), Entrant(http, "<b>Bo</b>")
        with closing(new_page(f"{server.url}/host")) as page:
            page.on("dialog", lambda dialog: dialog.accept())
            page.get_by_label("Token").fill(f"{server.token} ")
            rows = page.locator("#entrants tr")
            wait_until(lambda: ann.state() and "polling" in " ".join(rows.all_inner_texts()))
            expect(rows.nth(1)).to_contain_text("not seen")

            page.get_by_role("button", name="New key for Ann").click()
            expect(page.locator("#key")).to_have_text(re.compile("[0-9a-f]{48}"))
            assert http.get("/game_state", params=ann.me).status_code == 403
            assert Entrant(http, "Ann", player_key=page.inner_text("#key")).state()["stack"] == 1000

            page.get_by_role("button", name="Remove <b>Bo</b>").click()
            expect(rows).to_have_count(1)
            assert http.get("/game_state", params=bo.me).status_code == 403
            with closing(sqlite3.connect("run")) as db:
                assert db.execute("SELECT name FROM bots").fetchall() == [("Ann",)]
            assert Entrant(http, bo.name).state()["stack"] == 1000

            with closing(new_page(f"{server.url}/registration")) as form:
                expect(form.get_by_role("button", name="Register")).to_be_enabled()
                page.get_by_role("button", name="Close registration").click()
                expect(form.get_by_text("Registration is closed.")).to_be_visible()
                expect(form.locator("[name=name]")).to_be_disabled()


@pytest.mark.slow
def test_tabs_left_open_follow_the_next_contest(browser):
    port, rules = free_port(), config(purse=10)
    with closing(browser.new_context()) as context:
        projector, controls = context.new_page(), context.new_page()
        for bot in "rock", "caller":
            with serve(rules, "--bot", bot, "--copies", 2, "--start-at", 2, port=port) as server:
                if bot == "rock":
                    projector.goto(server.url)
                controls.goto(f"{server.url}/host#{server.token}")
                for winners in controls.locator("#winners"), projector.locator(".podium"):
                    expect(winners).to_contain_text(bot.capitalize())
                    expect(winners).not_to_contain_text("Rock" if bot == "caller" else "Caller")
                assert controls.url == f"{server.url}/host"
            expect(controls.locator("#facts")).to_contain_text("No connection")
