"""What starts a bot's lives, and what is learnt of a bot before it plays."""

import inspect
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import Struct

from yokohama.bots.interleaving import why_in_order
from yokohama.bots.manifest import Manifest
from yokohama.bots.spec import Spec
from yokohama.bots.specs.digest import class_digest
from yokohama.errors import InputError
from yokohama.guard.instance import Instance
from yokohama.guard.wire import write_wants
from yokohama.player import Player, is_house_code, notices_wanted, takes_batches
from yokohama.settings import Loading
from yokohama.text import suggest

S = TypeVar("S", bound=Spec)
_NUMERIC = re.compile(r"(int|float|bool)( \| (int|float|bool|None))*")


class Parameter(Struct, frozen=True):
    name: str
    is_required: bool
    is_numeric: bool  # it takes a number or a truth value, going by its default and its hint


class Profile(Struct, frozen=True):
    """What is known of a bot's class. It is plain data, as it may come from another process."""

    class_name: str
    wants: list[str] = []  # the names of the notices that it has hooks for
    parameters: list[Parameter] = []
    takes_any_parameter: bool = False
    digest: str = ""  # of its class's code, if its manifest has no hash of its files
    is_stateless: bool = False
    in_order: str = "is a program"  # why a life's hands cannot overlap, or "" if they can
    is_house_bot: bool = False  # which never waits, so its calls need not overlap
    takes_batches: bool = False
    changes_folder: bool = False  # the current one, in a process that it shares with other lives

    def check_parameters(self, given: Mapping[str, Any]) -> None:
        """Raises InputError unless its constructor takes these."""
        known = [each.name for each in self.parameters]
        unknown = [name for name in given if name not in known and not self.takes_any_parameter]
        missing = [p.name for p in self.parameters if p.is_required and p.name not in given]
        if unknown:
            advice = suggest(unknown[0], known) if known else "it takes no parameters"
            raise InputError(f"{self.class_name} has no parameter {unknown[0]!r}: {advice}")
        if missing:
            raise InputError(
                f"{self.class_name} cannot be made without {missing[0]!r}: give its parameters "
                f"({', '.join(known)}) with --set, or in a config"
            )


class Terms(NamedTuple):
    """What a life is started with."""

    parameters: dict[str, Any]  # for its constructor
    timeout: float  # for each call
    hands: int | None = None  # that it will play. Only a life of known length is watched
    # Where no deal recurs, the copies of an entry may share modules. They are given one dict.
    together: dict[Hashable, Any] | None = None
    is_threaded: bool = False  # whether its calls may overlap those of other bots
    overlaps: bool = False  # whether other lives are called while its calls wait
    hands_at_once: int = 1
    title: str = "life"  # names the folder for its output, if that is kept


class Launcher(ABC, Generic[S]):
    """Starts the lives of one entry. It is sent to workers, less its private attributes."""

    is_isolated = False  # whether each life has a process of its own

    def __init__(self, spec: S, loading: Loading) -> None:
        self.spec = spec
        self.loading = loading
        self.manifest: Manifest = spec.manifest()
        self.profile = Profile("")

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name[0] != "_"}

    @abstractmethod
    def examine(self) -> Profile:
        """Learn what the bot is, before a run. Raises InputError if it cannot play."""

    @abstractmethod
    def launch(self, terms: Terms) -> Instance:
        """A life that has yet to be constructed. Its `release` ends it."""

    def check_parameters(self, parameters: Mapping[str, Any]) -> None:
        """Raises InputError unless a life can be started with these."""
        self.spec.check_parameters(parameters)
        self.profile.check_parameters(parameters)

    def carried_over(self) -> str | None:
        """Names what has carried state between its lives, if anything but a file has."""
        return None

    def is_stateless(self, parameters: Mapping[str, Any]) -> bool:
        """Whether it promises that no move depends on an earlier hand."""
        return self.profile.is_stateless

    def interleaves(self, terms: Terms) -> bool:
        """Whether many calls to this life are to be under way at once."""
        return terms.hands_at_once > 1 and not self.profile.is_house_bot

    def output_folder(self, name: str, terms: Terms) -> str | None:
        """Where to keep what a life has written, if the user wants it kept."""
        if self.loading.keep_output is None:
            return None
        plain = re.sub(r"^\.|[/\\]", "_", name)
        return os.path.join(self.loading.keep_output, plain, terms.title)

    def move_to(self, root: str) -> None:
        """Play it from a copy of its files."""
        self.spec = self.spec.moved_to(root)
        self.manifest.move_to(root)


def profile_of(cls: type[Player], *, is_made: bool, needs_digest: bool) -> Profile:
    """`is_made` is for a bot that was given as an instance, and so takes no parameters."""
    listed = [] if is_made else list(inspect.signature(cls.__init__).parameters.values())[1:]
    parameters = [
        Parameter(each.name, each.default is each.empty, _is_numeric(each))
        for each in listed
        if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]
    return Profile(
        cls.__name__,
        wants=write_wants(notices_wanted(cls)),
        parameters=parameters,
        takes_any_parameter=any(each.kind is each.VAR_KEYWORD for each in listed),
        digest=class_digest(cls) if needs_digest else "",
        is_stateless=cls.stateless is True,
        in_order=why_in_order(cls),
        is_house_bot=is_house_code(cls),
        takes_batches=takes_batches(cls),
    )


def _is_numeric(parameter: inspect.Parameter) -> bool:
    hint = inspect.formatannotation(parameter.annotation).strip("'")
    return isinstance(parameter.default, int | float) or bool(_NUMERIC.fullmatch(hint))
