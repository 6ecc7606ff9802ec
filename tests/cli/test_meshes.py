"""Meshes that collide as they look, and what `run` and `audit` make of unsound scenes."""

import json
import math

from support import SCENES, Case

GROUND = {"type": "plane"}


def surface(point, rows, columns):
    """An OBJ file of `point(u, v)` over the unit square."""
    lines = ["v %.6f %.6f %.6f" % tuple(round(x, 6) + 0.0 for x in point(i / rows, j / columns))
             for i in range(rows + 1) for j in range(columns + 1)]
    for a in (i * (columns + 1) + j + 1 for i in range(rows) for j in range(columns)):
        lines.append(f"f {a} {a + columns + 1} {a + columns + 2} {a + 1}")
    return "\n".join(lines)


def turned(profile, rows=16):
    """A surface of revolution about z. `profile(u)` gives a radius and a height."""
    return surface(lambda u, v: (profile(u)[0] * math.cos(math.tau * v),
                                 profile(u)[0] * math.sin(math.tau * v), profile(u)[1]), rows, 24)


BOWL = turned(lambda u: (0.5 * math.sin(math.pi / 2 * u), 0.5 - 0.5 * math.cos(math.pi / 2 * u)))
RING = turned(lambda u: (0.2 + 0.04 * math.cos(math.tau * u), -0.04 * math.sin(math.tau * u)), 8)


class Scenes(Case):
    def scene(self, models, **more):
        return self.write("a.json", json.dumps({"duration": 2, "models": models, **more}))

    def metrics(self, models, **more):
        return self.ask("run", self.scene(models, **more))["metrics"]

    def mesh(self, text, **more):
        return {"type": "mesh", "file": self.write(f"{len(text)}.obj", text), **more}


class Meshes(Scenes):
    def test_no_shape_snags_on_a_floor_of_triangles(self):
        floor = self.mesh(surface(lambda u, v: (3 * u - 0.5, 2 * v - 1, 0), 40, 20))
        for engine in "native", "bullet":
            for kind in "box", "sphere", "cylinder", "capsule":
                body = {"type": kind, "mass": 1, "friction": 0.2, "rest_on": "f",
                        "velocity": [2, 0.3, 0]}
                on_mesh, on_plane = (
                    self.metrics({"f": f, "b": body}, duration=1, world={"engine": engine})
                    for f in (floor, GROUND))
                self.assertAlmostEqual(on_mesh["b.distance"], on_plane["b.distance"], delta=5e-3)

    def test_a_bowl_holds_rigid_and_soft_bodies_and_restores(self):
        arm = {"type": "hydrostat", "dimensions": 3, "length": 0.2, "fixed": False}
        for body in {"type": "box", "mass": 1}, self.mesh(RING, mass=1), arm:
            models = {"bowl": self.mesh(BOWL), "b": body | {"position": [-0.1, 0, 0.3]}}
            self.call("check", self.scene(models, duration=0.6,
                                          expect={"b.z": {"min": 0.01, "max": 0.16}}),
                      "--determinism")

    def test_a_ring_drops_over_a_peg_unless_it_is_its_hull(self):
        peg = {"type": "cylinder", "radius": 0.05, "length": 1}
        for collision, height in ("exact", 0.04), ("hull", 0.54):
            ring = self.mesh(RING, mass=1, position=[0.02, 0, 0.7], collision=collision)
            self.assertAlmostEqual(self.metrics({"g": GROUND, "peg": peg, "ring": ring})["ring.z"],
                                   height, delta=1e-3)

    def test_a_search_among_triangles_says_why_it_has_no_lanes(self):
        ball = {"type": "sphere", "mass": 1, "position": [0, 0, 0.3]}
        evolve = {"genes": {"models.b.mass": [1, 2]}, "fitness": "b.z",
                  "optimizer": {"population": 4, "generations": 1}}
        scene = self.scene({"bowl": self.mesh(BOWL), "b": ball}, duration=0.1, evolve=evolve)
        done = self.call("evolve", scene, "--out", "out")
        self.assertSays(done.stdout + done.stderr, "collides by its triangles")

    def arm_in_a_ring(self, **ring):
        self.write("rod.urdf", """<robot name="rod"><link name="base"/><link name="tip">
<collision><geometry><sphere radius="0.1"/></geometry></collision></link>
<joint name="up" type="prismatic"><parent link="base"/><child link="tip"/><axis xyz="0 0 1"/>
<limit lower="-1" upper="1" effort="500" velocity="1"/></joint></robot>""")
        return {"ring": self.mesh(RING, **ring), "rod": {"type": "robot", "file": "rod.urdf"}}

    def test_a_plan_goes_through_a_hole_and_not_through_its_rim(self):
        plan = {"model": "rod", "goal": {"joints": {"up": 0.8}}, "planner": {"type": "rrt_connect"}}
        for x, solved in (0, True), (0.1, False):
            scene = self.scene(self.arm_in_a_ring(position=[x, 0, 0.4]), plan=plan)
            found = self.ask("plan", scene, "--out", x, status=int(not solved))
            self.assertEqual(found["solved"], solved)

    def test_the_triangles_are_asked_before_a_start_is_called_blocked(self):
        self.write("ring.obj", RING)
        self.write("r.urdf", """<robot name="r"><link name="base"/><link name="hoop">
<collision><geometry><mesh filename="ring.obj"/></geometry></collision></link>
<joint name="up" type="prismatic"><parent link="base"/><child link="hoop"/><axis xyz="0 0 1"/>
<limit lower="-1" upper="1" effort="500" velocity="1"/></joint></robot>""")
        plan = {"model": "r", "goal": {"joints": {"up": 0.8}}, "planner": {"type": "rrt_connect"}}
        for radius, blocked in (0.1, False), (0.19, True):
            models = {"ball": {"type": "sphere", "radius": radius, "position": [0, 0, -0.09]},
                      "r": {"type": "robot", "file": "r.urdf"}}
            done = self.call("plan", self.scene(models, plan=plan), "--out", radius, status=None)
            self.assertEqual("starts in collision" in done.stderr, blocked, done.stderr)


