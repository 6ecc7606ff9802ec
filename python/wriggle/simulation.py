"""One scene under way."""

import sys

from numpy.typing import ArrayLike

from . import _core
from ._types import Doubles, Image, Scene, Settings, settings_of


class Simulation:
    """It takes the very steps that `run` takes. Use each from one thread at a time."""

    def __init__(self, scene: Scene, *, set: Settings = None, seed: int | None = None) -> None:
        self._own = _core.Simulation(scene, settings_of(set, seed))

    def step(self, count: int = 1) -> None:
        """Takes steps of 1 / world.rate, past the scene's end too."""
        self._own.step(count, False)

    def run(self) -> None:
        """Steps to the scene's end, or to a cut-off."""
        self._own.step(sys.maxsize, True)

    @property
    def time(self) -> float:
        return self._own.read("time")

    @property
    def finished(self) -> bool:
        return self._own.finished()

    @property
    def state_hash(self) -> str:
        return self._own.state_hash()

    def save(self) -> _core.Snapshot:
        return self._own.save()

    def restore(self, saved: _core.Snapshot) -> None:
        """From any simulation of the same scene. It is also the way on after `Diverged`."""
        self._own.restore(saved)

    def read(self, channel: str) -> float:
        """Any channel or metric, by its full name."""
        return self._own.read(channel)

    def metrics(self) -> dict[str, float]:
        return self._own.metrics()

    def sensor_names(self, model: str) -> list[str]:
        return self._own.names(model, False)

    def sensors(self, model: str) -> Doubles:
        """A new array, in the order of `sensor_names`, without noise or delay."""
        return self._own.values(model, False)

    def actuator_names(self, model: str) -> list[str]:
        return self._own.names(model, True)

    def actuators(self, model: str) -> Doubles:
        """A new array, in the order of `actuator_names`."""
        return self._own.values(model, True)

    def drive(self, model: str, values: ArrayLike) -> None:
        """Sets all its actuators. A controller in the scene sets its own again as it ticks."""
        self._own.drive(model, values)

    def body_names(self) -> list[str]:
        return self._own.bodies()

    def poses(self) -> Doubles:
        """A row for each body: its position, and its orientation as a quaternion x, y, z, w."""
        return self._own.poses()

    def frame(self, width: int = 640, height: int = 360, *, azimuth: float | None = None,
              elevation: float | None = None, distance: float | None = None,
              follow: str | None = None) -> Image:
        """A picture, as height by width by red, green and blue. It needs no display."""
        return self._own.frame({"width": width, "height": height, "azimuth": azimuth,
                                "elevation": elevation, "distance": distance, "follow": follow})
