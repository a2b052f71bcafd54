"""A league's standings as CSV."""

import csv
from os import PathLike
from pathlib import Path

from yokohama.experiments.kinds.league.result import League
from yokohama.records.export import inert
from yokohama.records.files import FileKind, replacing

COLUMNS = (
    *("place", "name", "best_place", "worst_place", "bb_per_100", "ci95_low", "ci95_high"),
    *("hands", "faults", "fault_share", "flagged", "source", "refused"),
)
GRADES = FileKind.csv("a league's grades", COLUMNS)


def write_grades(result: League, path: str | PathLike[str]) -> None:
    """Write the standings and refusals, with a BOM, without which Excel misreads accents."""

    def whole(name: str) -> str:
        return inert(result.whole_names.get(name, name))

    columns = [*COLUMNS, *["game_win_rate"] * any(each.games for each in result.standings)]
    with (
        replacing(Path(path), GRADES, "--csv") as draft,
        draft.open("w", encoding="utf-8-sig", newline="") as file,
    ):
        writer = csv.DictWriter(file, columns)
        writer.writeheader()
        for each in result.standings:
            rates = each.bb_per_100, *(each.ci95 or (None, None))
            values = [
                *(each.place, whole(each.name), *each.place_range),
                *(rate and round(rate, 3) for rate in rates),
                *(each.hands, each.faults, round(each.fault_share or 0, 5)),
                *(str(each.flagged).lower(), inert(each.source or "")),
                *("", each.game_win_rate and round(each.game_win_rate, 5)),
            ]
            writer.writerow(dict(zip(columns, values)))
        for refusal in result.refused:
            writer.writerow({"name": whole(refusal.name), "refused": inert(refusal.reason)})
