"""`--device cuda`: on a GPU with WRIGGLE_REAL_GPU set, and else on the stand-in of tests/gpu."""

import json
import os
import re
import sys
import unittest

from support import BUILD, PROGRAM, SCENES, SEARCH, Case, outcome
from test_cluster import LAUNCH

REAL = "WRIGGLE_REAL_GPU" in os.environ
STAND_IN = {} if REAL else {"LD_LIBRARY_PATH": str(BUILD / "tests/gpu"), "FAKE_GPU_LOG": "log"}
KERNELS = [file for name in ("worlds", "hydrostat")
           for file in BUILD.glob(f"lib*/wriggle_{name}.ptx")]
needs_python = unittest.skipUnless(any(BUILD.glob("python/wriggle/_core*.so")),
                                   "built without Python")
needs_stand_in = unittest.skipIf(REAL, "a real driver cannot be told to fail")

BRIEF = ["--set", "expect=null", "--set", "evolve.finalists=1", "--set", "evolve.audits=0"]
SALAMANDER = f"""
include: [{SCENES}/assembly/salamander.yaml]
duration: 0.5
evolve:
  genes: {{models.salamander.controllers.legs.frequency: [0.6, 1.6]}}
  fitness: salamander.advance
  optimizer: {{population: 70, generations: 3}}
"""
SNAKE = """
duration: 0.6
world: {refine: 2}
models:
  ground: {type: plane}
  snake: {type: snake, links: 4, rest_on: ground, controller: {type: CONTROLLER, rate: 50}}
  crate: {type: box, size: [0.1, 0.1, 0.1], mass: 0.2, position: [0, 0.12, 0.05]}
channels:
  snake.angle.*: {noise: 0.01, delay: 0.02}
  snake.target.*: {noise: 0.01, delay: 0.2}
events: [{at: 0.1, push: {body: crate, force: [0, -5, 0], for: 0.2}}]
measures:
  bent: {of: snake.angle.*, reduce: rms, cutoff: {min: -0.5, max: 0.5}}
  mixed: {formula: time * sin(snake.x), reduce: mean}
evolve:
  genes: {models.snake.controller.GENE: auto, models.crate.mass: [0.1, 0.4]}
  fitness: snake.advance + crate.y + bent + mixed + time
  optimizer: {population: 20, generations: 2}
"""
ARM = """
duration: 0.3
models:
  ground: {type: plane}
  post: {type: cylinder, radius: 0.03, length: 0.4, mass: 0, position: [0.3, 0.075, 0.2]}
  wall: {type: box, size: [0.3, 0.05, 0.3], mass: 0, position: [0.35, -0.07, 0.15]}
  arm: {type: hydrostat, segments: 5, length: 0.5, width: 0.08, touch: true, suckers: 0.5,
        position: [0, 0, 0.04], controller: {type: recurrent_net, rate: 40}}
measures:
  pressed: {of: arm.touch.*, reduce: mean}
evolve:
  genes: {models.arm.controller.weights: auto, models.arm.stiffness: [2e5, 8e5],
          models.arm.heading: [-0.05, 0.05]}
  fitness: arm.tip_y + arm.advance + arm.work + arm.volume_error + pressed
  optimizer: {population: 20, generations: 2}
"""
COPIES = """
import copy, numpy, wriggle
def episodes(device):
    copies = wriggle.Environments('a.yaml', 21, device=device, rate=30, set={
        'duration': 0.4, 'draw': {'models.crate.mass': {'uniform': [0.1, 0.4]}}})
    actions = numpy.random.default_rng(1).uniform(-1, 1, (40, 21, 3))
    steps = [copies.step(action) for action in actions[:20]]
    copies.reset(3, numpy.arange(21) % 4 == 1)
    steps += [copies.step(action) for action in actions[20:30]]
    twin = copy.deepcopy(copies)
    steps += [twin.step(action) for action in actions[30:]]
    return twin.device, [numpy.array(part) for part in zip(*steps)]
(_, here), (device, there) = episodes('cpu'), episodes('cuda')
print(device, all((a == b).all() for a, b in zip(here, there)), here[2].any(), here[3].any())
"""


class Absent(Case):
    def test_without_a_driver_cuda_is_refused_and_auto_takes_the_cpu(self):
        self.write("a.yaml", SEARCH)
        self.write("drivers/libcuda.so.1", "")
        none = {"LD_LIBRARY_PATH": str(self.dir / "drivers")}
        said = self.refusal("evolve", "a.yaml", "--device", "cuda", "--out", "a", env=none)
        self.assertIn("driver", said)
        self.assertFalse((self.dir / "a").exists())
        self.assertEqual(self.ask("evolve", "a.yaml", env=none)["device"], "cpu")


