"""The Gymnasium environment: one agent among ordinary bots."""

import copy
import warnings
from collections.abc import Iterable
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from yokohama.bots.entries import BotLike, as_entries, enter, filled
from yokohama.envs import shared
from yokohama.envs.actions import (
    action_count,
    action_mask,
    idle_mask,
    move_of,
    read_action,
    read_fractions,
)
from yokohama.envs.observation import Observation, observe, observe_waiting
from yokohama.envs.opponents import AGENT, Opponents
from yokohama.envs.pickling import Constant
from yokohama.errors import InputError
from yokohama.guard.faults import Fault
from yokohama.messages import Fold
from yokohama.poker.chance import Chance
from yokohama.tables.new_hand import seeded, table
from yokohama.text import counted, printable

Info = dict[str, Any]


class PokerGym(gymnasium.Env[Observation, Any]):
    """An episode is a hand, and each begins with the agent in the next seat.

    A walk, which is over before the agent has a move, is an episode of one step.
    """

    metadata = {"render_modes": shared.RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        opponents: Iterable[BotLike],
        fractions: Iterable[float],
        ordered: bool,
        render_mode: str | None,
        settings: dict[str, Any],
    ) -> None:
        entries = as_entries(opponents)
        count = sum(each.count for each in entries)
        if not entries:
            raise InputError('there is nobody to play: give opponents, such as ["shark"]')
        if not np.ndim(settings.get("purses", 0)):
            settings["seats"] = settings.get("seats") or count + 1
        seed = settings.pop("seed", None)
        if seed is not None:
            self.np_random = np.random.default_rng(seeded(seed).number())
        self._setup = table(**settings)
        self._seats = len(self._setup.names)
        if count >= self._seats:
            raise InputError(f"{counted(count, 'opponent')} and the agent need {count + 1} seats")
        shared.check_settings(self._setup, render_mode)
        self._ordered = ordered
        self._fractions = read_fractions(fractions)
        self._bots = Constant(enter(filled(entries, self._seats - 1), taken=[AGENT]))
        self._opponents: Opponents | None = None
        self._seat = 0
        self._is_walk = False  # until its one step
        self._actions = action_count(self._setup, self._fractions)
        self.render_mode = render_mode
        self.observation_space = shared.observation_box(ordered)
        self.action_space = gymnasium.spaces.Discrete(self._actions)

    def __copy__(self) -> "PokerGym":
        return copy.deepcopy(self)

    def __getstate__(self) -> dict[str, Any]:
        if self._opponents and self._opponents.is_broken:  # which `reset` would replace
            return vars(self) | {"_opponents": None}
        return vars(self)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Observation, Info]:
        """Deal the next hand, and return the first observation and its info.

        A hand that is under way is folded first. A `seed` makes the opponents afresh.
        """
        super().reset(seed=seed)
        folded_reward = self._fold() if seed is None else 0.0
        if seed is not None or not self._opponents or self._opponents.is_broken:
            self.close()
            chance = Chance(self.np_random.bytes(32))
            self._opponents = Opponents(self._bots, self._setup, chance)
            self._seat = shared.first_turn(chance, self._seats)
        self._seat = (self._seat + 1) % self._seats
        self._opponents.deal(self._seat)
        self._is_walk = not self._opponents.spot
        observation, info = self._seen(self._opponents)
        return observation, info | {"walk": self._is_walk, "folded_reward": folded_reward}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        opponents = self._opponents
        if opponents and opponents.spot:
            opponents.answer(move_of(action, opponents.spot, self._fractions))
        elif opponents and self._is_walk:
            read_action(action, self._actions)
            self._is_walk = False
        else:
            raise InputError(shared.NOT_PLAYING)
        observation, info = self._seen(opponents)
        return observation, self._reward(opponents), bool(opponents.record), False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask, under the name that sb3-contrib looks for."""
        return self._mask().astype(bool)

    def render(self) -> Any:
        hand = self._opponents.playing if self._opponents else None
        return shared.rendered(hand, self._seat, self.render_mode)

    def close(self) -> None:
        self._fold()
        opponents, self._opponents = self._opponents, None
        if opponents:
            opponents.close()

    def _fold(self) -> float:
        """Give up any hand that is under way, and return its reward."""
        opponents = self._opponents
        reward = self._reward(opponents) if opponents and self._is_walk else 0.0
        self._is_walk = False
        while opponents and opponents.spot and not opponents.is_broken:
            opponents.answer(Fold())
            reward = self._reward(opponents)
        return reward

    def _mask(self) -> NDArray[np.int8]:
        if self._opponents and self._opponents.spot:
            return action_mask(self._opponents.spot, self._fractions)
        return idle_mask(self._actions)

    def _reward(self, opponents: Opponents) -> float:
        record = opponents.record
        return record.net[self._seat] / self._setup.stakes.unit if record else 0.0

    def _seen(self, opponents: Opponents) -> tuple[Observation, Info]:
        if self.render_mode == "human":
            self.render()
        info: Info = {"action_mask": self._mask(), "seat": self._seat}
        if opponents.faults:
            info["faults"], opponents.faults = tuple(opponents.faults), []
            self._warn(info["faults"][0])
        assert opponents.playing
        spot = opponents.spot
        if spot:
            return observe(spot, self._ordered), info
        return observe_waiting(opponents.playing, self._seat, self._ordered), info

    def _warn(self, fault: Fault) -> None:
        """Python shows each wording once. Training against a broken bot must not pass unseen."""
        words = f"{fault.player} has faults ({fault.kind} in {fault.method}): see info['faults']"
        warnings.warn(printable(words), stacklevel=2)
