"""The PettingZoo environment: an agent in every seat."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete
from pettingzoo import AECEnv

from yokohama.envs import shared
from yokohama.envs.actions import action_count, action_mask, move_of, read_fractions
from yokohama.envs.observation import observe, observe_waiting
from yokohama.errors import InputError
from yokohama.messages.hand_state import HandState
from yokohama.schema import check_choice
from yokohama.tables.new_hand import dealt, seeded, table


class PokerAEC(AECEnv):  # type: ignore[misc]
    """An episode is a hand, and each begins with the agents moved round by one seat."""

    metadata = {  # noqa: RUF012
        "name": "yokohama_v1",
        "render_modes": shared.RENDER_MODES,
        "is_parallelizable": False,
    }

    def __init__(
        self,
        fractions: Iterable[float],
        ordered: bool,
        render_mode: str | None,
        settings: dict[str, Any],
    ) -> None:
        super().__init__()
        self._seed(settings.pop("seed", None))
        self._setup = table(**settings)
        shared.check_settings(self._setup, render_mode)
        self._ordered = ordered
        self._fractions = read_fractions(fractions)
        self._actions = count = action_count(self._setup, self._fractions)
        self._state: HandState | None = None
        self.render_mode = render_mode
        self.possible_agents = [f"player_{at}" for at in range(len(self._setup.names))]
        self.agents: list[str] = []
        self.action_spaces = {agent: Discrete(count) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: Dict(
                observation=shared.observation_box(ordered),
                action_mask=Box(0, 1, (count,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        if seed is not None:
            self._seed(seed)
        self._hands += 1
        self.agents = agents = self.possible_agents.copy()
        turn = (shared.first_turn(self._chance, len(agents)) + self._hands) % len(agents)
        self._seated = tuple(agents[turn:] + agents[:turn])
        setup = self._setup._replace(number=self._hands, names=self._seated)
        self._state = dealt(setup, self._chance.at("deck", self._hands))
        self.rewards = dict.fromkeys(agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(agents, False)
        self.truncations = self.terminations.copy()
        self.infos = {agent: {"seat": self._seated.index(agent)} for agent in agents}
        self._go_on(self._state)

    def observe(self, agent: str) -> dict[str, Any]:
        state = self._playing()
        check_choice("the agent", agent, self._seated)
        seat = self._seated.index(agent)
        if seat != state.turn:
            mask = np.zeros(self._actions, np.int8)
            return {
                "observation": observe_waiting(state.hand, seat, self._ordered),
                "action_mask": mask,
            }
        spot = state.spot()
        return {
            "observation": observe(spot, self._ordered),
            "action_mask": action_mask(spot, self._fractions),
        }

    def step(self, action: Any) -> None:
        state = self._playing()
        if not self.agents:
            raise InputError(shared.NOT_PLAYING)
        if state.is_over:
            self._was_dead_step(action)
        else:
            state.apply(move_of(action, state.spot(), self._fractions))
            self._go_on(state)

    def render(self) -> Any:
        state = self._playing()
        return shared.rendered(state.hand, state.turn, self.render_mode)

    def close(self) -> None:
        self._state = None

    def _seed(self, seed: str | int | None) -> None:
        self._chance, self._hands = seeded(seed), 0

    def _playing(self) -> HandState:
        if self._state is None:
            raise InputError(shared.NOT_PLAYING)
        return self._state

    def _go_on(self, state: HandState) -> None:
        self.agent_selection = self._seated[state.turn or 0]
        if state.is_over:
            for agent, net in zip(self._seated, state.net):
                reward = net / self._setup.stakes.unit
                self.rewards[agent] = self._cumulative_rewards[agent] = reward
                self.terminations[agent] = True
        if self.render_mode == "human":
            self.render()
