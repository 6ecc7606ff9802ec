"""`evolve` and `sweep` under mpirun, with all ranks on this machine."""

import os
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path

from support import BUILD, HEADLESS, PROGRAM, SEARCH, TRAINING, Case, outcome

LAUNCH = ("--allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 "
          "--mca btl self,vader").split()
# Open MPI 5 will not start on loopback alone, and needs no network on one machine.
if "(Open MPI) 4" in subprocess.getoutput("mpirun --version"):
    LAUNCH += "--mca oob_tcp_if_include lo".split()
RANKS = [*LAUNCH, "-n", "3", PROGRAM]


@unittest.skipUnless(shutil.which("mpirun") and any(BUILD.glob("lib*/*_mpi.so")), "no MPI")
class Cluster(Case):
    def test_ranks_find_what_one_thread_finds(self):
        search = ["evolve", self.write("a.yaml", SEARCH), "--set", "evolve.optimizer.population=70",
                  "--set", "evolve.genes.models.snake.links=[4, 7]"]
        alone = self.ask(*search, "--threads", 1, "--out", "alone")
        together = self.ask(*RANKS, *search, "--out", "together", program="mpirun")
        self.assertEqual(outcome(together), outcome(alone))
        self.assertEqual(self.read("together/history.csv"), self.read("alone/history.csv"))

    def test_ranks_train_what_one_thread_trains(self):
        search = ["evolve", self.write("a.yaml", TRAINING)]
        self.assertEqual(outcome(self.ask(*RANKS, *search, "--out", "together", program="mpirun")),
                         outcome(self.ask(*search, "--threads", 1, "--out", "alone")))

    def test_a_sweep_leaves_the_same_files(self):
        self.write("in/log.csv", "time,angle\n0,0\n2,1\n")
        logged = "measures: {off: {of: snake.angle.0, against: {file: log.csv, column: angle}}}"
        sweep = ["sweep", self.write("in/a.yaml", SEARCH + logged), "--do", "evolve", "--seeds", 6]
        self.call(*sweep, "--out", "alone")
        rows = self.ask(*RANKS, *sweep, "--out", "ranks", program="mpirun")["rows"]
        for file in (self.dir / "alone").glob("runs/*/*"):
            twin = self.dir / "ranks" / file.relative_to(self.dir / "alone")
            if file.name != "result.json":
                self.assertEqual(twin.read_text(), file.read_text())
        for row in rows:
            best = row["result"]["best"]
            self.assertEqual(self.ask("run", best["scene"])["fitness"], best["fitness"])

    def test_the_launcher_of_another_mpi_is_refused(self):
        said = self.refusal("evolve", self.write("a.yaml", SEARCH),
                            env={"PMI_SIZE": "4", "PMI_RANK": "0", "OMPI_MCA_pml": "ob1",
                                 "OMPI_MCA_btl": "self", "OMPI_MCA_ess_singleton_isolated": "1"})
        self.assertIn("another MPI", said)

    def test_bad_input_is_reported_once(self):
        scene = self.write("a.yaml", SEARCH + "durration: 3")
        said = self.refusal(*RANKS, "evolve", scene, program="mpirun")
        self.assertEqual(said.count("unknown key"), 1)

    def test_a_rank_with_another_scene_is_refused(self):
        search = [PROGRAM, "evolve", self.write("a.yaml", SEARCH), "--threads", 1,
                  "--set", "evolve.optimizer.population=400"]
        own_seed = ["sh", self.write("seed.sh", 'exec "$@" --seed "$OMPI_COMM_WORLD_RANK"')]
        said = self.refusal(*LAUNCH, "-n", 2, *own_seed, *search, program="mpirun")
        self.assertSays(said, "the same scene", "rank 1")

    def test_a_lost_rank_ends_the_job_ready_to_resume(self):
        search = ["evolve", self.write("a.yaml", SEARCH), "--set", "evolve.optimizer.population=64",
                  "--set", "evolve.optimizer.generations=600"]
        with subprocess.Popen(["mpirun", *RANKS, *search, "--out", "cut"], cwd=self.dir,
                              env=HEADLESS, stderr=subprocess.DEVNULL,
                              stdout=subprocess.DEVNULL) as job:
            while not (self.dir / "cut/checkpoint").exists():
                self.assertIsNone(job.poll())
                time.sleep(0.002)
            ranks = [child for task in Path(f"/proc/{job.pid}/task").iterdir()
                     for child in (task / "children").read_text().split()]
            os.kill(int(ranks[-1]), signal.SIGKILL)
            self.assertNotEqual(job.wait(timeout=60), 0)
        resumed = self.ask(*search, "--out", "cut", "--resume")
        self.assertGreater(resumed["resumed_from"], 0)
        self.assertEqual(outcome(resumed), outcome(self.ask(*search, "--out", "whole")))
