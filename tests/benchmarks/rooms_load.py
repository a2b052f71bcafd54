"""Players who come, play a while and go: rooms_load.py PLAYERS SECONDS [PACE].

A move's latency runs from its sending until each player at that table has heard of it.
"""

import asyncio
import json
import random
import re
import sys
import time
from array import array
from contextlib import suppress

from crowd import Http, percentiles, server
from measure import usage
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

players, seconds = map(int, sys.argv[1:3] or (300, 40))
latencies, moved = array("d"), {}


async def visit(port, number):
    http = await Http.to(port)
    await http.call("POST", "/join", {"name": f"P{number}", "room-id": f"room {number // 6}"})
    headers = {"Cookie": re.search(r"set-cookie: ([^;]+)", http.head)[1]}
    http.writer.close()
    game = ("texas-holdem", "traditional")[number // 6 % 2]
    async with connect(f"ws://127.0.0.1:{port}/poker/{game}", additional_headers=headers) as socket:
        if not (me := json.loads(await socket.recv()).get("player", {}).get("id")):
            return  # the room is full until the last visitor's hand ends

        async def move(turn):
            await asyncio.sleep(random.uniform(0.2, 0.8))
            message = {"bet": turn.get("min_bet"), "cards": [0], "message_type": turn["action"]}
            moved[me] = time.monotonic()
            with suppress(ConnectionClosed):
                await socket.send(json.dumps(message))

        thinking, seated = None, time.monotonic()
        with suppress(TimeoutError):
            async with asyncio.timeout(min(random.uniform(20, 120), end - time.monotonic())):
                async for text in socket:
                    frame = json.loads(text)
                    event, player = frame.get("event"), frame.get("player", {}).get("id")
                    is_move = event in ("bet", "cards-change") and frame.get("bet_type") != "blind"
                    if is_move and moved.get(player, 0) > seated:
                        latencies.append(time.monotonic() - moved[player])
                    elif event == "player-action" and player == me:
                        thinking = asyncio.create_task(move(frame))
        if thinking:
            thinking.cancel()
        await socket.send('{"message_type": "disconnect"}')


async def regular(port, number):
    await asyncio.sleep(number / 50)
    while time.monotonic() < end:
        await visit(port, number)
        await asyncio.sleep(1)


def note(when):
    print(f"{when:8}{usage(process)}", flush=True)


async def main(port):
    crowd = asyncio.gather(*(regular(port, number) for number in range(players)))
    for tenth in range(1, 11):
        await asyncio.sleep(seconds / 10 - 0.2)
        note(f"{tenth}/10")
    await crowd


with server("--pace", *sys.argv[3:] or [1]) as (process, port, _):
    time.sleep(1)
    note("start")
    end = time.monotonic() + seconds
    asyncio.run(main(port))
    time.sleep(min(8, seconds))
    note("empty")
    print(f"{players} players, {len(latencies):,} moves heard: {percentiles(latencies)}")
