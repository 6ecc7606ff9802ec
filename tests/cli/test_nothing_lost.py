"""No command costs its user a file: not by a name that is taken, a full disk or a signal."""

import os
import resource
import signal
import subprocess
import time
import unittest

from support import HEADLESS, PROGRAM, WAVE, Case

PERSON = "{duration: 0.5, models: {person: {type: humanoid, walk: {distance: 1}}}}"
BALL = "{duration: 0.1, models: {ball: {type: sphere, mass: 1}}}"
ROBOT = """<robot name="a"><link name="a"><collision><geometry><mesh filename="part.glb"/>
</geometry></collision></link></robot>"""
needs_viewer = unittest.skipIf(os.environ.get("WRIGGLE_VIEWER") == "OFF", "there is no viewer")


class Inputs(Case):
    def assertKept(self, name, *words):
        before = (self.dir / name).read_bytes()
        self.assertSays(self.refusal(*words, "--out", name), name, "the scene reads this file")
        self.assertEqual((self.dir / name).read_bytes(), before)

    def test_export_keeps_the_motion_that_the_scene_plays_under_any_name(self):
        self.call("export", self.write("a.yaml", PERSON), "--out", "walk.bvh")
        self.write("b.yaml", "models: {person: {type: humanoid, motion: walk.bvh}}")
        (self.dir / "link.bvh").symlink_to("walk.bvh")
        for name in "walk.bvh", "link.bvh":
            self.assertKept(name, "export", "b.yaml")
        self.call("export", "a.yaml", "--out", "walk.bvh")

    def test_export_keeps_a_file_that_only_another_file_names(self):
        self.write("body.xml", '<mujoco><worldbody><geom size="0.1"/></worldbody></mujoco>')
        self.write("top.xml", '<mujoco><include file="body.xml"/></mujoco>')
        scene = """models: {it: {type: assembly, links: {a: {type: box, mass: 1}}},
                            rock: {type: robot, file: top.xml, position: [3, 0, 0]}}"""
        self.assertKept("body.xml", "export", self.write("a.yaml", scene))

    @needs_viewer
    def test_export_keeps_a_robots_mesh(self):
        self.call("export", self.write("a.yaml", BALL), "--out", "part.glb")
        self.assertKept("part.glb", "export", self.write("a.urdf", ROBOT))


@needs_viewer
class Videos(Case):
    def test_a_full_disk_leaves_the_old_video(self):
        film = ["render", self.write("a.yaml", WAVE), "--size", "160x90", "--out", "a.mp4"]
        self.call(*film)
        good = (self.dir / "a.mp4").read_bytes()

        def nearly_enough_room():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (len(good) - 100, len(good) - 100))

        self.assertIn("ffmpeg", self.refusal(*film, preexec_fn=nearly_enough_room))
        self.assertEqual((self.dir / "a.mp4").read_bytes(), good)


class Drafts(Case):
    def drafts_after(self, number):
        words = [PROGRAM, "run", self.write("a.yaml", WAVE), "--set", "duration=10000",
                 "--csv", "a.csv"]
        with subprocess.Popen(words, cwd=self.dir, env=HEADLESS,
                              preexec_fn=lambda: signal.signal(2, signal.SIG_DFL)) as job:
            while not any(self.dir.glob(".draft-*")):
                self.assertIsNone(job.poll())
                time.sleep(0.005)
            time.sleep(0.02)
            job.send_signal(number)
            self.assertEqual(job.wait(timeout=20), -number)
        return list(self.dir.glob(".draft-*"))

    def test_a_signal_leaves_none(self):
        for number in signal.SIGINT, signal.SIGTERM:
            self.assertEqual(self.drafts_after(number), [])

    def test_those_of_a_kill_go_with_the_next_file(self):
        self.assertEqual(len(self.drafts_after(signal.SIGKILL)), 1)
        self.call("run", "a.yaml", "--csv", "b.csv")
        self.assertEqual(list(self.dir.glob(".draft-*")), [])
