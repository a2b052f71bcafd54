import re
from collections import Counter
from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import expect
from support.commands import write_bot
from support.live import calling, guests, serve
from support.pages import sit, to_act

NAME = "<b>Ann</b>"
KEEP_SOCKETS = """window.sockets = [];
WebSocket = class extends WebSocket { constructor(url) { super(url); sockets.push(this); } }"""


def own_cards(page):
    return page.locator(".hero .card").evaluate_all("cards => cards.map(card => card.dataset.card)")


@pytest.mark.slow
@pytest.mark.parametrize("game", ["Texas hold'em", "Five-card draw"])
def test_two_people_and_a_bot_play_whole_hands(new_page, game):
    with serve("--pace", 0.05, "--bot", write_bot("return Call()")) as server, ExitStack() as stack:
        pages = ann, bo = [new_page(server.url, width) for width in (1280, 390)]
        for page, name in zip(pages, (NAME, "Bo")):
            stack.callback(page.close)  # before the server goes, which it would complain of
            page.get_by_label("Your name").fill(name)
            page.get_by_label(game).check()
            page.get_by_role("button", name="Sit down").click()
        to_act(pages)  # so that the first hand is without the bot
        ann.get_by_label("Bot", exact=True).select_option("mine")
        ann.get_by_role("button", name="Add bot").click()
        expect(bo.get_by_role("cell", name="Mine", exact=True)).to_be_visible()
        to_act(pages).keyboard.press("f")
        log = ann.get_by_role("log")
        expect(log).to_contain_text("Hand 2")

        page = to_act(pages)
        cards = own_cards(page)
        page.reload()
        assert to_act([page]) and own_cards(page) == cards and "null" not in cards
        expect(page.locator(".seat:not(.hero) .card:not(.back)")).to_have_count(0)
        page.get_by_label("Raise to, in chips").fill("44")
        page.locator("#raise").click()
        expect(log).to_contain_text(re.compile("(raises to|bets) 44"))
        to_act(pages).keyboard.press("c")

        for _ in range(2 * ("draw" in game)):
            page = to_act(pages)
            cards = own_cards(page)
            page.locator(".hero .card").nth(0).click()
            page.keyboard.press("3")
            page.get_by_role("button", name="Change 2").click()
            expect(page.locator(".hero .card").nth(0)).not_to_have_attribute("data-card", cards[0])
            assert [a == b for a, b in zip(cards, own_cards(page))] == [0, 1, 0, 1, 1]

        page = to_act(pages)
        other = pages[page is ann]
        other.get_by_label("Fold to any bet").check()
        page.get_by_role("button", name="All-in").click()
        page.keyboard.press("r")
        for words in "is all-in for", "Mine shows", "wins":
            expect(log).to_contain_text(words)
        assert bo.evaluate("document.documentElement.scrollWidth") == 390
        bo.get_by_role("button", name="Leave").click()
        expect(bo.get_by_role("button", name="Sit down")).to_be_visible()
        ann.get_by_role("button", name="Remove Mine").click()
        while "Bo leaves" not in log.inner_text():
            ann.keyboard.type("fd")  # fold or stand pat, so that the hand ends
        expect(ann.get_by_role("cell", name=NAME)).to_be_visible()


def tab_to(page, id):
    for _ in range(30):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.id") == id:
            return
    pytest.fail(f"Tab never reaches #{id}")


def chips_by_the_log(lines):
    """Each player's chips, from the log's words alone."""
    purses, street = Counter(), Counter()
    for line in lines:
        if line.startswith(("Hand", "Board")) or " changes " in line or "stands pat" in line:
            street.clear()
        if not (found := re.match(r"(\w+) (\D+) ([\d,]+)", line)) or line.startswith(("Y", "B")):
            continue
        name, verb, chips = found[1], found[2], int(found[3].replace(",", ""))
        if verb in ("raises to", "is all-in for"):
            chips -= street[name]
        if verb in ("posts", "calls", "bets", "raises to", "is all-in for"):
            street[name] += chips
        if verb in ("antes", "posts", "calls", "bets", "raises to", "is all-in for"):
            purses[name] -= chips
        elif verb in ("is here with", "sits down with", "buys in again for", "takes back", "wins"):
            purses[name] += chips
    return purses


