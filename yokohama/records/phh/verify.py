"""Replays recorded hands through the state machine that plays ours."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import Any, cast

from attrs import Factory, define, frozen

from yokohama.cards.card import Card, Cards, mask_of
from yokohama.errors import IllegalMove, InputError
from yokohama.poker.chance import Chance
from yokohama.poker.hand import Deck
from yokohama.poker.structures import by_other_rule
from yokohama.poker.table import BET, BETTING_MOVES, CALL, FOLD, Rules
from yokohama.poker.variants import VARIANTS, new_hand
from yokohama.records.phh.reader import (
    UNKNOWN_STACK,
    ParsedHand,
    Step,
    read_hand,
    read_hands,
    read_step,
    read_winnings,
)
from yokohama.records.phh.stacks import fits, gains_of, rake_of, shares_of, without
from yokohama.text import describe

_UNSHOWN = 0  # weaker than any hand; a muck is weaker still


@frozen
class UnverifiedHand:
    """A hand of a file that breaks the rules, or that cannot be checked."""

    file: str
    hand: int | str
    reason: str
    action: int | None = None  # the index, from 0, of the illegal action


@define
class Verification:
    hands: int = 0
    passed: int = 0
    failures: list[UnverifiedHand] = Factory(list)
    unsupported: list[UnverifiedHand] = Factory(list)  # of another variant
    rake: float = 0.0  # in all, of the hands that passed


def verify(*files: str | PathLike[str]) -> Verification:
    """Replay the hold'em and Omaha hands of PHH files, and check each against the rules.

    Returns how many passed, and why each other one failed or could not be checked. Raises
    InputError for a file that cannot be read.
    """
    found, rake = Verification(), Fraction(0)
    for file in files:
        for label, fields in read_hands(Path(file)):
            found.hands += 1
            variant = fields.get("variant")
            if isinstance(variant, str) and variant not in _rules_by_code():
                codes = ", ".join(map(repr, _rules_by_code()))
                reason = f"the variant {describe(variant)} is unsupported: only {codes} are checked"
                found.unsupported.append(UnverifiedHand(str(file), label, reason))
            elif isinstance(outcome := check_hand(fields), tuple):
                found.failures.append(UnverifiedHand(str(file), label, *outcome))
            else:
                found.passed += 1
                rake += outcome
    found.rake = float(rake)
    return found


def check_hand(fields: dict[str, Any]) -> tuple[str, int | None] | Fraction:
    """What is wrong with a hand and at which action, or else its rake.

    Where two rules are common, it is judged by the one that allows more of its actions.
    """
    try:
        rules = _rules_by_code().get(str(fields.get("variant")))
        if rules is None:
            raise InputError("the field variant is missing, or is not text")
        parsed = read_hand(fields, rules)
    except InputError as error:
        return str(error), None
    found = _check(parsed, fields.get("winnings"))
    if isinstance(found, tuple) and found[1] is not None and (setup := by_other_rule(parsed.setup)):
        other = _check(parsed._replace(setup=setup), fields.get("winnings"))
        if not isinstance(other, tuple) or other[1] is None or other[1] > found[1]:
            return other
    return found


def _check(parsed: ParsedHand, winnings: object) -> tuple[str, int | None] | Fraction:
    index = None
    try:
        replay = _Replay(parsed)
        for index, action in enumerate(parsed.actions):  # noqa: B007
            replay.play(read_step(action, len(replay.holes)))
        index = None
        return replay.compare(winnings)
    except (InputError, IllegalMove) as error:
        return str(error), index


def _rules_by_code() -> dict[str, Rules]:
    return {
        code: Rules(name, betting)
        for name, each in VARIANTS.items()
        for betting, code in each.phh_codes
    }


class _Replay:
    def __init__(self, parsed: ParsedHand) -> None:
        self.parsed = parsed
        self.hand = new_hand(parsed.setup, Deck((), Chance()), parsed.posts)
        self.holes: list[list[Card | None]] = [[] for _ in parsed.setup.names]
        self._cards_each = self.hand.variant.cards_each
        self._seen: set[Card] = set()
        self._mucked: list[int] = []
        self._spare_check = True

    def play(self, step: Step) -> None:
        if step.verb == "dh":
            if len(self.holes[step.seat]) + len(step.cards or ()) > self._cards_each:
                raise IllegalMove(f"p{step.seat + 1} is dealt more than {self._cards_each} cards")
            self.holes[step.seat] += self._take(step.cards or ())
        elif step.verb and any(len(hole) < self._cards_each for hole in self.holes):
            raise IllegalMove(f"play starts before every player has {self._cards_each} cards")
        elif step.verb == "db":
            self.hand.deal_board(cast("Cards", self._take(step.cards or ())))
        elif step.verb in ("show", "muck"):
            self._show(step)
        elif step.verb:
            self._bet(step)

    def compare(self, winnings: object) -> Fraction:
        """Check the finishing stacks and the winnings, and return the rake in the file's units."""
        recorded, hand = self.parsed.finishing, self.hand
        collected = None if winnings is None else read_winnings(winnings, self.parsed)
        contenders = [seat for seat in hand.live if seat not in self._mucked]
        if hand.turn is not None or not (hand.is_over() or len(contenders) < 2):
            if recorded is not None and not fits(recorded, hand.purses, []):
                raise IllegalMove(
                    "the actions stop before the hand ends: finishing_stacks is wrong"
                )
            if any(collected or ()):
                raise IllegalMove("the actions stop before the hand ends: winnings is wrong")
            return Fraction(0)
        if recorded is None and collected is None:
            return Fraction(0)
        scores = {seat: self._score(seat) for seat in hand.live}
        record = hand.settle(scores)
        # Where nobody's cards are known, any of them may have won.
        open_pots = [
            award
            for award in record.awards
            if len(award.winners) > 1 and scores[award.winners[0]] == _UNSHOWN
        ]
        before = without(record.purses, record.awards)
        rake: int | Fraction | None = 0
        if recorded is not None and not fits(
            recorded, without(record.purses, open_pots), open_pots
        ):
            gains = gains_of(recorded, before, collected or shares_of(record.awards, len(before)))
            if (rake := rake_of(gains, record.awards, open_pots)) is None:
                found, due = map(self._listed, (recorded, record.purses))
                raise IllegalMove(f"finishing_stacks are {found}, but the rules give {due}")
        if collected is not None:
            rake = rake_of(collected, record.awards, open_pots)
            if rake is None or (recorded and gains_of(recorded, before, collected) != collected):
                due = self._listed(shares_of(record.awards, len(before)))
                raise IllegalMove(
                    f"winnings of {self._listed(collected)} cannot be: before any rake the rules "
                    f"give {due}, and they must agree with finishing_stacks"
                )
        return Fraction(rake or 0) / self.parsed.scale

    def _listed(self, amounts: Sequence[int | Fraction]) -> str:
        return f"[{', '.join(map(self._in_units, amounts))}]"

    def _take(self, cards: tuple[Card | None, ...]) -> tuple[Card | None, ...]:
        for card in filter(None, cards):
            if card in self._seen:
                raise IllegalMove(f"duplicate card {card}: it has been dealt already")
            self._seen.add(card)
        return cards

    def _bet(self, step: Step) -> None:
        hand, name = self.hand, f"p{step.seat + 1}"
        if hand.turn is None and step.verb == "cc" and self._is_spare_check(step.seat):
            return
        if hand.turn is None:
            raise IllegalMove(f"{name} acts out of turn: the betting is closed")
        if hand.turn != step.seat:
            raise IllegalMove(f"{name} acts out of turn: it is p{hand.turn + 1}'s turn")
        amount = int(step.amount * self.parsed.scale)
        try:
            if step.verb == "cbr" and amount <= hand.standing:
                raise IllegalMove(
                    "{} is no raise over the standing bet of {}", amount, hand.standing
                )
            hand.act({"f": FOLD, "cc": CALL, "cbr": BET}[step.verb], amount)
        except IllegalMove as error:
            raise IllegalMove(f"{name}: {error.text(self._in_units)}") from None

    def _is_spare_check(self, seat: int) -> bool:
        """Some programs record a check by a blind who has nobody left to bet against."""
        hand = self.hand
        acted = any(each.seat == seat and each.kind in BETTING_MOVES for each in hand.history)
        allowed, self._spare_check = self._spare_check, False
        waiting = seat in hand.live and hand.purses[seat] > 0 and not acted
        return allowed and waiting and not hand.board and not hand.is_over()

    def _show(self, step: Step) -> None:
        hand, hole = self.hand, self.holes[step.seat]
        if hand.turn is not None or not (hand.is_over() or hand.is_all_in):
            raise IllegalMove(f"p{step.seat + 1} shows or mucks before the betting is over")
        if step.seat in self._mucked and any(step.cards or ()):
            raise IllegalMove(f"p{step.seat + 1} shows cards after mucking them")
        if step.verb == "muck":
            self._mucked.append(step.seat)
        if len(step.cards or ()) > self._cards_each:
            raise IllegalMove(f"p{step.seat + 1} shows more than {self._cards_each} cards")
        shown = [card for card in step.cards or () if card]
        if len(set(shown)) < len(shown):
            raise IllegalMove(f"duplicate card {shown[0]}: it is shown twice")
        for card in shown:
            if card not in hole:
                if None not in hole:
                    raise IllegalMove(f"p{step.seat + 1} shows {card}, which was not dealt to them")
                hole[hole.index(None)] = self._take((card,))[0]

    def _score(self, seat: int) -> int:
        if seat in self._mucked:
            # The last to muck had already won whatever the others gave up.
            return self._mucked.index(seat) - len(self._mucked)
        variant = self.hand.variant
        own, board = (tuple(filter(None, cards)) for cards in (self.holes[seat], self.hand.board))
        if len(own) + len(board) < variant.cards_each + variant.board_size:
            return _UNSHOWN
        return variant.ranking(self.hand.setup.rules)(mask_of(own), mask_of(board))

    def _in_units(self, chips: int | Fraction) -> str:
        """The chips as the file writes amounts."""
        if chips > UNKNOWN_STACK // 2:
            return "inf"
        return (
            f"{(Decimal(chips.numerator) / (chips.denominator * self.parsed.scale)).normalize():f}"
        )
