"""The small tables, upgraded whole."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any, TypedDict

from yokohama.records import checksums
from yokohama.records.blocks import unpack
from yokohama.records.damage import Damage, checked, checked_json
from yokohama.records.file_format import TABLES, StoredBot
from yokohama.records.migrations.contest import copy_contest
from yokohama.records.migrations.old_file import OldFile

_QUESTIONS = "('next_move', 'next_draw')"
_Json = dict[str, Any]


class _OldSums(TypedDict):
    sums: list[Any]
    products: list[list[Any]]


def copy_small_tables(old: OldFile) -> None:
    headers = old.rows("run", tuple[str, str, str, str, str], "its header")
    if not headers:
        raise Damage("its header is missing")
    kind, seed, text, version, created = headers[0]
    settings = checked_json(text, _Json, "its settings")
    is_first_match = kind == "match" and old.begun_in == 1
    settings["method"] = _method(old.begun_in, kind, settings)
    _copy(old, "run", [(kind, seed, json.dumps(settings), version, created)])

    bots = old.rows("bots", StoredBot, "a bot")
    _copy(old, "bots", bots)
    if not old.has_table("bot_files"):
        _copy(old, "bot_files", [])
    _copy(old, "calls", [])
    if old.has_table("live"):
        copy_contest(old, created)

    names, heats = sorted(bot.name for bot in bots), []
    pairs = list(combinations(names, 2)) if kind == "league" else []
    folded = {} if kind == "league" else _folded_hands(old, kind)
    for heat, hands, text, *counts in old.rows("heats", tuple[int, int, str, str, str], "a heat"):
        what = f"heat {heat}"
        folded_hands: dict[str, int] = folded.get(heat, {})
        if is_first_match:
            seats = min(len(bots), checked(settings.get("seats", len(bots)), int, "its settings"))
            text = json.dumps(_with_named_estimates(checked_json(text, _Json, what), seats, what))
        elif pairs:
            summary = checked_json(text, _Json, what)
            faulty = checked(summary.pop("faulty", None), tuple[int, int], what)
            folded_hands = {name: n for name, n in zip(pairs[heat % len(pairs)], faulty) if n}
            text = json.dumps(summary)
        heats.append((heat, hands, text, *counts, "{}", json.dumps(folded_hands), "[]", "{}"))
    _copy(old, "heats", heats)


def _method(format: int, kind: str, settings: _Json) -> _Json:
    """The fields of the run's Method. It takes `own_streams`, which is one now, from `settings`."""
    has_own_streams = settings.pop("own_streams", format == 1)
    is_plain = kind in ("match", "league") and settings.get("duplicate") is False
    whom = " for a bot that remembers" if format == 2 else ""
    return {
        "number": format,
        "shares_streams": not (has_own_streams or is_plain),
        "moves_button": False,
        "counts_lives": False,
        "counts_folded_hands": kind == "league",
        "removes_card_luck": format == 2,
        "allows_for_rare_pots": format == 2,
        "caveat": f"It is in format {format}, whose intervals may be too narrow{whom}.",
    }


def _copy(old: OldFile, table: str, rows: Iterable[Sequence[object]]) -> None:
    old.db.execute(f"CREATE TEMP TABLE {table} ({TABLES[table]})")
    for row in map(checksums.sealed, rows):
        old.db.execute(f"REPLACE INTO temp.{table} VALUES ({', '.join('?' * len(row))})", row)


def _with_named_estimates(summary: _Json, seats: int, what: str) -> _Json:
    estimates = {"raw": summary.get("raw"), "all-in luck removed": summary.get("adjusted")}
    # With no checksum, this is what finds a comma that has turned into a point.
    for sums in checked(estimates, dict[str, _OldSums], what).values():
        if len(sums["sums"]) != seats or list(map(len, sums["products"])) != [*range(1, seats + 1)]:
            raise Damage(f"{what}: its sums do not fit its players")
    return {"deals": summary.get("deals"), "estimates": estimates, "squares": []}


def _folded_hands(old: OldFile, kind: str) -> dict[int, Counter[str]]:
    """By heat and bot: those with a fault in a move, and those folded for it once benched."""
    folded: dict[int, Counter[str]] = defaultdict(Counter)
    query = (
        "SELECT heat, player, count(DISTINCT hand) FROM main.faults "
        f"WHERE method IN {_QUESTIONS} AND hand NOT NULL GROUP BY heat, player"
    )
    for heat, player, count in checked(
        old.db.execute(query).fetchall(), list[tuple[int, str, int]], "a fault"
    ):
        folded[heat][player] = count
    if kind != "contest":  # whose bots are made again whenever its server starts
        for heat, benched in _benchings(old, kind).items():
            folded[heat].update(_folds_after(old, heat, benched))
    return folded


def _benchings(old: OldFile, kind: str) -> dict[int, dict[tuple[str, int], int]]:
    """By heat, the hand after which each (player, game) was benched. Game 0 stands for all."""
    query = (
        "SELECT heat, player, game, coalesce(hand, 0) FROM main.faults WHERE method = '__init__' "
        f"OR method IN {_QUESTIONS} AND detail LIKE '%in a row, it folds from now on'"
    )
    found: dict[int, dict[tuple[str, int], int]] = defaultdict(dict)
    rows = checked(old.db.execute(query).fetchall(), list[tuple[int, str, int, int]], "a fault")
    for heat, player, game, hand in rows:
        # In a tournament an instance goes from game to game. Elsewhere it plays only one.
        found[heat][player, 0 if kind == "tournament" else game] = hand
    return found


def _folds_after(old: OldFile, heat: int, benched: dict[tuple[str, int], int]) -> Iterable[str]:
    """A name for each hand that was folded unasked. Nothing but the hands recorded those."""
    before, hands = old.db.execute(
        "SELECT total(hands * (heat < ?1)), total(hands * (heat = ?1)) FROM main.heats", [heat]
    ).fetchone()
    query = "SELECT first_hand, data FROM blocks WHERE first_hand BETWEEN ? AND ?"
    for row in old.db.execute(query, (int(before) + 1, int(before + hands))).fetchall():
        first, data = checked(row, tuple[int, bytes], "a block of hands")
        for hand, stored in enumerate(unpack(data), first):
            record, setup = stored.record, stored.record.setup
            for name in (setup.names[each.seat] for each in record.history if each.kind == "fold"):
                if hand > benched.get((name, setup.game), benched.get((name, 0), hand)):
                    yield name
