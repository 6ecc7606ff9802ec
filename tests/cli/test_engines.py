"""Both engines: plain Bullet objects, the second opinion, and every shipped scene."""

import csv

from support import SCENES, SEARCH, Case, library

PLAIN = ("--plugin", library("plain"))

# The scenes that do not meet their `expect` in the engine that they do not name, and why.
EXCEPTIONS = {
    "live/octopus": "it catches the fish, but is 7 cm behind the lure at the cave's mouth, not 5",
    "muscle/walk_spring": "its champion hops, and gets 18% less far in Bullet until `refine: 4`",
    "snake/concertina": "it lives on wedging against walls, and gets 17% less far in Bullet",
}


class OwnSoftBodies(Case):
    def test_a_law_of_a_plugins_own_gets_contacts_friction_and_snapshots(self):
        self.write("a.yaml", "duration: 0.5\nmodels:\n  ground: {type: plane}\n"
                             "  r: {type: rope, rest_on: ground, velocity: [0, 1, 0]}\n"
                             "expect: {r.y: {min: 0.1, max: 0.104}, r.z: {min: 0.0099, max: 0.01}}")
        for engine in "native", "bullet":
            self.call("check", "a.yaml", "--determinism", "--set", f"world.engine={engine}",
                      "--plugin", library("rope"))


class PlainObjects(Case):
    def scene(self, kind, more="", duration=2):
        return self.write("a.yaml", f"duration: {duration}\nmodels:\n  ground: {{type: plane}}\n"
                                    f"  p: {{type: plain, kind: {kind}}}\n{more}")

    def metrics(self, *scene, **more):
        result = self.ask("run", self.scene(*scene, **more), *PLAIN)
        self.assertEqual(result["engine"], "bullet")
        return result["metrics"]

    def test_a_rigid_body_lands_and_carries_a_link(self):
        seen = self.metrics("crate", "  ball: {type: sphere, mass: 1, position: [0, 0, 1.3]}")
        self.assertAlmostEqual(seen["p.at_z"], 0.1, delta=1e-3)
        self.assertAlmostEqual(seen["ball.z"], 0.3, delta=2e-3)
        self.call("check", "a.yaml", "--determinism", "--set", "expect={time: {min: 0}}", *PLAIN)

    def test_a_fixed_body_holds_links_and_hydrostats(self):
        seen = self.metrics("slab", "  ball: {type: sphere, mass: 1, position: [0, 0, 1.3]}")
        self.assertAlmostEqual(seen["ball.z"], 1.2, delta=1e-3)
        arm = "  arm: {type: hydrostat, length: 0.4, fixed: false, position: [-0.2, 0, 1.2]}"
        self.assertGreater(self.metrics("slab", arm)["arm.z"], 1.1)

    def test_a_constraint_holds(self):
        seen = self.metrics("pendulum", "measures: {lowest: {of: p.at_z, reduce: min}}")
        self.assertAlmostEqual(seen["lowest"], 0.5, delta=0.01)

    def test_a_soft_body_rests_on_the_ground_at_its_margin(self):
        self.assertAlmostEqual(self.metrics("sheet")["p.at_z"], 0.02, delta=2e-3)

    def test_a_vehicle_obeys_newton(self):
        self.assertAlmostEqual(abs(self.metrics("car")["p.at_x"]), 2, delta=0.2)

    def test_each_kind_is_saved(self):
        for kind in "crate", "pendulum", "sheet", "car":
            with self.subTest(kind):
                whole = self.metrics(kind, duration=0.4)
                self.call("run", "a.yaml", *PLAIN, "--set", "duration=0.2", "--save-state", kind)
                rest = self.ask("run", "a.yaml", *PLAIN, "--load-state", kind)["metrics"]
                self.assertAlmostEqual(rest["p.at_z"], whole["p.at_z"], delta=1e-9)

    def test_the_native_engine_names_the_model_in_its_way(self):
        said = self.refusal("run", self.scene("crate", "world: {engine: native}"), *PLAIN)
        self.assertSays(said, "a.yaml:4", "Bullet objects of its own")

    def test_a_body_that_comes_in_mid_run_is_not_ignored(self):
        self.assertSays(self.refusal("run", self.scene("late"), *PLAIN), "mid-run")

    def test_the_audit_says_that_there_is_no_second_opinion(self):
        tests = self.ask("audit", self.scene("crate"), *PLAIN)["tests"]
        self.assertIn("no second opinion", tests[-1]["finding"])


class SecondOpinion(Case):
    def test_a_champion_has_the_scores_that_single_runs_give(self):
        best = self.ask("evolve", self.write("a.yaml", SEARCH), "--out", "out")["best"]
        self.assertEqual(best["fitness"], best["engines"]["native"])
        for engine, score in best["engines"].items():
            again = self.ask("run", "out", "--set", f"world.engine={engine}")
            self.assertEqual((again["engine"], again["metrics"]["snake.advance"]), (engine, score))
        self.assertEqual(len(list(csv.DictReader(self.read("out/finalists.csv").splitlines()))), 2)

    def test_a_plan_from_lanes_is_followed_in_both(self):
        found = self.ask("plan", self.write("a.yaml", """
models: {ground: {type: plane}, rover: {type: rover, rest_on: ground, drive: wheels}}
plan: {model: rover, goal: {point: [1, 0, 0.2], tolerance: 0.25}, planner: {type: minima_filling}}
"""), "--out", "out")
        self.assertEqual(found["lanes"], 1)
        self.assertTrue(found["engines"]["native"]["solved"])
        self.assertTrue(found["engines"]["bullet"]["solved"])

    def test_the_audit_names_a_shared_kernel(self):
        tests = self.ask("audit", SCENES / "hydrostat/push.yaml")["tests"]
        self.assertSays(tests[-1]["finding"], "both engines move arm by the same kernel")

    def test_a_humanoid_in_a_wall_is_not_trusted(self):
        scene = self.write("a.yaml", """
duration: 0.2
models:
  ground: {type: plane}
  wall: {type: box, size: [0.1, 2, 2], position: [0, 0, 1]}
  person: {type: humanoid}
""")
        tests = self.ask("audit", scene, status=1)["tests"]
        self.assertEqual([test["name"] for test in tests if not test["passed"]], ["penetration"])


class ShippedScenes(Case):
    def test_each_does_as_it_expects_in_its_other_engine(self):
        # Beside it, a scene that expects only the results of a search may be skipped.
        passing = self.write("a.yaml", "duration: 0.1\nmodels: {g: {type: plane}}\n"
                                       "expect: {time: {min: 0}}")
        for path in sorted(SCENES.glob("*/[!_]*.yaml")):
            name = f"{path.parent.name}/{path.stem}"
            with self.subTest(name):
                own = self.ask("run", path, "--set", "duration=0.01")["engine"]
                other = "native" if own == "bullet" else "bullet"
                self.call("check", path, passing, "--set", f"world.engine={other}", "--threads", 1,
                          status=int(name in EXCEPTIONS))
