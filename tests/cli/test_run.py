"""`run`, and the files that it stores."""

import csv
import os
import subprocess
import sys
import unittest
import xml.etree.ElementTree as xml

from support import SCENES, WAVE, Case, library

PILE = SCENES / "shapes/pile.yaml"


class Usage(Case):
    def test_a_misspelt_command_gets_a_suggestion(self):
        self.assertSays(self.refusal("evolv"), "'evolv'", "evolve")

    def test_an_error_begins_with_its_place(self):
        scene = self.write("a.yaml", "models:\n  s:\n    type: planar_snake\n    lnks: 3\n")
        said = self.refusal("run", scene)
        self.assertTrue(said.startswith("a.yaml:4:5:"), said)
        self.assertIn("links", said)

    def test_the_summary_leaves_out_the_scenery_and_the_json_keeps_it(self):
        scene = self.write("a.yaml", "models: {floor: {type: plane}, ball: {type: box, mass: 1}}")
        said = self.call("run", scene).stdout
        self.assertIn("ball.z", said)
        self.assertNotIn("floor", said)
        self.assertIn("floor.z", self.ask("run", scene)["metrics"])

    def test_a_sweep_of_single_runs_claims_no_statistics(self):
        words = "sweep", self.write("a.yaml", WAVE), "--vary", "models.snake.links=4,5"
        said = self.call(*words).stdout
        self.assertRegex(said, r"links=5 +[0-9.]+\n")
        self.assertNotIn("interval", said)
        self.assertIn("interval", self.call(*words, "--seeds", 2).stdout)

    def test_an_audit_says_that_it_does_not_follow_a_plan(self):
        done = self.call("audit", SCENES / "robot/pillar.yaml", "--set", "duration=0.1")
        self.assertIn("not its plan", done.stderr)

    def test_the_locale_changes_nothing(self):
        scene = self.write("a.yaml", WAVE)
        self.assertEqual(self.ask("run", scene, env={"LC_ALL": "de_DE.UTF-8"}),
                         self.ask("run", scene, env={"LC_ALL": "C"}))


class Files(Case):
    def test_a_pile_saved_in_mid_collision_goes_on_in_another_process(self):
        whole = self.ask("run", PILE)
        for moment in 0.45, 0.7, 1.1:
            self.ask("run", PILE, "--set", f"duration={moment}", "--save-state", "mid")
            self.assertEqual(self.ask("run", PILE, "--load-state", "mid"), whole)

    def test_a_state_of_another_scene_or_a_damaged_one_is_refused(self):
        scene = self.write("a.yaml", WAVE)
        self.ask("run", scene, "--save-state", "state")
        self.assertIn("another scene", self.refusal(
            "run", scene, "--set", "models.snake.link_mass=1", "--load-state", "state"))
        whole = (self.dir / "state").read_bytes()
        for damaged in whole[:-9], whole[:99] + bytes([whole[99] ^ 1]) + whole[100:]:
            (self.dir / "state").write_bytes(damaged)
            self.assertIn("damaged", self.refusal("run", scene, "--load-state", "state"))

    def test_no_output_replaces_a_file_of_the_user(self):
        scene = self.write("a.yaml", WAVE)
        for flag in "--csv", "--plot", "--record", "--save-state":
            self.assertIn("a.yaml", self.refusal("run", scene, flag, scene))
            self.assertEqual(self.read(scene), WAVE)

    def test_the_csv_ends_on_the_metrics(self):
        result = self.ask("run", self.write("a.yaml", WAVE), "--csv", "a.csv", "--plot", "a.svg")
        rows = list(csv.DictReader(self.read("a.csv").splitlines()))
        self.assertEqual(len(rows), result["steps"] + 1)
        self.assertEqual(float(rows[-1]["snake.x"]), result["metrics"]["snake.x"])
        self.assertIn("time (s)", "".join(xml.parse(self.dir / "a.svg").getroot().itertext()))


class Viewer(Case):
    def setUp(self):
        super().setUp()
        if os.environ.get("WRIGGLE_VIEWER") == "OFF":
            self.skipTest("built without the viewer")

    def test_a_recording_plays_without_its_plugin(self):
        scene = self.write("a.yaml", WAVE.replace("serpenoid", "faulty, fault: unlisted_state"))
        plugin = "--plugin", library("faulty")
        self.ask("run", scene, "--record", "a.rec", *plugin)
        picture = "--size", "160x120", "--time", 1.5
        self.ask("render", "a.rec", "--out", "played.png", *picture)
        self.ask("render", "a.rec", "--out", "start.png", "--size", "160x120", "--time", 0)
        self.assertNotEqual((self.dir / "played.png").read_bytes(),
                            (self.dir / "start.png").read_bytes())

    @unittest.skipUnless(sys.platform == "linux", "it draws without EGL")
    def test_without_egl_only_drawing_is_refused(self):
        self.write("libraries/libEGL.so.1", "")
        broken = {"LD_LIBRARY_PATH": str(self.dir / "libraries")}
        self.ask("run", self.write("a.yaml", WAVE), env=broken)
        self.assertIn("EGL", self.refusal("render", "a.yaml", "--out", "a.png", env=broken))

    def test_without_a_display_view_points_to_render(self):
        self.assertIn("render", self.refusal("view", self.write("a.yaml", WAVE)))

    def test_the_window_ends_on_the_hash_of_run(self):
        scene = self.write("a.yaml", WAVE)
        command = "Xvfb -displayfd 1 -screen 0 640x480x24 -nolisten tcp".split()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                display = {"DISPLAY": ":" + server.stdout.readline().strip()}
                seen = self.ask("view", scene, "--quit-at-end", "--size", "640x480", env=display)
            finally:
                server.terminate()
        self.assertEqual(seen["state_hash"], self.ask("run", scene)["state_hash"])
