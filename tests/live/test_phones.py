"""The table page on small screens, by touch."""

from contextlib import closing

import pytest
from playwright.sync_api import expect
from support.live import calling, guests, serve
from support.pages import PHONES, sit, to_act, unreachable

NEEDED = "#controls :is(button, input), .bar button, .hero .card"


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.mark.slow
@pytest.mark.parametrize("game", ["traditional", "texas-holdem"])
def test_the_moves_keep_one_place_and_nothing_is_covered_or_off_the_screen(new_page, game):
    with (
        serve("--pace", 0) as server,
        guests(server.url, "W" * 40, room="den", game=game) as [other],
        closing(new_page(f"{server.url}/?game={game}", has_touch=True)) as page,
    ):
        sit(page, "Ann", "den")
        rows = {size: set() for size in PHONES}

        def look():
            for width, height in PHONES:
                page.set_viewport_size({"width": width, "height": height})
                page.locator("#hand-name").evaluate(
                    "node => node.append(', long kicker'.repeat(9))"
                )
                assert unreachable(page, NEEDED) == []
                assert page.evaluate("document.documentElement.scrollWidth") == width
                if (moves := page.locator(".moves:visible")).count():
                    rows[width, height].add(tuple(moves.bounding_box().values()))
                else:
                    rows[width, height].add(centre(page.get_by_label("Fold to any bet"))[1])

        seen = set()
        while len(seen) < 2 + (game == "traditional"):
            turn = other.until("player-action")
            state = "waiting" if other.is_asked(turn) else turn["action"]
            expect(
                page.locator("#auto" if state == "waiting" else ".moves:visible")
            ).to_be_visible()
            if state not in seen:
                seen.add(state)
                look()
            if state == "waiting":
                other.send(**calling(turn))
            else:
                button = page.locator("#call" if state == "bet" else "#change")
                expect(button).to_be_enabled()  # or the tap tries again, and scrolls the page
                button.tap()
    for places in rows.values():
        [(_, top, _, _)] = [each for each in places if isinstance(each, tuple)]
        assert all(each < top - 10 for each in places if not isinstance(each, tuple))


def test_a_tap_just_after_the_moves_appear_plays_nothing(new_page):
    with (
        serve("--pace", 0) as server,
        guests(server.url, "Bo", room="den") as [bo],
        closing(new_page(server.url, 390, height=720, has_touch=True)) as page,
    ):
        page.clock.install()
        page.reload()
        sit(page, "Ann", "den")
        while not bo.is_asked(turn := bo.until("player-action")):
            to_act([page]).keyboard.press("c")
        pre_action = centre(page.get_by_label("Fold to any bet"))
        page.clock.pause_at(page.evaluate("Date.now() / 1000") + 1)
        bo.send(message_type="bet", bet=turn["max_bet"])
        expect(page.locator("#call")).to_contain_text("Call 9")
        for spot in pre_action, centre(page.locator("#call")):
            page.touchscreen.tap(*spot)
        page.mouse.move(*centre(page.locator("#call")))
        page.mouse.down()  # too soon, however late it is released
        page.clock.run_for(700)
        page.mouse.up()
        expect(page.locator("#status")).to_have_text("Your turn")
        page.touchscreen.tap(*centre(page.locator("#fold")))
        assert bo.until("fold")["player"]["name"] == "Ann"
