"""What a run can be set to, with the defaults and the limits."""

import math
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any, ClassVar, NamedTuple

from attrs import Factory, frozen

from yokohama.errors import InputError
from yokohama.poker.structures import STRUCTURES
from yokohama.poker.table import DEFAULT_RULES, MAX_CHIPS, MAX_SEATS, Rules, Stakes
from yokohama.poker.variants import VARIANTS
from yokohama.schema import check_choice, check_range, survives_json
from yokohama.text import describe

MAX_HANDS = 10**12
TIMEOUT_SECONDS = 5.0
LOAD_SECONDS = 60.0
MEMORY_MB = 2048
RETRIES = 2
MAX_CONCURRENCY = 4096
MAX_RAISES = 255  # on a street of limit betting
MAX_SIZES = 20  # that a responder tries
STREET_NAMES = "hole", "flop", "turn", "river"
MAX_SETTINGS = 256  # in a sweep, whose sums grow with the square of this
BENCHMARK_VERSION = 1  # a new one is due whenever its opponent's play or its table changes
_BENCHMARK_TERMS = {
    "variant": "holdem",
    "betting": "no-limit",
    "seats": 2,
    "blinds": (50, 100),
    "ante": 0,
    "big_blinds": 100,
    "duplicate": False,
    "until_decided": False,
}


class Loading(NamedTuple):
    """How a run's bots are loaded and, if they have processes of their own, confined."""

    isolates: bool = False  # whether a Player gets a process of its own. A program always does
    memory_mb: int = MEMORY_MB  # for each such process
    seconds: float = LOAD_SECONDS
    table: "Settings | None" = None  # at which they are to play, if that is known
    sandbox: bool = True
    allow_read: tuple[str, ...] = ()
    allow_network: bool = False
    keep_output: str | None = None
    secrets: tuple[str, ...] = ()  # paths that a bot may not read, even in its own folder
    league: str = ""  # the folder of entrants, of which each has only its own submission


@frozen
class Refusal:
    """An entrant of a league that does not play."""

    name: str
    reason: str
    line: int | None = None  # of its code, at which it failed


@frozen
class Level:
    small_blind: int = 0
    big_blind: int = 0
    ante: int = 0

    def __attrs_post_init__(self) -> None:
        check_range("big_blind", self.big_blind, 0, MAX_CHIPS)
        if self.small_blind and not self.big_blind:
            raise InputError("a level has a small_blind but no big_blind: add it")
        check_range("small_blind", self.small_blind, 0, self.big_blind)
        check_range("ante", self.ante, 0, MAX_CHIPS)
        if not self.big_blind and not self.ante:
            raise InputError("a level has no stakes: give it a big_blind or an ante")


@frozen(kw_only=True)
class RuleSettings:
    variant: str = DEFAULT_RULES.variant
    suitless: bool = False
    max_discards: int = 3
    betting: str = ""  # by default, the variant's own
    raise_cap: Any = None  # for limit betting: a number, or one for each street

    def __attrs_post_init__(self) -> None:
        check_choice("variant", self.variant, VARIANTS)
        variant = VARIANTS[self.variant]
        object.__setattr__(self, "betting", self.betting or variant.betting)
        if self.betting not in STRUCTURES:  # the nearest name could be another game's
            choices = ", ".join(STRUCTURES)
            raise InputError(f"betting cannot be {describe(self.betting)}: choose from {choices}")
        check_range("max_discards", self.max_discards, 0, 5)
        if self.suitless and not variant.can_be_suitless:
            names = " or ".join(name for name, each in VARIANTS.items() if each.can_be_suitless)
            raise InputError(f"suitless ranking is for draw poker: set the variant to {names}")
        if self.raise_cap is not None:
            if not STRUCTURES[self.betting].is_fixed:
                raise InputError("only limit betting has a raise cap: set the betting to limit")
            object.__setattr__(self, "raise_cap", _read_caps(self.raise_cap, len(variant.streets)))

    @property
    def rules(self) -> Rules:
        rules = Rules(self.variant, self.betting, self.max_discards, self.suitless)
        return VARIANTS[self.variant].with_limits(rules, self.raise_cap)

    @property
    def title(self) -> str:
        return f"{STRUCTURES[self.betting].title} {VARIANTS[self.variant].title}"

    @property
    def has_blinds(self) -> bool:
        return bool(VARIANTS[self.variant].stakes.big_blind)

    def stakes_of(self, level: Level) -> Stakes:
        stakes = Stakes(level.small_blind, level.big_blind, level.ante)
        return VARIANTS[self.variant].forced_bets(stakes)

    def stakes_given(self, blinds: object, ante: int) -> Stakes:
        """The given blinds and ante or, without blinds, the variant's own."""
        own = VARIANTS[self.variant].stakes
        if blinds is None:
            return self.stakes_of(Level(own.small_blind, own.big_blind, ante or own.ante))
        return self.stakes_of(Level(*_read_blinds(blinds), ante))


