"""A server on loopback, and light clients for it, so that the load measures the server."""

import asyncio
import json
import re
import subprocess
import tempfile
from contextlib import contextmanager
from urllib.parse import urlencode

import psutil
from measure import COMMAND


@contextmanager
def server(*arguments):
    """Yield the process, its port, and the folder that it runs in."""
    with tempfile.TemporaryDirectory() as folder:
        command = [*COMMAND, "serve", *map(str, arguments), "--port", "0"]
        process = psutil.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True)
        try:
            serving = next(line for line in process.stdout if line.startswith("Serving"))
            yield process, int(re.search(r":(\d+)/", serving)[1]), folder
        finally:
            process.terminate()
            process.wait(20)


class Http:
    """One connection, kept alive."""

    @classmethod
    async def to(cls, port):
        self = cls()
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", port)
        return self

    async def call(self, method, path, fields):
        self.writer.write(
            f"{method} {path}?{urlencode(fields)} HTTP/1.1\r\nHost: x\r\n\r\n".encode()
        )
        self.head = (await self.reader.readuntil(b"\r\n\r\n")).decode()
        body = await self.reader.readexactly(int(re.search(r"content-length: (\d+)", self.head)[1]))
        assert self.head.startswith("HTTP/1.1 200"), body
        return json.loads(body)


def percentiles(seconds):
    ordered = sorted(seconds)
    half, most = (1000 * ordered[int(share * len(ordered))] for share in (0.5, 0.99))
    return f"half within {half:.1f} ms, 99% within {most:.1f} ms"
