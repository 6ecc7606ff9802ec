"""Policies from the command line: trained, on a front, and exported as C."""

import csv
import ctypes
import io
import json
import random
import shutil
import xml.etree.ElementTree as xml

from support import SEARCH, TRAINING, WAVE, Case

STRICT = "-std=c99 -Wall -Wextra -Wpedantic -Wshadow -Wdouble-promotion -Wvla -Werror -O1".split()


def weights(count):
    chance = random.Random(count)
    return [chance.uniform(-1, 1) for _ in range(count)]


NET = {"type": "mlp", "sensors": ["angle.*", "target.1"], "hidden": [3, 2], "clock": 1.5,
       "command": [0.4], "last_outputs": True, "mean": 0.1, "deviation": 0.5, "scale": 0.3,
       "weights": weights(3 * 11 + 2 * 4 + 3 * 3)}
CPG = {"type": "cpg", "lag": 0.8, "steer": 0.3, "steer_amplitude": [1, 0, -1], "feedback": [
    {"sensor": "angle.*", "onto": onto, "gain": 0.3}
    for onto in ("phase", "amplitude", "offset", "steer")]}
CONTROLLERS = {
    "mlp": {"a": NET},
    "recurrent_net": {"a": {"type": "recurrent_net", "inputs": ["neighbours", "outputs"],
                            "reach": 1, "weights": weights(24)}},
    "cpg": {"a": CPG | {"rate": 60}},
    "serpenoid": {"a": {"type": "serpenoid", "rate": 60, "amplitude": 2, "offset": 0.1}},
    "pulse": {"a": {"type": "pulse", "rate": 60, "frequency": 1.1}},
    "together": {"a": CPG | {"rate": 120}, "b": NET | {"add": True, "rate": 40},
                 "c": {"type": "constant", "actuators": "target.2", "add": True, "value": 0.1,
                       "rate": 10}},
}


def snake(controllers):
    return json.dumps({"duration": 2, "models": {
        "snake": {"type": "planar_snake", "links": 4, "controllers": controllers}}})


class Policy:
    """An exported file, compiled and loaded."""

    def __init__(self, case, name):
        case.call(*STRICT, "-shared", "-fPIC", f"{name}.c", "-lm", "-o", f"{name}.so", program="cc")
        self.library, self.prefix = ctypes.CDLL(case.dir / f"{name}.so"), name.replace("-", "_")
        self.sensors = self.texts("sensor", "names")
        self.actuators = self.texts("actuator", "names")
        self.state = (ctypes.c_float * self.value(ctypes.c_int, "state_count").value)()
        self.function("reset")(self.state)

    def value(self, kind, name):
        return kind.in_dll(self.library, f"{self.prefix}_{name}")

    def function(self, name):
        function = self.library[f"{self.prefix}_{name}"]
        function.restype = ctypes.c_float
        return function

    def texts(self, kind, what):
        count = self.value(ctypes.c_int, f"{kind}_count").value
        return [text.decode() for text in self.value(ctypes.c_char_p * count, f"{kind}_{what}")]

    def step(self, sensors):
        out = (ctypes.c_float * len(self.actuators))()
        self.function("step")(self.state, (ctypes.c_float * len(sensors))(*sensors), out)
        return list(out)


