"""Tests the promise of `stateless = True`, that no move depends on an earlier hand.

The bot plays a match as one long life. Each of those hands is then put to a fresh life, with the
same cards and the same random numbers, which must make the same moves.
"""

from collections.abc import Iterator
from time import monotonic

from attrs import asdict, evolve

from yokohama.bots.entries import Bot, Entry, load_bot
from yokohama.errors import IllegalMove
from yokohama.experiments.execution.options import RunOptions
from yokohama.experiments.execution.runner import run_plan
from yokohama.experiments.kinds.match.kind import MatchPlan
from yokohama.messages import Move
from yokohama.messages.answers import spell
from yokohama.messages.mix import Mix
from yokohama.messages.mixing import options_of
from yokohama.records.played import PlayedHand
from yokohama.records.story import told_mix
from yokohama.settings import Loading, MatchSettings, Settings
from yokohama.testing.guarded import ask_guarded
from yokohama.testing.script import Script

BUDGET_SECONDS = 60


def broken_promise(bot: Bot, settings: Settings, hands: int) -> Iterator[str]:
    """Yields the first move, in words, that a fresh life would not have made."""
    table = MatchSettings(**asdict(settings, recurse=False), hands=2 * hands, heat_size=hands)
    opponent = evolve(load_bot(Entry("mixer"), Loading()), name=f"{bot.name}'s opponent")
    plan, played = MatchPlan("0", [bot, opponent], table), list[PlayedHand]()
    run_plan(plan, RunOptions(workers=1, on_hand=played.append))
    tally, deadline = plan.tally(), monotonic() + BUDGET_SECONDS
    for hand in reversed(played[:hands]):  # the last first, as they have the most to remember
        script = Script.of_record(hand.record, tally.streams_of(hand))
        seat = hand.players.index(bot.name)
        if departure := _departure(bot, hand, script, seat, table.timeout):
            yield (
                f"after {hand.id - 1} hands, {departure}: take out stateless = True, or make no "
                "move depend on an earlier hand"
            )
            return
        if monotonic() > deadline:
            return


def _departure(bot: Bot, hand: PlayedHand, script: Script, seat: int, timeout: float) -> str:
    """Describe the first move of the hand that a fresh life makes differently, if any."""
    heard, _, memory = ask_guarded(bot, script, seat, 0, timeout)
    if memory is None or memory.uses_global_random:  # whose numbers depend on the whole life
        return ""
    for step, answer in heard.asked:
        earlier = script.until(hand.history[:step])
        state, before = earlier.play(), len(earlier.moves)
        try:
            if isinstance(answer, Move):
                state.apply(answer)
            elif isinstance(answer, Mix) and options_of(state.hand, answer) != hand.mixes.get(step):
                made = told_mix(hand.mixes.get(step, ())) or spell(script.moves[before])
                return f"it played {made} where a fresh one plays {spell(answer)}"
        except IllegalMove:  # which a table would have asked it to put right
            return ""
        if isinstance(answer, Move) and state.hand.history[step] != hand.history[step]:
            made = spell(script.moves[before])
            return f"it played {made} where a fresh one plays {spell(answer)}"
    return ""
