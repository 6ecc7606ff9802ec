"""A scene as a task for reinforcement learning. `wriggle.gym` puts Gymnasium's face on it."""

import math
import os
import warnings
from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from numpy.typing import ArrayLike

from . import _core
from ._types import Doubles, Flags, Floats, Image, Scene, Settings, asks_for_gpu, settings_of
from .errors import BadInput

_USUAL_RATE = 60


class Environments:
    """`count` copies of a scene, in each of which an agent replaces one model's controllers.

    `model` is by default the first with actuators, and `observe` its sensors. The agent acts `rate`
    times a second, by default as near to 60 as the world's steps allow. Actions from -1 to 1 span
    each actuator's range or, with `around`, go that far to either side of its starting value. The
    reward is the change in `evolve.fitness` or, if there is none, in the model's advance.
    `drawn` makes sure that `frame` works, which costs some models speed. `device` is 'auto', 'cpu'
    or 'cuda'.
    """

    def __init__(self, scene: Scene, count: int = 1, *, model: str = "",
                 observe: Sequence[str] = (), rate: float | None = None, lanes: bool = True,
                 set: Settings = None, around: float | None = None, threads: int | None = None,
                 max_episode_steps: int | None = None, drawn: bool = False,
                 device: str = "auto") -> None:
        patterns = [observe] if isinstance(observe, str) else list(observe)
        arguments = (scene, settings_of(set), count, model, patterns,
                     _USUAL_RATE if rate is None else rate, lanes, drawn, threads or 0,
                     max_episode_steps or 0, math.nan if around is None else around,
                     asks_for_gpu(device))
        self._own = _core.Environments(*arguments)
        lasting = os.path.abspath(scene) if isinstance(scene, str | os.PathLike) else scene
        self._arguments: tuple[Any, ...] = deepcopy((lasting, *arguments[1:]))
        self.observed: list[str] = self._own.observed
        self.driven: list[str] = self._own.driven
        self.measured: list[str] = self._own.measured
        self.period: float = self._own.period()
        self.in_lanes: bool = self._own.in_lanes()
        self.device = "cuda" if self._own.on_gpu() else "cpu"
        if rate is not None and not math.isclose(rate * self.period, 1):
            warnings.warn(f"a rate of {rate:g} does not divide world.rate, so the agent acts "
                          f"{1 / self.period:.4g} times a second. Set world.rate to a multiple of "
                          f"{rate:g}.", stacklevel=2)

    def reset(self, seed: int = 0, mask: ArrayLike | None = None) -> Floats:
        """Starts all again, or those that `mask` marks. Returns a row of observations for each."""
        return self._own.reset(seed, [] if mask is None else mask)

    def step(self, actions: ArrayLike) -> tuple[Floats, Doubles, Flags, Flags]:
        """Observations, rewards, and which copies a cut-off or the scene's duration has ended.

        In the step after its end, a copy ignores its action and starts again.
        """
        return self._own.step(actions)

    def measures(self) -> dict[str, Doubles]:
        """Each of the scene's measures, for each copy's episode so far."""
        return dict(zip(self.measured, self._own.measures().T)) if self.measured else {}

    def frame(self, width: int = 640, height: int = 360, *, copy: int = 0) -> Image:
        """A picture of one copy."""
        return self._own.frame({"width": width, "height": height}, copy)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_own": (_core.version, self._own.save())}

    def __setstate__(self, state: dict[str, Any]) -> None:
        version, saved = state["_own"]
        if version != _core.version:
            raise BadInput(f"this was pickled by Wriggle {version}, and only that can load it")
        vars(self).update(state)
        self._own = _core.Environments(*self._arguments)
        self._own.restore(saved)
