"""Using the server's pages as a person does, over a network that may fail."""

import socket
import threading
from contextlib import ExitStack, contextmanager, suppress

from playwright.sync_api import expect

from support.commands import wait_until

PHONES = [(390, 720), (375, 553), (844, 390)]
# Those of the visible elements that are off the screen, covered, or too small for their text.
_UNREACHABLE = """(nodes) => nodes.filter((node) => {
  const box = node.getBoundingClientRect();
  if (!box.width) return false;
  const isOff = box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > innerHeight;
  const isCovered = [0.2, 0.5, 0.8].some((part) => !node.contains(
    document.elementFromPoint(box.left + part * box.width, box.top + part * box.height)));
  const overflows = node.matches('button') && node.scrollWidth > node.clientWidth;
  return isOff || isCovered || overflows;
}).map((node) => node.outerHTML)"""


def unreachable(page, selector):
    assert page.locator(f"{selector} >> visible=true").count()
    return page.locator(selector).evaluate_all(_UNREACHABLE)


def to_act(pages):
    def is_asked(page):
        return page.locator("#moves:visible, #exchange:visible").count()

    return wait_until(lambda: next(filter(is_asked, pages), None))


def fill_lobby(page, name, room="", game="Texas hold'em"):
    """By keyboard alone."""
    expect(page.get_by_label("Your name")).to_be_focused()
    page.keyboard.press("Control+a")
    page.keyboard.type(name)
    page.keyboard.press("Tab")
    if game != "Texas hold'em":
        page.keyboard.press("ArrowRight")
    page.keyboard.press("Tab")
    page.keyboard.type(room)
    page.keyboard.press("Enter")


def sit(page, name, room="", game="Texas hold'em"):
    fill_lobby(page, name, room, game)
    expect(page.locator(".hero .name")).to_contain_text(name)
    return page


class SilentProxy:
    """Passes traffic on loopback. A connection that has been cut drops it, and is never closed."""

    def __init__(self, url, stack):
        self._target, self._stack = ("127.0.0.1", int(url.rpartition(":")[2])), stack
        self._cut = ()
        listener = self._own(socket.create_server(("127.0.0.1", 0)))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        threading.Thread(target=self._accept, args=[listener], daemon=True).start()

    def cut(self, *directions):
        """Drop what goes "up" to the server, or "down". With neither, new connections work."""
        self._cut = directions

    def _own(self, end):
        def close():
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)  # wakes the thread that reads it
            end.close()

        self._stack.callback(close)
        return end

    def _accept(self, listener):
        with suppress(OSError):
            while near := self._own(listener.accept()[0]):
                far = self._own(socket.create_connection(self._target))
                for ends in (near, far, "up"), (far, near, "down"):
                    threading.Thread(target=self._pass_on, args=ends, daemon=True).start()

    def _pass_on(self, source, sink, direction):
        is_dead = False
        with suppress(OSError):
            while data := source.recv(65536):
                if not (is_dead := is_dead or direction in self._cut):
                    sink.sendall(data)
            if not is_dead and direction not in self._cut:
                sink.shutdown(socket.SHUT_WR)


@contextmanager
def silent_proxy(url):
    with ExitStack() as stack:
        yield SilentProxy(url, stack)
