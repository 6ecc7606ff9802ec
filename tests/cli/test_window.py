"""Drives the real window, on a virtual screen of the test's own, and looks at what results."""

import contextlib
import csv
import json
import os
import subprocess
import time
import unittest

from support import HEADLESS, PROGRAM, ROOT, SCENES, SEARCH, WAVE, Case

# Places in a window of 960 by 540.
MIDDLE = 304, 270
TIMELINE_Y, TIMELINE_START, TIMELINE_END = 516, 325, 474
FIRST_METRIC = 700, 84
SEGMENTS = 900, 210
FIRST_DRIVE = 940, 150

BALL = "{duration: 0.2, world: {gravity: [0, 0, 0]}, models: {a: {type: sphere, mass: 1}}}"
CHASE = """
duration: 8
models:
  goal: {type: sphere, solid: false, controller: {type: constant}}
  cart:
    type: assembly
    links: {rail: {type: sphere, radius: 0.01}, cart: {type: sphere, radius: 0.05, mass: 1}}
    joints: {way: {type: slider, parent: rail, child: cart, axis: [1, 0, 0], drive: torque}}
    controller: {type: mpc, cost: abs(x - goal.x), rollouts: 16, scale: 4}
"""
REACH = """
duration: 1
models: {arm: {type: hydrostat}}
plan: {model: arm, goal: {point: [0.8, 0.4, 0], tolerance: 0.05}, planner: {type: minima_filling}}
"""


