"""The phrases that name a move, such as "raise by 3 big blinds", and the move that each is."""

import re
from fractions import Fraction

from yokohama.messages.answers import NoMove
from yokohama.messages.moves import AllIn, Bet, Call, Check, Discard, Fold, Move
from yokohama.messages.views import NextDraw, NextMove
from yokohama.text import clip

_NAMES = "two three four five six seven eight nine ten jack queen king ace deuce 10"
_RANKS = dict(zip(_NAMES.split(), "23456789TJQKA2T"))
_SUITS = dict(zip("♣♦♥♠♧♢♡♤", "cdhscdhs"))
_NAME = "|".join(_RANKS)
_RANK = rf"(?:{_NAME}|[2-9tjqka])"
_COUNT = "one|two|three|four|five|1|2|3|4|5"
_COUNTS = dict(zip(_COUNT.split("|"), [1, 2, 3, 4, 5] * 2))
_CARD = re.compile(
    rf"\b(?!(?-i:as)\ (?!{_RANK}[cdhs]\b|and\b)\w)(?=(?:10|\w)\S|\w+\ of\ )"  # but not "as it is"
    rf"({_RANK})(?:\ of\ )?(clubs|diamonds|hearts|spades|[cdhs{''.join(_SUITS)}])(?!\w)",
    re.IGNORECASE,
)
_SHARES = {"half": "1/2", "third": "1/3", "quarter": "1/4", "two thirds": "2/3", "twice": "2"}
_SHARES |= {"three quarters": "3/4", "full": "1"}
_NUMBER = r"\d{1,3}(?:,\d{3}){1,5}(?!\d)|\d{1,18}(?:\.\d{1,6})?"
_AMOUNT = re.compile(
    rf"""(?:(?:the|a|one)[ -])?(?:
        (?:(?P<share>\d{{1,3}}/[1-9]\d?|{_NUMBER}|{"|".join(_SHARES).replace(" ", "[ -]")})
           (?P<percent>\ ?%)?x?[ -])?(?:of\ )?(?:the\ )?(?P<pot>pot)
      | (?P<end>min|max)(?:imum)?
      | [$€£]?(?P<number>{_NUMBER})(?P<thousands>k)?(?:\ ?(?P<blinds>bbs?|big[ -]blinds?)|\ chips?)?
    )(?![\w%/]|[.,]\d)""",
    re.IGNORECASE | re.VERBOSE,
)
_ANY_AMOUNT, _ANY_CARD = (
    re.sub(r"\((?!\?)|\(\?P<\w+>", "(?:", x.pattern) for x in (_AMOUNT, _CARD)
)
_ALL_IN = r"all[ -]?in(?!\ all)"
PHRASE = re.compile(
    rf"""\b(?:
        (?P<all_in>(?:(?:go|going|move|moving|push|shove|jam|bet|raise|raising)\ (?:to\ )?)?
           {_ALL_IN}(?:\ (?:for\ |with\ )?{_ANY_AMOUNT})? | shov(?:e|ing) | jam(?:ming)?)
      | (?P<fold>fold(?:ing)?)
      | (?P<check>check(?:ing)?(?:\ back|\ behind)?)
      | (?P<call>(?:flat[ -])?call(?:ing)?(?:\ (?:for\ |the\ )?{_ANY_AMOUNT}(?:\ more)?)?
           (?:\ (?:the|his|her|their|your|this|that)(?:\ [\w']{{1,20}})??\ (?:bet|raise|{_ALL_IN})
              (?:\ (?:of|to)\ {_ANY_AMOUNT})?)?(?:,?\ \(?{_ALL_IN}\)?)?)
      | (?:(?:make|place)\ an?\ )?(?P<least>min[ -]?)?
        (?P<bet>(?:re-?)?rais(?:e|ing)|(?:[345]-?|value[ -])?bet(?:ting)?(?!\ (?:s?he|they|you)\b)
           |make\ it(?=\ \$?\d))
        (?:\ (?:it|the\ bet|my\ bet|you(?!\ \$?\d)))?(?:\ up)?(?:\ from\ {_ANY_AMOUNT})?
        (?P<by>\ (?:by|another|an\ additional|you)\ {_ANY_AMOUNT}|\ \+{_ANY_AMOUNT}
           |\ {_ANY_AMOUNT}\ (?:more|on\ top))?
        (?P<to>(?:,?\ (?:to|for)\ a\ total\ of\ |\ (?:to|of):?\ \(?|\ ?[:(=]\ ?|\ ){_ANY_AMOUNT})?
        (?P<also>(?:,\ |\ \((?=[\d$,]{{1,20}}(?:\ chips)?\))
           |,?\ \(?(?:or|to|maybe|making\ it|(?:bring|mak)ing\ (?:\w{{1,5}}\ ){{2,4}}?)\ ?)
           {_ANY_AMOUNT})?
        (?P<whole>\ \({_ALL_IN}\))?
      | (?P<pat>(?:stand(?:ing)?|stay)[ -]?pat|(?:discard|draw)\ (?:nothing|none|no\ cards|0)
           |keep\ all(?:\ (?:five|5|of))?(?:\ my)?(?:\ cards)?)
      | (?:(?P<discard>discard(?:ing)?|replace|throw\ away|swap)|(?P<keep>keep(?:ing)?)):?
        (?:\ (?P<count>{_COUNT})\ cards?:?)?
        (?P<cards>(?:(?:,?\ and|,)?\ ?\(?(?:the\ |my\ )?{_ANY_CARD}){{1,9}})
        (?P<vague>(?:,?\ and|,)\ (?:the\ |my\ |an?\ |one\ )?(?:{_NAME}|\d|other|both|rest))?
        (?:,?\ (?:and|to)\ draw\ (?P<drawn>{_COUNT})(?:\ new)?(?:\ cards?)?)?
      | (?P<no_cards>discard(?:ing)?)
    )(?!\w)""",
    re.IGNORECASE | re.VERBOSE,
)
_PLAIN: dict[str, type[Move]] = {
    "all_in": AllIn,
    "fold": Fold,
    "check": Check,
    "call": Call,
    "pat": Discard,
}


