"""Reads PHH hand histories, and scales each hand's amounts to whole chips."""

import math
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from yokohama.cards.card import Card
from yokohama.errors import InputError
from yokohama.poker.betting import MOST_CHIPS, MOST_SEATS, Posts
from yokohama.poker.seats import blind_seats
from yokohama.poker.structures import STRUCTURES
from yokohama.poker.table import Rules, Setup, Stakes
from yokohama.records.phh.foreign import refuse_if_foreign, refuse_if_stored
from yokohama.schema import parse_toml
from yokohama.settings import RuleSettings
from yokohama.text import describe, read_pieces

MAX_FILE = 2 << 30
MAX_HAND = 16 << 20
MAX_STACK = 10**15  # in the least unit that the hand uses, such as cents
UNKNOWN_STACK = MOST_CHIPS  # stands for inf
_INFINITE = Fraction(10**40)  # stands for it until the amounts are scaled
_SIZES = "min_bet", "small_bet", "big_bet"
_HEADER = re.compile(r"^(?=[ \t]*\[[\w\-\"' ]+\][ \t]*(?:#.*)?$)", re.MULTILINE)
_NUMBER = re.compile(r"[0-9]{1,18}(\.[0-9]{0,18})?|\.[0-9]{1,18}")


class Step(NamedTuple):
    """One action. `cards` has None for each unknown one."""

    verb: str  # "" for a comment
    seat: int = 0
    amount: Fraction = Fraction(0)
    cards: tuple[Card | None, ...] | None = None


class ParsedHand(NamedTuple):
    """A hand in whole chips, `scale` of which make one unit of the file's."""

    setup: Setup
    posts: Posts
    actions: list[Any]
    finishing: tuple[int, ...] | None
    scale: int


def read_hands(path: Path) -> Iterator[tuple[int | str, dict[str, Any]]]:
    """Each hand's label and fields. Raises InputError if the file is not PHH."""
    refuse_if_stored(path)
    found = False
    for name, fields in tables_in(read_pieces(path, MAX_FILE), str(path)):
        if not isinstance(fields, dict):
            continue
        found = True
        yield int(name) if re.fullmatch("[0-9]{1,18}", name) else name, fields
    if not found:
        raise InputError(f"{path} holds no hands: give a .phh or .phhs file")


def tables_in(pieces: Iterable[str], where: str) -> Iterator[tuple[str, Any]]:
    """Parse a hand at a time where that works, as a large file parsed whole fills the memory."""
    sections, lines = _sections(pieces, where), 0
    for text in sections:
        try:
            tables = parse_toml(text, where, Decimal)
        except InputError:
            tables = None
        if tables is None or _is_hand(tables):  # what looked like the next hand may be part of it
            parts, size = [text], len(text)
            while size <= MAX_HAND and (more := next(sections, None)) is not None:
                parts.append(more)
                size += len(more)
            text = "".join(parts)
            try:
                tables = parse_toml("\n" * lines + text, where, Decimal)
            except InputError:
                refuse_if_foreign(text, where)
                raise
        yield from [("1", tables)] if _is_hand(tables) else tables.items()
        lines += text.count("\n")


def _is_hand(tables: dict[str, Any]) -> bool:
    return "variant" in tables or "actions" in tables


def _sections(pieces: Iterable[str], where: str) -> Iterator[str]:
    """The text, cut before each line that looks like a hand's heading."""
    parts: list[str] = []
    for piece in pieces:
        first, *later = _HEADER.split(piece)
        parts.append(first)
        for section in later:
            yield "".join(parts)
            parts = [section]
        if sum(map(len, parts)) > MAX_HAND:
            refuse_if_foreign(parts[0], where)
            raise InputError(
                f"{where} has over {MAX_HAND >> 20} MB with no heading such as [1], which is too "
                "much for one hand: give a .phh or .phhs file"
            )
    yield "".join(parts)


