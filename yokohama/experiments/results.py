"""What a run comes to."""

from pathlib import Path
from typing import Any

from attrs import asdict, evolve, field, frozen

from yokohama.actors.journal import Fault

Interval = tuple[float, float]


@frozen(kw_only=True)
class Standing:
    """One bot's result. Fields that do not apply to this kind of run are None."""

    name: str
    faults: int
    # One tournament
    place: int | None = None
    purse: int | None = None


@frozen(kw_only=True)
class Result:
    kind: str  # "tournament"
    seed: str
    hands: int
    standings: tuple[Standing, ...]  # the best first
    finished: bool = True
    faults: tuple[Fault, ...] = field(default=(), repr=False)  # each bot's first few
    printed: dict[str, int] = field(
        factory=dict, repr=False
    )  # by bot, the first hand it printed in
    path: Path | None = None

    def __getitem__(self, name: str) -> Standing:
        return {standing.name: standing for standing in self.standings}[name]

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints."""

        def is_set(_: Any, value: object) -> bool:
            return value is not None

        data = asdict(evolve(self, faults=()), filter=is_set)
        data["faults"] = [fault._asdict() for fault in self.faults]
        del data["printed"]
        return data | ({"path": str(self.path)} if self.path else {})
