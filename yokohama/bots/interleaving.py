"""Decides from a bot's class whether the hands of one life may be played at the same time.

`stateless = True` promises that no move depends on an earlier hand. It still allows a bot to keep
the present hand in an attribute, which interleaved hands would overwrite. So its code is read for
the usual ways of doing that.
"""

import dis
import inspect
from collections.abc import Iterable, Iterator
from types import CodeType

from yokohama.player import METHODS, Player, is_house_code, notices_wanted, overrides

NOT_DECLARED = "does not declare stateless = True"
_BETWEEN_HANDS = "__init__", "on_start", "on_start_game", "on_end_game"
_LOADS = "LOAD_ATTR", "LOAD_METHOD"
_IN_A_HAND = sorted({*METHODS.values(), "next_moves", "on_receive"} - {*_BETWEEN_HANDS})


def why_in_order(cls: type[Player]) -> str:
    """Why its hands cannot overlap, as words to follow the bot's name, or "" if they can."""
    if is_house_code(cls):
        return "remembers" if notices_wanted(cls) else ""
    if cls.stateless is not True:
        return NOT_DECLARED
    if cls._NOT_STATE != Player._NOT_STATE:  # an adapter, which keeps the hand for its bot
        return "is written for another engine"
    if any(use == ("rng", "seed") for code in _reached(cls, _BETWEEN_HANDS) for use in _uses(code)):
        return "seeds self.rng, and so draws from one stream for a whole life"
    read: set[str] = set()
    replaced: dict[str, str] = {}  # attributes, with a method that sets each afresh
    for code in _reached(cls, _IN_A_HAND):
        if "LeaveGame" in code.co_names or ("stop", "") in _uses(code):
            return f"may leave in {code.co_name}, which would fold its other hands"
        read_here: set[str] = set()  # a counter, or what is made on first use, is read first
        for name, use in _uses(code):
            if use not in ("=", "clear"):
                read_here.add(name)
            elif name not in read_here:
                replaced.setdefault(name, code.co_name)
        read |= read_here
    if name := min(read & replaced.keys(), default=""):
        return f"sets self.{name} in {replaced[name]}, which another hand would overwrite"
    return ""


def changes_folder(cls: type[Player]) -> bool:
    return any("chdir" in code.co_names for code in _reached(cls, [*_BETWEEN_HANDS, *_IN_A_HAND]))


def _reached(cls: type[Player], methods: Iterable[str]) -> list[CodeType]:
    """The code of these methods, and of the class's others that they name."""
    names = [name for name in methods if name == "__init__" or overrides(cls, name)]
    found = []
    for name in names:  # which grows
        for base in cls.__mro__:
            member = vars(base).get(name) if base not in Player.__mro__ else None
            function = member.fget if isinstance(member, property) else member
            if inspect.isfunction(function) and inspect.isfunction(
                inner := inspect.unwrap(function)
            ):
                found.append(inner.__code__)
                names += [each for each in inner.__code__.co_names if each not in names]
    return found


def _uses(code: CodeType) -> Iterator[tuple[str, str]]:
    """Each use of `self.x` in the code: ("x", "=") if it is set, ("x", "y") for `self.x.y`, and
    otherwise ("x", "")."""
    own = code.co_varnames[0] if code.co_argcount else "self"
    steps = [each for each in dis.get_instructions(code) if each.opname != "EXTENDED_ARG"]
    for before, step, after in zip(steps, steps[1:], steps[2:]):
        # Python 3.13 may load two variables in one instruction.
        loaded = (
            before.argval[-1] if type(before.argval) is tuple and before.argval else before.argval
        )
        if before.opname.startswith(("LOAD_", "STORE_FAST_LOAD")) and loaded == own:
            if step.opname == "STORE_ATTR":
                yield step.argval, "="
            elif step.opname == "LOAD_ATTR":
                yield step.argval, after.argval if after.opname in _LOADS else ""
    for each in code.co_consts:
        if isinstance(each, CodeType) and own in each.co_freevars:
            yield from ((name, "") for name in each.co_names)
