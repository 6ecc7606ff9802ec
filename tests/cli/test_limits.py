"""Input past each limit in docs/compatibility.md is refused, with its place."""

import os

from support import Case

BOX = "duration: 0\nmodels: {b: {type: box}}\n"
LOGGED = BOX + "measures: {m: {of: b.z, against: {file: a.csv, column: a}}}"


def lines(pattern, count):
    return "".join(pattern.replace("@", str(i)) + "\n" for i in range(count))


class Limits(Case):
    def hollow(self, name, megabytes, start=""):
        """One byte more than that, which takes no room on the disk."""
        os.truncate(self.dir / self.write(name, start), (megabytes << 20) + 1)
        return name

    def test_sizes_of_files(self):
        for megabytes, words in [
                (16, ["run", self.hollow("big.yaml", 16)]),
                (64, ["run", self.write("a.yaml", LOGGED), "--set",
                      "measures.m.against.file=" + self.hollow("a.csv", 64)]),
                (64, ["inspect", self.hollow("a.urdf", 64)]),
                (256, ["inspect", self.hollow("a.bvh", 256)]),
                (256, ["run", self.write("b.yaml", "models: {m: {type: mesh, file: %s}}"
                                         % self.hollow("a.stl", 256))]),
                (1024, ["inspect", self.hollow("a.asc", 1024)]),
                (4096, ["run", self.write("c.yaml", BOX), "--load-state",
                        self.hollow("state", 4096, "wriggle state 1\n")])]:
            self.assertIn(f"larger than the limit of {megabytes} MB", self.refusal(*words))

    def test_scenes(self):
        self.write("part.yaml", "seed: 1")
        self.write("a.csv", "time,a" + ",b" * 50000 + "\n0,1\n")
        snake = "models: {s: {type: planar_snake, controller: {type: cpg}}}\n"
        tenfold = "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i}, ' * 10}]\n" for i in range(9))
        for text, cause in [
                ("a: " + "[" * 65 + "]" * 65, "nested more than 64"),
                ("a: " + "[" * 1000000, "nested more than 64"),
                ("a: [" + "1," * 2000001 + "]", "more than 2000000 values"),
                ("a0: &a0 1\n" + tenfold, "with its aliases written out"),
                (lines("a@: 1", 20001), "20000 keys"),
                (BOX + "draw:\n  ? " + "a." * 100000 + "a\n  : {choice: [1]}", "64 parts"),
                ("include: [" + "part.yaml, " * 257 + "]", "more than 256 files"),
                ("include: [part.yaml, %s]" % self.hollow("big.yaml", 16), "more than 16 MB"),
                ("models:\n" + lines("  b@: {type: box}", 5001), "5000 at most"),
                (BOX + "events:\n" + lines("- {at: @, set: {seed: 1}}", 2001), "2000 at most"),
                ("models:\n" + lines("  s@: {type: planar_snake, position: [0, @, 0], links: 100}",
                                     101), "10,000 links"),
                ("models: {s: {type: snake, links: 1001}}", "from 2 to 1000"),
                ("models:\n  a:\n    type: assembly\n    links:\n"
                 + lines("      l@: {repeat: {count: 1000}}", 3), "2000 links"),
                ("models: {h: {type: hydrostat, segments: 1001}}", "from 1 to 1000"),
                ("models: {h: {type: hydrostat, segments: 1000, length: 0.01}}", "sub-steps"),
                ("models: {t: {type: terrain, size: 1639}}", "16384 by 16384"),
                ("models: {t: {type: terrain, size: 100, rocks: {count: 1000000, radius: 100}}}",
                 "2 billion cells"),
                ("models: {t: {type: ball_terrain, size: 100}}", "a million are the most"),
                (snake + "world: {rate: 1e6}\nchannels: {s.*: {delay: 1}}", "2 million steps"),
                (snake + "evolve: {optimizer: {population: 1000001}}", "from 2 to 1e+06"),
                (snake + "evolve: {optimizer: {generations: 10000001}}", "from 1 to 1e+07"),
                (snake + "duration: 10000001", "from 0 to 1e+07 s"),
                (LOGGED, "50,000 columns")]:
            with self.subTest(cause):
                said = self.refusal("run", self.write("a.yaml", text))
                self.assertRegex(said, r"^a\.yaml:\d+:\d+: ")
                self.assertIn(cause, said)

    def test_robots_motions_and_grids(self):
        floating = ('<link name="l@"/><joint name="j@" type="floating"><parent link="root"/>'
                    '<child link="l@"/></joint>')
        ball = '<visual><geometry><sphere radius="1"/></geometry></visual>'
        for name, text, cause in [
                ("a.urdf", "<robot>" + lines('<link name="l@"/>', 2001) + "</robot>", "2000 links"),
                ("a.urdf", '<robot><link name="root"/>' + lines(floating, 334) + "</robot>",
                 "2000 links"),
                ("a.urdf", f'<robot><link name="a">{lines(ball, 20001)}</link></robot>',
                 "20,000 shapes"),
                ("a.urdf", "<robot>" + "<a/>" * 1000000 + "</robot>", "a million tags"),
                ("a.urdf", "<robot>" + "<a>" * 100000, "nested too deeply"),
                ("a.bvh", "HIERARCHY ROOT a { OFFSET 0 0 0\n"
                 + lines("JOINT j@ { OFFSET 0 0 0", 2000), "2000 joints"),
                ("a.asc", "ncols 16385 nrows 16384 cellsize 1 0", "16384 by 16384")]:
            with self.subTest(cause):
                self.assertSays(self.refusal("inspect", self.write(name, text)), name + ":", cause)

    def test_runs_of_a_sweep(self):
        hundred = ",".join(map(str, range(100)))
        varied = [f"--vary=models.b.position.{axis}={hundred}" for axis in range(3)]
        self.assertIn("1000000 runs at most",
                      self.refusal("sweep", self.write("a.yaml", BOX), *varied, "--seeds", 2))
