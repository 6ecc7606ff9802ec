"""What the tests of the Python module share."""

import os
import sys
import tempfile
import unittest
from pathlib import Path

import wriggle

# Debian has no Gymnasium, so `./test` fetches it. Then its tests may not be skipped.
GYMNASIUM = os.environ.get("WRIGGLE_GYMNASIUM")
if GYMNASIUM:
    sys.path.append(GYMNASIUM)
    os.environ["PYTHONPATH"] = os.pathsep.join([os.environ.get("PYTHONPATH", "."), GYMNASIUM])

ROOT = Path(__file__).resolve().parents[2]
WAVE = {"duration": 2,
        "models": {"snake": {"type": "planar_snake", "controller": {"type": "serpenoid"}}}}
SEARCH = WAVE | {"evolve": {
    "genes": {"models.snake.controller.amplitude": "auto", "models.snake.controller.lag": "auto"},
    "fitness": {"snake.advance": 1}, "optimizer": {"population": 16, "generations": 5},
    "finalists": 2}}


def draws():
    try:
        return wriggle.Simulation(WAVE).frame(16, 16) is not None
    except wriggle.BadInput as error:
        return "without the viewer" not in str(error)


class Case(unittest.TestCase):
    """Each test works in an empty folder of its own."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
