"""The classic tests of an engine: the closed form beside both of ours and MuJoCo, at 240 Hz."""

import json
import math
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

BIN = Path(__file__).resolve().parent.parent / "build/bin"
G = 9.81
Model = dict[str, Any]
PLANE: Model = {"type": "plane"}


@dataclass
class Case:
    what: str
    quantity: str  # Of the last model.
    exact: float
    duration: float
    models: list[Model]
    gravity: tuple[float, float, float] = (0, 0, -G)
    mjcf: str = ""  # For what is not plain shapes: its <worldbody> and what follows.


def spaced(numbers: Iterable[float]) -> str:
    return " ".join(map(str, numbers))


def box(z: float, mass: float = 1, **more: Any) -> Model:
    return {"type": "box", "size": [0.2] * 3, "mass": mass, "position": [0, 0, z], **more}


def chain() -> Case:
    lean = math.radians(30)
    ends = [[0.1 * i * math.sin(lean), 0, 1 - 0.1 * i * math.cos(lean)] for i in range(11)]
    links: Model = {"l0": {"type": "sphere", "radius": 0.001, "position": ends[0]}}
    joints: Model = {}
    bodies = ""
    for i in range(1, 11):
        links[f"l{i}"] = {"type": "capsule", "radius": 0.01, "from": ends[i - 1], "to": ends[i],
                          "mass": 0.1}
        joints[f"j{i}"] = {"type": "hinge", "parent": f"l{i - 1}", "child": f"l{i}",
                           "position": ends[i - 1], "axis": [0, 1, 0], "drive": "none"}
        bodies += (f'<body><joint pos="{spaced(ends[i - 1])}" axis="0 1 0"/><geom type="capsule" '
                   f'size="0.01" mass="0.1" contype="0" fromto="{spaced(ends[i - 1] + ends[i])}"/>')
    model = {"type": "assembly", "position": [0, 0, -0.5], "links": links, "joints": joints}
    return Case("A chain of ten links swings from 30° for 5 s: its energy, J", "energy",
                G / 2 * (1 - math.cos(lean)), 5, [model],
                mjcf=f'<worldbody><body pos="0 0 -0.5">{bodies}{"</body>" * 11}</worldbody>')


def grasp() -> Case:
    links: Model = {"palm": {"type": "sphere", "radius": 0.01, "position": [0, 0, 2]}}
    joints: Model = {}
    bodies = ""
    for name, x in ("left", -0.11), ("right", 0.11):
        links[name] = {"type": "box", "size": [0.02, 0.1, 0.1], "position": [x, 0, 1],
                       "mass": 0.1, "friction": 0.5}
        joints[name] = {"type": "slider", "parent": "palm", "child": name, "drive": "none",
                        "axis": [-x / 0.11, 0, 0], "spring": {"stiffness": 150, "rest": 0.1}}
        bodies += (f'<body pos="{x} 0 1"><joint type="slide" axis="{-x} 0 0" stiffness="150" '
                   'springref="0.1"/><geom type="box" size="0.01 0.05 0.05" mass="0.1" '
                   'friction="0.5"/></body>')
    bodies += ('<body pos="0 0 1"><freejoint/><geom type="box" size="0.1 0.1 0.1" mass="1" '
               'friction="0.5"/></body>')
    return Case("Two fingers hold 1 kg by friction for 10 s: its height, m", "z", 1, 10,
                [{"type": "assembly", "links": links, "joints": joints}, box(1, friction=0.5)],
                mjcf=f"<worldbody>{bodies}</worldbody>")


