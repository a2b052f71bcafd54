"""Keeping a seat, finding a room, and what the table page says meanwhile."""

from contextlib import closing

import pytest
from playwright.sync_api import expect
from support.live import guests, serve
from support.pages import fill_lobby, sit, to_act, unreachable


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("lobby"))
        with serve("--pace", 0) as server:
            yield server.url


@pytest.mark.slow
def test_a_closed_tabs_seat_is_offered_and_sitting_elsewhere_does_not_give_it_up(new_page, url):
    with guests(url, "Bo", room="kept") as [bo], closing(new_page(url).context) as context:
        first = sit(context.pages[0], "Ann", "kept")
        if bo.is_asked(bo.until("player-action")):
            bo.send(message_type="bet", bet=-1)
        else:
            to_act([first]).keyboard.press("f")
        [chips] = [x["money"] for x in bo.until("new-game")["players"] if x["name"] == "Ann"]
        page = context.new_page()
        first.close()
        page.goto(url)
        offer = f"Ann, with {chips:,} chips, in kept"
        expect(page.locator("#kept")).to_contain_text(offer)
        sit(page, "Ann").get_by_role("button", name="Leave").click()
        expect(page.locator("#kept")).to_contain_text(offer)
        page.set_viewport_size({"width": 375, "height": 553})
        assert unreachable(page, "#kept button") == []
        page.get_by_role("button", name="Return to your seat").click()
        expect(page.get_by_role("log")).to_contain_text(f"Ann is here with {chips:,}")


@pytest.mark.slow
def test_a_reload_buys_nobody_in_and_the_others_are_told_why_no_hand_comes(new_page):
    # With this seed Ann loses the first hand.
    with serve("--pace", 0, "--seed", 1) as server, closing(new_page(url := server.url)) as ann:
        sit(ann, "Ann", "broke").get_by_role("button", name="Add bot").click()
        status = ann.locator("#status")
        to_act([ann]).keyboard.type("4r")
        expect(status).to_have_text("You are out of chips.")
        ann.reload()
        expect(status).to_have_text("You are out of chips.")
        ann.get_by_role("button", name="Add bot").click()  # two bots, which will not play alone
        with closing(new_page(f"{url}/play?watch=broke")) as watcher:
            expect(watcher.get_by_role("cell", name="Caller-2")).to_be_visible()
            expect(watcher.locator("#status")).to_have_text(
                "Ann is out of chips. Waiting for players"
            )
        ann.get_by_role("button", name="Sit down again, with new chips").click()
        expect(ann.get_by_role("log")).to_contain_text("Ann buys in again for 1,000")


@pytest.mark.slow
def test_a_player_is_told_that_the_only_opponent_sits_out(new_page):
    with (
        serve("--pace", 0, "--timeout", 1) as server,
        guests(server.url, "Bo", room="den"),
        closing(new_page(server.url)) as page,
    ):
        sit(page, "Ann", "den")
        while "Bo is sitting out." not in (status := page.locator("#status").inner_text()):
            page.keyboard.press("c")
            if "You missed" in status:  # on a busy machine
                page.locator("#sit-in").click()


@pytest.mark.slow
def test_a_name_that_another_game_has_gets_a_hint_and_a_full_room_can_be_watched(new_page, url):
    with (
        guests(url, *"ABCDEF", room="Den", game="traditional"),
        closing(new_page(url, 375, height=553)) as page,
    ):
        page.keyboard.type("Ann")
        page.get_by_label("Room", exact=True).press_sequentially("den")
        expect(page.locator("#hints")).to_contain_text("Den already plays Five-card draw, 6 of 6")
        page.get_by_role("button", name="Sit down").click()
        expect(page.locator("#elsewhere")).to_contain_text("of this name plays Five-card draw")
        assert unreachable(page, "#elsewhere a") == []
        page.get_by_role("link", name="The bots and the log").click()
        expect(page.get_by_role("button", name="Add bot")).to_be_in_viewport()
        page.get_by_role("link", name="Go there").click()  # as an invitation does
        expect(page.locator("#hints")).to_contain_text("Den is full.")
        page.get_by_role("button", name="Sit down").click()
        expect(page.locator("#problem")).to_contain_text("This room is full")
        page.get_by_role("link", name="Watch Den").click()
        expect(page.locator(".seat:not(.empty)")).to_have_count(6)


def test_a_long_name_is_refused_aloud_and_a_persian_one_is_taken(new_page, url):
    with closing(new_page(url, may_fail=True)) as page:
        fill_lobby(page, "x" * 41)
        expect(page.locator("#problem")).to_contain_text("that one has 41")
        page.get_by_label("Your name").click()
        sit(page, "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627", "\u0645\u06cc\u200c\u0632")
