"""Each kind of text file means the same in any encoding, with any line ends and spelling."""

import re
import shutil

from support import ROOT, Case

SAMPLES = ROOT / "tests/fuzz/samples"
SCENE = """# Prüfung
duration: 0.05
models:
  ground: {type: terrain, file: grid.asc}
  robot: {type: robot, file: joints.urdf, srdf: joints.srdf, position: [0, 0, 9.5], fixed: true}
  träger: {type: box, mass: =2.5*0.5, position: [0.25, 0, 0], rest_on: ground}
measures:
  error: {of: träger.z, against: {file: log.csv, column: knee}}
"""
FILES = ["scene.yaml", "grid.asc", "joints.urdf", "joints.srdf", "log.csv", "person.bvh"]


class AsSaved(Case):
    def setUp(self):
        super().setUp()
        shutil.copytree(SAMPLES, self.dir, dirs_exist_ok=True)
        (self.dir / "scene.yaml").write_bytes(SCENE.encode())
        self.texts = {name: (self.dir / name).read_bytes().decode() for name in FILES}
        self.plain = self.outcome()

    def outcome(self):
        return self.ask("run", "scene.yaml"), self.ask("inspect", "person.bvh")

    def save(self, change, encoding="utf-8", names=FILES):
        for name in names:
            (self.dir / name).write_bytes(change(self.texts[name]).encode(encoding))

    def test_encodings_and_line_ends(self):
        for encoding, start, end in [("utf-8", "\ufeff", "\r\n"), ("utf-16-le", "\ufeff", "\r\n"),
                                     ("utf-16-be", "\ufeff", "\n"), ("utf-16-le", "", "\n"),
                                     ("latin-1", "", "\r"), ("cp1252", "", " \n\n")]:
            with self.subTest(encoding=encoding, end=end):
                self.save(lambda text: start + text.replace("\n", end), encoding)
                self.assertEqual(self.outcome(), self.plain)

    def test_spellings_of_numbers(self):
        for spelling in r"\1.\2E+00", r"\1.\g<2>000":
            self.save(lambda text: re.sub(r"(\d)\.(\d+)(?!\"\?)", spelling, text))
            self.assertEqual(self.outcome(), self.plain)

    def test_decimal_commas_where_spaces_divide_the_numbers(self):
        self.save(lambda text: text.replace(".", ","), names=["grid.asc", "person.bvh"])
        self.assertEqual(self.outcome(), self.plain)

    def test_letter_case(self):
        self.save(str.upper, names=["grid.asc", "log.csv"])
        self.save(lambda text: re.sub(r"[A-Z]{4,}|[XYZ]\w{8}", lambda m: m[0].lower(), text),
                  names=["person.bvh"])
        self.save(lambda text: text.replace("true", "Yes"), names=["scene.yaml"])
        self.assertEqual(self.outcome(), self.plain)

    def test_a_grid_s_mark_for_gaps_with_other_digits(self):
        self.save(lambda text: text.replace("-9999", "-3.4028235e+38", 1)
                  .replace("-9999", "-3.40282346639e+38"), names=["grid.asc"])
        self.assertEqual(self.outcome(), self.plain)
