"""A program that has set a locale gets the same results and writes the same files."""

import locale
import os
import shutil
import subprocess
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import wriggle
from support import ROOT, SEARCH, Case

SCENE = """
duration: 0.05
models:
  ground: {type: terrain, file: grid.asc}
  robot: {type: robot, file: joints.urdf, position: [0, 0, 9.5]}
  wedge: {type: mesh, file: WEDGE.OBJ, mass: =2.5*0.5, position: [0.25, 0, 7.5]}
measures:
  error: {of: wedge.z, against: {file: log.csv, column: knee}}
"""
WEDGE = "v 0 0 0\nv 0.5 0 0\nv 0 0.25 0\nv 0 0 1.5\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


def results(name):
    os.environ["LOCPATH"] = os.path.abspath("locales")
    locale.setlocale(locale.LC_ALL, name)
    ran = wriggle.run("scene.yaml", csv=f"{name}.csv", plot=f"{name}.svg")
    wriggle.evolve(SEARCH, out=name)
    written = [Path(name + end).read_bytes()
               for end in (".csv", ".svg", "/best.yaml", "/history.csv")]
    return locale.str(0.5), ran, written, wriggle.inspect("person.bvh")


class Locale(Case):
    def test_turkish_changes_nothing(self):
        """It has a decimal comma, and its capital I is not that of i."""
        shutil.copytree(ROOT / "tests/fuzz/samples", ".", dirs_exist_ok=True)
        Path("scene.yaml").write_text(SCENE)
        Path("WEDGE.OBJ").write_text(WEDGE)
        Path("locales").mkdir()
        subprocess.run(["localedef", "-i", "tr_TR", "-f", "ISO-8859-9", "locales/own"], check=True)
        # Each in a new process, since files that have been read are kept.
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
            plain, other = pool.map(results, ["C", "own"])
        self.assertEqual((plain[0], other[0]), ("0.5", "0,5"))
        self.assertEqual(other[1:], plain[1:])
