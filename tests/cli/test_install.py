"""An install that has been moved, and the projects that `wriggle new` writes against it."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from support import BUILD, ROOT, Case


class Installed(Case):
    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        subprocess.run(["cmake", "--install", BUILD, "--prefix", folder / "first"],
                       check=True, capture_output=True)
        cls.prefix = shutil.move(folder / "first", folder / "moved here")
        cls.program = cls.prefix / "bin/wriggle"

    def test_it_runs_its_own_scenes_with_its_own_libraries(self):
        scene = self.prefix / "share/wriggle/scenes/snake/wave.yaml"
        done = self.call("check", scene, program=self.program, env={"LD_DEBUG": "files"})
        self.assertNotIn(str(BUILD), done.stderr)

    def test_each_new_project_builds_and_passes_its_test(self):
        kinds = [path.name for path in (ROOT / "plugins/templates").iterdir() if path.is_dir()]
        self.assertIn("controller", kinds)
        for number, words in enumerate([[kind] for kind in kinds] + [["--bullet", "model"]]):
            with self.subTest(words):
                name = f"my_{number}"
                self.call("new", *words, name, program=self.program)
                self.call("-S", name, "-B", f"{name}/build", f"-DCMAKE_PREFIX_PATH={self.prefix}",
                          "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror", program="cmake")
                self.call("--build", f"{name}/build", program="cmake")
                self.call("--test-dir", f"{name}/build", "--no-tests=error", "--output-on-failure",
                          program="ctest")

    def test_new_keeps_what_is_there_and_refuses_bad_names(self):
        self.write("mine/notes.txt", "mine")
        for name in "mine", "../up", "a b", "serpenoid":
            self.assertIn(name, self.refusal("new", "controller", name))
        self.assertEqual([path.name for path in self.dir.rglob("*")], ["mine", "notes.txt"])
