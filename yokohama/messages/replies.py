"""Finds the move that a language model's reply states.

A reply names many moves and states few. Each phrase that names one is judged by the words around
it, in its clause. Only known wordings count as stating a move, so one that we have not thought of
costs a second question. The last statement wins, unless an earlier one is firmer or what follows
puts it in doubt. Every pattern looks at a bounded stretch of text, which keeps the time linear.
"""

import re
from collections import deque
from collections.abc import Iterator
from enum import IntEnum, auto
from itertools import pairwise
from typing import NamedTuple

from yokohama.messages.move_phrases import PHRASE, cards_in, move_of, unclear
from yokohama.messages.moves import Bet, Call, Check, Discard, Move
from yokohama.messages.views import NextDraw, NextMove

_REACH = 120  # characters before or after a phrase that can bear on it
_MOST_PHRASES = 1000  # that are judged, counting from the end


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"\n\s*", "", pattern), re.IGNORECASE)


_THINKING = _words(r"[<[](/?)(?:think|thinking|thought|reasoning|analysis|scratchpad)[]>]")
_JSON_TOKEN = re.compile(
    r"""["']?\b(\w{1,30})["']?\s{0,9}:\s{0,9}
    ("(?:[^"\\]|\\.)*+"|'[^']*+'|\[[^][{}]*+]|\{|[\w.$]++(?:,\d{3}|\ ?[-+*/]\ ?\d++)*+)
    |"(?:[^"\\]|\\.)*+"?|[{}]""",
    re.VERBOSE,
)
_JSON_START = re.compile(r"""\{\s{0,99}["']?\w{1,30}["']?\s{0,9}:""")
_NOTHING = "null", "None", '""'
_MOVE_KEY = _words(r"(final_?|my_?|chosen_?)?(action|move|decision|answer|choice)(_?type)?")
_AMOUNT_KEY = _words(
    r"((raise|bet|new)_?)?(amount|size|total|to|by|chips|value)(_?bb)?|(total_?)?(raise|bet)"
)
# Of the objects that may hold the move. Any other may hold a plan, or somebody else's move.
_OUTER_KEY = _words(
    rf"|(poker_?)?{_MOVE_KEY.pattern}|response|result|output|function|arguments|parameters"
)
# Applied in order, to leave words, clauses and lines.
_TIDYING = [
    (_words(pattern), replacement)
    for pattern, replacement in [
        (r"<(action|move|answer|decision)>\s*|\\boxed\{", "\nAction: "),
        (r"<amount>", "\nAmount: "),
        (r"</?[a-z_]{1,20}>|```\w{0,9}|\r", "\n"),
        (r"~~[^~\n]{0,99}~~|\\text|\$(?!\d)|[\ufe0f\u200b]", ""),
        ("\u2019", "'"),
        (r"] ?\[", "], ["),
        (r"(?<=\d) ?\* ?(?=\d)", " times "),
        (r"""(?m)^[^\S\n]{0,9}(?:[-*•+]|\d\d?[.)]|\(?[a-e]\))[^\S\n]""", "•"),
        (r"""[*_`"“”#>\[\]{}\\\U0001f000-\U0001faff✅→]|(?<!\w)'|'(?!\w)""", " "),
        (r"[^\S\n]+", " "),
        (r" (?=[:,.?!\n])|(?<=[\n•(]) ", ""),
        (r"\b(action|move) ?= ?", r"\1: "),
        (r"\bbut (?=(?:decided?|will) )", "but I "),
        (r"\b(raise|bet)\W{1,9}(?:raise |bet )?(?:amount|size|total) ?[:=] ?", r"\1 "),
    ]
]
_SENTENCE_END = _words(r"[.!?;](?!\w)|\n|\bso\b|\btherefore\b")
# Ends all that a supposition can govern. "If he bets:" and "What if he bets?" govern the next line.
_FULL_STOP = _words(r"[.!](?!\w)|(?<![:?\n])\n")
_CLAUSE_END = _words(r"[,:()—\u2013•]| - |\b(?:and|but|then)\b")
_FILLER = """(?:(?:just|simply|now|here|definitely|actually|instead|still|clearly|ok|okay|well|
    thus|hence|finally|ultimately|probably|happily|go ahead|have to|need to|must|going to|gonna|
    (?:choose|chosen?|decided?|opt|elect|want|like|prefer|going)(?: to| for)?|
    go(?:ing)? (?:with|for)|make (?:the|a)|take the action|play|be|an?|the|to) )*"""