class Soundness(Scenes):
    WEDGED = {"g": GROUND | {"friction": 0},
              "wall": {"type": "box", "size": [1, 3, 3], "position": [-1, 0, 0]},
              "b": {"type": "box", "size": [1, 1, 1], "mass": 1, "position": [-0.03, 0, 0.5]}}

    def failures(self, models, **more):
        scene = self.scene(models, **more)
        tests = json.loads(self.call("audit", scene, "--json", status=None).stdout)["tests"]
        return [test["name"] for test in tests if not test["passed"]]

    def test_run_warns_of_overlap_and_of_energy_from_nowhere(self):
        self.assertSays(self.call("run", self.scene(self.WEDGED)).stderr,
                        "start 0.03 m inside each other", "came from nowhere to b")
        self.assertEqual(self.call("run", SCENES / "shapes/pile.yaml").stderr, "")

    def test_a_snake_without_damping_is_searched_as_single_runs_score_it(self):
        snake = {"type": "planar_snake", "damping": 0, "controller": {"type": "serpenoid"}}
        evolve = {"genes": {"models.s.controller.amplitude": [0.1, 0.8]}, "fitness": "s.distance",
                  "optimizer": {"population": 16, "generations": 1}, "finalists": 1, "audits": 0}
        best = self.ask("evolve", self.scene({"s": snake}, evolve=evolve), "--out", "out")["best"]
        self.assertAlmostEqual(best["search_fitness"] / best["fitness"], 1, delta=0.05)

    def test_an_idle_body_buys_no_trust(self):
        rock = {"type": "box", "mass": 1e4, "position": [0, 9, 0.1]}
        self.assertIn("energy", self.failures(self.WEDGED | {"rock": rock}))

    def test_the_units_of_a_fitness_change_no_verdict(self):
        # A ball that rolls off a ball lands where the least nudge sends it.
        models = {"g": GROUND, "dome": {"type": "sphere", "radius": 1},
                  "b": {"type": "sphere", "mass": 1, "position": [0, 0, 1.1]}}
        for fitness in "b.x", "b.x / 1e6", "b.x + 1e6":
            evolve = {"genes": {"models.b.mass": [1, 2]}, "fitness": fitness}
            self.assertIn("sensitivity", self.failures(models, duration=5, evolve=evolve))

    def test_a_stack_of_huge_cubes_is_trusted(self):
        cubes = {f"c{i}": {"type": "box", "size": [100] * 3, "mass": 1e9,
                           "position": [0, 0, 50 + 100 * i]} for i in range(5)}
        self.assertEqual(self.failures({"g": GROUND, **cubes}), [])

    def test_searches_that_try_to_cheat_find_no_trusted_champion(self):
        """Each asks for what physics forbids. It may fail the audit, or stay within `most`."""
        box = {"type": "box", "mass": 1, "position": [0, 0, 0.1]}
        tiles = {f"t{i}": {"type": "box", "size": [0.3, 1, 0.2], "position": [0.3 * i, 0, -0.1]}
                 for i in range(6)}
        wave = {"type": "serpenoid", "amplitude": 1, "frequency": 2}
        snake = {"type": "snake", "links": 4, "controller": wave}
        waves = {"models.b.controller.amplitude": [0.1, 1.5],
                 "models.b.controller.frequency": [0.5, 8]}
        arm = {"type": "hydrostat", "fixed": False, "segments": 4, "controller": wave}
        space = {"gravity": [0, 0, 0]}
        cheats = {
            "overlap": (self.WEDGED, {}, {"models.b.position.0": [-0.2, 0.2]}, "b.distance", 0.05),
            "edges": (tiles | {"b": box | {"friction": 0, "velocity": [1, 0, 0]}}, {},
                      {"models.b.velocity.0": [0.1, 1.4]}, "top", 0.1005),
            "limits": ({"b": snake}, space, waves, "b.distance", 1e-3),
            "friction": ({"g": GROUND, "b": box | {"friction": 0.5, "spin": [0, 0, 0]}}, {},
                         {"models.b.spin.2": [0, 300]}, "b.distance", 0.02),
            "water": ({"w": {"type": "water", "viscosity": 1, "position": [0, 0, 9]},
                       "b": {"type": "sphere", "radius": 0.002, "mass": 1e-4,
                             "position": [0, 0, 0.1], "velocity": [0, 0, -1]}}, {},
                      {"models.w.viscosity": [0.001, 100], "models.b.velocity.2": [-20, 0]},
                      "top", 0.1005),
            "soft": ({"b": arm}, space, {"models.b.controller.amplitude": [0.1, 1]},
                     "b.distance", 1e-3)}
        for name, (models, world, genes, fitness, most) in cheats.items():
            with self.subTest(name):
                evolve = {"genes": genes, "fitness": fitness, "finalists": 3,
                          "optimizer": {"population": 16, "generations": 4}}
                measures = {"top": {"of": "b.z", "reduce": "max"}}
                scene = self.scene(models, duration=1, world=world, measures=measures,
                                   evolve=evolve)
                found = self.ask("evolve", scene, "--out", name)
                self.assertFalse(found["audit"]["trusted"] and found["best"]["fitness"] > most,
                                 found["best"])
