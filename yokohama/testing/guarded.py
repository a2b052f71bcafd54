"""A scripted hand in which the bot is guarded as in a run: on the clock, and perhaps isolated."""

from time import monotonic
from typing import NamedTuple

from yokohama.bots.entries import Bot
from yokohama.bots.lives import numpy_random
from yokohama.guard.memory import Memory
from yokohama.guard.protocol import Answer, Letter
from yokohama.player import QUESTIONS
from yokohama.testing.script import Script
from yokohama.testing.scripted_round import ScriptedRound, rng_for


class Trial(NamedTuple):
    heard: ScriptedRound  # finished
    seconds: dict[int, float]  # that the bot took, by step
    memory: Memory | None  # of the life as it ended


def ask_guarded(
    bot: Bot,
    script: Script,
    seat: int,
    seed: str | int,
    timeout: float,
    last_step: int | None = None,
) -> Trial:
    """Put a hand to a new life of the bot, and ask it at its seat's steps up to `last_step`."""
    scripted = ScriptedRound(script, timeout)
    seconds: dict[int, float] = {}
    name, purse = script.setup.names[seat], script.setup.purses[seat]
    instance = bot.instance(timeout)
    guard = scripted.guard(name, instance, purse, scripted.rng(seed), timeout)
    # Queued like a letter, so that the clock starts after the hooks that come before a question.
    start_clock = scripted.queued(lambda step: seconds.update({step: -monotonic()}))

    def timed(letter: Letter) -> None:
        step, reply = letter.step, letter.reply
        if type(letter.message) not in QUESTIONS or not reply:
            guard.inbox.tell(letter)
            return

        def stop_clock(answer: Answer) -> None:
            seconds[step] += monotonic()
            reply(answer)

        start_clock(step)
        guard.inbox.tell(letter.with_reply(stop_clock))

    memories: list[Memory | None] = []

    def end() -> None:
        memories.append(instance.look(True))
        guard.stop(purse, lambda _: scripted.runtime.finish())

    scripted.on_end = end
    scripted.start({seat: scripted.asking(timed, last_step)})
    try:
        with numpy_random.seeded(rng_for(seed).getrandbits(32)):
            scripted.runtime.run()
        return Trial(scripted, seconds, memories[0])
    finally:
        scripted.release()