_LABEL = r"(?:action|move|decision|answer|choice|play|option|verdict|conclusion|recommendation)"
_BEST = r"(?:best|better|right|correct|optimal|wiser?|safest|strongest|recommended|final)"
_CHOSEN = "chosen|selected|suggested|current|next|poker|course of"
# Words that may open a statement, and take nothing from it.
_OPENING = r"""(?:(?:•|okay|ok|alright|well|yes|no|wait|hmm|now|here|actually|instead|thus|hence|
    but|however|still|anyway|finally|ultimately|overall|on (?:second thoughts?|balance|reflection)|
    in (?:conclusion|summary|the end)|[io]n this \w+|that's why|i (?:think|believe|guess)(?: that)?|
    for (?:these|this|that) reasons?),? ?)*"""
_OWN = rf"(?:(?:my|our|your|the) )?(?:(?:{_BEST}|most \w+|{_CHOSEN}) ){{0,2}}"
_FIRM = _words(
    rf"""(?:\b(?:i|we)(?:'ll|'m|'ve|'re| will| am| shall| have)?|\blet's|^actually|
    \b{_OWN}{_LABEL}(?: (?:here|now|for \w+|to \w+|in this \w+))* (?:is|=|will be)) {_FILLER}$"""
)
_SOFT = _words(
    rf"""(?:\b(?:i|we)(?:'d| would| should| recommend| suggest)|\byou should|
    \b{_OWN}{_LABEL}(?: \w+){{0,4}}? would be|
    \b(?:it's|it is) (?:{_BEST}|an?(?: easy| clear)?)|\bthis is an? (?:easy|clear)) {_FILLER}$"""
)
_OPENS_FIRMLY = _words(_OPENING)
_OPENS = _words(rf"{_OPENING}((given|with|since|because|as|considering|holding|facing|based) .*)?")
_INTENT = _words(r"(?:.*, )?(?:i'll|i will|i'm going to|i am going to|i decide to|let's) ")
_WISH = _words(r"\b(?:want|like|prefer|safest)\b")
_NEED = _words(r"\b(?:have to|need to|must)\b")
_BARE = _words(r"(?:(?:here|just|simply|thus|hence|instead|definitely|easy) )*")
_PRAISED = _words(
    rf" (?:here )?(?:is|seems|would be) (?:clearly |probably )?(?:the |my )?{_BEST}(?: {_LABEL})?"
)
_OWN_LABEL = _words(
    rf"""{_OPENING}(?:(?:here(?:'s| is) )?{_OWN}(?:{_LABEL}|final|response|reply|output|assistant)
    (?: (?:here|now|taken|to take|for this \w+|is|will be|would be))*|
    i(?:'ll| will)? ?{_FILLER}(?:choose|do|to|go with)?|actually)"""
)
_NUMBERED = _words(rf"•?{_LABEL} \w")
_OTHERS = _words(
    r"""\b(?:opponents?|villain|s?he|they|his|her|their|player|seat|sb|btn|utg|previous|last|legal|
    possible|available|valid|options|moves|actions|alternative|example|e\.g|format|worst|wrong)\b"""
)
_NEGATION = _words(r"\b(?:not|never|cannot|no way|doubt|than|instead of|avoid)\b|n't\b")
_SUPPOSING = _words(
    r"""(?<!even )(?<!see )\bif\b|\b(?:unless|when|whenever|whether|otherwise|normally|usually|
    sometimes|often|occasionally|of the time|maybe|perhaps|suppose|assuming|say|once|later|either|
    alternatively|earlier|(?:next|last) (?:time|street|hand)|(?:worst|that|which|in) case|
    ^(?:next|then|after that)|(?<!that )(?<!being )(?:said|says)|
    should (?:s?he|they|i|the)|(?<!i )(?:thinks|hopes|expects|wants|knows))\b"""
)
# What may follow a statement in its clause: nothing much, or else a reason.
_ENDING = _words(
    r"""(?: (?:here|now|instead|again|anyway|please|it is|it|chips|total|in total|for value|
    (?:this|the|my) (?:hand|one|time|bet|blinds?|big blind)|in this \w+|on the button))* ?"""
)
_REASON = _words(
    r""" (?:because|since|as|given|with|due|based|despite|even|rather|instead|hoping|in order|
    for (?:value|pot|protection|now)|to (?:see|build|keep|get|put|protect|control|stay|avoid|save|
    take|apply|win|extract|maximi|minimi|try|induce|make|realize|deny|isolate|steal|draw|improve))"""
)
_RETRACTION = _words(
    r"""(?:^|[.!?,(\n…—-] ?|but )(?:wait|actually|no(?=[,.!])|nope|hmm|on second thought|
    then again|scratch that|never ?mind|just (?:kidding|joking)|correction|sorry|oops|i meant?\b|
    make that|or\b|i changed? my mind|let me re|after more thought)"""
)
_STREET = _words(r"\b(?:(?:on|at|for) the (flop|turn|river)|(pre|post)-?flop|after the flop)\b")
_TURN = _words(r"\b(?:but|however|yet|instead(?! of))\b")
_FAVOUR = _words(rf"\b(?:{_BEST}|prefer|go with|let me|time to|{_LABEL}:)")
_NEXT_PHRASE = _words(r"(?: ?\([^()\n]{1,20})?\)?[ ,/\n•-]{0,9}(?:(?:and|or|then) ){0,2}")


