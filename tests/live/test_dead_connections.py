"""Pages whose traffic is dropped in silence, or whose server hangs."""

import re
import signal
import socket
from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import expect
from support.live import Entrant, Service, calling, client, free_port, guests, redis, serve
from support.pages import silent_proxy, sit, to_act


@pytest.mark.slow
@pytest.mark.parametrize("directions", [("up", "down"), ("up",)], ids="+".join)
def test_the_table_notices_reconnects_and_asks_again_for_a_lost_move(new_page, directions):
    with (
        serve("--pace", 0, "--timeout", 90) as server,
        silent_proxy(server.url) as proxy,
        guests(server.url, "Bo", room="den") as [bo],
        closing(new_page(proxy.url, may_fail=True)) as page,
    ):
        sit(page, "Ann", "den")
        while bo.is_asked(turn := bo.until("player-action")):
            bo.send(**calling(turn))
        to_act([page])
        proxy.cut(*directions)
        page.keyboard.press("f")
        expect(page.locator("#status")).to_have_text("Sending your move…")
        expect(page.locator("#status")).to_have_text("Reconnecting…")
        proxy.cut()
        expect(page.get_by_role("alert")).to_contain_text("The connection was lost")
        page.keyboard.press("f")
        assert bo.until("fold")["player"]["name"] == "Ann"


@pytest.mark.slow
def test_the_projector_and_the_host_say_so_and_a_new_key_stays(new_page):
    with serve("contest") as server, silent_proxy(server.url) as proxy, ExitStack() as stack:
        Entrant(stack.enter_context(client(server.url)), "Ann")
        projector, host = (
            stack.enter_context(closing(new_page(proxy.url + path, may_fail=True)))
            for path in ("", f"/host#{server.token}")
        )
        host.on("dialog", lambda dialog: dialog.accept())
        host.get_by_role("button", name="New key for Ann").click()
        expect(host.locator("#key")).to_have_text(re.compile("[0-9a-f]{48}"))
        expect(projector.get_by_role("cell", name="Ann")).to_be_visible()
        proxy.cut("up", "down")
        expect(projector.locator("#phase")).to_have_text("No connection")
        expect(host.get_by_role("alert")).to_have_text("The server is not answering.")
        expect(host.get_by_role("button", name="Close registration")).to_be_disabled()
        proxy.cut()
        expect(projector.locator("#phase")).to_have_text("Contest")
        expect(host.locator("#facts")).to_contain_text("Registration is open")
        expect(host.locator("#key")).to_be_visible()


@pytest.mark.slow
def test_pages_say_so_when_the_web_server_answers_but_its_repository_hangs(new_page):
    port = free_port()
    with redis(port), ExitStack() as stack:
        pages, repositories = [], []
        for database, config in enumerate([(), ("contest",)]):
            broker = "--broker", f"redis://127.0.0.1:{port}/{database}"
            web = stack.enter_context(Service("web", "--port", 0, *broker, ready="Serving"))
            repository = Service("repository", *config, *broker, ready="Running")
            repositories.append(stack.enter_context(repository).process)
            stack.callback(repository.process.send_signal, signal.SIGCONT)
            pages.append(stack.enter_context(closing(new_page(web.url, may_fail=True))))
        table, projector = sit(pages[0], "Ann").locator("#status"), pages[1].locator("#phase")
        for each in repositories:
            each.send_signal(signal.SIGSTOP)
        expect(table).to_contain_text("The server is not answering")
        expect(projector).to_have_text("No connection")
        for each in repositories:
            each.send_signal(signal.SIGCONT)
        expect(table).to_contain_text("Add a bot")
        expect(projector).to_have_text("Contest")


def test_a_request_that_is_under_way_as_the_server_stops_is_dropped_quietly():
    with socket.socket() as slow, serve("contest") as server, client(server.url) as http:
        slow.connect(("127.0.0.1", int(server.url.rpartition(":")[2])))
        slow.sendall(b"POST /host HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\nto")
        http.get("/health")  # by when the server has begun to read the other
    assert server.output.splitlines()[-1].startswith("Serving at")