@frozen(kw_only=True)
class Method:
    """How a run was played and measured. It is stored, so that a run's figures never change."""

    number: int = 3  # which a Result gives as its `method`
    shares_streams: bool = True  # whoever holds a seat of a deal draws the same random numbers
    moves_button: bool = True  # round a table that keeps its order, and does not reseat each deal
    counts_lives: bool = True  # its heats say who remembers, and its intervals allow for that
    counts_folded_hands: bool = True  # its heats count the hands that were folded for a fault
    removes_card_luck: bool = True  # rather than only the luck of all-ins
    allows_for_rare_pots: bool = True  # in its intervals
    caveat: str = ""  # a sentence for the verdict


@frozen(kw_only=True)
class Settings(RuleSettings):
    # True if the run asks its bots about hands that are never played.
    imagines_hands: ClassVar[bool] = False

    seats: int = MAX_SEATS
    timeout: float = TIMEOUT_SECONDS
    load_timeout: float = LOAD_SECONDS
    retries: int = RETRIES
    runtime: str = "simulated"
    isolate: bool = False
    # These are for each isolated bot, and each program.
    memory_mb: int = MEMORY_MB
    sandbox: bool = True
    allow_read: Any = ()  # a path, or several
    allow_network: bool = False
    keep_output: Any = None  # a folder
    config_path: str = ""  # which may hold the seed, and so is hidden from them
    method: Method = Method()

    def __attrs_post_init__(self) -> None:
        RuleSettings.__attrs_post_init__(self)
        check_choice("runtime", self.runtime, ("simulated", "threaded"))
        check_range("memory_mb", self.memory_mb, 100, 10**7)
        check_range("seats", self.seats, 2, MAX_SEATS)
        check_range("timeout", self.timeout, 0.001, 86_400)
        check_range("load_timeout", self.load_timeout, 0.001, 86_400)
        check_range("retries", self.retries, 0, 100)
        given = self.allow_read if isinstance(self.allow_read, list | tuple) else [self.allow_read]
        object.__setattr__(self, "allow_read", tuple(_read_path("allow_read", p) for p in given))
        if self.keep_output is not None:
            object.__setattr__(self, "keep_output", _read_path("keep_output", self.keep_output))

    @property
    def loading(self) -> Loading:
        allowed = self.sandbox, self.allow_read, self.allow_network, self.keep_output
        secrets = (self.config_path,) if self.config_path else ()
        return Loading(self.isolate, self.memory_mb, self.load_timeout, self, *allowed, secrets)

    def all_stakes(self) -> list[Stakes]:
        """The stakes that a hand can be played for, leaving out doublings of them."""
        return []