class _Role(IntEnum):
    """From SOFT on, each states its move more firmly than the last."""

    NAMED = auto()  # anything else
    SUPPOSED = auto()  # "if he bets, I call"
    DENIED = auto()  # "I won't call"
    GARBLED = auto()  # "I raise a lot", "I call or fold"
    LISTED = auto()  # one of a list of options
    SOFT = auto()  # "I would call", "calling is best", "on a dry board, I call"
    BARE = auto()  # "Call."
    FIRM = auto()  # "I call"
    LABELLED = auto()  # "Action: call"


class _Mention(NamedTuple):
    move: Move
    role: _Role
    start: int
    end: int


def move_in(reply: object, spot: NextMove | NextDraw) -> Move:
    """What `parse_move` gives."""
    if not isinstance(reply, str):
        return unclear("the reply has no text")
    text = "".join(_without_json("".join(_without_thinking(reply))))
    for pattern, replacement in _TIDYING:
        text = pattern.sub(replacement, text)
    text = _STREET.sub(lambda on: "here" if _is_now(on, spot) else "later", text).strip()
    mentions = list(_mentions(text, spot))
    stated = [x for x in mentions if x.role >= _Role.SOFT]
    stated = stated or [x for x in mentions if x.role is _Role.LISTED]
    if not stated:
        return unclear('the reply states no move: end with one, after "Action:"')
    if _is_in_doubt(stated[-1], mentions, text, spot):
        return unclear('the reply does not settle on one move: end with one, after "Action:"')
    return stated[-1].move


def _is_now(street: re.Match[str], spot: NextMove | NextDraw) -> bool:
    """If not, a move on that street is history, or a plan."""
    if street[1]:
        return street[1].lower() == spot.street
    return (spot.street == "hole") == street[0].lower().startswith("pre")


def _without_thinking(text: str) -> Iterator[str]:
    """The text outside tags such as <think>. Either tag of a pair may be missing."""
    first, *rest = _THINKING.split(text)
    if rest[:1] != ["/"]:
        yield first
    yield from (f"\n{after}" for slash, after in zip(rest[::2], rest[1::2]) if slash)


def _without_json(text: str) -> Iterator[str]:
    """The text, with each object replaced by a line that states its move."""
    at = 0
    while start := _JSON_START.search(text, at):
        yield text[at : start.start()]
        at, fields = len(text), []
        within: list[str] = []  # the keys of the objects that are open
        for token in _JSON_TOKEN.finditer(text, start.start()):
            if token[0] == "}":
                within.pop()
            elif "{" in (token[0], token[2]):
                within.append(token[1] or "")
            elif token[1] and token[2] not in _NOTHING and _OUTER_KEY.fullmatch(within[-1]):
                fields.append((token[1].lower(), token[2].strip("\"'")))
            if not within:
                at = token.end()
                break
        moves = {value for key, value in fields if _MOVE_KEY.fullmatch(key)}
        moves = moves or {value for key, value in fields if key in ("type", "name")}
        if moves:
            # An object that was cut short may have lost digits, or cards.
            told = _with_details(moves.pop(), [] if within else fields)
            # One in the middle of a sentence may be an example.
            is_apart = re.search(r"(^|[\n.!]|```\w*)[ `]*$", text[: start.start()][-_REACH:])
            yield f"{'Action:' if is_apart else '; I would'} {'bet ?' if moves else told};"
    yield text[at:]