def read_hand(fields: dict[str, Any], rules: Rules) -> ParsedHand:
    """A hand from its fields. Raises InputError for a field that is missing or malformed."""
    if fields.get("_betting") in list(STRUCTURES):  # our own field
        rules = rules._replace(betting=fields["_betting"])
    sizes = _SIZES[1:] if STRUCTURES[rules.betting].is_fixed else _SIZES[:1]
    for key in ("antes", "blinds_or_straddles", *sizes, "starting_stacks", "actions"):
        if key not in fields:
            raise InputError(f"the field {key} is missing")
    actions, stacks = fields["actions"], fields["starting_stacks"]
    if not isinstance(actions, list):
        raise InputError("actions must be a list")
    if not isinstance(stacks, list) or not 2 <= len(stacks) <= MOST_SEATS:
        raise InputError(f"starting_stacks must list 2 to {MOST_SEATS} players")
    count = len(stacks)
    keys = ["starting_stacks", "antes", "blinds_or_straddles", *sizes, "finishing_stacks"]
    amounts = {key: _amounts(key, fields[key], count) for key in keys if key in fields}
    bets = (re.search(r"\bcbr\s+([^\s#]+)", each) for each in actions if isinstance(each, str))
    used: list[int | Fraction] = [
        _denoised(bet[1]) for bet in bets if bet and _NUMBER.fullmatch(bet[1])
    ]
    used += [amount for each in amounts.values() for amount in each]
    scale = math.lcm(*(amount.denominator for amount in used))
    chips = {key: tuple(_in_chips(x, scale) for x in each) for key, each in amounts.items()}
    if any(MAX_STACK < each != UNKNOWN_STACK for each in chips["starting_stacks"]):
        raise InputError(f"a stack is over {MAX_STACK:,} of the hand's least unit: round it")
    if min(min(chips[key]) for key in ("starting_stacks", *sizes)) <= 0 or min(chips["antes"]) < 0:
        raise InputError(f"starting_stacks and {sizes[0]} must be above 0, and antes at least 0")

    antes, blinds = chips["antes"], chips["blinds_or_straddles"]
    order = list(range(count))
    if count == 2:
        antes, blinds, order = antes[::-1], blinds[::-1], list(blind_seats(2, 1))
    # A negative blind is a post by a newcomer: a live bet that does not move the action.
    last = max(reversed(order), key=blinds.__getitem__) if max(blinds) > 0 else count - 1
    matched = fields.get("ante_trimming_status", False)
    if not isinstance(matched, bool):
        raise InputError("ante_trimming_status must be true or false")
    names = tuple(f"p{seat + 1}" for seat in range(count))
    stakes = Stakes(0, chips[sizes[0]][0])
    if STRUCTURES[rules.betting].is_fixed:
        big_bet = Fraction(chips["big_bet"][0], stakes.unit)
        rules = RuleSettings(
            variant=rules.variant, betting=rules.betting, raise_cap=fields.get("_raise_caps")
        ).rules
        in_file: Any = tuple(1 if size == 1 else big_bet for size in rules.limit_sizes)
        rules = rules._replace(limit_sizes=in_file)
    setup = Setup(1, 1, names, chips["starting_stacks"], count - 1, stakes, rules)
    # PHH does not give the size of a small blind that is dead, so it is taken as the usual half.
    is_dead = count > 2 and sum(blind > 0 for blind in blinds) == 1
    posts = Posts(antes, tuple(map(abs, blinds)), last, matched, is_dead * max(blinds) // 2)
    return ParsedHand(setup, posts, actions, chips.get("finishing_stacks"), scale)


def read_winnings(value: object, hand: ParsedHand) -> list[int | Fraction]:
    """What each player collected after any rake, in the hand's chips."""
    return [each * hand.scale for each in _amounts("winnings", value, len(hand.setup.names))]


def _denoised(amount: str | int | Decimal) -> Fraction:
    """Without the noise of a float, as in 0.30000000000000004."""
    return Fraction(amount).limit_denominator(10**9)


def _in_chips(amount: int | Fraction, scale: int) -> int:
    return UNKNOWN_STACK if amount is _INFINITE else int(amount * scale)


def _amounts(key: str, value: Any, count: int) -> list[int | Fraction]:
    is_stacks = key.endswith("stacks")
    if not isinstance(value, list) and key in ("antes", *_SIZES):
        value = [value] * count
    elif not isinstance(value, list) or key in _SIZES:
        raise InputError(f"{key} must be {'a number' if key in _SIZES else 'a list'}")
    if len(value) > count or (is_stacks and len(value) < count):
        raise InputError(f"{key} has {len(value)} entries for {count} players")
    amounts: list[int | Fraction] = []
    for each in value:
        if type(each) not in (int, Decimal):
            raise InputError(f"{key} must hold numbers, not {describe(each)}")
        if type(each) is int and abs(each) < 10**18:
            amounts.append(each)
        elif is_stacks and str(Decimal(each)) == "Infinity":
            amounts.append(_INFINITE)
        elif Decimal(each).is_finite() and -30 < Decimal(each).adjusted() < 18:
            amounts.append(_denoised(each))
        else:
            raise InputError(f"{key} holds an amount that is out of range")
    return amounts + [0] * (count - len(value))


def read_step(action: object, players: int) -> Step:
    """One entry of `actions`. Raises InputError for what is no action of hold'em or Omaha."""
    match action.partition("#")[0].split() if isinstance(action, str) else None:
        case []:
            return Step("")
        case ["d", "dh", player, cards]:
            return Step("dh", _seat(player, players), cards=_cards(cards))
        case ["d", "db", cards]:
            return Step("db", cards=_cards(cards))
        case [player, "f" | "cc" as verb]:
            return Step(verb, _seat(player, players))
        case [player, "cbr", amount] if _NUMBER.fullmatch(amount):
            return Step("cbr", _seat(player, players), _denoised(amount))
        case [player, "sm"]:
            return Step("muck", _seat(player, players))
        case [player, "sm", cards]:
            return Step(
                "show", _seat(player, players), cards=None if cards == "-" else _cards(cards)
            )
    raise InputError(f"{describe(action)} is not an action of hold'em or Omaha")


def _seat(player: str, players: int) -> int:
    if not re.fullmatch("p[0-9]{1,2}", player) or not 1 <= int(player[1:]) <= players:
        raise InputError(f"there is no player {describe(player)}: use p1 to p{players}")
    return int(player[1:]) - 1


def _cards(text: str) -> tuple[Card | None, ...]:
    return tuple(None if "?" in card else Card(card) for card in re.findall("(?:10|.).?", text))
