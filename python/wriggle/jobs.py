"""The commands, as functions that return what `--json` prints.

A scene is a path or a dict. Each flag is a keyword: `save_state="a"` is `--save-state a`, `True` is
a bare flag, and a list repeats one. `set` is a dict of paths and values, and `progress` is called
with the fraction done and a status. A failed check or an unsolved plan is a result, not an error.
"""

import os
import pathlib
from collections.abc import Mapping, Sequence
from typing import Any

from . import _core
from ._types import Path, Scene

Result = dict[str, Any]


def _command(name: str, given: Sequence[Scene], options: dict[str, Any]) -> Result:
    settings, progress = options.pop("set", None), options.pop("progress", None)
    words = [name]
    for key, value in options.items():
        flag = "--" + key.replace("_", "-")
        for each in value if isinstance(value, (list, tuple)) else [value]:
            if each is True:
                words.append(flag)
            elif each is not None and each is not False:
                words.append(f"{flag}={each}")
    names = [f"dict-{i + 1}.py" if isinstance(scene, Mapping) else os.fspath(scene)
             for i, scene in enumerate(given)]
    dicts = {name: scene for name, scene in zip(names, given) if isinstance(scene, Mapping)}
    # A path that begins with a dash must not be taken for a flag.
    words += ["./" + name if name.startswith("-") else name for name in names]
    return _core.command(words, dicts, dict(settings or {}), progress)


def run(scene: Scene, **options: Any) -> Result:
    """Simulates a scene to its end."""
    return _command("run", [scene], options)


def evolve(scene: Scene, **options: Any) -> Result:
    """Searches a scene's genes, into the folder `out`."""
    return _command("evolve", [scene], options)


def plan(scene: Scene, **options: Any) -> Result:
    """Plans a scene's motion and follows it in a single run, into the folder `out`."""
    return _command("plan", [scene], options)


def sweep(*scenes: Scene, vary: Mapping[str, Sequence[Any]] | None = None,
          **options: Any) -> Result:
    """Repeats the job `do` over scenes, the values in `vary` and `seeds`."""
    varied = [f"{path}={_core.as_yaml(list(values))}" for path, values in (vary or {}).items()]
    return _command("sweep", scenes, {**options, "vary": varied})


def check(*paths: Path, **options: Any) -> Result:
    """Holds scene files, or folders of them, to what they expect."""
    return _command("check", paths, options)


def audit(scene: Scene, **options: Any) -> Result:
    """Asks whether a scene's result is physics or an artefact."""
    return _command("audit", [scene], options)


def inspect(file: Scene, **options: Any) -> Result:
    """Checks and describes a scene, robot, motion or terrain."""
    return _command("inspect", [file], options)


def render(scene: Scene, out: Path, **options: Any) -> Result:
    """Writes a .png, .mp4 or .gif."""
    return _command("render", [scene], {**options, "out": out})


def export(scene: Scene, out: Path, **options: Any) -> Result:
    """Writes a motion for Blender and its kin or, to a `.c`, the scene's controllers."""
    return _command("export", [scene], {**options, "out": out})


def plugins(name: str | None = None, **options: Any) -> Result:
    """Describes all plugins, or one."""
    return _command("plugins", [name] if name else [], options)


def scenes(copy: Path | None = None) -> Result:
    """Lists the scenes that come with Wriggle, and copies them into a new folder if asked."""
    return _command("scenes", [], {"copy": copy})


def shipped(name: str) -> pathlib.Path:
    """The file of a scene that comes with Wriggle, such as "snake/wave.yaml"."""
    return pathlib.Path(_core.data_folder(), "scenes", name)


def load_plugin(path: Path) -> None:
    """As `--plugin`, for all that this process does from now on."""
    _core.load_plugin(os.fspath(path))