def _with_details(move: str, fields: list[tuple[str, str]]) -> str:
    if re.fullmatch("discard|draw", move, re.IGNORECASE):
        cards = [value for key, value in fields if re.fullmatch("cards|discards?", key)]
        return f"discard {' '.join(cards)}".replace("[]", "none")
    if not re.fullmatch("(raise|bet)([ _](to|by))?", move, re.IGNORECASE):
        return move
    amounts = {
        f"{'by ' * key.endswith('by')}{value}{' bb' * key.endswith('bb')}"
        for key, value in fields
        if _AMOUNT_KEY.fullmatch(key)
    }
    units = [value for key, value in fields if key in ("unit", "units")]
    units += ["more" for _, value in fields if value in ("increment", "relative")]
    return " ".join([move, " or ".join(amounts), *units])


def _mentions(text: str, spot: NextMove | NextDraw) -> Iterator[_Mention]:
    phrases = list(deque(PHRASE.finditer(text), _MOST_PHRASES))
    # Whether nothing but a comma, "or" or the like comes between each phrase and the one before.
    joined = [_NEXT_PHRASE.fullmatch(text, a.end(), b.start()) for a, b in pairwise(phrases)]
    last_role = None
    for found, before, after in zip(phrases, [None, *joined], [*joined, None]):
        start, end = found.span()
        earlier = text[max(0, start - _REACH) : start]
        role = _role(earlier, found[0].lower(), text[end : end + _REACH])
        if before and before[0] == ", " and last_role is _Role.DENIED:  # "Don't fold, call"
            before = None
        if (role is _Role.BARE and (before or after)) or (role is _Role.SOFT and before):
            role = _Role.LISTED
        elif role >= _Role.SOFT and after and "\n" not in after[0]:
            role = _Role.SOFT if found["keep"] or found["discard"] else _Role.GARBLED
        if found[0].lower().endswith("ing") and role in (_Role.BARE, _Role.LISTED) and start:
            role = _Role.NAMED  # a heading, or a phrase such as "..., folding."
        yield _Mention(move_of(found, spot), last_role := role, start, end)


def _role(before: str, phrase: str, after: str) -> _Role:
    """How a phrase is used, from the text on either side of it."""
    sentence, rest = _SENTENCE_END.split(before)[-1].lstrip(), _SENTENCE_END.split(after, 1)[0]
    lead, tail = _CLAUSE_END.split(sentence)[-1].lstrip(), _CLAUSE_END.split(rest, 1)[0]
    found = re.search(r"([^.!?\n]*):\s*•?$", before)
    label = _SENTENCE_END.split(found[1])[-1].strip() if found else ""
    is_own = label and _OWN_LABEL.fullmatch(_CLAUSE_END.split(label)[-1].strip())
    if _NEGATION.search(lead):
        return _Role.DENIED
    if _SUPPOSING.search((label or sentence) + tail) or re.search(r"(^|\n)•?later:.*$", before):
        return _Role.SUPPOSED
    if re.match(r",? \(?(if|unless)\b", rest[len(tail) :]):
        return _Role.SUPPOSED
    if not is_own and (_OTHERS.search(label) or _NEGATION.search(label)):
        return _Role.SUPPOSED
    ending = _ENDING.match(tail)
    assert ending
    is_whole = ending.end() == len(tail) and not re.match(r" ?[-\u2013—] ?\d|:", after)
    is_question = after[len(rest) :].startswith("?") and tail == rest
    is_plain = not is_question and any(
        [is_whole, *(_REASON.match(tail, at) for at in (0, ending.end() - 1))]
    )
    if is_own and not before.endswith("•"):
        is_alone = _OWN_LABEL.fullmatch(label) and not label.lower().startswith("next")
        return _Role.GARBLED if not is_plain else _Role.LABELLED if is_alone else _Role.SOFT
    if _NUMBERED.fullmatch(label):
        return _Role.LISTED
    if speaker := _FIRM.search(lead) or _SOFT.search(lead):
        if _NEED.search(speaker[0]) and re.match(r"call.*\d", phrase):
            return _Role.NAMED  # the price
        if not (is_plain and _OPENS.fullmatch(lead[: speaker.start()])):
            return _Role.GARBLED if speaker.re is _FIRM else _Role.NAMED
        # Anything else in its sentence may limit it to other cases, as "on a dry board" does.
        opening = _TURN.split(sentence[: len(sentence) - len(speaker[0])])[-1].lstrip(", ")
        is_limited = (
            not _OPENS_FIRMLY.fullmatch(opening)
            or re.search(r"(?i)\b(with|against|facing)\b", tail)
            or _SUPPOSING.search(_FULL_STOP.split(before)[-1])
        )
        is_soft = is_limited or speaker.re is _SOFT or _WISH.search(speaker[0])
        return _Role.SOFT if is_soft else _Role.FIRM
    if re.fullmatch(r"(?i)(i (think|believe) )?(an? )?", lead) and (praise := _PRAISED.match(tail)):
        return _Role.SOFT if _role("I ", "", after[praise.end() :]) is _Role.FIRM else _Role.NAMED
    if not (is_plain and _BARE.fullmatch(lead)) or _OTHERS.search(sentence):
        return _Role.NAMED
    if (label and "\n" not in before[-2:]) or (":" in phrase and re.search(r": \d.*\n$", before)):
        return _Role.NAMED  # as in "Alice: fold", or "Bet: 400" among other figures
    if re.search(r"(?i)\b(and|but|then) $", sentence[: len(sentence) - len(lead)]):
        # It has the subject of its sentence, which may be "weak hands" or "I could".
        is_meant = _INTENT.match(sentence) and not _NEGATION.search(sentence)
        return _Role.SOFT if is_meant else _Role.NAMED
    if "•" in sentence:
        return _Role.LISTED
    opens = _OPENS_FIRMLY.fullmatch(sentence[: len(sentence) - len(lead)])
    return _Role.BARE if is_whole and opens and ":" not in phrase else _Role.SOFT


