"""Reads and writes ranges as text. A range here is a dict from a hand's mask to its weight."""

import re
from collections.abc import Iterator
from itertools import groupby

from yokohama.cards.card import EMOJI_MARK, RANKS, SUIT_SYMBOLS, SUITS
from yokohama.cards.preflop import TOP_SHARE
from yokohama.cards.starting_hands import HANDS, KIND_OF, MASKS_OF_KIND, hand_mask
from yokohama.errors import InputError
from yokohama.text import describe

MAX_TEXT = 100_000  # every hand, with a weight of 17 digits, takes 35,000

# (?a:) keeps look-alikes, such as the Kelvin sign, from matching in the other case.
_RANK = f"(?a:10|[{RANKS}])"
_SUIT = f"(?a:[{SUITS}{SUIT_SYMBOLS}])"
_KIND = f"{_RANK}{_RANK}(?a:[so]?)"
_CARD = f"(?:{_RANK}{_SUIT}|{_SUIT}{_RANK})"
_DASH = r"[ \t]*+[-\u2013][ \t]*+"
_NUMBER = r"(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:e[-+]?[0-9]++)?"
_WORD = r"[^\s,;()\[\]]"
_TOKEN = re.compile(
    rf"""
      [\s,;]++
    | \#[^\#\n]*+\#  # eval7's tags
    | \[ /[^\]]*+ \] (?P<end_bracket>) | \) (?P<end_parenthesis>)
    | \[ (?P<bracket>[^\[\]]*+) \]
    | (?P<parenthesis>{_WORD}++) [ \t]*+ \(
    | (?: (?P<hand>{_CARD}[\s,]*+{_CARD})
        | (?P<top>{_NUMBER}) [ \t]*+ %
        | (?P<first>{_KIND}) (?: (?P<plus>\+) | {_DASH} (?P<last>{_KIND}) )?
        | any | random
      )
      (?: [ \t]*+ (?P<sign>[:@]) [ \t]*+ (?P<weight>{_WORD}*+) )? (?!{_WORD})
      (?P<term>)
    """,
    re.I | re.X,
)
# In "AKs:0,55", is 55 a pair, or is the comma a decimal point?
_DECIMAL_COMMA = re.compile(rf":[ \t]*+0,[0-9]++(?!{_WORD})")
# In "AKs 25%", is 25% the weight of AKs, or the top quarter of all hands?
_LOOSE_PERCENT = re.compile(rf"[^\S\r\n]++{_NUMBER}[ \t]*+%(?!{_WORD}|[ \t]*+\()")


def read_range(text: str) -> dict[int, float]:
    """The weights that a text gives. Raises InputError for a term that cannot be read.

    A later term overrules an earlier one. Hands with a weight of 0 are left in.
    """
    if len(text) > MAX_TEXT:
        raise InputError(f"a range is text of at most {MAX_TEXT:,} characters: shorten it")
    text = text.replace(EMOJI_MARK, "").removeprefix("\ufeff")
    if "." not in text and (comma := _DECIMAL_COMMA.search(text)):
        raise InputError(
            f"{describe(comma[0])} in a range may be one weight, or a weight and a hand: "
            "write decimals with a point, and put a space after a comma between terms"
        )
    weights: dict[int, float] = {}
    for term, weight in _terms(text):
        weights.update(dict.fromkeys(_hands(term), weight))
    return weights


def _terms(text: str) -> Iterator[tuple[re.Match[str], float]]:
    """Each term, with its own weight or that of the group round it."""
    group: re.Match[str] | None = None
    at, weight = 0, 1.0
    while at < len(text):
        token = _TOKEN.match(text, at)
        if token is None:
            raise _unreadable(re.split(r"[\s,;]", text[at:], maxsplit=1)[0])
        at, kind = token.end(), token.lastgroup
        if group and (token["sign"] or kind in ("bracket", "parenthesis")):
            raise InputError(
                f"{describe(token[0])} is inside {describe(group[0])}, so it has two weights: "
                "close the group first"
            )
        if token["sign"]:
            yield token, _weight(token["weight"], token[0], token["sign"] == "@")
        elif kind == "term":
            if loose := _LOOSE_PERCENT.match(text, at):
                raise InputError(
                    f"the percentage in {describe(token[0] + loose[0])} may be a weight, or the "
                    "top hands: put a colon before a weight, or a comma between terms"
                )
            yield token, weight
        elif kind in ("bracket", "parenthesis"):
            group, weight = token, _weight(token[kind], token[0], kind == "bracket")
        elif kind:
            if not group or kind != f"end_{group.lastgroup}":
                raise InputError(f"{describe(token[0])} in a range closes nothing: remove it")
            group, weight = None, 1.0
    if group:
        raise InputError(
            f"{describe(group[0])} in a range is not closed: write 0.5(JJ) or [50]JJ[/50]"
        )


