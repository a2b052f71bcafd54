"""A contest's documents, in the table `live`.

Formats 1 and 2 keep the phase as four booleans, and the waves inside `progress`. Format 1 has no
`lot`, so its ties share a place, and a contest that began so keeps that rule.
"""

import json
from typing import Any

from yokohama.records import checksums
from yokohama.records.damage import checked_json
from yokohama.records.migrations.old_file import OldFile

_PHASES = {"is_over": "over", "is_started": "playing", "is_open": "registering"}  # the first true


def copy_contest(old: OldFile, created: str) -> None:
    if old.has_checksums:
        checksums.check_contest(old.db)
    documents = checksums.contest_documents(old.db)
    if "progress" in documents:
        progress = checked_json(documents["progress"], dict[str, Any], "the contest")
        tables = checked_json(documents.get("tables", "{}"), dict[str, Any], "the contest")
        flags = {flag: progress.pop(flag, False) for flag in (*_PHASES, "is_paused")}
        phase = next((phase for flag, phase in _PHASES.items() if flags[flag]), "closed")
        progress["phase"] = "paused" if phase == "playing" and flags["is_paused"] else phase
        progress["lot"] = progress.get("lot") or None
        waves = {"count": progress.pop("wave", 0), "waits": progress.pop("waits", {})}
        documents["waves"] = json.dumps(waves | {"big_blinds": progress.pop("big_blinds", [])})
        first_game = min((int(game) for game in tables if game.isdecimal()), default=0)
        missing = {"id": created, "first_game": first_game, "verdict": ""}
        documents["progress"] = json.dumps(missing | progress)
    old.db.execute(f"CREATE TEMP TABLE live ({checksums.LIVE_COLUMNS})")
    old.db.executemany("INSERT INTO temp.live VALUES (?, ?)", documents.items())
    checksums.seal_contest(old.db)