def _is_in_doubt(
    last: _Mention, mentions: list[_Mention], text: str, spot: NextMove | NextDraw
) -> bool:
    def differs(other: _Mention) -> bool:
        kinds = {type(last.move), type(other.move)}
        if kinds == {Call, Check} and not getattr(spot, "to_call", 0):
            return False
        is_same_bet = Bet in kinds and re.fullmatch(
            "(?i)bet(ting)?|rais(e|ing)", text[other.start : other.end]
        )
        return other.move != last.move and not (is_same_bet and type(last.move) is Bet)

    rivals = [each for each in mentions if differs(each)]
    if last.role is _Role.LISTED and rivals:
        return True
    since = max((each.end() for each in _RETRACTION.finditer(text, 0, last.start)), default=0)
    since *= last.role is not _Role.SOFT
    as_firm = [each for each in rivals if each.role >= last.role and each.start >= since]
    # A firm statement may replace one other. More are a list, and two discards may add up.
    can_replace = last.role is _Role.LABELLED or (
        last.role is _Role.FIRM and type(last.move) is not Discard
    )
    if len({repr(each.move) for each in as_firm}) > can_replace:
        return True
    if any(each.role > last.role for each in as_firm):
        return True
    said, later = text[last.start : last.end], text[last.end :]
    if _RETRACTION.search(later) or _adds_to(last.move, said, later):
        return True
    turn = _TURN.search(text, last.end) if last.role < _Role.FIRM else None
    if turn and last.role is _Role.SOFT:
        return True  # "I would call, but the price is too high"

    def unsettles(each: _Mention) -> bool:
        if each.role is _Role.DENIED:
            return not differs(each)
        if not differs(each):
            return False
        before = _SENTENCE_END.split(text[max(last.end, each.start - 40) : each.start])[-1]
        after = _SENTENCE_END.split(text[each.end : each.end + 30])[0]
        if (turn and turn.start() < each.start) or re.search("(?i)maybe|perhaps", before):
            return True
        return each.role is not _Role.SUPPOSED and bool(
            each.role is _Role.GARBLED
            or (_FAVOUR.search(before + after) and not _NEGATION.search(after))
            or (each.role is _Role.LISTED and each is mentions[-1] and "•" not in before)
            or (isinstance(spot, NextDraw) and each.move)  # as in "I also discard 7d"
        )

    return any(unsettles(each) for each in mentions if each.start >= last.end)


def _adds_to(move: Move, said: str, later: str) -> bool:
    """Whether the later text may change the cards or the amount that were said."""
    if type(move) is Discard:
        return bool({*cards_in(PHRASE.sub("", later))} - {*cards_in(said)})
    if type(move) is not Bet or re.search(r"(?i)\b(to|by|more)\b", said):
        return False
    return (
        bool(re.search(r"(?i)\b(total(?! pot)|on top)\b", later)) and str(move.amount) not in later
    )
