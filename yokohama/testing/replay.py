"""A stored hand as a story, with what another bot would have done in one player's place."""

import pdb
import re
import sys
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from functools import partial
from os import PathLike
from typing import Any

from attrs import evolve

from yokohama.bots.entries import Bot, BotLike
from yokohama.bots.parameters import Parameters, enter_with
from yokohama.errors import InputError
from yokohama.experiments.stored import Run, load_run
from yokohama.experiments.stored_bots import load_stored_bot
from yokohama.experiments.tallied import tally_stored
from yokohama.guard.explain import from_exception
from yokohama.guard.faults import Fault
from yokohama.guard.instance import Equipment, LocalInstance
from yokohama.guard.scope import show_caller
from yokohama.keywords import naming_keywords
from yokohama.messages.answers import spell
from yokohama.player import METHODS, QUESTIONS, is_async
from yokohama.records.played import PlayedHand
from yokohama.records.store import Store
from yokohama.records.story import story
from yokohama.settings import Loading
from yokohama.testing.guarded import ask_guarded
from yokohama.testing.helpers import why_illegal
from yokohama.testing.script import Script, Spot
from yokohama.testing.scripted_round import ScriptedRound, unguarded
from yokohama.text import describe, printable, suggest

_NUMBER = re.compile(r"\d{1,18}|\d{1,3}(,\d{3}){1,5}")


@naming_keywords(bot="bot")
def replay_hand(
    path: str | PathLike[str],
    hand: int | str,
    bot: BotLike | None = None,
    player: str | None = None,
    *,
    seed: str | int | None = None,
    isolate: bool = False,
    pdb: bool = False,
    parameters: Parameters | None = None,
    **allowed: Any,
) -> str:
    """The story of a stored hand. With `bot`, it also tells what that would do as `player`.

    `hand` may be text as it is printed: "1,047", or a comparison's pair, "988/1988". Both of a
    pair are told, and the bot is asked in the first in which `player` sits.

    The bot is made afresh and hears this hand alone, which goes on as it really went. With only
    `player`, the bot is that player's own file as it is now. Without a `seed`, it draws the
    random numbers that the seat had, if the run shared its streams. `allowed` may replace the
    run's `sandbox`, `allow_read` and `allow_network`. Raises InputError for an unknown hand or
    player, or a bot that does not load.

    `isolate` gives the bot its own process, `pdb` stops in the debugger at each of its decisions,
    and `parameters` go to its constructor.
    """
    if unknown := allowed.keys() - {"sandbox", "allow_read", "allow_network"}:
        raise InputError(f"replay_hand takes no {min(unknown)}: leave it out")
    run = load_run(path)
    hands = [run.hand(number) for number in _numbers(hand)]
    if len(hands) == 2:
        _require_pair(*hands)
    if parameters and bot is None:
        raise InputError("--set is for the bot that --bot gives: add that")
    if bot is None and player is None:
        if pdb:
            raise InputError("--pdb needs a bot to stop in: add --as NAME")
        return "\n\n".join(map(str, hands))
    # A bot that was not trusted in the run is not trusted now, unless it is named afresh.
    isolate = isolate or (bot is None and run.settings["isolate"])
    if isolate and pdb:
        remedy = "give its file with --bot, and no --isolate"
        raise InputError(f"the debugger cannot reach an isolated bot: {remedy}")
    with Store(run.path) as store:
        _, settings, tally = tally_stored(store, heats=0)
    loading = evolve(settings, isolate=isolate, keep_output=None, **allowed).loading
    other = enter_with([bot], 1, loading, parameters)[0] if bot else None
    name = player or (other.name if other else "")
    played = next((each for each in hands if name in each.players), hands[0])
    seat = _seat(played, name)
    other = other or _own_bot(run, played.players[seat], loading)
    script = Script.of_record(played.record, tally.streams_of(played) if seed is None else ())
    seed = 0 if seed is None else seed
    if pdb:
        heard = _debug(other, script, seat, seed)
    else:
        heard = ask_guarded(other, script, seat, seed, run.settings["timeout"]).heard
    asides = _asides(other.name, played, script, heard)
    faults = played.faults + played.benched
    told = story(played.id, played.record, faults, played.remarks, played.calls, asides)
    return "\n\n".join(told if each is played else str(each) for each in hands)


