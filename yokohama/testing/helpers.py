"""Asking a bot, judging its answer, and playing it a whole hand."""

from collections.abc import Sequence
from random import Random
from typing import Any

from yokohama.actors.round import TOO_MANY_STATUSES
from yokohama.cards.card import CardsLike, parse_cards
from yokohama.errors import IllegalMove, InputError
from yokohama.messages import Call, Discard, LeaveGame, Move, NextDraw, NextMove, RequestStatus
from yokohama.messages.answers import NoMove, copy_move, spell
from yokohama.messages.hand_state import HandState
from yokohama.messages.mix import Mix
from yokohama.messages.mixing import options_of
from yokohama.player import QUESTIONS, Player
from yokohama.poker.chance import Chance
from yokohama.poker.variants import variant_of
from yokohama.records.played import PlayedHand
from yokohama.testing.script import Script, Spot, stack_deck
from yokohama.testing.scripted_round import ScriptedRound, started, unguarded
from yokohama.testing.situations import own_cards, table

AnyPlayer = Player | type[Player]


def why_illegal(state: HandState, move: Move | Mix) -> str:
    """Why a copied move is illegal, or nothing. A legal one is played, unless it is a Mix."""
    try:
        if isinstance(move, Mix):
            options_of(state.hand, move)
        elif not isinstance(move, LeaveGame | RequestStatus):
            state.apply(move)
    except IllegalMove as error:
        return str(error)
    return ""


def assert_legal(move: object, spot: Spot) -> None:
    """Raise AssertionError, with the reason and the legal moves, unless a table would take it."""
    __tracebackhide__ = True
    answer = copy_move(move)
    if reason := why_illegal(spot.sample(Random(0)), answer):
        raise AssertionError(f"{spell(answer)} is illegal: {reason}")


def decide(bot: AnyPlayer, spot: Spot, seed: str | int = 0) -> Any:
    """What a bot answers at a spot, having heard the whole hand that leads to it.

    It is asked at its earlier spots too, and then hears the hand checked down.
    A class is made afresh, with an `rng` from `seed`. The bot's own exceptions come through.
    """
    instance = started(bot, spot.setup.names[spot.seat], seed)
    handlers, moves = instance.handlers.copy(), {}  # moves as the bot returned them, by step

    def ask(asked: Spot) -> object:
        step = len(asked.history)
        moves[step] = handlers[type(asked)](asked)
        return moves[step]

    instance.handlers.update(dict.fromkeys(QUESTIONS, ask))
    scripted = ScriptedRound(Script.of_spot(spot))
    scripted.start({spot.seat: scripted.asking(unguarded(instance), len(spot.history))})
    scripted.play_on()
    move = moves[len(spot.history)]
    return NoMove("RequestStatus()", TOO_MANY_STATUSES) if type(move) is RequestStatus else move


class _Scripted(Player):
    def __init__(self, moves: Sequence[Move | Mix]) -> None:
        self._moves = iter(moves)

    def next_move(self, spot: NextMove) -> Move | Mix:
        return next(self._moves, Call())

    def next_draw(self, spot: NextDraw) -> Move | Mix:
        return next(self._moves, Discard())


def play_hand(
    players: Sequence[AnyPlayer | Sequence[Move | Mix]],
    cards: Sequence[CardsLike | None] = (),
    board: CardsLike = "",
    *,
    purses: Sequence[int] | int = 200,
    blinds: tuple[int, int] | None = None,
    ante: int = 0,
    seed: str | int = 0,
    **rules: Any,
) -> PlayedHand:
    """Play one hand with chosen cards. An illegal move raises AssertionError.

    A player is a bot, or a list of moves after which it calls. The last has the button. In draw
    poker, `board` is the cards to be drawn, in order. Cards that are not given are made up.
    The stakes and `rules` are as for `new_hand`. Returns the hand, as a stored run would give it.
    Raises InputError for cards or rules that cannot be played.
    """
    if len(cards) > len(players):
        raise InputError(f"give at most one hand for each of {len(players)} players")
    if any(isinstance(each, str) for each in players):
        raise InputError("a player here is a Player class, an instance, or a list of moves")
    setup = table(len(players), purses, blinds, ante, **rules)
    variant = variant_of(setup)
    if not variant.has_draw and len(parse_cards(board)) > variant.board_size:
        raise InputError(f"a board has at most {variant.board_size} cards")
    holes = {seat: own_cards(held, setup) for seat, held in enumerate(cards) if held}
    deck = stack_deck(setup, holes, parse_cards(board))._replace(chance=Chance.from_seed(str(seed)))
    scripted = ScriptedRound(Script(setup, deck, ()), retries=0)
    bots = [
        started(_Scripted(each) if isinstance(each, Sequence) else each, name, f"{seed}/{name}")
        for each, name in zip(players, setup.names)
    ]
    scripted.start(dict(enumerate(map(unguarded, bots))))
    scripted.play_on()
    if scripted.faults:
        fault = scripted.faults[0]
        raise AssertionError(f"{fault.player}'s {fault.move} is illegal: {fault.detail}")
    assert scripted.record
    return PlayedHand(1, 0, scripted.record, scripted.record.net)
