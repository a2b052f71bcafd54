"""The calls that start runs."""

import os
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from attrs import evolve, fields_dict

from yokohama import sigterm
from yokohama.bots.adapters.acpc_game import differences, read_game
from yokohama.bots.entries import MAX_PLAYERS, BotLike, as_entries
from yokohama.bots.parameters import Parameters
from yokohama.errors import InputError
from yokohama.experiments.config import Config, read_config
from yokohama.experiments.execution.options import RunOptions, take_run_options
from yokohama.experiments.execution.runner import run_plan
from yokohama.experiments.kinds import kind_named
from yokohama.experiments.results import Result
from yokohama.keywords import naming_keywords
from yokohama.poker.chance import seed_text
from yokohama.poker.table import MAX_SEATS
from yokohama.records.files import check_writable
from yokohama.schema import OWN_SETTINGS, check_keys, check_range, structure
from yokohama.settings import LeagueSettings, MatchSettings, Settings

if TYPE_CHECKING:
    from yokohama.experiments.kinds.benchmark.result import Benchmark
    from yokohama.experiments.kinds.comparison.result import Comparison
    from yokohama.experiments.kinds.exploit.result import Exploitation
    from yokohama.experiments.kinds.league.result import League
    from yokohama.experiments.kinds.match.result import MatchResult
    from yokohama.experiments.kinds.sweep.result import Sweep

ConfigName = str | PathLike[str]


@naming_keywords()
def run_tournament(
    bots: Iterable[BotLike] | None = None,
    *,
    config: ConfigName | None = None,
    copies: int = 1,
    seed: str | int | None = None,
    **options: Any,
) -> Result:
    """Play a tournament to its end, or `repeat` of them.

    The players are those of `config` and the `bots`, each entered `copies` times. With neither, it
    plays the default config. A `seed` repeats the run. `options` are settings, and `parameters`,
    `out`, `workers`, `cluster`, `max_calls`, `strict`, `pdb`, `on_hand` and `progress`.

    Returns the places or, with `repeat`, each bot's rates. Raises InputError for bad input, and
    Interrupted on Ctrl-C.
    """
    if config is None and bots is None:
        config = "default"
    file = Config({}) if config is None else read_config(config)
    return _run("tournament", [*file.players, *as_entries(bots or ())], file, copies, seed, options)


@naming_keywords()
def run_match(
    bots: Iterable[BotLike] = (),
    hands: int | None = None,
    *,
    copies: int = 1,
    seed: str | int | None = None,
    exact: bool = False,
    **options: Any,
) -> "MatchResult":
    """Measure bots against each other in bb/100, over 10,000 hands unless told.

    `copies`, `seed`, `options` (with `config`) and errors are as for `run_tournament`. The result
    has each bot's rate and interval, and a `winner` if the evidence shows one. With `exact`, the
    value between two bots in Kuhn or Leduc is worked out instead.
    """
    game = options.get("acpc_game")
    file = _match_config(hands, options)
    entries = [*file.players, *as_entries(bots)]
    has_seats = "seats" in options or "seats" in file.settings
    check_range("copies", copies, 1, MAX_PLAYERS)
    count = sum(each.count for each in entries) * copies
    if game and count < file.settings["seats"]:
        raise InputError(f"{game} is for {file.settings['seats']} players: name another bot")
    if not has_seats and count > MAX_SEATS:
        raise InputError(f"a table takes at most {MAX_SEATS} bots: give --seats for a round robin")
    kind = "exact match" if exact else "match"
    return cast("MatchResult", _run(kind, entries, file, copies, seed, options))


@naming_keywords()
def run_benchmark(
    bot: BotLike, hands: int | None = None, *, seed: str | int | None = None, **options: Any
) -> "Benchmark":
    """Score a bot against `expert`, at 50/100 and 100 big blinds, over 12,000 hands unless told.

    `options` and errors are as for a match, but the game cannot be changed. The result has the
    `score` in bb/100, its `ci95`, and an estimate of what the bot's decisions cost.
    """
    options |= {} if hands is None else {"hands": hands}
    return cast("Benchmark", _run("benchmark", [bot], Config({}), 1, seed, options))


@naming_keywords()
def run_comparison(
    new: BotLike,
    old: BotLike,
    against: Iterable[BotLike] = (),
    hands: int | None = None,
    *,
    copies: int = 1,
    seed: str | int | None = None,
    **options: Any,
) -> "Comparison":
    """Have two versions play the same opponents on the same deals, and say where they differ.

    `new` and `old` share the `hands`, against the bots in `against`, each entered `copies` times.
    `options` and errors are as for `run_match`. The result has the difference and its interval.
    """
    file = _match_config(hands, options)
    bots = [new, old, *file.players, *as_entries(against)]
    return cast("Comparison", _run("comparison", bots, file, copies, seed, options))