def _numbers(hand: int | str) -> list[int]:
    if not isinstance(hand, str):
        return [hand]
    # A number that is copied from a sentence or a list may bring the mark that follows it.
    parts = [each.strip() for each in hand.strip().rstrip(",.:").split("/")]
    if len(parts) > 2 or not all(map(_NUMBER.fullmatch, parts)):
        raise InputError(
            f"there is no hand {describe(hand)}: give a number from 1, as 1047 or 1,047, or a "
            "pair, as 988/1988"
        )
    return [int(each.replace(",", "")) for each in parts]


def _require_pair(one: PlayedHand, other: PlayedHand) -> None:
    """Versions that are compared play the same games, so a pair's hands differ only by `id`."""
    places = {(each.heat, each.game, each.number) for each in (one, other)}
    if one.id == other.id or len(places) > 1:
        raise InputError(
            f"hands {one.id} and {other.id} are not one deal as two versions played it: give one "
            "hand, or a pair that a comparison names"
        )


def _seat(played: PlayedHand, name: str) -> int:
    if name not in played.players:
        hint = suggest(name, played.players)
        raise InputError(f"{describe(name)} is not in hand {played.id}: for --as, {hint}")
    return played.players.index(name)


def _own_bot(run: Run, name: str, loading: Loading) -> Bot:
    with Store(run.path) as store:
        stored = next((bot for bot in store.header.bots if bot.name == name and bot.spec), None)
    if stored is None:
        raise InputError(f"the run has no file for {name}: give one with --bot")
    return load_stored_bot(stored, loading)


class _Debugger(pdb.Pdb):
    def set_quit(self) -> None:
        """Quitting ends the replay, where pdb would go on to the next spot."""
        super().set_quit()
        raise SystemExit(0)

    async def await_call(self, method: Callable[[Spot], Awaitable[object]], spot: Spot) -> object:
        """As `runcall`, for a coroutine function."""
        coroutine = method(spot)
        self.reset()
        sys.settrace(self.trace_dispatch)
        try:
            return await coroutine
        finally:
            self.quitting = True
            sys.settrace(None)

    def post_mortem(self, error: Exception) -> None:
        self.reset()
        self.interaction(None, error.__traceback__)


def _debug(bot: Bot, script: Script, seat: int, seed: str | int) -> ScriptedRound:
    scripted = ScriptedRound(script, float("inf"))

    instance = bot.instance(float("inf"))
    assert isinstance(instance, LocalInstance)

    def ask(spot: Spot) -> object:
        print(spot)
        method = getattr(instance.player, METHODS[type(spot)])
        if is_async(method):
            return instance.run(partial(_Debugger().await_call, method, spot))
        return _Debugger().runcall(method, spot)

    try:
        with instance.scope or nullcontext():  # it stays shown, as no other bot plays
            instance.construct(0, Equipment(script.setup.names[seat], scripted.rng(seed)))
            instance.start(0)
        instance.handlers.update(dict.fromkeys(QUESTIONS, ask))
        scripted.start({seat: scripted.asking(unguarded(instance))})
        scripted.play_on()
    except Exception as error:
        failure = from_exception(error)
        print(printable(failure.detail))
        _Debugger().post_mortem(error)
        scripted.fault(Fault(bot.name, failure.kind, "the debugger", failure.detail, 0, None))
    finally:
        show_caller()
    return scripted


def _asides(
    name: str, played: PlayedHand, script: Script, heard: ScriptedRound
) -> dict[int, list[str]]:
    asides: dict[int, list[str]] = defaultdict(list)
    last = len(played.history) - 1
    for remark in heard.remarks:
        lines = remark.text.rstrip("\n").split("\n")
        asides[min(remark.step, last)] += [f"    > {name} prints: {line}" for line in lines]
    for fault in heard.faults:
        told = f"    > {name} would fail: {fault.kind} in {fault.method}: {fault.detail}"
        asides[min(fault.step, last)].append(told)
    for step, answer in heard.asked:
        if isinstance(answer, Fault):
            told = f"would fail: {answer.kind}: {answer.detail}"
        else:
            reason = why_illegal(script.until(played.history[:step]).play(), answer)
            told = f"would play {spell(answer)}{reason and ', which is illegal: '}{reason}"
        asides[step].append(f"    > {name} {told}")
    return asides
