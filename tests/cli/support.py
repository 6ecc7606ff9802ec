"""What the tests of the command line share. CTest names the build folder in WRIGGLE_BUILD."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("WRIGGLE_BUILD", ROOT / "build"))
PROGRAM = BUILD / "bin/wriggle"
SCENES = ROOT / "scenes"
HEADLESS = {name: value for name, value in os.environ.items()
            if name not in ("DISPLAY", "WAYLAND_DISPLAY", "WRIGGLE_PLUGIN_PATH")}

WAVE = """
duration: 2
models:
  snake: {type: planar_snake, controller: {type: serpenoid}}
"""

SEARCH = WAVE + """
evolve:
  genes: {models.snake.controller.amplitude: auto, models.snake.controller.lag: auto}
  fitness: {snake.advance: 1}
  optimizer: {population: 16, generations: 5}
  finalists: 2
"""

TRAINING = """
duration: 2
models:
  snake: {type: planar_snake, links: 4, controller: {type: mlp, clock: 1}}
draw: {models.snake.friction.forward: {uniform: [0.05, 0.2]}}
channels: {snake.angle.*: {noise: 0.01}}
evolve:
  genes: {models.snake.controller.weights: auto}
  fitness: snake.advance
  optimizer: {type: ars, population: 70, generations: 10}
  finalists: 2
  held_out: 4
"""


def library(name):
    """A folder with one of the libraries of tests/plugins."""
    return BUILD / "tests/plugins" / name


def outcome(result):
    """What must not depend on where, when and in how many pieces a search ran."""
    return {**result["best"], "scene": None, "evaluations": result["evaluations"],
            "seconds": result["simulated_seconds"]}


class Case(unittest.TestCase):
    """Each test works in an empty folder of its own."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.dir = Path(folder.name).resolve()

    def write(self, name, text):
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return name

    def read(self, name):
        return (self.dir / name).read_text()

    def call(self, *words, status=0, program=PROGRAM, env=None, **more):
        done = subprocess.run([str(word) for word in (program, *words)], cwd=self.dir, text=True,
                              env=HEADLESS | (env or {}), capture_output=True, **more)
        if status is not None:
            self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done

    def ask(self, *words, **more):
        return json.loads(self.call(*words, "--json", **more).stdout)

    def refusal(self, *words, status=2, **more):
        return self.call(*words, status=status, **more).stderr

    def assertSays(self, text, *phrases):
        for phrase in phrases:
            self.assertIn(phrase, text)