@naming_keywords()
def run_sweep(
    bot: BotLike,
    vary: Mapping[str, Sequence[Any]],
    against: Iterable[BotLike] = (),
    hands: int | None = None,
    *,
    copies: int = 1,
    seed: str | int | None = None,
    **options: Any,
) -> "Sweep":
    """Play every combination of the values in `vary`, and then the best on fresh deals.

    `vary` gives the values of each of the bot's parameters, and each combination plays `hands`.
    The other arguments and the errors are as for `run_comparison`. The result ranks them.
    """
    file = _match_config(hands, options)
    bots = [bot, *file.players, *as_entries(against)]
    return cast("Sweep", _run("sweep", bots, file, copies, seed, options | {"vary": vary}))


@naming_keywords()
def run_exploit(
    bot: BotLike, hands: int | None = None, *, seed: str | int | None = None, **options: Any
) -> "Exploitation":
    """Find how much a player who knows a bot's strategy wins from it heads-up, and where.

    That player is measured over `hands`. `options` are `from_street`, `sizes` and `range_size`, and
    those of a match. The result has the `exploitability` in bb/100, and the `leaks`. Raises
    InputError for a game or a bot that cannot be asked, and Interrupted on Ctrl-C.
    """
    file = _match_config(hands, options)
    return cast("Exploitation", _run("exploit", [*file.players, bot], file, 1, seed, options))


@sigterm.as_interrupt()
@naming_keywords()
def run_league(
    folder: str | PathLike[str],
    bots: Iterable[BotLike] = (),
    hands: int | None = None,
    *,
    seed: str | int | None = None,
    reuse: str | PathLike[str] | None = None,
    csv: str | PathLike[str] | None = None,
    **options: Any,
) -> "League":
    """Rank the bots in a folder, with `bots` as yardsticks, over `hands` for each pairing.

    With `reuse`, a stored league, only pairings with a new or changed entrant are played. The
    standings are written to `csv`. `options` are `rank_by`, and those of a match. An entrant that
    cannot play is listed in the result's `refused`. Raises InputError for other bad input, and
    Interrupted on Ctrl-C.
    """
    from yokohama.experiments.kinds.league.grades import GRADES, write_grades
    from yokohama.experiments.kinds.league.kind import LeagueKind
    from yokohama.experiments.kinds.league.reuse import reusing

    file = _match_config(hands, options)
    parameters: Parameters | None = options.pop("parameters", None)
    run_options = _run_options(LeagueSettings, file, options)
    seed, given = file.seed if seed is None else seed, file.under(options)
    given["folder"] = os.path.abspath(os.path.expanduser(folder))
    if reuse is not None:
        seed, given = reusing(Path(reuse), seed, given)
    if csv is not None:
        check_writable(Path(csv), GRADES, "--csv")
    kind, yardsticks = LeagueKind(), [*file.players, *as_entries(bots)]
    settings = structure(given, LeagueSettings)
    entered, settings = kind.gather(folder, yardsticks, settings, parameters)
    result = cast("League", run_plan(kind.plan(seed_text(seed), entered, settings), run_options))
    if csv is not None:
        write_grades(result, csv)
    return result


def _run_options(cls: type[Settings], file: Config, options: dict[str, Any]) -> RunOptions:
    """Remove the RunOptions from a call's keywords, so that only settings are left there."""
    check_keys(options, RunOptions, cls)
    if own := OWN_SETTINGS & (options | file.settings).keys():
        raise InputError(f"{min(own)} is for Yokohama itself to set: leave it out")
    return take_run_options(options)


def _match_config(hands: int | None, options: dict[str, Any]) -> Config:
    """Takes `config` and `acpc_game` out of the options, and puts `hands` in."""
    if hands is not None:
        options["hands"] = hands
    config = options.pop("config", None)
    file = Config({}) if config is None else read_config(config, MatchSettings)
    if (path := options.pop("acpc_game", None)) is None:
        return file
    game = read_game(path)
    given = {key: options[key] for key in options.keys() & fields_dict(MatchSettings)}
    table = structure(game | given, MatchSettings)
    if clashes := differences(game, table) or (["seats"] if table.seats != game["seats"] else []):
        name = clashes[0]
        raise InputError(f"{path} sets {name} otherwise: leave out --{name.replace('_', '-')}")
    kept = {k: v for k, v in file.settings.items() if k not in ("blinds", "raise_cap", "suitless")}
    return evolve(file, settings=kept | game)


@sigterm.as_interrupt()
def _run(
    name: str,
    bots: Sequence[BotLike],
    file: Config,
    copies: int,
    seed: str | int | None,
    options: dict[str, Any],
) -> Result:
    kind = kind_named(name)
    parameters: Parameters | None = options.pop("parameters", None)
    run_options = _run_options(kind.settings_class, file, options)
    if run_options.max_calls is not None and kind.settings_class.imagines_hands:
        raise InputError(f"an {name} asks about hands that are not played: leave out --max-calls")
    settings = structure(file.under(options), kind.settings_class)
    entered = kind.enter(bots, copies, settings, parameters)
    seed = seed_text(file.seed if seed is None else seed)
    return run_plan(kind.plan(seed, entered, settings), run_options)
