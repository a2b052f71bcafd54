import json
import sqlite3
import subprocess
from contextlib import ExitStack, closing

import pytest
from support.commands import program, refusal, wait_until, yokohama
from support.live import Guest, Service, calling, free_port


def books():
    """Each room's hand count, after checking that the chips add up and nobody sits twice."""
    with closing(sqlite3.connect("runs/rooms.sqlite")) as db:
        stored = {key: json.loads(value) for key, value in db.execute("SELECT * FROM live")}
    rooms = [room for key, room in stored.items() if key.startswith("room ")]
    purses = [(key, purse) for room in rooms for key, purse in room["purses"].items()]
    assert sum(purse for _, purse in purses) == stored["issued"] and len(dict(purses)) == len(
        purses
    )
    return {room["id"]: room["hands"] for room in rooms if room["is_public"]}


def every_room_plays_on():
    before = books()
    wait_until(lambda: all(hands > before[room] + 1 for room, hands in books().items()))


@pytest.mark.slow
def test_each_service_and_redis_can_be_killed_during_play():
    port = free_port()
    broker = "--broker", f"redis://127.0.0.1:{port}"
    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    redis = []
    with ExitStack() as stack:

        def start_redis():
            process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.DEVNULL))
            stack.callback(process.kill)
            redis.append(process)

        def service(*args):
            return stack.enter_context(
                Service(*args, *broker, ready="Serving" if args[0] == "web" else "Running")
            )

        web, engines = service("web", "--port", free_port()), [service("engine"), service("engine")]
        assert wait_until(lambda: web.output.count("Cannot reach the broker")) == 1
        start_redis()
        repository = service("repository", "--pace", 0.01)
        assert "18 bots" in yokohama("register", "mixer", "rock", "--copies", 9, *broker).stdout
        assert "no such bot" in refusal("register", "os.py", *broker)
        assert len(books()) == 3
        every_room_plays_on()

        ann = Guest(web.url, "Ann", "private")
        stack.callback(ann.close)
        ann.seat("add-bot", "caller")

        def interrupt(blow):
            """Strike while Ann is to act. Her hand must be void, and be dealt again."""
            while not ann.is_asked(ann.receive()):
                pass
            start = next(each for each in ann.frames[::-1] if each.get("event") == "new-game")
            blow()
            assert ann.until("game-over")["void"]
            again = ann.until("new-game")
            assert (again["players"], again["number"]) == (start["players"], start["number"])
            every_room_plays_on()

        def restart(*services):
            for each in services:
                each.kill()
            for each in services:
                each.start()

        def restart_redis():
            redis[-1].kill()
            redis[-1].wait()
            wait_until(lambda: "Cannot reach" in repository.output)
            assert "not answering" in ann.seat("sit-in")  # which also waits out a lease
            start_redis()

        interrupt(lambda: restart(*engines))
        ann.connect()
        interrupt(lambda: restart(repository))
        ann.connect()
        interrupt(restart_redis)
        ann.connect()
        while not ann.is_asked(turn := ann.receive()):
            pass
        redis[-1].kill()  # only for a moment: a move sent meanwhile must still arrive
        redis[-1].wait()
        ann.send(**calling(turn))
        start_redis()
        assert "void" not in ann.until("game-over", calling)
        engines[0].kill()
        every_room_plays_on()
        engines[0].start()
        restart(web)
        ann.connect()
        ann.until("new-game")
        every_room_plays_on()
