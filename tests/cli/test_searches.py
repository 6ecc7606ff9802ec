"""`evolve` and `sweep`: their folders, and going on after a break."""

import csv
import resource
import shutil
import signal
import subprocess
import time
import xml.etree.ElementTree as xml

from support import HEADLESS, PROGRAM, SEARCH, WAVE, Case, outcome


class Evolve(Case):
    def test_the_champion_is_a_scene_that_repeats_its_fitness_from_anywhere(self):
        best = self.ask("evolve", self.write("in/a.yaml", SEARCH), "--out", "out")["best"]
        shutil.move(self.dir / "out", self.dir / "moved")
        self.assertEqual(self.ask("run", "moved/best.yaml")["fitness"], best["fitness"])
        self.call("check", "moved")
        self.assertEqual(len(self.read("moved/history.csv").splitlines()), 6)
        xml.parse(self.dir / "moved/fitness.svg")
        again = self.ask("evolve", "moved/scene.yaml", "--threads", 1)
        self.assertEqual(again["best"]["genes"], best["genes"])

    def test_no_folder_is_taken_over(self):
        scene = self.write("a.yaml", SEARCH)
        self.write("mine/thesis.txt", "mine")
        self.assertIn("not empty", self.refusal("evolve", scene, "--out", "mine", "--resume"))
        self.ask("evolve", scene, "--out", "out")
        self.assertIn("--resume", self.refusal("evolve", scene, "--out", "out"))
        self.assertIn("another scene",
                      self.refusal("evolve", scene, "--out", "out", "--resume", "--seed", 2))
        self.assertNotEqual(self.ask("evolve", scene)["folder"],
                            self.ask("evolve", scene)["folder"])


class Resume(Case):
    def setUp(self):
        super().setUp()
        self.search = ["evolve", self.write("a.yaml", SEARCH),
                       "--set", "evolve.optimizer.generations=1500"]

    def interrupt(self, sign, meanwhile=lambda: None):
        """Stops a search as soon as it has saved a new checkpoint."""
        checkpoint = self.dir / "cut/checkpoint"
        with subprocess.Popen([PROGRAM, *self.search, "--out", "cut", "--resume", "--quiet",
                               "--threads", "1"], cwd=self.dir, env=HEADLESS,
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
                              stderr=subprocess.DEVNULL) as job:
            before = self.stamp(checkpoint)
            while self.stamp(checkpoint) in (before, None):
                self.assertIsNone(job.poll())
                time.sleep(0.002)
            job.send_signal(signal.SIGSTOP)
            try:
                meanwhile()
            finally:
                job.send_signal(sign)
                job.send_signal(signal.SIGCONT)

    @staticmethod
    def stamp(file):
        try:
            return file.stat().st_mtime_ns
        except FileNotFoundError:
            return None

    def assertEndsAsUnbroken(self):
        done = self.call(*self.search, "--out", "cut", "--resume")
        resumed = self.ask(*self.search, "--out", "cut", "--resume")
        self.assertEqual(outcome(resumed), outcome(self.ask(*self.search, "--out", "whole")))
        self.assertEqual(self.read("cut/history.csv"), self.read("whole/history.csv"))
        self.assertNotIn('"resumed_from": 0', self.read("cut/result.json"))
        return done.stderr

    def test_after_a_kill_and_ctrl_c_it_ends_as_an_unbroken_run(self):
        def second_job():
            self.assertIn("another job", self.refusal(*self.search, "--out", "cut", "--resume"))

        self.interrupt(signal.SIGKILL, second_job)
        self.interrupt(signal.SIGINT)
        self.assertEndsAsUnbroken()

    def test_a_damaged_checkpoint_falls_back_to_the_one_before(self):
        self.interrupt(signal.SIGKILL)
        self.interrupt(signal.SIGKILL)
        checkpoint = self.dir / "cut/checkpoint"
        checkpoint.write_bytes(checkpoint.read_bytes()[:-20])
        self.assertIn("damaged", self.assertEndsAsUnbroken())

    def test_a_full_disk_loses_nothing(self):
        def small_disk():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        self.interrupt(signal.SIGKILL)
        for _ in range(2):
            self.assertIn("checkpoint", self.refusal(*self.search, "--out", "cut", "--resume",
                                                     preexec_fn=small_disk))
        self.assertEndsAsUnbroken()


class Archive(Case):
    def test_each_cell_is_a_scene_that_repeats_its_row(self):
        features = "{snake.work: {range: [0, 20], cells: 4}, snake.y: {range: [-1, 1], cells: 2}}"
        optimizer = f"{{type: map_elites, population: 32, generations: 4, features: {features}}}"
        archive = self.ask("evolve", self.write("a.yaml", SEARCH), "--out", "out",
                           "--set", f"evolve.optimizer={optimizer}")["archive"]
        rows = list(csv.DictReader(self.read("out/archive.csv").splitlines()))
        self.assertEqual(len(rows), archive["filled"])
        self.assertGreater(len(rows), 3)
        for row, cell in zip(rows, archive["cells"]):
            metrics = self.ask("run", f"out/{row['scene']}")["metrics"]
            self.assertEqual(metrics["snake.advance"], cell["fitness"])
            self.assertEqual(metrics["snake.work"], float(row["snake.work"]))
            self.assertEqual(float(row["search_snake.work"]) // 5, cell["cell"][0])
        xml.parse(self.dir / "out/archive.svg")


class Sweep(Case):
    DRAWN = WAVE + "draw: {models.snake.link_mass: {uniform: [0.3, 0.7]}}\n"

    def test_rows_are_the_runs_themselves_with_paired_seeds(self):
        scene = self.write("a.yaml", self.DRAWN)
        rows = self.ask("sweep", scene, "--vary", "models.snake.links=5,9", "--seeds", 3)["rows"]
        self.assertEqual([row["seed"] for row in rows], [1, 2, 3, 1, 2, 3])
        self.assertEqual(rows[4]["result"],
                         self.ask("run", scene, "--set", "models.snake.links=9", "--seed", 2))

    def test_it_resumes_the_missing_runs(self):
        command = ["sweep", self.write("a.yaml", self.DRAWN), "--seeds", 4, "--out", "out"]
        whole = self.ask(*command)
        kept = (self.dir / "out/runs/0001.json").stat().st_mtime_ns
        for name in "runs/0003.json", "result.json":
            (self.dir / "out" / name).unlink()
        self.assertEqual(self.ask(*command, "--resume"), whole)
        self.assertEqual((self.dir / "out/runs/0001.json").stat().st_mtime_ns, kept)

    def test_champions_are_tried_elsewhere_and_names_stay_text(self):
        scenes = [self.write(name, SEARCH) for name in ("=1+1.yaml", "<a>&b.yaml")]
        heavy = self.write("heavy.yaml", SEARCH.replace("planar_snake", "planar_snake, links: 5"))
        result = self.ask("sweep", *scenes, "--do", "evolve", "--seeds", 2, "--test", heavy,
                          "--out", "out")
        row = result["rows"][0]
        self.assertEqual(row["test"]["fitness"], self.ask(
            "run", row["result"]["best"]["scene"], "--set", "models.snake.links=5")["fitness"])
        plots = list((self.dir / "out").glob("*.svg"))
        self.assertGreater(len(plots), 1)
        for plot in plots:
            self.assertIn("<a>&b", "".join(xml.parse(plot).getroot().itertext()))
        for table in (self.dir / "out").glob("*.csv"):
            cells = [cell for line in csv.reader(table.read_text().splitlines()) for cell in line]
            self.assertFalse([cell for cell in cells if cell.startswith("=")])
