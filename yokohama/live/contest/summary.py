"""What a contest tells the web servers of itself. They pass these on field for field, so the names
are public, and the descriptions appear on the /docs page."""

from typing import Annotated

from msgspec import Meta, Struct

from yokohama.live.contest.phase import Phase


def about(description: str, example: object = None) -> Meta:
    """A field's entry in the OpenAPI document."""
    return Meta(description=description, examples=None if example is None else [example])


Name = Annotated[str, about("The player.", "Ann")]
GameId = Annotated[str | None, about("Null for a local bot.", "1047")]
TieBreak = Annotated[str, about("How a tie for this place was broken, if there was one.", "lot")]


class ContestStanding(Struct, frozen=True, kw_only=True):
    name: Name
    place: Annotated[int, about("From 1.", 1)]
    purse: Annotated[int, about("Chips after their last hand.", 1000)]
    table: Annotated[int | None, about("From 1 in each wave.", 1)]
    faults: Annotated[int, about("Late and wrong moves.")]
    left: Annotated[bool, about("They left, or the host removed them.", False)]
    tie_break: TieBreak


class ContestSummary(Struct, frozen=True, kw_only=True):
    id: Annotated[str, about("Differs for each contest.", "342c260f14863fbd")]
    phase: Annotated[Phase, about(f"One of {', '.join(Phase)}.")]
    variant: Annotated[str, about("draw or holdem.", "draw")]
    wave: Annotated[int, about("How often the seats have been drawn.")]
    hands: Annotated[int, about("Played so far.")]
    stakes: Annotated[dict[str, int], about("small_blind, big_blind and ante.", {"ante": 10})]
    standings: Annotated[list[ContestStanding], about("The best first.")]


class Winner(Struct, frozen=True):
    place: Annotated[int, about("1, 2 or 3.", 1)]
    name: Name
    game_id: GameId
    tie_break: TieBreak


class RosterLine(Struct, frozen=True):
    name: Name
    game_id: GameId
    seconds_since_poll: Annotated[float | None, about("Null if they have not polled.")]