def unclear(reason: str) -> NoMove:
    return NoMove("an unclear reply", reason, "an unclear reply")


def move_of(found: re.Match[str], spot: NextMove | NextDraw) -> Move:
    """The move for a match of PHRASE. Whether it is legal is for the table to say."""
    for name, kind in _PLAIN.items():
        if found[name]:
            return kind()
    if not found["bet"]:
        return _discard(found, spot)
    if isinstance(spot, NextDraw):
        return unclear("there is no betting during the draw")
    return _bet(found, spot)


def cards_in(text: str) -> list[str]:
    return [
        _RANKS.get(rank.lower(), rank.upper()) + _SUITS.get(suit, suit[0].lower())
        for rank, suit in _CARD.findall(text)
    ]


def _discard(found: re.Match[str], spot: NextMove | NextDraw) -> Move:
    cards = cards_in(found["cards"] or "")
    if lacking := [card for card in cards if card not in spot.cards]:
        return unclear(f"you do not hold {lacking[0]}")
    gone = tuple(each for each in spot.cards if (each in cards) != bool(found["keep"]))
    counts = (found["count"], len(cards)), (found["drawn"], len(gone))
    if (
        not cards
        or found["vague"]
        or any(said and _COUNTS[said.lower()] != n for said, n in counts)
    ):
        return unclear("name each card to discard by its rank and suit")
    return Discard(gone)


def _bet(found: re.Match[str], spot: NextMove) -> Move:
    standing, said = spot.seats[spot.seat].bet + spot.to_call, f'"{clip(found[0], 60)}"'
    totals: set[Fraction | int] = {spot.min_bet} if found["least"] else set()
    totals |= {spot.max_bet} if found["whole"] else set()
    for part in "by", "to", "also":
        if not (amount := _AMOUNT.search(found[part] or "")):
            continue
        if amount["end"]:
            totals.add(spot.min_bet if amount["end"].lower() == "min" else spot.max_bet)
        elif amount["pot"]:
            share = (amount["share"] or "1").lower().replace("-", " ").replace(",", "")
            size = Fraction(_SHARES.get(share, share)) / (100 if amount["percent"] else 1)
            totals.add(standing + round(size * (spot.pot + spot.to_call)))
        elif re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", amount["number"]):
            return unclear(f"{said} could be two amounts: write the number with no point")
        else:
            unit = (spot.big_blind if amount["blinds"] else 1) * (
                1000 if amount["thousands"] else 1
            )
            chips = Fraction(amount["number"].replace(",", "")) * unit
            # A bare amount is a total, as `describe` says, unless it is a fixed raise's own size.
            is_step = "to" not in found[part].lower() and chips <= standing
            is_step &= standing + chips == spot.min_bet == spot.max_bet
            totals.add(chips + standing * (part == "by" or is_step))
    if not spot.can_raise:
        return unclear("you cannot bet or raise here")
    if not totals and spot.min_bet == spot.max_bet:
        return Bet(spot.min_bet)
    if len(totals) != 1 or (total := totals.pop()) != int(total):
        return unclear(f"{said} does not give one total for this street, in whole chips")
    if total <= standing:  # the table would play it as a call
        return unclear(f"{said} is too small: the least total is {spot.min_bet}")
    return Bet(int(total))
