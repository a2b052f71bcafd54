"""What the routes take and give. msgspec makes the OpenAPI document's schemas from these."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from msgspec import UNSET, Struct, UnsetType, field
from msgspec.json import schema_components
from msgspec.structs import asdict
from starlette.responses import Response

from yokohama.live.contest.phase import Phase
from yokohama.live.contest.summary import ContestSummary, RosterLine, Winner, about

Json = dict[str, Any]  # an object in one of the public protocols
Lines = tuple[str, ...]
PRACTICE_HANDS, MAX_PRACTICE_HANDS = 20, 1000
ACTIONS = ("check", "call", "fold", "bet", "raise", "replacement")


class Registration(Struct):
    name: Annotated[str, about("Your public name: 1 to 40 characters.")] = ""
    game_id: Annotated[
        str,
        about(
            "Your own identity number, with which a winner claims the prize. Only the host sees "
            "it. After registering you may leave it out."
        ),
    ] = ""


class Credentials(Registration):
    player_key: Annotated[str, about("From registration. The host can issue a new one.")] = ""


class MoveForm(Credentials):
    player_action: Annotated[str, about(f"One of {', '.join(ACTIONS)}.", "check")] = ""
    parameters: Annotated[
        str,
        about(
            "For a bet, the chips. For a raise, the chips above min_bet. For a replacement, "
            "positions in your hand from 1, such as 125; 0 or empty for none."
        ),
    ] = ""


class PracticeForm(Credentials):
    hands: Annotated[
        str, about(f"How many: {PRACTICE_HANDS} unless given, up to {MAX_PRACTICE_HANDS}. 0 stops.")
    ] = str(PRACTICE_HANDS)


class HostForm(Struct):
    token: Annotated[str, about("The host's token.")] = ""
    command: Annotated[
        str, about("status, open, close, start, pause, resume, remove or new-key.")
    ] = "status"
    name: Annotated[str, about("The player, for remove and new-key.")] = ""


class JoinForm(Struct):
    name: Annotated[str, about("Your name at the table: 1 to 40 characters.")] = ""
    room: Annotated[str, about("Empty for any public room.")] = field(default="", name="room-id")


class SeatForm(Struct):
    action: Annotated[str, about("sit-in, add-bot or remove-bot.")] = "sit-in"
    bot: Annotated[str, about("The name of a bot to add, or the id of one to remove.")] = ""


class GameState(Struct):
    play: Annotated[bool, about("It is your turn: post a move.")] = False
    replacement: Annotated[bool, about("The current player is to replace cards.")] = False
    current_player: Annotated[str, about("Whose turn it is.")] = ""
    hand: Annotated[Lines, about("Your cards, such as Ac, Td, 3s. Empty between hands.")] = ()
    board: Annotated[Lines, about("The shared cards. Only hold'em has it.", [])] | UnsetType = UNSET
    stack: Annotated[int, about("Your chips that are not in the pot.")] = 0
    pot: Annotated[int, about("All the chips in the middle.")] = 0
    bet: Annotated[int, about("What you have bet in this betting round.")] = 0
    min_bet: Annotated[int, about("What bet must reach for you to stay in.")] = 0
    min_raise: Annotated[int, about("The least bet or raise on your turn; 0 if you cannot.")] = 0
    max_bet: Annotated[int, about("The largest parameters that a bet takes effect with.")] = 0
    max_raise: Annotated[int, about("The largest parameters that a raise takes effect with.")] = 0
    max_replace: Annotated[int, about("When replacement is true, the most cards to replace.")] = 0
    betting_summary: Annotated[Lines, about("This hand's bets, such as: Ann bets 50.")] = ()
    replacement_summary: Annotated[Lines, about("Its draws, such as: Bo replaces 2 cards.")] = ()
    round_summary: Annotated[Lines, about("Your tables' last ten wins, with any cards shown.")] = ()
    waiting: Annotated[bool, about("Your table waits for the others, and for new seats.")] = False
    practice: Annotated[bool, about("This hand is at your practice table.")] = False
    game_over: Annotated[bool, about("The contest is over.")] = False
    winning_summary: Annotated[Lines, about("Then, every place, such as: 1. Ann.")] = ()
    message: Annotated[str, about("For people: not started, you are out, why you folded.")] = ""


class Notice(Struct):
    message: Annotated[str, about("What was done, or what was wrong.")] = ""


class MoveReceipt(Notice):
    played: Annotated[bool, about("It was taken as your turn, even if it was wrong.")] = False


class Registered(Notice):
    player_key: Annotated[
        str | UnsetType, about("Keep it: it is not shown again. A refusal has none.", "5f0c...")
    ] = UNSET


class ContestStatus(ContestSummary, frozen=True, kw_only=True):
    registration_open: Annotated[bool, about("Teams can register.")]
    started: Annotated[bool, about("Play has begun.")]
    paused: Annotated[bool, about("No new hand is dealt.")]
    game_over: Annotated[bool, about("The contest is over.")]

    @classmethod
    def of(cls, contest: ContestSummary, **more: Any) -> Self:
        return cls(
            **asdict(contest),
            registration_open=contest.phase is Phase.REGISTERING,
            started=contest.phase.has_started,
            paused=contest.phase is Phase.PAUSED,
            game_over=contest.phase is Phase.OVER,
            **more,
        )


class HostStatus(ContestStatus, frozen=True, kw_only=True):
    winners: Annotated[list[Winner], about("Empty until the contest is over.")]
    entrants: Annotated[list[RosterLine], about("In the order of registration.")]
    player_key: Annotated[str | UnsetType, about("After new-key only.", "5f0c...")] = UNSET


_GIVEN = GameState, MoveReceipt, Registered, Notice, ContestStatus, HostStatus
_TAKEN = Registration, Credentials, MoveForm, PracticeForm, HostForm, JoinForm, SeatForm
COMPONENTS = schema_components([*_GIVEN, *_TAKEN], ref_template="#/components/schemas/{name}")[1]
_LINES = {"type": "array", "items": {"type": "string"}, "examples": [["Valid Action"]]}


def described(takes: type | None, gives: type, *, query: bool = False) -> Mapping[str, Any]:
    """Keywords for a route's decorator, which put what it takes and gives into OpenAPI.

    FastAPI cannot infer them: it reads a parameter from the query, a form or JSON, not from any.
    """
    extra: Json = {}
    if takes and query:
        fields = COMPONENTS[takes.__name__]["properties"].items()
        extra["parameters"] = [{"name": name, "in": "query", "schema": x} for name, x in fields]
    elif takes:
        kinds = "application/x-www-form-urlencoded", "application/json"
        body = {"schema": COMPONENTS[takes.__name__]}
        extra["requestBody"] = {"content": dict.fromkeys(kinds, body)}

    def reply(description: str, kind: type) -> Json:
        schema = _LINES if kind is list else COMPONENTS[kind.__name__]
        return {"description": description, "content": {"application/json": {"schema": schema}}}

    responses = {200: reply("The reply", gives), "default": reply("An error", Notice)}
    return {"openapi_extra": extra, "responses": responses, "response_class": Response}