@pytest.mark.slow
def test_a_hand_is_played_by_keyboard_alone_and_the_log_accounts_for_every_chip(new_page):
    bot = write_bot(
        "print('I hold', len(spot.cards))\n"
        "return 1 / 0 if spot.number == 2 and spot.to_call else Call()"
    )
    with serve("--pace", 0, "--bot", bot) as server, closing(new_page(server.url)) as page:
        page.add_init_script(KEEP_SOCKETS)
        sit(page, "Ann", game="Five-card draw")
        tab_to(page, "menu")
        page.keyboard.type("mine")
        tab_to(page, "add-bot")
        page.keyboard.press("Enter")
        to_act([page])
        tab_to(page, "amount")
        page.keyboard.type("2000")
        page.keyboard.press("Enter")
        expect(page.locator("#raise")).to_be_disabled()
        page.keyboard.press("Backspace")
        tab_to(page, "raise")
        page.keyboard.press("Enter")
        expect(page.locator("#status")).to_have_text("Pick up to 4 cards to change")
        page.keyboard.type("12345d")
        log = page.get_by_role("log")
        expect(log).to_contain_text("Ann changes 4")
        to_act([page]).keyboard.press("c")
        expect(log).to_contain_text("Hand 2")
        to_act([page]).keyboard.type("a50\n")
        expect(log).to_contain_text("Hand 3")
        to_act([page])
        page.evaluate("sockets.at(-1).close()")
        expect(page.locator("#status")).to_have_text("Reconnecting…")
        to_act([page])
        text = log.inner_text()
        for words in "Ann bets 200", "Ann takes back 50", "from the pot", "Mine folds (exception)":
            assert words in text
        assert text.count("Hand 3") == 1 and re.search(r"Ann shows .*: .*(kicker|high)", text)
        expect(log).to_contain_text("Mine faulted: exception in next_move")
        shown = page.locator(".seat:not(.empty) .plate").all_inner_texts()
        purses = {each.split()[0]: int(each.split()[1].replace(",", "")) for each in shown}
        assert chips_by_the_log(text.splitlines()) == purses
    assert "Mine | I hold 5" in server.output and "Mine | ZeroDivisionError" in server.output


@pytest.mark.slow
def test_a_busted_bot_shows_no_chips_beside_its_cards_and_the_log_has_its_rebuy(new_page):
    with serve("--pace", 0.3, "--seed", 2) as server, closing(new_page(server.url)) as page:
        sit(page, "Ann").get_by_role("button", name="Add bot").click()
        to_act([page]).keyboard.type("4r")
        seen = page.wait_for_function(
            """() => document.querySelector('#log').innerText.includes('Caller buys in again for')
              && [...document.querySelectorAll('.seat:not(.empty) .purse')].map(x => x.innerText)"""
        )
        assert seen.json_value() == ["2,000", "0"]


def test_a_raise_being_sized_outlasts_somebody_leaving(new_page):
    with serve("--pace", 0) as server, closing(new_page(server.url, 390)) as page:
        with guests(server.url, "Bo", "Cy", room="HOME") as others:
            sit(page, "Ann", "home")
            watcher = others[0]
            while (name := watcher.until("player-action")["player"]["name"]) != "Ann":
                turn = watcher.frames[-1]
                move = (
                    calling(turn) if len(turn["bets"]) == 3 else {"message_type": "bet", "bet": -1}
                )
                others[name == "Cy"].send(**move)
            to_act([page]).get_by_label("Raise to, in chips").click()
            page.keyboard.type("20")
            others[1].send(message_type="disconnect")
            expect(page.get_by_role("log")).to_contain_text("Cy folds")
            page.keyboard.type("0\n")
            expect(page.get_by_role("log")).to_contain_text("Ann raises to 200")
        table = page.locator("#table").bounding_box()
        page.get_by_role("button", name="Invite").click()
        expect(page.get_by_label("Send this link")).to_be_in_viewport()
        assert page.locator("#table").bounding_box() == table


@pytest.mark.slow
def test_each_tab_is_a_player_and_a_tables_address_is_an_invitation(new_page):
    with serve("--pace", 0) as server, closing(new_page(server.url).context) as context:
        ann = sit(context.pages[0], "Ann", "Den", "Five-card draw")
        bo = context.new_page()
        bo.goto(ann.url)
        expect(bo.get_by_label("Room", exact=True)).to_have_value("Den")
        bo.get_by_label("Your name").fill("Bo")
        bo.keyboard.press("Enter")
        to_act([ann, bo])
        expect(bo.locator(".hero .card")).to_have_count(5)
        cards = own_cards(ann), own_cards(bo)
        for page, name in (ann, "Ann"), (bo, "Bo"):
            page.reload()
            expect(page.locator(".hero .name")).to_have_text(name)
            expect(page.locator(".hero .card")).to_have_count(5)
        assert (own_cards(ann), own_cards(bo)) == cards

        with context.expect_page() as duplicate:
            ann.evaluate("open(location.href)")
        expect(duplicate.value.get_by_role("button", name="Sit down")).to_be_visible()
        duplicate.value.close()

        bo.close()  # and a new tab with the same name gets the seat back
        again = context.new_page()
        again.goto(ann.url)
        again.get_by_role("button", name="Sit down").click()
        expect(again.locator(".hero .card")).to_have_count(5)
        assert own_cards(again) == cards[1]

        with closing(new_page(f"{server.url}/play")) as stranger:
            expect(stranger.get_by_role("button", name="Sit down")).to_be_visible()
            stranger.get_by_label("Your name").fill("Cy")
            stranger.evaluate("document.forms[0].submit()")  # as a form with no script does
            expect(stranger.locator(".hero .name")).to_have_text("Cy")
