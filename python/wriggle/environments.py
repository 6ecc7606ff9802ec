"""A scene as a task for reinforcement learning. `wriggle.gym` puts Gymnasium's face on it."""

from collections.abc import Sequence

from numpy.typing import ArrayLike

from . import _core
from ._types import Doubles, Flags, Floats, Image, Scene, Settings, settings_of


class Environments:
    """`count` copies of a scene, in each of which an agent replaces one model's controllers.

    `model` is by default the first with actuators, and `observe` its sensors. The agent acts `rate`
    times a second, with actions from -1 to 1 over each actuator's range. Its reward is the change
    in `evolve.fitness` or, if there is none, in the model's advance.
    """

    def __init__(self, scene: Scene, count: int = 1, *, model: str = "",
                 observe: Sequence[str] = (), rate: float = 60, lanes: bool = True,
                 set: Settings = None) -> None:
        patterns = [observe] if isinstance(observe, str) else list(observe)
        self._own = _core.Environments(scene, settings_of(set), count, model, patterns, rate, lanes)
        self.observed: list[str] = self._own.observed
        self.driven: list[str] = self._own.driven
        self.period: float = self._own.period()
        self.in_lanes: bool = self._own.in_lanes()

    def reset(self, seed: int = 0) -> Floats:
        """Starts all again, and returns a row of observations for each."""
        return self._own.reset(seed)

    def step(self, actions: ArrayLike) -> tuple[Floats, Doubles, Flags, Flags]:
        """Observations, rewards, and which copies a cut-off or the scene's duration has ended.

        In the step after its end, a copy ignores its action and starts again.
        """
        return self._own.step(actions)

    def frame(self, width: int = 640, height: int = 360) -> Image:
        """A picture of the first copy, unless it is in lanes."""
        return self._own.frame({"width": width, "height": height})