@frozen(kw_only=True)
class TournamentSettings(Settings):
    purse: int = 1000
    game_length: int | str = "orbit"
    levels: tuple[Level, ...] = tuple(Level(n, 2 * n) for n in (5, 10, 15, 25, 50, 75, 100))
    hands_per_level: int = 15
    max_hands: int | None = None
    poll_interval: float = 0.01
    waves: bool = True
    repeat: int = 1

    def __attrs_post_init__(self) -> None:
        Settings.__attrs_post_init__(self)
        check_range("purse", self.purse, 1, MAX_CHIPS)
        check_range("hands_per_level", self.hands_per_level, 1, MAX_HANDS)
        check_range("repeat", self.repeat, 1, 10**9)
        check_range("poll_interval", self.poll_interval, 0.001, 3600)
        if self.max_hands is not None:
            check_range("max_hands", self.max_hands, 1, MAX_HANDS)
        if isinstance(self.game_length, int):
            check_range("game_length", self.game_length, 1, MAX_HANDS)
        elif self.game_length not in ("orbit", "winner"):
            raise InputError(
                f"game_length cannot be {describe(self.game_length)}: "
                'use "orbit", "winner" or a number of hands'
            )
        if not self.levels:
            raise InputError("levels is empty: give at least one, or leave it out")

    def stakes_at(self, number: int) -> Stakes:
        """After the last level the stakes keep doubling, so that every tournament ends."""
        level = (number - 1) // self.hands_per_level
        doublings = level + 1 - len(self.levels)
        if doublings <= 0:
            return self.stakes_of(self.levels[level])
        factor = 2 ** min(doublings, 60)  # by then a blind is more than all the chips
        return Stakes(*(factor * chips for chips in self.stakes_of(self.levels[-1])))

    def all_stakes(self) -> list[Stakes]:
        return list(map(self.stakes_of, self.levels))

    def hands_in_game(self, players: int) -> int | None:
        if isinstance(self.game_length, int):
            return self.game_length
        return players if self.game_length == "orbit" else None


@frozen(kw_only=True)
class MatchSettings(Settings):
    hands: int = 10_000
    big_blinds: int = 100  # in each purse, as every hand begins
    duplicate: bool = True
    until_decided: bool = False
    heat_size: int = 500  # deals, which is how many hands one instance of a bot plays
    blinds: Any = None  # as "50/100" or (50, 100)
    ante: int = 0
    unit: str = "bb"
    concurrency: int = 1  # how many hands each worker may have under way. It changes none of them
    extended: bool = False  # by `resume`, after its results could be seen
    # What its bots for other engines expect.
    whole_games: bool = False  # every heat is whole, and each life is a game that is won or lost
    keeps_order: bool = False  # the players sit in one order for a life, at any size of table
    caveats: tuple[str, ...] = ()  # sentences on how the game differs from their own

    def __attrs_post_init__(self) -> None:
        Settings.__attrs_post_init__(self)
        check_range("hands", self.hands, 1, MAX_HANDS)
        check_range("big_blinds", self.big_blinds, 1, 1_000_000)
        check_range("heat_size", self.heat_size, 1, 1_000_000)
        check_range("concurrency", self.concurrency, 1, MAX_CONCURRENCY)
        check_choice("unit", self.unit, ("bb", "mbb"))
        check_range("ante", self.ante, 0, MAX_CHIPS)
        if self.blinds is not None:
            if not self.has_blinds:
                raise InputError(f"{VARIANTS[self.variant].title} has no blinds: give an ante")
            object.__setattr__(self, "blinds", _read_blinds(self.blinds))
            check_range("the big blind", self.blinds[1], 1, MAX_CHIPS)
        if self.purse > MAX_CHIPS:
            raise InputError(f"a purse can be {MAX_CHIPS:,} chips at most: lower the stakes")
        if self.has_blinds and self.ante >= self.purse:
            raise InputError(f"the ante would take the whole purse of {self.purse:,}: lower it")

    @property
    def stakes(self) -> Stakes:
        return self.stakes_given(self.blinds, self.ante)

    def all_stakes(self) -> list[Stakes]:
        return [self.stakes]

    @property
    def purse(self) -> int:
        return self.big_blinds * self.stakes.unit

    @property
    def most_lost(self) -> float:
        """The most that a player can lose in one hand, in big blinds."""
        chips = STRUCTURES[self.betting].most_lost(self.stakes, self.rules, self.purse)
        return chips / self.stakes.unit

    @property
    def shares_streams(self) -> bool:
        return self.method.shares_streams


@frozen(kw_only=True)
class ComparisonSettings(MatchSettings):
    seats: int = 2


