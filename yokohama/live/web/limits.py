"""Which requests are let in: how often, and from which site."""

import re
import sys
from time import monotonic

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection

from yokohama.text import say

ADDRESS_RATE = 200  # requests a second that carry no key
_FORWARDED = "x-forwarded-for", "x-forwarded-proto", "x-real-ip"
_untrusted: list[str] = []  # the first untrusted proxy, so that the warning is printed once


class RateLimit:
    """A token bucket for each key, which holds two seconds' worth."""

    def __init__(self, per_second: int) -> None:
        self._rate = per_second
        self._full_at: dict[str, float] = {}

    def allows(self, key: str) -> bool:
        now = monotonic()
        full_at = max(now, self._full_at.get(key, now)) + 1 / self._rate
        if full_at > now + 2:
            return False
        if len(self._full_at) > 20_000:
            self._full_at = {each: time for each, time in self._full_at.items() if time > now}
        self._full_at[key] = full_at
        return True

    def require(self, key: str) -> None:
        if not self.allows(key):
            reason = f"Too many requests: the limit is {self._rate} a second."
            raise HTTPException(429, reason, {"Retry-After": "1"})


def address_of(connection: HTTPConnection) -> str:
    """The client's address. Behind a trusted proxy, uvicorn takes it from X-Forwarded-For."""
    address = connection.client.host if connection.client else ""
    if address not in connection.headers.get("x-forwarded-for", address) and not _untrusted:
        _untrusted.append(address)
        say(
            f"Forwarded headers from {address} are ignored, so its clients share one rate limit. "
            f"If that is your proxy, add --trust-proxy {address}",
            sys.stderr,
        )
    return address


def is_secure(connection: HTTPConnection) -> bool:
    return connection.url.scheme == "https" or _origin(connection).startswith("https:")


def is_own_origin(connection: HTTPConnection) -> bool:
    """True unless a browser says that another site sent the request. A bot sends no Origin."""
    origin, host = _origin(connection), connection.headers.get("host", "").lower()
    if "origin" not in connection.headers or origin.partition("://")[2] == host:
        return True
    # A proxy may drop the port from Host, as nginx's $host does. A request has come through one if
    # it has forwarded headers, which a page cannot add, or used TLS, which we do not serve.
    is_proxied = origin.startswith("https:") or any(h in connection.headers for h in _FORWARDED)
    return is_proxied and bool(re.fullmatch(rf"https?://{re.escape(host)}:[0-9]+", origin))


def _origin(connection: HTTPConnection) -> str:
    return connection.headers.get("origin", "").lower()