def _weight(text: str, where: str, is_percent: bool) -> float:
    number = text.strip().removesuffix("%")
    whole = 100 if is_percent or "%" in text else 1
    if not re.fullmatch(_NUMBER, number, re.I) or float(number) > whole:
        raise InputError(
            f"the weight in {describe(where)} must be a number from 0 to {whole}: "
            "write half as AKs:0.5, AKs:50%, 0.5(AKs) or [50]AKs[/50]"
        )
    # Rounded, or 33.3% would be a hair less than 0.333.
    return float(number if whole == 1 else f"{float(number) / 100:.15g}")


def _hands(term: re.Match[str]) -> list[int]:
    if term["hand"]:
        return [hand_mask(term["hand"])]
    if term["top"]:
        share = float(term["top"]) / 100
        if share > 1:
            raise InputError(f"{describe(term[0])} is more than all the hands: write up to 100%")
        kinds = [kind for kind, top in TOP_SHARE.items() if top <= share]
    elif term["first"]:
        kinds = _kinds(term["first"], term["last"] or term["first"], bool(term["plus"]))
        if not kinds:
            raise _unreadable(term[0])
    else:
        return list(HANDS)
    return [mask for kind in kinds for mask in MASKS_OF_KIND[kind]]


def _kinds(first: str, last: str, plus: bool) -> list[str]:
    """The kinds from `first` to `last`; none if that makes no sense."""
    (high, low, suits), (end_high, end_low, end_suits) = _ranks(first), _ranks(last)
    if suits and end_suits and suits != end_suits:
        return []
    suits = suits or end_suits
    if plus:
        end_high, end_low = (12, 12) if low == high else (high, high - 1)
    lows = range(min(low, end_low), max(low, end_low) + 1)
    if high - low == end_high - end_low:
        pairs = [(rank + high - low, rank) for rank in lows]
    else:
        pairs = [(high, rank) for rank in lows] if high == end_high and high not in lows else []
    if low == high:
        return [] if suits else [RANKS[a] + RANKS[b] for a, b in pairs]
    return [RANKS[a] + RANKS[b] + each for a, b in pairs for each in suits or "so"]


def _ranks(kind: str) -> tuple[int, int, str]:
    kind = kind.upper().replace("10", "T")
    low, high = sorted(map(RANKS.index, kind[:2]))
    return high, low, kind[2:].lower()


def _unreadable(term: str) -> InputError:
    return InputError(
        f"{describe(term)} is neither two cards nor part of a range: "
        "write terms such as AhKh, QQ+, 22-66, AKs, ATo+, A2s-A5s, 15% or JJ:0.5"
    )


def write_range(weights: dict[int, float]) -> str:
    """Pairs, suited hands and offsuit ones, joined into spans, then single hands."""
    whole = {}  # the weight of each kind whose hands all have the same
    for kind, masks in MASKS_OF_KIND.items():
        if len(found := {weights.get(mask) for mask in masks}) == 1:
            whole[kind] = found.pop()
    down = RANKS[::-1]
    rows = [[rank + rank for rank in down]]
    rows += [[a + b + suits for b in down[i + 1 :]] for suits in "so" for i, a in enumerate(down)]
    terms = [
        (_span(list(kinds), row[0]), weight)
        for row in rows
        for weight, kinds in groupby(row, whole.get)
        if weight
    ]
    singles = sorted(
        (mask for mask in weights if KIND_OF[mask] not in whole), key=HANDS.__getitem__
    )
    terms += [("".join(HANDS[mask]), weights[mask]) for mask in reversed(singles)]
    return ", ".join(term if weight == 1 else f"{term}:{weight!r}" for term, weight in terms)


def _span(kinds: list[str], top: str) -> str:
    if len(kinds) == 1:
        return kinds[0]
    return f"{kinds[-1]}+" if kinds[0] == top else f"{kinds[0]}-{kinds[-1]}"