@frozen(kw_only=True)
class BenchmarkSettings(MatchSettings):
    hands: int = 12_000  # which score the shark to within about 10 bb/100
    seats: int = 2
    blinds: Any = (50, 100)
    duplicate: bool = False  # AIVAT has already taken off the luck that duplicates would
    benchmark_version: int = BENCHMARK_VERSION

    def __attrs_post_init__(self) -> None:
        MatchSettings.__attrs_post_init__(self)
        check_range("benchmark_version", self.benchmark_version, 1, BENCHMARK_VERSION)
        for name, fixed in _BENCHMARK_TERMS.items():
            if getattr(self, name) != fixed:
                raise InputError(
                    f"the benchmark is the same for every bot: leave out {name}, or play a match "
                    "against expert"
                )


@frozen(kw_only=True)
class LeagueSettings(MatchSettings):
    hands: int = 1000  # in each pairing
    heat_size: int = 250  # so that a pairing has two heats
    seats: int = 2
    isolate: bool = True
    rank_by: str = "total"
    # What `run_league` found, for a stored run to show and for `resume` to go by.
    folder: str = ""
    reuse: str | None = None
    refused: tuple[Refusal, ...] = ()
    whole_names: dict[str, str] = Factory(dict)  # of all entrants, by the names that are shown

    def __attrs_post_init__(self) -> None:
        MatchSettings.__attrs_post_init__(self)
        check_choice("rank_by", self.rank_by, ("total", "runoff"))
        if self.seats != 2:
            raise InputError(f"a league is heads-up: for {self.seats} seats, play a match")
        if self.until_decided:
            raise InputError("a league plays all its hands: leave out until_decided")

    @property
    def loading(self) -> Loading:
        loading = super().loading
        return loading._replace(league=self.folder, secrets=(*loading.secrets, self.folder))


@frozen(kw_only=True)
class SweepSettings(ComparisonSettings):
    vary: Any = None  # lists of values, by parameter

    def __attrs_post_init__(self) -> None:
        ComparisonSettings.__attrs_post_init__(self)
        if self.until_decided:
            raise InputError("a sweep plays all its hands: leave out until_decided")
        if not isinstance(self.vary, Mapping) or not self.vary:
            raise InputError("a sweep needs values to try, such as --vary bluff=0.1,0.2,0.3")
        for name, values in self.vary.items():
            if not isinstance(values, Sequence) or isinstance(values, str) or not values:
                raise InputError(f"give {describe(name)} a list of values, not {describe(values)}")
        count = math.prod(map(len, self.vary.values()))
        if not 2 <= count <= MAX_SETTINGS:
            remedy = "add a value" if count < 2 else "try fewer values, or search with Optuna"
            raise InputError(f"a sweep takes 2 to {MAX_SETTINGS} settings, not {count:,}: {remedy}")
        vary = {name: list(values) for name, values in self.vary.items()}
        for name, values in vary.items():
            if not survives_json({name: values}):
                raise InputError(f"give {describe(name)} only numbers, text, lists and dicts")
            if len(set(map(repr, values))) < len(values):
                raise InputError(f"{describe(name)} has the same value twice: keep one")
        object.__setattr__(self, "vary", vary)

    def grid(self) -> list[dict[str, Any]]:
        return [dict(zip(self.vary, values)) for values in product(*self.vary.values())]


@frozen(kw_only=True)
class ExactMatchSettings(MatchSettings):
    imagines_hands = True

    def __attrs_post_init__(self) -> None:
        MatchSettings.__attrs_post_init__(self)
        if not _is_small(self):
            raise InputError("exact values are for Kuhn and Leduc: set the variant, or play it out")
        if self.concurrency != 1:
            raise InputError("exact values need few hands: leave out --concurrency")
        object.__setattr__(self, "hands", min(self.hands, self.heat_size))  # as examples