@unittest.skipUnless(KERNELS, "built without the GPU's kernels")
class Gpu(Case):
    def evolve(self, device, out, *words, **env):
        return self.ask("evolve", "a.yaml", *BRIEF, "--device", device, "--out", out, *words,
                        env=STAND_IN | env)

    def assertSameBits(self, scene, *words, **env):
        self.write("a.yaml", scene)
        cpu, gpu = (self.evolve(device, device, *words, **env) for device in ("cpu", "cuda"))
        self.assertEqual((cpu["device"], gpu["device"]), ("cpu", "cuda"))
        self.assertEqual(outcome(gpu), outcome(cpu))
        self.assertEqual(self.read("cuda/history.csv"), self.read("cpu/history.csv"))

    def launched(self):
        return [int(lanes) for lanes in re.findall(r"lanes (\d+)", self.read("log"))]

    def test_the_salamander(self):
        self.assertSameBits(SALAMANDER)
        if not REAL:
            self.assertEqual(self.launched(), [16, 70, 70, 70])

    def test_a_quadruped_with_a_net_on_rocks(self):
        self.assertSameBits(f"include: [{SCENES}/robot/train.yaml]", "--set", "duration=3.3",
                            "--set", "evolve.optimizer.population=8", "--set", "evolve.trials=2",
                            "--set", "evolve.optimizer.generations=2", "--set", "evolve.held_out=2")

    def test_a_wave_with_noise_delays_a_push_and_a_cut_off(self):
        self.assertSameBits(SNAKE.replace("CONTROLLER", "serpenoid").replace("GENE", "amplitude"))

    def test_a_recurrent_net_with_the_same(self):
        self.assertSameBits(SNAKE.replace("CONTROLLER", "recurrent_net").replace("GENE", "weights"))

    def test_pulses_that_run_ahead_on_the_host(self):
        self.assertSameBits(SNAKE.replace("CONTROLLER", "pulse").replace("GENE", "frequency"))

    def test_the_cloth_biped(self):
        self.assertSameBits(f"include: [{SCENES}/muscle/evolve_cloth.yaml]",
                            "--set", "duration=0.6",
                            "--set", "measures.under_way=null", "--set", "measures.top_speed=null",
                            "--set", "evolve.optimizer.population=20",
                            "--set", "evolve.optimizer.generations=2")

    def test_a_flat_hydrostat_between_obstacles(self):
        self.assertSameBits(ARM)

    def test_a_solid_hydrostat_that_lies_free(self):
        self.assertSameBits(ARM, "--set", "models.arm.dimensions=3", "--set", "duration=0.1",
                            "--set", "models.arm.fixed=false")

    def test_mpc_over_a_hydrostat_in_water(self):
        self.write("a.yaml", ARM)
        mpc = "{type: mpc, cost: (tip_y - 0.1)^2, rollouts: 32, horizon: 0.1}"
        cpu, gpu = (self.ask("run", "a.yaml", "--set", "evolve=null", "--set", "duration=0.1",
                             "--set", "models.sea={type: water}", "--device", device,
                             "--set", f"models.arm.controller={mpc}", env=STAND_IN)
                    for device in ("cpu", "cuda"))
        self.assertEqual(gpu, cpu | {"device": "cuda"})

    def predict(self, device, **env):
        return self.call("run", f"{SCENES}/live/dog.yaml", "--set", "duration=0.16", "--json",
                         "--device", device, env=STAND_IN | env)

    def test_mpc_over_a_gait(self):
        cpu, gpu = (json.loads(self.predict(device).stdout) for device in ("cpu", "cuda"))
        self.assertEqual(gpu, cpu | {"device": "cuda"})
        self.assertEqual(cpu["device"], "cpu")

    def test_a_run_that_cannot_use_it_says_why(self):
        for scene, why in (("live/octopus", "no meshes"), ("snake/wave", "no controller predicts")):
            said = self.refusal("run", f"{SCENES}/{scene}.yaml", "--device", "cuda", env=STAND_IN)
            self.assertSays(said, ".yaml:", why)

    @needs_stand_in
    def test_mpc_leaves_a_gpu_that_miscalculates(self):
        done = self.predict("cuda", FAKE_GPU_WRONG="1")
        self.assertIn("differ", done.stderr)
        self.assertEqual(done.stdout, self.predict("cpu").stdout)

    @needs_stand_in
    def test_a_failure_ends_mpc_cleanly(self):
        said = self.refusal("run", f"{SCENES}/live/dog.yaml", "--device", "cuda",
                            env=STAND_IN | {"FAKE_GPU_LAUNCHES": "70"})
        self.assertSays(said, "driver")

    def python(self, code, **env):
        return self.call("-c", code, program=sys.executable,
                         env=STAND_IN | {"PYTHONPATH": str(BUILD / "python")} | env)

    @needs_python
    def test_environments_that_end_and_start_again_one_by_one(self):
        self.write("a.yaml", SNAKE.replace("CONTROLLER", "pulse").replace("GENE", "frequency")
                   .replace("0.5", "0.33").replace("delay: 0.2", "delay: 0.02"))
        self.assertEqual(self.python(COPIES).stdout, "cuda True True True\n")
        if not REAL:
            done = self.python(COPIES, FAKE_GPU_WRONG="1")
            self.assertEqual(done.stdout, "cpu True True True\n")
            self.assertIn("differ", done.stderr)

    @needs_python
    def test_a_batch_in_python(self):
        code = ("import numpy, wriggle\n"
                "genomes = numpy.linspace([0.6], [1.6], 20)\n"
                "cpu, gpu = (wriggle.Batch('a.yaml', device=d) for d in ('cpu', 'cuda'))\n"
                "print(gpu.device, (gpu.score(genomes) == cpu.score(genomes)).all())")
        self.write("a.yaml", SALAMANDER)
        self.assertEqual(self.python(code).stdout, "cuda True\n")

    def test_the_kernels_may_round_only_as_the_cpu_does(self):
        self.assertEqual(len(KERNELS), 2)
        for code in (kernel.read_text() for kernel in KERNELS):
            self.assertIn("fma.rn.ftz.f32", code)
            self.assertNotRegex(code, r"\.approx|\.full|\.extern|\b(add|sub|mul)(\.ftz)?\.f(32|64)")
            self.assertNotIn("fma.rn.f64", code)

    def test_a_scene_that_cannot_go_there_names_its_line(self):
        self.write("a.yaml", SEARCH)
        said = self.refusal("evolve", "a.yaml", "--device", "cuda", env=STAND_IN)
        self.assertSays(said, "a.yaml:4:", "planar_snake")
        self.assertIn("a.yaml:4:", self.ask("inspect", "a.yaml")["why_not_gpu"])

    def test_a_sweep_searches_there(self):
        rows = self.ask("sweep", self.write("a.yaml", SALAMANDER), *BRIEF, "--do", "evolve",
                        "--seeds", 2, "--device", "cuda", env=STAND_IN)["rows"]
        self.assertEqual([row["result"]["device"] for row in rows], ["cuda"] * 2)

    @needs_stand_in
    def test_what_does_not_fit_goes_in_pieces(self):
        self.assertSameBits(SALAMANDER, FAKE_GPU_BYTES=str(2 << 20))
        self.assertEqual(sum(self.launched()), 16 + 3 * 70)
        self.assertLess(max(self.launched()), 70)

    @needs_stand_in
    def test_pulses_begin_again_for_each_piece(self):
        scene = SNAKE.replace("CONTROLLER", "pulse").replace("GENE", "frequency")
        self.assertSameBits(scene, "--set", "evolve.optimizer.population=64",
                            FAKE_GPU_BYTES=str(1 << 20))
        self.assertLess(max(self.launched()), 64)

    @needs_stand_in
    def test_a_gpu_that_miscalculates_is_not_used(self):
        done = self.call("evolve", self.write("a.yaml", SALAMANDER), *BRIEF, "--device", "cuda",
                         "--json", env=STAND_IN | {"FAKE_GPU_WRONG": "1"})
        self.assertIn("differ", done.stderr)
        self.assertIn('"device": "cpu"', done.stdout)
        self.assertEqual(self.launched(), [16])

    @needs_stand_in
    def test_after_a_failure_the_search_goes_on_with_the_cpu(self):
        said = self.refusal("evolve", self.write("a.yaml", SALAMANDER), *BRIEF, "--device", "cuda",
                            "--out", "a", env=STAND_IN | {"FAKE_GPU_LAUNCHES": "14"})
        self.assertSays(said, "driver", "--resume")
        self.assertEqual(outcome(self.evolve("cpu", "a", "--resume")),
                         outcome(self.evolve("cpu", "b")))

    @needs_stand_in
    @unittest.skipUnless(any(BUILD.glob("lib*/libwriggle_mpi.so")), "built without MPI")
    def test_each_rank_takes_its_own(self):
        self.write("a.yaml", SALAMANDER)
        self.call(*LAUNCH, "-n", 2, PROGRAM, "evolve", "a.yaml", *BRIEF, "--device", "cuda",
                  "--set", "duration=0.05", "--set", "evolve.optimizer.population=2100",
                  program="mpirun", env=STAND_IN)
        self.assertEqual(set(re.findall(r"gpu (\d)", self.read("log"))), {"0", "1"})
