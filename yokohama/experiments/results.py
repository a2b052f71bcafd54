"""What the results of all kinds of run have in common, and the errors that carry a result."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import asdict, evolve, field, frozen

from yokohama.errors import RunError
from yokohama.experiments.kinds import KINDS, kind_named
from yokohama.guard.faults import Fault, Remark
from yokohama.records.fault_groups import FaultGroup

_FIELDS_OF_ANY_KIND: set[str] = set()


class _OtherKindsAreNone:
    """A field that only another kind of run has reads as None, such as `purse` in a match."""

    __slots__ = ()

    def __init_subclass__(cls) -> None:
        _FIELDS_OF_ANY_KIND.update(cls.__annotations__)

    if not TYPE_CHECKING:  # which would accept every name

        def __getattr__(self, name):
            if name not in _FIELDS_OF_ANY_KIND and not name.startswith("_"):
                for kind in KINDS:  # a kind's fields are known only once it has been imported
                    kind_named(kind)
            if name not in _FIELDS_OF_ANY_KIND:
                raise AttributeError(f"{type(self).__name__} has no field {name!r}")


@frozen(kw_only=True)
class Standing(_OtherKindsAreNone):
    """One bot's result."""

    name: str
    faults: int
    source: str | None = field(default=None, eq=False, repr=False)  # the BOT as it was typed
    parameters: dict[str, Any] | None = field(default=None, eq=False, repr=False)
    # The share of its hands that were folded for it because of a fault.
    fault_share: float | None = field(default=None, repr=False)
    # Whether its play may depend on earlier hands of its life.
    remembers: bool | None = field(default=None, repr=False)


@frozen(kw_only=True, repr=False)
class Result(_OtherKindsAreNone):
    """The outcome of a run. `str()` of it is what the command prints.

    A subclass is declared with `repr=False`, or attrs would replace the short repr.
    """

    kind: str  # the name of its `Kind`, such as "match"
    seed: str
    hands: int
    standings: tuple[Standing, ...]  # the best first
    finished: bool = True
    verdict: str | None = None
    winner: str | None = None  # if the verdict names one
    life_hands: int | None = None  # how long a bot lived, if any remembers
    method: int | None = None  # the number of the method by which the figures were worked out
    faults: tuple[Fault, ...] = ()  # each bot's first few
    fault_groups: tuple[FaultGroup, ...] = field(default=(), eq=False)
    printed: dict[str, int] = field(factory=dict)  # by bot, the first hand with prints
    # By bot, the first hand whose prints were not kept, because it printed too much in a heat.
    prints_dropped: dict[str, int] | None = field(default=None, eq=False)
    last_words: tuple[Remark, ...] = field(default=(), eq=False)  # prints after the last hand
    path: Path | None = None

    def __iter__(self) -> Iterator[str]:
        """The players' names, the best first."""
        return (standing.name for standing in self.standings)

    def __getitem__(self, name: str) -> Any:
        """A player's standing. Raises KeyError if nobody has that name."""
        return {standing.name: standing for standing in self.standings}[name]

    def __str__(self) -> str:
        from yokohama.experiments import presenter  # which imports the subclasses

        return presenter.as_text(self)

    def __repr__(self) -> str:
        sizes = f"players={len(self.standings)} hands={self.hands}"
        return f"<{type(self).__name__} {sizes} winner={self.winner!r} seed={self.seed!r}>"

    def _repr_html_(self) -> str:
        from yokohama.experiments import presenter

        return presenter.as_html(self)

    def as_dict(self) -> dict[str, Any]:
        """What `--json` prints."""

        def is_set(field: Any, value: object) -> bool:
            return value is not None and field.name not in ("printed", "last_words", "unit")

        data = asdict(evolve(self, faults=(), fault_groups=()), filter=is_set)
        data["faults"] = [fault._asdict() for fault in self.faults]
        data["fault_groups"] = [
            asdict(group, recurse=False) | {"cause": group.cause, "first": group.first._asdict()}
            for group in self.fault_groups
        ]
        if self.verdict:
            data["winner"] = self.winner  # null when the verdict names nobody
        return data | ({"path": str(self.path)} if self.path else {})


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a run. `result` holds the standings so far."""

    def __init__(self, result: Result) -> None:
        super().__init__()
        self.result = result


class DataChanged(RunError):
    """Somebody changed a file that a bot plays from. `result` holds the standings from before."""

    result: Result
