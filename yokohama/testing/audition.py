"""A rehearsal in which the bot is hosted as in a run: on the clock, and perhaps isolated."""

from time import monotonic

from yokohama.actors.host import Host
from yokohama.actors.mail import Answer, Letter
from yokohama.bots.entries import Bot
from yokohama.bots.isolation import Cells
from yokohama.player import QUESTIONS
from yokohama.poker.chance import Chance
from yokohama.testing.rehearsal import Rehearsal
from yokohama.testing.script import Script


def audition(
    bot: Bot,
    cells: Cells,
    script: Script,
    seat: int,
    seed: str | int,
    timeout: float,
    last_step: int | None = None,
) -> tuple[Rehearsal, dict[int, float]]:
    """Return the finished rehearsal, and the seconds that the bot took at each step."""
    rehearsal = Rehearsal(script, timeout)
    seconds: dict[int, float] = {}
    name, purse = script.setup.names[seat], script.setup.purses[seat]
    blueprint, chance = bot.blueprint(cells, "", timeout), Chance.from_seed(str(seed))
    host = Host(rehearsal.runtime, name, blueprint, purse, chance, timeout, rehearsal)

    def timed(letter: Letter) -> None:
        message, _, _, step, reply = letter
        if type(message) not in QUESTIONS or not reply:
            host.inbox.tell(letter)
            return

        def stop_clock(answer: Answer) -> None:
            seconds[step] += monotonic()
            reply(answer)

        host.inbox.call(lambda: seconds.update({step: -monotonic()}))  # after the hooks before it
        host.inbox.tell((*letter[:4], stop_clock))

    rehearsal.start({seat: rehearsal.understudy(timed, last_step)})
    rehearsal.run_guarded(lambda: host.stop(purse, lambda _: rehearsal.runtime.finish()))
    return rehearsal, seconds
