"""The commands, simulations and batches."""

import importlib.util
import json
import os
import signal
import subprocess
import sys
import threading
import unittest
from pathlib import Path

import numpy as np
from support import ROOT, SEARCH, WAVE, Case, draws

import wriggle


def command(*words):
    return subprocess.run([sys.executable, "-m", "wriggle", *map(str, words)], text=True,
                          capture_output=True)


class Jobs(Case):
    def test_a_job_returns_what_the_command_prints(self):
        scene = wriggle.shipped("snake/wave.yaml")
        printed = command("run", scene, "--set", "models.snake.links=5", "--json").stdout
        self.assertEqual(wriggle.run(scene, set={"models.snake.links": np.int64(5)}),
                         json.loads(printed))

    def test_an_error_has_the_command_s_message(self):
        Path("a.yaml").write_text("models: {a: {type: sphre}}")
        with self.assertRaises(wriggle.BadInput) as caught:
            wriggle.run("a.yaml")
        self.assertEqual(f"{caught.exception}\n", command("run", "a.yaml").stderr)
        with self.assertRaises(wriggle.Diverged):
            wriggle.run(WAVE, set={"world.gravity": [1e300, 0, 0]})
        with self.assertRaisesRegex(wriggle.BadInput, "--colour"):
            wriggle.run(WAVE, colour="red")

    def test_a_dict_can_include_files_and_cannot_hold_itself(self):
        scene = wriggle.shipped("snake/wave.yaml")
        self.assertEqual(wriggle.run({"include": [scene]}), wriggle.run(scene))
        loop = {}
        loop["models"] = loop
        with self.assertRaisesRegex(wriggle.BadInput, "holds itself"):
            wriggle.run(loop)

    def test_searches_take_dicts_and_report_progress(self):
        seen = []
        best = wriggle.evolve(SEARCH, out="a", progress=lambda part, _: seen.append(part))["best"]
        self.assertEqual(seen[-1], 1)
        self.assertEqual(wriggle.run("a")["fitness"], best["fitness"])
        rows = wriggle.sweep(WAVE, vary={"models.snake.links": [4, 5]}, seeds=2, out="b")["rows"]
        self.assertEqual([row["settings"]["models.snake.links"] for row in rows], [4, 4, 5, 5])

    def test_ctrl_c_stops_each_long_call_and_other_threads_run_meanwhile(self):
        signal.signal(signal.SIGINT, signal.default_int_handler)  # Background jobs ignore it.
        endless = SEARCH | {"duration": 1e6}
        for call in (lambda: wriggle.run(endless), lambda: wriggle.Simulation(endless).run(),
                     lambda: wriggle.evolve(endless), lambda: wriggle.sweep(endless, seeds=4),
                     lambda: wriggle.Batch(endless).score([[0.5, 0.5]] * 64)):
            threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
            self.assertRaises(KeyboardInterrupt, call)
        self.assertEqual(wriggle.run(WAVE)["time"], 2)


class Simulations(Case):
    def test_steps_and_snapshots_are_those_of_run(self):
        first, second = wriggle.Simulation(WAVE), wriggle.Simulation(WAVE)
        first.step(100)
        second.restore(first.save())
        second.run()
        self.assertEqual(second.state_hash, wriggle.run(WAVE)["state_hash"])
        self.assertEqual(second.metrics(), wriggle.run(WAVE)["metrics"])
        with self.assertRaisesRegex(wriggle.BadInput, "another scene"):
            wriggle.Simulation(WAVE, seed=2).restore(first.save())

    def test_arrays_follow_their_names(self):
        simulation = wriggle.Simulation(WAVE, set={"models.snake.controller": None})
        simulation.drive("snake", np.linspace(-0.3, 0.3, 14)[::2])
        simulation.step(480)
        sensors = dict(zip(simulation.sensor_names("snake"), simulation.sensors("snake")))
        self.assertEqual(sensors["angle.6"], simulation.read("snake.angle.6"))
        self.assertAlmostEqual(sensors["angle.6"], simulation.actuators("snake")[6], delta=0.02)
        self.assertAlmostEqual(simulation.poses()[:, 0].mean(), simulation.read("snake.x"))
        for bad in [0] * 6, [np.nan] * 7:
            self.assertRaises(wriggle.BadInput, simulation.drive, "snake", bad)

    def test_after_divergence_only_a_restore_goes_on(self):
        wild = {"events": [{"at": 0.1, "set": {"world.gravity": [1e300, 0, 0]}}]}
        simulation = wriggle.Simulation(WAVE | wild)
        start = simulation.save()
        self.assertRaises(wriggle.Diverged, simulation.run)
        self.assertRaises(wriggle.Diverged, simulation.step)
        simulation.restore(start)
        simulation.step(12)
        self.assertEqual(simulation.time, 0.05)

    @unittest.skipUnless(draws(), "built without the viewer")
    def test_frames_of_two_simulations_do_not_mix(self):
        red, blue = (wriggle.Simulation({"models": {"a": {"type": "sphere", "colour": colour}}})
                     for colour in ([1, 0, 0], [0, 0, 1]))
        for _ in range(2):
            self.assertEqual([each.frame(64, 48)[24, 32].argmax() for each in (red, blue)], [0, 2])


class Batches(Case):
    def test_scores_are_those_of_the_scenes(self):
        batch = wriggle.Batch(SEARCH)
        genomes = np.random.default_rng(1).uniform(0.3, 0.9, (2, 20)).T
        exact = batch.score(genomes, lanes=False)
        self.assertEqual(exact[7], wriggle.run(batch.scene(genomes[7]))["fitness"])
        np.testing.assert_allclose(batch.score(genomes), exact, atol=0.05)
        np.testing.assert_array_equal(batch.score(genomes, threads=1), batch.score(genomes))
        self.assertEqual(batch.score([99, 1]), batch.score([batch.bounds[0, 1], 1]))
        self.assertRaises(wriggle.BadInput, batch.score, [1, 2, 3])


class Examples(Case):
    def output_of(self, name, needs):
        if importlib.util.find_spec(needs) is None:
            self.skipTest(f"{needs} is not installed")
        return subprocess.run([sys.executable, ROOT / "examples" / name], check=True, text=True,
                              stdout=subprocess.PIPE).stdout

    def test_plot_gait(self):
        self.assertIn("It went 1.", self.output_of("plot_gait.py", "matplotlib"))
        self.assertTrue(Path("gait.png").exists())

    def test_tune_with_scipy_beats_the_wave_it_starts_from(self):
        self.assertGreater(float(self.output_of("tune_with_scipy.py", "scipy").split()[-1]), 4.2)

    def test_gymnasium_loop(self):
        words = self.output_of("gymnasium_loop.py", "gymnasium").split()
        self.assertGreater(float(words[1]), 4)
        self.assertAlmostEqual(float(words[1]), float(words[5]), delta=0.2)