class ExportC(Case):
    def exported(self, text, name="policy"):
        self.call("export", self.write("a.yaml", text), "--out", f"{name}.c")
        return Policy(self, name)

    def assertFollows(self, policy, *settings):
        self.call("run", "a.yaml", "--csv", "a.csv", "--fps", 240, "--channel", "snake.angle.*",
                  "--channel", "snake.rate.*", "--channel", "snake.target.*", *settings)
        rows = list(csv.DictReader(io.StringIO(self.read("a.csv"))))
        stride = round(240 / policy.value(ctypes.c_float, "rate").value)
        self.assertEqual(len(rows), 481)
        for before, after in zip(rows[::stride], rows[1::stride]):
            out = policy.step([float(before[f"snake.{name}"]) for name in policy.sensors])
            for name, value in zip(policy.actuators, out):
                self.assertAlmostEqual(value, float(after[f"snake.{name}"]), delta=2e-4)

    def test_each_controller_does_in_c_what_it_does_here(self):
        for name, controllers in CONTROLLERS.items():
            with self.subTest(name):
                policy = self.exported(snake(controllers), name)
                self.assertLess(policy.function("self_test")(), 1e-4)
                self.assertFollows(policy)

    def test_the_robot_can_set_a_command(self):
        policy = self.exported(snake(CONTROLLERS["together"]))
        self.assertIn("POLICY_COMMAND_COUNT 1\n", self.read("policy.h"))
        policy.state[0] = -0.8
        self.assertFollows(policy, "--set", "models.snake.controllers.b.command=[-0.8]")

    def test_the_self_test_notices_a_wrong_number(self):
        self.call("export", self.write("a.yaml", snake(CONTROLLERS["serpenoid"])),
                  "--out", "policy.c")
        self.write("policy.c", self.read("policy.c").replace("offset = 0.1f", "offset = 0.11f"))
        self.assertGreater(Policy(self, "policy").function("self_test")(), 0.009)

    def test_names_stay_text(self):
        name = 'kn"ee\\ */ ??/ %s {} @$ é\n#error'
        policy = self.exported(json.dumps({"models": {"arm": {
            "type": "assembly", "links": {"a": {}, "b": {"mass": 1, "position": [2, 0, 0]}},
            "joints": {name.replace("*", ""): {"parent": "a", "child": "b", "angle": 0.3}},
            "controller": {"type": "mlp"}}}}), "my-arm")
        self.assertEqual(policy.actuators, ["target." + name.replace("*", "")])
        self.assertEqual(policy.texts("sensor", "units"), ["rad", "rad/s"])
        self.assertAlmostEqual(policy.step([1, 2])[0], 0.3)

    def test_what_cannot_be_exported_is_named(self):
        def refused(text, *words, out="policy.c"):
            return self.refusal("export", self.write("a.yaml", text), "--out", out, *words)

        self.assertIn("'playback' cannot be written",
                      refused(snake({"a": {"type": "playback", "keyframes": [[0, 0, 0, 0]]}})))
        self.assertIn("50 Hz does not divide 120", refused(
            snake(CONTROLLERS["together"]), "--set", "models.snake.controllers.b.rate=50"))
        self.assertIn("no model has", refused(snake({})))
        self.assertIn("for one model", refused(
            WAVE + "  other: {type: planar_snake, position: [0, 5, 0], controller: {type: cpg}}"))
        self.assertIn("begin with a letter", refused(WAVE, out="2 legs.c"))
        self.write("policy.h", "mine")
        self.assertIn("holds something else", refused(WAVE))
        self.assertEqual([path.name for path in self.dir.glob("*policy*")], ["policy.h"])
        event = "events=[{at: 1, set: {models.snake.controller.lag: 1}}]"
        self.assertIn("starting value of models.snake.controller.lag",
                      self.call("export", "a.yaml", "--out", "b.c", "--set", event).stderr)

    def test_a_champion_carries_its_statistics_into_c(self):
        best = self.ask("evolve", self.write("a.yaml", TRAINING), "--out", "out")["best"]
        self.assertEqual(len(best["genes"]["models.snake.controller.deviation"]), 6)
        self.assertEqual(best["held_out"] | {"fitness": 0},
                         {"draws": 4, "fitness": 0, "falls": 0, "fall_rate": 0})
        self.assertEqual(self.ask("run", "out")["fitness"], best["fitness"])
        self.call("export", "out", "--out", "policy.c")
        shutil.copy(self.dir / "out/best.yaml", self.dir / "a.yaml")
        self.assertFollows(Policy(self, "policy"), "--set", "draw=null", "--set", "channels=null")


class Front(Case):
    def test_each_point_is_a_scene_that_no_other_beats(self):
        objectives = "objectives: {far <&>: snake.advance, cheap: -snake.work}"
        scene = self.write("a.yaml", SEARCH.replace("fitness: {snake.advance: 1}", objectives))
        search = "evolve", scene, "--set", "evolve.optimizer.type=nsga2", "--resume", "--out"
        self.ask(*search, "first")
        shutil.move(self.dir / "first", self.dir / "out")
        front = self.ask(*search, "out")["front"]
        self.assertGreater(len(front), 5)
        for better, point in zip(front, front[1:]):
            self.assertGreater(better["objectives"]["far <&>"], point["objectives"]["far <&>"])
            self.assertLess(better["objectives"]["cheap"], point["objectives"]["cheap"])
            metrics = self.ask("run", point["scene"])["metrics"]
            self.assertEqual([metrics["snake.advance"], -metrics["snake.work"]],
                             list(point["objectives"].values()))
        self.assertIn("far <&>", list(xml.parse(self.dir / "out/front.svg").getroot().itertext()))
        self.assertEqual(len(self.read("out/front.csv").splitlines()), len(front) + 1)
