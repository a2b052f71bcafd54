"""Runs the web application on a thread, which leaves the main one to the actors' watchdog."""

import ipaddress
import logging
import os
import socket
import threading
from collections.abc import Callable
from typing import Self

import uvicorn

from yokohama.errors import InputError, RunError
from yokohama.live.broker import Broker
from yokohama.live.web.app import make_app
from yokohama.live.web.fields import MAX_BODY
from yokohama.schema import check_range
from yokohama.text import describe


def url_of(host: str, port: int) -> str:
    """A server on every address goes by the machine's name, so that its links work for others.

    A container's name means nothing outside it, so the image gives another in the environment.
    """
    if host in ("", "0.0.0.0", "::"):
        host = os.environ.get("YOKOHAMA_LINK_HOST") or socket.gethostname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _proxies(given: str) -> list[str]:
    proxies = given.replace(",", " ").split()
    try:
        return proxies if proxies == ["*"] else [str(ipaddress.ip_network(x)) for x in proxies]
    except ValueError as error:
        remedy = "give addresses or networks, as in 10.0.0.5,172.16.0.0/12"
        raise InputError(f"--trust-proxy: {error}; {remedy}") from None


class WebServer:
    def __init__(self, broker: Broker, host: str, port: int, trust_proxy: str | None) -> None:
        proxies = None if trust_proxy is None else _proxies(trust_proxy)
        check_range("the port", port, 0, 65535)
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            self._socket = socket.create_server((host, port), family=family, backlog=2048)
        except (OSError, TypeError) as error:
            cause = str(getattr(error, "strerror", error)).partition(" (")[0]
            where = f"{describe(host)}, port {port}"
            raise InputError(
                f"cannot listen on {where}: {cause}; change --host or --port"
            ) from None
        # Accepted sockets inherit this. Without it a reply in two parts waits 40 ms for an ACK.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = url_of(host, self._socket.getsockname()[1])
        logging.getLogger("python_multipart").setLevel(logging.CRITICAL)  # the client gets a 400
        config = uvicorn.Config(
            make_app(broker),
            forwarded_allow_ips=proxies,
            server_header=False,
            access_log=False,  # a key may be in a URL
            log_config=None,
            log_level="error",
            ws_max_size=MAX_BODY,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=1,
        )
        self._server = uvicorn.Server(config)
        self._thread: threading.Thread | None = None

    def start(self, fail: Callable[[BaseException], None]) -> None:
        def run() -> None:
            try:
                self._server.run([self._socket])
            finally:
                fail(RunError("the web server has stopped: start it again"))

        self._thread = threading.Thread(target=run, name="web", daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # Uvicorn cancels the requests that are still under way, and logs each as a crash.
        logging.getLogger("uvicorn.error").setLevel(logging.CRITICAL)
        self._server.should_exit = True
        if self._thread:
            self._thread.join(3)
        self._socket.close()
