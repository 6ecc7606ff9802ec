"""Any scene as a Gymnasium environment. Importing this registers `wriggle/Scene-v0`."""

from typing import Any

import numpy as np

from ._types import Doubles, Flags, Floats, Image, Scene
from .environments import Environments
from .errors import BadInput

try:
    import gymnasium
    from gymnasium.vector import AutoresetMode
except ImportError as error:
    raise ImportError("wriggle.gym needs Gymnasium 1.1 or later; wriggle.Environments does the "
                      "same without it") from error

Info = dict[str, Any]


def _spaces(copies: Environments) -> tuple[Any, Any]:
    return (gymnasium.spaces.Box(-np.inf, np.inf, (len(copies.observed),), np.float32),
            gymnasium.spaces.Box(-1, 1, (len(copies.driven),), np.float32))


def _check_mode(render_mode: str | None) -> None:
    if render_mode not in (None, "rgb_array"):
        raise BadInput(f"render_mode can be 'rgb_array' or None, not {render_mode!r}")


class Env(gymnasium.Env):
    """One copy, in a single run. The keywords are those of `wriggle.Environments`."""

    metadata: Info = {"render_modes": ["rgb_array"], "render_fps": 60}

    def __init__(self, scene: Scene, render_mode: str | None = None, **options: Any) -> None:
        _check_mode(render_mode)
        self.copies = Environments(scene, 1, **options)
        self.observation_space, self.action_space = _spaces(self.copies)
        self.metadata = {**self.metadata, "render_fps": 1 / self.copies.period}
        self.render_mode = render_mode

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        super().reset(seed=seed)
        return self.copies.reset(int(self.np_random.integers(2**63)))[0], self._info()

    def step(self, action: Floats) -> tuple[Floats, float, bool, bool, Info]:
        seen, rewards, terminated, truncated = self.copies.step(action)
        return seen[0], float(rewards[0]), bool(terminated[0]), bool(truncated[0]), self._info()

    def render(self) -> Image | None:
        return self.copies.frame() if self.render_mode else None

    def _info(self) -> Info:
        return {name: float(values[0]) for name, values in self.copies.measures().items()}


class VectorEnv(gymnasium.vector.VectorEnv):
    """Many copies in one call: in lanes where the scene allows it, and over all threads."""

    metadata: Info = {**Env.metadata, "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(self, scene: Scene, num_envs: int, render_mode: str | None = None,
                 **options: Any) -> None:
        _check_mode(render_mode)
        options.setdefault("drawn", bool(render_mode))
        self.copies = Environments(scene, num_envs, **options)
        self.num_envs = num_envs
        self.single_observation_space, self.single_action_space = _spaces(self.copies)
        self.observation_space, self.action_space = (
            gymnasium.vector.utils.batch_space(space, num_envs) for space in _spaces(self.copies))
        self.metadata = {**self.metadata, "render_fps": 1 / self.copies.period}
        self.render_mode = render_mode

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        super().reset(seed=seed)
        mask = (options or {}).get("reset_mask")
        return self.copies.reset(int(self.np_random.integers(2**63)), mask), self._info()

    def step(self, actions: Floats) -> tuple[Floats, Doubles, Flags, Flags, Info]:
        return *self.copies.step(actions), self._info()

    def render(self) -> tuple[Image, ...] | None:
        if not self.render_mode:
            return None
        return tuple(self.copies.frame(copy=copy) for copy in range(self.num_envs))

    def _info(self) -> Info:
        """By Gymnasium's custom, `_NAME` says which copies have `NAME`."""
        measures = self.copies.measures()
        return measures | {f"_{name}": np.ones(self.num_envs, bool) for name in measures}


gymnasium.register("wriggle/Scene-v0", entry_point="wriggle.gym:Env",
                   vector_entry_point="wriggle.gym:VectorEnv")