@frozen(kw_only=True)
class ExploitSettings(MatchSettings):
    imagines_hands = True

    seats: int = 2
    hands: Any = None  # on which the responder is measured
    heat_size: Any = None  # by default, small enough for ten heats
    # For hold'em. Those that are not given are found by trials.
    from_street: str | None = None
    sizes: Any = None  # fractions of the pot, as "0.5,1" or (0.5, 1)
    range_size: int = 24  # how many hands stand for the bot's range

    def __attrs_post_init__(self) -> None:
        RuleSettings.__attrs_post_init__(self)
        variant = VARIANTS[self.variant]
        if not self.is_small and (variant.cards_each, len(variant.deck)) != (2, 52):
            raise InputError(f"exploit cannot follow a range in {variant.title}: use hold'em")
        if self.seats != 2:
            raise InputError(f"exploit is heads-up: for {self.seats} seats, play a match")
        if self.until_decided:
            raise InputError("exploit plays all its hands: leave out until_decided")
        if self.concurrency != 1:
            raise InputError("exploit asks its bot in batches already: leave out --concurrency")
        if self.hands is None:
            object.__setattr__(self, "hands", 40_000 if self.is_small else 3000)
        check_range("hands", self.hands, 1, MAX_HANDS)
        if self.heat_size is None:
            object.__setattr__(self, "heat_size", max(10, min(self.hands // 24, 200)))
        MatchSettings.__attrs_post_init__(self)
        check_range("range_size", self.range_size, 4, 1326)
        if self.is_small and (self.from_street, self.sizes) != (None, None):
            raise InputError(
                f"{variant.title} gets the best response of all: give no first street or sizes"
            )
        if self.from_street is not None:
            street = self.from_street.strip().lower().replace("-", "").replace("preflop", "hole")
            check_choice("from_street", street, STREET_NAMES)
            object.__setattr__(self, "from_street", street)
        if self.sizes is not None:
            object.__setattr__(self, "sizes", _read_sizes(self.sizes))

    @property
    def is_small(self) -> bool:
        return _is_small(self)


def _is_small(rules: RuleSettings) -> bool:
    """Whether it is Kuhn or Leduc. Raises InputError if their betting is too wide to walk."""
    variant = VARIANTS[rules.variant]
    if variant.cards_each == 1 and not STRUCTURES[rules.betting].is_fixed:
        raise InputError(f"{rules.title} has too many bets to walk: set the betting to limit")
    return variant.cards_each == 1


def _read_sizes(given: Any) -> tuple[float, ...]:
    """The largest bet is always tried, so "all-in" adds nothing."""
    words = re.split(r"[\s,;]+", given.strip(" ,;")) if isinstance(given, str) else given
    try:
        listed = list(words) if isinstance(words, Iterable) else [words]
        kept = [each for each in listed if str(each).lower() not in ("all-in", "allin", "inf")]
        sizes = {float(each) for each in kept}
    except (TypeError, ValueError):
        sizes = {math.nan}
    if len(sizes) > MAX_SIZES or not all(0 < each < math.inf for each in sizes):
        raise InputError(
            f"sizes cannot be {describe(given)}: give up to {MAX_SIZES} fractions of the pot, "
            "such as 0.25,1"
        )
    return tuple(sorted(sizes))


def _read_path(name: str, given: object) -> str:
    """An absolute path, so that a run can be resumed from any folder."""
    if not isinstance(given, str | os.PathLike) or not os.fspath(given) or "\0" in str(given):
        raise InputError(f"{name} cannot be {describe(given)}: give a path")
    return os.path.abspath(os.path.expanduser(given))


def _read_blinds(given: object) -> tuple[int, int]:
    if isinstance(given, str) and (
        found := re.fullmatch(r" *([0-9]{1,20}) *[/-] *([0-9]{1,20}) *", given)
    ):
        given = int(found[1]), int(found[2])
    match given:
        case [int(small), int(big)]:
            if small > big:
                raise InputError(f"the small blind comes first: give the blinds as {big}/{small}")
            check_range("the small blind", small, 0, MAX_CHIPS)
            return small, big
    raise InputError(f"blinds cannot be {describe(given)}: give two whole numbers, as in 50/100")


def _read_caps(given: Any, streets: int) -> tuple[int, ...]:
    if isinstance(given, str) and re.fullmatch(r"[ ,]*([0-9]{1,9}([ ,]+|$))+", given):
        given = list(map(int, re.findall("[0-9]+", given)))
    caps = tuple(given) if isinstance(given, list | tuple) else (given,)
    if len(caps) not in (1, streets):
        raise InputError(f"give one raise cap for all streets, or {streets}, not {describe(given)}")
    for cap in caps:
        check_range("a raise cap", cap, 0, MAX_RAISES)
    return caps * (streets // len(caps))