def cases() -> Iterator[Case]:
    yield Case("A box slides to a stop, m", "x", 9 / (0.8 * G), 2,
               [PLANE, box(0.1, friction=0.4, velocity=[3, 0, 0])])
    ball: Model = {"type": "sphere", "radius": 0.1, "mass": 1, "position": [0, 0, 0.1]}
    yield Case("A ball rolls down a slope for 2 s, m", "x", 5 / 7 * 3 * 2, 2, [PLANE, ball],
               (3, 0, -9.34))
    yield Case("A ball bounces at a restitution of 0.8, m/s", "speed", 0.8, 1,
               [PLANE, ball | {"position": [0, 0, 0.3], "velocity": [0, 0, -1],
                               "restitution": 0.8}], (0, 0, 0))
    tiles = [{"type": "box", "size": [0.3, 1, 0.2], "position": [0.3 * i, 0, -0.1]}
             for i in range(10)]
    yield Case("A box slides over flush tiles, m", "x", 9 / (0.4 * G), 2,
               [*tiles, box(0.1, friction=0.2, velocity=[3, 0, 0])])
    yield Case("The top of a stack of ten after 10 s, m", "z", 1.9, 10,
               [PLANE, *(box(0.1 + 0.2 * i) for i in range(10))])
    yield Case("100 kg on 1 kg after 10 s, m", "z", 0.3, 10, [PLANE, box(0.1), box(0.3, 100)])
    yield Case("A box tumbles for 60 s: its energy, J", "energy",
               (0.0425 * 0.1 ** 2 + 0.0925 * 10 ** 2) / 24, 60,
               [box(0, size=[0.3, 0.2, 0.05], spin=[0.1, 10, 0])], (0, 0, 0))
    yield chain()
    yield grasp()


def shapes_as_mjcf(models: list[Model]) -> str:
    friction = min(model.get("friction", 1) for model in models)
    # The damping ratio at which a spring gives back that share of a speed.
    decay = -math.log(max(model.get("restitution", 1e-99) for model in models))
    ratio = decay / math.hypot(math.pi, decay)
    bodies, speeds = "", []
    for model in models:
        size = [half / 2 for half in model.get("size", [2 * model.get("radius", 1)] * 3)]
        free = "<freejoint/>" if model.get("mass") else ""
        bodies += (f'<body pos="{spaced(model.get("position", [0] * 3))}">{free}'
                   f'<geom type="{model["type"]}" size="{spaced(size)}" friction="{friction}" '
                   f'mass="{model.get("mass", 0)}" solref="{0.02 / ratio} {ratio}"/></body>')
        speeds += model.get("velocity", [0] * 3) + model.get("spin", [0] * 3) if free else []
    return f'<worldbody>{bodies}</worldbody><keyframe><key qvel="{spaced(speeds)}"/></keyframe>'


def answer(command: list[object], *keys: str) -> float:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    if done.returncode == 3:
        return math.nan
    if done.returncode != 0:
        raise SystemExit(done.stderr)
    value = json.loads(done.stdout)
    for key in keys:
        value = value[key]
    return float(value)


def results(case: Case, folder: Path) -> Iterator[float | None]:
    models = {f"m{i}": model for i, model in enumerate(case.models)}
    for engine in "native", "bullet":
        (folder / "scene.json").write_text(json.dumps({
            "duration": case.duration, "world": {"gravity": case.gravity, "engine": engine},
            "models": models, "measures": {"it": {"of": f"m{len(models) - 1}.{case.quantity}"}}}))
        yield answer([BIN / "wriggle", "run", folder / "scene.json", "--json"], "metrics", "it")
    (folder / "peer.xml").write_text(
        f'<mujoco><option timestep="{1 / 240}" gravity="{spaced(case.gravity)}" cone="elliptic"/>'
        f"{case.mjcf or shapes_as_mjcf(case.models)}</mujoco>")
    peer = BIN / "mujoco_state"
    yield (answer([peer, folder / "peer.xml", case.duration], case.quantity)
           if peer.exists() else None)


def cell(value: float | None, exact: float) -> str:
    if value is None or math.isnan(value):
        return "not measured" if value is None else "diverges"
    return f"{value:.3g} ({100 * (value / exact - 1):+.1f}%)"


def main() -> None:
    print("| test | closed form | native | Bullet | MuJoCo |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for case in cases():
            cells = " | ".join(cell(value, case.exact) for value in results(case, Path(folder)))
            print(f"| {case.what} | {case.exact:.3g} | {cells} |")


if __name__ == "__main__":
    main()
