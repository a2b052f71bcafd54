"""Poker for reinforcement learning, with the extra "rl". The names in `__all__` are public."""

from collections.abc import Iterable
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from yokohama.envs.actions import FRACTIONS, action_mask, action_of, move_of
from yokohama.envs.observation import observe
from yokohama.errors import InputError
from yokohama.keywords import naming_keywords

if TYPE_CHECKING:
    from yokohama.bots.entries import BotLike
    from yokohama.envs.aec import PokerAEC
    from yokohama.envs.gym import PokerGym

__all__ = ["action_mask", "action_of", "aec_env", "gym_env", "move_of", "observe"]


def aec_env(
    *,
    fractions: Iterable[float] = FRACTIONS,
    ordered: bool = False,
    render_mode: str | None = None,
    **settings: Any,
) -> "PokerAEC":
    """A PettingZoo environment with an agent in every seat. `settings` are `new_hand`'s.

    `fractions` are the sizes of bet on offer, as shares of the pot, and `ordered` is as for
    `observe`. Raises InputError for a bad setting, or if PettingZoo is not installed.
    """
    _require("pettingzoo")
    from yokohama.envs.aec import PokerAEC

    return PokerAEC(fractions, ordered, render_mode, settings)


@naming_keywords()
def gym_env(
    opponents: "Iterable[BotLike]",
    *,
    fractions: Iterable[float] = FRACTIONS,
    ordered: bool = False,
    render_mode: str | None = None,
    **settings: Any,
) -> "PokerGym":
    """A Gymnasium environment for one agent among bots, who are repeated to fill the `seats`.

    `fractions` and `ordered` are as for `aec_env`. Raises InputError for a bad setting or bot, or
    if Gymnasium is not installed.
    """
    _require("gymnasium")
    from yokohama.envs.gym import PokerGym

    return PokerGym(opponents, fractions, ordered, render_mode, settings)


def _require(module: str) -> None:
    if not find_spec(module):
        raise InputError('environments need the extra "rl": pip install ".[rl]" in the clone')


if find_spec("gymnasium"):
    from gymnasium import register

    register("yokohama/Poker-v0", "yokohama.envs:gym_env", kwargs={"opponents": ["shark"]})
