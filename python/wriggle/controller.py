"""Controllers written in Python. Scenes name them, and they can be evolved, like any other."""

import inspect
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._types import Doubles

_UNLIMITED = (-math.inf, math.inf)


class _Field:
    """A class attribute that each instance replaces by a float or an array."""

    def __init__(self, first: ArrayLike) -> None:
        self.first = np.array(first, dtype=float)
        self.scalar = self.first.ndim == 0
        self.values: list[float] = self.first.ravel().tolist()

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, instance: object, owner: type) -> Any:
        return self if instance is None else instance.__dict__[self.name]

    def __set__(self, instance: object, value: Any) -> None:
        instance.__dict__[self.name] = value


class Parameter(_Field):
    """A number or list that scenes can set and evolve. `usual` is the range of an `auto` gene."""

    def __init__(self, default: float | Sequence[float], help: str = "", *, unit: str = "",
                 limits: tuple[float, float] = _UNLIMITED,
                 usual: tuple[float, float] = _UNLIMITED) -> None:
        super().__init__(default)
        self.help, self.unit, self.limits, self.usual = help, unit, limits, usual


class State(_Field):
    """A number or array that changes as it runs, and so belongs in snapshots."""


@dataclass(frozen=True)
class Wiring:
    """What a controller is connected to."""

    actuators: list[str]
    period: float
    _sense: list[Callable[[str], list[int]]]

    def sense(self, pattern: str) -> NDArray[np.intp]:
        """Within `start`: subscribes to channels, and returns their places in `Tick.sensors`."""
        if not self._sense:
            raise RuntimeError("sensors can only be asked for within start")
        return np.array(self._sense[0](pattern), dtype=np.intp)


@dataclass(frozen=True, slots=True)
class Tick:
    """Write into `actuators`, which hold what was written last. Draw only from `random`."""

    time: float
    dt: float
    sensors: Doubles
    actuators: Doubles
    random: _core.Random


class Controller:
    """Subclass it, declare `Parameter`s and `State` as class attributes, and `register` it."""

    rate: float = math.inf
    """Ticks a second where the scene gives none. The world's own rate is the most there is."""

    def start(self, wiring: Wiring) -> None:
        """Called once, after the parameters are set."""

    def control(self, tick: Tick) -> None:
        raise NotImplementedError


_F = TypeVar("_F", bound=_Field)
_C = TypeVar("_C", bound=type[Controller])


def _fields(cls: type, kind: type[_F]) -> list[_F]:
    members = {name: each for base in reversed(cls.__mro__) for name, each in vars(base).items()}
    return [member for member in members.values() if isinstance(member, kind)]


class _Driver:
    """What the engine calls."""

    def __init__(self, cls: type[Controller], values: list[list[float]], actuators: list[str],
                 period: float, sense: Callable[[str], list[int]]) -> None:
        self.own = cls()
        self.parameters, self.state = _fields(cls, Parameter), _fields(cls, State)
        self.set_parameters(values)
        for field in self.state:
            setattr(self.own, field.name, field.values[0] if field.scalar else field.first.copy())
        lent = [sense]
        try:
            self.own.start(Wiring(actuators, period, lent))
        finally:
            lent.clear()

    def control(self, *arguments: Any) -> None:
        self.own.control(Tick(*arguments))

    def set_parameters(self, values: list[list[float]]) -> None:
        for field, given in zip(self.parameters, values):
            setattr(self.own, field.name, given[0] if field.scalar else np.array(given))

    def get_state(self) -> list[tuple[str, list[float]]]:
        return [(field.name, np.ravel(getattr(self.own, field.name)).tolist())
                for field in self.state]

    def set_state(self, fields: list[tuple[str, list[float]]]) -> None:
        for name, values in fields:
            shape = np.shape(getattr(self.own, name))
            setattr(self.own, name, np.reshape(values, (-1, *shape[1:])) if shape else values[0])


def register(name: str) -> Callable[[_C], _C]:
    """A class decorator that offers it to scenes as `type: NAME`, in place of an earlier one."""

    def decorate(cls: _C) -> _C:
        _core.register_controller(name, inspect.getdoc(cls) or "",
                                  lambda *arguments: _Driver(cls, *arguments), cls.rate,
                                  _fields(cls, Parameter))
        return cls

    return decorate
