"""What a release stored still opens, and a plugin written for it still works.

The samples in tests/stored are never rewritten.
"""

import os
import shutil
import unittest

from support import ROOT, SCENES, Case, library


class Stored(Case):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "tests/stored", self.dir, dirs_exist_ok=True)

    def test_a_scene_keeps_to_its_reference(self):
        self.call("check", "scene-1.yaml")

    def test_a_state_goes_on_as_a_whole_run_does(self):
        whole = self.ask("run", "scene-1.yaml")["metrics"]
        resumed = self.ask("run", "scene-1.yaml", "--load-state", "state-1")["metrics"]
        for name, value in whole.items():
            self.assertAlmostEqual(resumed[name], value, delta=1e-3, msg=name)

    def test_every_family_goes_on_from_a_state_of_each_version(self):
        whole = self.ask("run", "bodies-1.yaml")["metrics"]
        for state in "bodies-state-1", "bodies-state-2":
            resumed = self.ask("run", "bodies-1.yaml", "--load-state", state)["metrics"]
            for name, value in whole.items():
                # The first half was run by an earlier solver, which converged less far.
                self.assertAlmostEqual(resumed[name], value, delta=3e-3 * (1 + abs(value)),
                                       msg=f"{name} from {state}")

    def test_a_checkpoint_is_resumed(self):
        result = self.ask("evolve", "search-1.yaml", "--out", "unfinished-1", "--resume")
        self.assertGreater(result["resumed_from"], 0)
        self.assertEqual(len(self.read("unfinished-1/history.csv").splitlines()), 2001)

    def test_finished_folders_are_read_and_not_done_again(self):
        self.call("check", "plan-1", "evolved-1")
        evolved = self.ask("evolve", "evolved-1/scene.yaml", "--out", "evolved-1", "--resume")
        self.assertIn(f'"wall_seconds": {evolved["wall_seconds"]}',
                      self.read("evolved-1/result.json"))
        before = self.read("sweep-1/runs/0002.json")
        result = self.ask("sweep", "scene-1.yaml", "--seeds", 2, "--out", "sweep-1", "--resume")
        self.assertIn(result["rows"][1]["result"]["state_hash"], before)

    def test_exported_c_is_replaced_by_a_later_export(self):
        self.call("export", "search-1.yaml", "--out", "policy-1.c",
                  "--set", "models.snake.controller.lag=0.123")
        self.assertIn("0.123f", self.read("policy-1.c"))

    @unittest.skipIf(os.environ.get("WRIGGLE_VIEWER") == "OFF", "built without the viewer")
    def test_a_recording_and_a_sketch_are_drawn(self):
        self.assertEqual(self.ask("export", "recording-1", "--out", "a.glb")["time"], 2)
        self.call("render", "plan-1", "--out", "a.png", "--size", "64x64")

    def test_the_first_release_s_plugins_work(self):
        plugin = "--plugin", library("released")
        scene = self.write("a.yaml", """
            duration: 3
            world: {gravity: [0, 0, 0]}
            models: {puck: {type: puck, controller: {type: homing}}}
            evolve:
              genes: {models.puck.controller.home: auto}
              fitness: {puck.x: 1}
              optimizer: {type: blind, population: 20, generations: 2}
            plan: {model: puck, goal: {point: [0.5, 0, 0]}, planner: {type: shove}}""")
        self.assertAlmostEqual(self.ask("run", scene, *plugin)["metrics"]["puck.x"], 1, places=3)
        self.assertGreater(self.ask("evolve", scene, *plugin)["best"]["fitness"], 1.8)
        self.assertTrue(self.ask("plan", scene, *plugin)["solved"])
        arm = "plan", SCENES / "robot/pillar.yaml", "--set", "plan.planner={type: straight}"
        self.assertEqual(self.ask(*arm, *plugin, status=1)["reason"], "blocked")
        self.assertTrue(self.ask(*arm, *plugin, "--set", "models.pillar=null")["solved"])
        self.assertEqual(self.ask("inspect", self.write("a.size", "abc"), *plugin)["bytes"], 3)
