"""Wriggle from Python: the same engine as the `wriggle` command. See docs/python.md."""

from ._core import Snapshot
from ._core import version as __version__
from .batch import Batch
from .controller import Controller, Parameter, State, Tick, Wiring, register
from .environments import Environments
from .errors import BadInput, Diverged, Error
from .jobs import (audit, check, evolve, export, inspect, load_plugin, plan, plugins, render, run,
                   scenes, shipped, sweep)
from .simulation import Simulation

__all__ = [
    "BadInput", "Batch", "Controller", "Diverged", "Environments", "Error", "Parameter",
    "Simulation", "Snapshot", "State", "Tick", "Wiring", "__version__", "audit", "check", "evolve",
    "export", "inspect", "load_plugin", "plan", "plugins", "register", "render", "run", "scenes",
    "shipped", "sweep",
]