@unittest.skipIf(os.environ.get("WRIGGLE_VIEWER") == "OFF", "built without the viewer")
class Window(Case):
    def setUp(self):
        super().setUp()
        screen = subprocess.Popen("Xvfb -displayfd 1 -screen 0 960x540x24 -nolisten tcp -noreset"
                                  .split(), stdout=subprocess.PIPE, text=True)
        self.processes = contextlib.ExitStack()
        self.addCleanup(self.processes.close)
        self.processes.enter_context(screen)
        self.processes.callback(screen.terminate)
        self.env = HEADLESS | {"DISPLAY": ":" + screen.stdout.readline().strip(),
                               "XDG_STATE_HOME": str(self.dir / "state"), "LP_NUM_THREADS": "1"}

    def open(self, *words, until=" - Wriggle"):
        self.window = self.processes.enter_context(subprocess.Popen(
            [PROGRAM, "view", *words, "--size", "960x540", "--json"], cwd=self.dir, env=self.env,
            stdout=subprocess.PIPE, text=True))
        self.processes.callback(self.window.kill)
        self.shows(until)
        self.send("mousemove", 5, 100)

    def send(self, *words):
        return subprocess.run(["xdotool", *map(str, words)], env=self.env, text=True,
                              capture_output=True).stdout

    def wait(self, condition, what):
        """The patience is for a loaded machine; a passing test never uses it up."""
        deadline = time.monotonic() + 60
        while not condition():
            self.assertIsNone(self.window.poll(), what)
            self.assertLess(time.monotonic(), deadline, what)
            time.sleep(0.02)

    def shows(self, title):
        self.wait(lambda: title in self.send("search", "--name", "Wriggle", "getwindowname"), title)

    def do(self, *words):
        """Returns the picture once the window has acted on the input."""
        self.send(*words, "key", "p")
        self.wait(lambda: any(self.dir.glob("[!.]*.png")), words)
        file = next(self.dir.glob("[!.]*.png"))
        picture = file.read_bytes()
        file.unlink()
        return picture

    def drag(self, start, end):
        self.do("mousemove", *start)
        self.do("mousedown", 1)
        self.do("mousemove", *end)

    def click(self, place):
        self.drag(place, place)
        self.do("mouseup", 1)

    def answer(self, key, path):
        self.send("key", key)
        self.choose(path)

    def choose(self, path):
        self.shows("(choosing a file)")
        self.send("type", path)
        self.send("key", "Return")
        self.wait(lambda: "choosing" not in self.send("search", "--name", "Wriggle",
                                                      "getwindowname"), path)

    def quit(self):
        self.send("key", "q")
        return json.loads(self.window.communicate(timeout=120)[0])

    def play_to_the_end(self):
        self.do("key", "space")
        self.shows("(ended)")

    def test_pausing_scrubbing_and_looking_change_nothing(self):
        self.open(self.write("a.yaml", WAVE), until="(ended)")
        self.drag((TIMELINE_END - 20, TIMELINE_Y), (TIMELINE_START + 30, TIMELINE_Y))
        self.do("mouseup", 1)
        self.shows("(paused)")
        here = self.do("key", "t")
        self.do("key", "period", "key", "period", "key", "f", "key", "4")
        self.drag((50, 100), (90, 120))
        self.assertNotEqual(self.do("mouseup", 1), here)
        self.play_to_the_end()
        self.assertEqual(self.quit()["state_hash"], self.ask("run", "a.yaml")["state_hash"])

    def test_a_step_back_is_the_state_of_a_shorter_run(self):
        self.open(self.write("a.yaml", WAVE), until="(ended)")
        self.do("key", "comma", "key", "comma", "key", "comma")
        self.assertEqual(self.quit()["state_hash"],
                         self.ask("run", "a.yaml", "--set", f"duration={477 / 240}")["state_hash"])

    def test_a_slider_is_saved_and_undone(self):
        scene = "duration: 0.5\nvariables: {z: 1}\n" \
                "models: {a: {type: sphere, mass: 1, position: [0, 0, =z]}}"
        self.open(self.write("a.yaml", scene), until="(ended)")
        self.click((700, 54))  # Closes the metrics.
        self.click((700, 132))  # Opens the variables.
        self.drag((900, 158), (959, 158))
        self.do("mouseup", 1)
        self.answer("s", "moved.yaml")
        self.do("key", "z")
        self.answer("s", "undone.yaml")
        self.answer("s", "a.yaml")
        self.shows("(error)")
        self.quit()
        self.assertEqual(self.read("a.yaml"), scene)
        self.assertIn("z: 2", self.read("moved.yaml"))
        self.assertEqual(self.ask("run", "undone.yaml"), self.ask("run", "a.yaml"))

    def test_a_body_is_pulled_and_its_plot_is_exported(self):
        scene = "{duration: 3, world: {gravity: [0, 0, 0]}, models: {a: {type: sphere, mass: 1}}}"
        self.open(self.write("a.yaml", scene), "--azimuth", "-1.5708", until="(ended)")
        self.do("key", "r")
        self.drag(MIDDLE, (MIDDLE[0] + 150, MIDDLE[1]))
        self.play_to_the_end()
        self.do("mouseup", 1)
        self.click(FIRST_METRIC)
        self.do("key", "x")
        self.quit()
        rows = list(csv.DictReader(self.read("a-plot.csv").splitlines()))
        self.assertEqual(float(rows[0]["a.x (m)"]), 0)
        self.assertGreater(float(rows[-1]["a.x (m)"]), 0.05)

    def test_a_target_is_dragged(self):
        scene = "{duration: 0.2, models: {s: {type: planar_snake, waypoints: [[0, 0]]}}}"
        self.open(self.write("a.yaml", scene), "--azimuth", "-1.5708", until="(ended)")
        self.drag(MIDDLE, (MIDDLE[0] + 100, MIDDLE[1]))
        self.do("mouseup", 1)
        self.answer("s", "moved.yaml")
        self.quit()
        self.assertGreater(self.ask("run", "moved.yaml")["metrics"]["s.remaining"], 0.3)

    def test_mpc_follows_a_dragged_goal(self):
        self.open(self.write("a.yaml", CHASE), "--azimuth", "-1.5708", "--follow", "none")
        self.send("key", "r")
        self.drag(MIDDLE, (MIDDLE[0] + 60, MIDDLE[1]))
        self.do("mouseup", 1)
        self.shows("(ended)")
        seen = self.quit()["metrics"]
        self.assertGreater(seen["goal.x"], 0.02)
        self.assertAlmostEqual(seen["cart.x"], seen["goal.x"], delta=0.01)

    def test_a_click_selects_and_changes_nothing(self):
        self.open(self.write("a.yaml", BALL), until="(ended)")
        self.click(MIDDLE)
        self.shows("a, a.body")
        self.click((20, 70))
        self.shows("a (ended)")
        self.assertEqual(self.quit()["state_hash"], self.ask("run", "a.yaml")["state_hash"])

    def test_a_ctrl_drag_leaves_the_ground_alone(self):
        self.open(self.write("a.yaml", WAVE), until="(ended)")
        self.send("keydown", "ctrl")
        self.send("mousemove", 60, 450, "sleep", 0.3, "mousedown", 1, "sleep", 0.3,
                  "mousemove", 160, 430, "sleep", 0.3, "mouseup", 1, "sleep", 0.3, "keyup", "ctrl")
        self.answer("s", "after.yaml")
        self.quit()
        self.assertNotIn("position", self.read("after.yaml"))

    def test_enter_opens_the_match_and_says_that_a_search_was_stopped(self):
        self.open(self.write("a.yaml", SEARCH), "--set", "evolve.optimizer.generations=3000")
        self.do("key", "e")
        self.wait((self.dir / "results/a-1/checkpoint").exists, "a checkpoint")
        self.answer("o", "shapes/pil")
        end = self.quit()
        self.assertTrue(end["file"].endswith("pile.yaml"))
        self.assertIn("results/a-1 can be resumed", end["status"])

    def test_a_plan_is_offered_and_a_slider_changes_its_question(self):
        self.open(self.write("a.yaml", REACH))
        self.assertIn("press E", self.quit()["hint"])
        self.ask("plan", "a.yaml", "--out", "first")
        self.open("first")
        self.click((700, 54))  # Closes the metrics.
        self.click(SEGMENTS)
        result = self.dir / "results"
        self.wait(lambda: any(result.glob("*/result.json")), "another plan")
        question = next(result.glob("*/scene.yaml")).read_text()
        self.assertRegex(question, r"segments: (?!11)")
        self.assertNotIn("keyframes", question)

    def test_drive_has_a_filter(self):
        self.open(self.write("a.yaml", REACH), until="(ended)")
        self.do("key", "r", "key", "2")
        self.do("mousemove", 850, 54)
        self.send("click", 1, "sleep", 2, "type", "left.0")
        self.send("key", "Return", "sleep", 2)
        self.click(FIRST_DRIVE)
        self.play_to_the_end()
        self.assertGreater(self.quit()["metrics"]["arm.tip_y"], 0.02)

    def test_a_broken_file_is_shown_and_a_mended_one_reloaded(self):
        self.write("base.yaml", WAVE)
        self.open(self.write("a.yaml", "include: [base.yaml]"), until="(ended)")
        self.write("base.yaml", WAVE + "  ball: {type: sphre}")
        self.shows("(error)")
        self.write("base.yaml", WAVE + "  ball: {type: sphere}")
        self.shows("(ended)")
        self.assertEqual(self.quit()["state_hash"], self.ask("run", "a.yaml")["state_hash"])

    def test_it_evolves_and_plays_the_champion(self):
        self.open(self.write("a.yaml", SEARCH), until="(ended)")
        self.do("key", "e")
        self.shows("a-1: best (ended)")
        alone = self.do("key", "4")
        self.answer("g", "a.yaml")
        self.assertNotEqual(self.do("key", "5"), alone)
        best = self.ask("evolve", "a.yaml", "--out", "out")["best"]["scene"]
        self.assertEqual(self.quit()["state_hash"], self.ask("run", best)["state_hash"])

    def test_a_plan_that_is_shown_can_be_planned_again(self):
        self.open(ROOT / "tests/stored/plan-1")
        self.do("key", "e")
        self.wait((self.dir / "results/plan-1/result.json").exists, "a plan")
        self.assertTrue(json.loads(self.read("results/plan-1/result.json"))["solved"])

    def test_a_search_that_is_stopped_can_be_resumed(self):
        self.open(self.write("a.yaml", SEARCH), "--set", "evolve.optimizer.generations=3000")
        self.do("key", "e")
        self.wait((self.dir / "results/a-1/checkpoint").exists, "a checkpoint")
        self.quit()
        resumed = self.ask("evolve", "results/a-1/scene.yaml", "--out", "results/a-1", "--resume")
        self.assertGreater(resumed["resumed_from"], 0)

    def test_it_opens_on_the_gallery_and_films(self):
        self.open()
        self.choose(SCENES / "shapes/pile.yaml")
        self.do("key", "v")
        self.do("key", "v")
        self.assertTrue(self.quit()["file"].endswith("pile.yaml"))
        self.assertGreater((self.dir / "pile.mp4").stat().st_size, 1000)
        self.assertIn("pile.yaml", self.read("state/wriggle/recent"))

    def test_it_quits_at_the_end_or_with_the_error(self):
        self.write("a.yaml", WAVE)
        self.assertEqual(self.ask("view", "a.yaml", "--quit-at-end", env=self.env)["time"], 2)
        wild = "events=[{at: 0.1, set: {world.gravity: [1e300, 0, 0]}}]"
        self.assertIn("diverged", self.refusal("view", "a.yaml", "--quit-at-end", "--set", wild,
                                               env=self.env, status=3))
