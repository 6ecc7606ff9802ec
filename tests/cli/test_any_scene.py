"""Scenes that nobody has written: random ones from what the plugins declare, and mixtures."""

import json
import os
import random
import subprocess

from support import HEADLESS, PROGRAM, SCENES, Case

SEED = int(os.environ.get("WRIGGLE_SEED", 1))
SHAPES = ["box", "sphere", "capsule", "cylinder", "mesh"]
CONTROLLERS = ["serpenoid", "cpg", "constant"]

# What a model cannot do without.
NEEDED = {
    "assembly": {"links": {"a": {"type": "box", "mass": 1},
                           "b": {"type": "capsule", "mass": 1, "position": [0.3, 0, 0]}},
                 "joints": {"j": {"parent": "a", "child": "b"}}},
    "masses": {"balls": {"a": {"mass": 2}, "b": {"mass": 1, "position": [0, 0, 0.5]}},
               "connectors": [{"among": ["a", "b"]}]},
    "mesh": {"file": "wedge.obj"},
    "muscle": {"from_point": [0, 0, 1], "to_point": [0, 0.5, 1]},
    "pegs": {"columns": 2, "rows": 2},
    "robot": {"file": str(SCENES / "robot/urdf/arm.urdf")},
    "smart_object": {"parts": [{"type": "box"}]},
}
WEDGE = "v 0 0 0\nv .2 0 0\nv 0 .2 0\nv 0 0 .2\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


def drawn(parameters, chance):
    """Settings for some of the parameters, each within its usual range."""
    settings = {}
    for parameter in parameters:
        kind, usual = parameter["type"], parameter.get("usual")
        if chance.random() > 0.3 or parameter["name"] in ("rate", "sub_steps", "bones"):
            continue
        if kind == "group":
            settings[parameter["name"]] = drawn(parameter["parameters"], chance)
        elif kind == "choice":
            settings[parameter["name"]] = chance.choice(parameter["choices"])
        elif kind == "boolean":
            settings[parameter["name"]] = chance.random() < 0.5
        elif kind == "integer" and usual:
            settings[parameter["name"]] = chance.randint(*usual)
        elif kind in ("number", "numbers") and usual:
            settings[parameter["name"]] = chance.choice([chance.uniform(*usual)] * 4 + usual)
    return settings


class AnyScene(Case):
    def test_a_random_scene_is_refused_or_diverges_or_is_finite_and_restores_exactly(self):
        chance = random.Random(SEED)
        plugins = {plugin["name"]: self.ask("plugins", plugin["name"])["plugins"][0]
                   for plugin in self.ask("plugins")["plugins"]
                   if plugin["kind"] == "model" or plugin["name"] in CONTROLLERS}
        models = [name for name, plugin in plugins.items() if plugin["kind"] == "model"]

        def model(name, x):
            plugin = plugins[name]
            settings = {"type": name, "position": [x, 0, chance.uniform(0, 1)],
                        "heading": chance.uniform(-3, 3), **drawn(plugin["parameters"], chance),
                        **NEEDED.get(name, {})}
            driven = any(channel["role"] == "actuator" for channel in plugin.get("channels", []))
            if driven and not (name in SHAPES and settings.get("mass")):
                kind = chance.choice(CONTROLLERS)
                settings["controller"] = drawn(plugins[kind]["parameters"], chance) | {"type": kind}
            return settings

        self.write("wedge.obj", WEDGE)
        sound = []
        for name in models * 2:
            scene = {"duration": 0.25, "expect": {"time": {"min": 0}},
                     "models": {"ground": {"type": "plane"}, "a": model(name, 0),
                                "b": model(chance.choice(["box", "sphere", "snake", name]), 0.7)}}
            with self.subTest(json.dumps(scene)):
                self.write("a.json", json.dumps(scene))
                done = subprocess.run([PROGRAM, "run", "a.json", "--json"], cwd=self.dir,
                                      env=HEADLESS, text=True, capture_output=True)
                if done.returncode in (2, 3):
                    self.assertRegex(done.stderr, r"a\.json:1:\d+: ")
                    continue
                self.assertEqual(done.returncode, 0, done.stderr)
                self.assertNotIn(None, json.loads(done.stdout)["metrics"].values())
                self.call("check", "a.json", "--determinism")
                sound.append(name)
        self.assertGreaterEqual(len(sound), 0.85 * 2 * len(models))
        if SEED == 1:
            self.assertCountEqual(set(sound), models)

    def test_a_net_learns_to_bend_the_tentacle(self):
        scene = self.write("a.yaml", """
            duration: 1
            models:
              arm:
                type: hydrostat
                dimensions: 2
                controller: {type: recurrent_net, inputs: [angle.*], shared: false, hidden: 1}
            evolve:
              genes: {models.arm.controller.weights: auto}
              fitness: {arm.tip_y: 1}
              optimizer: {population: 16, generations: 4}
              finalists: 2""")
        self.assertGreater(self.ask("evolve", scene)["best"]["fitness"], 0.1)

    def test_a_snake_and_a_rover_share_a_world(self):
        scene = self.write("a.yaml", f"""
            include: [{SCENES}/rover/hills.yaml]
            duration: 4
            models:
              snake: {{type: snake, rest_on: ground, controller: {{type: serpenoid}}}}
            expect: {{snake.distance: {{min: 0.2}}, rover.distance: {{min: 1}}}}""")
        self.call("check", scene, "--determinism")

    def test_a_muscle_pulls_on_a_urdf_robot(self):
        scene = self.write("a.yaml", f"""
            duration: 0.5
            models:
              arm: {{type: robot, file: {SCENES}/robot/urdf/arm.urdf, joints: {{elbow_pitch: 1}}}}
              sinew:
                type: muscle
                muscle: {{type: spring}}
                from: arm
                from_point: [0.3, 0, 0]
                to: arm.forearm
                controller: {{type: constant, value: 0}}""")
        slack, taut = (self.ask("run", scene, "--set", f"models.sinew.controller.value={value}")
                       ["metrics"]["arm.x"] for value in (0, 1))
        self.assertNotEqual(slack, taut)

    def test_minima_filling_drives_a_rover(self):
        scene = self.write("a.yaml", """
            models: {ground: {type: plane}, rover: {type: rover, rest_on: ground}}
            plan:
              model: rover
              goal: {point: [1.5, 0.3, 0], tolerance: 0.3}
              planner: {type: minima_filling}""")
        self.assertTrue(self.ask("plan", scene)["solved"])
