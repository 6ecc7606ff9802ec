"""`check`."""

import xml.etree.ElementTree as xml

from support import SEARCH, WAVE, Case

FALL = "duration: 1\nmodels:\n  ball: {type: sphere, mass: 1}\n"


class Check(Case):
    def failure(self, *words):
        return self.call("check", *words, status=1).stdout

    def test_a_failure_says_what_when_and_by_how_much(self):
        scene = self.write("a.yaml", FALL + "expect:\n  ball.z: {min: -1.22625, always: true}\n")
        self.assertSays(self.failure(scene), "a.yaml:5:", "ball.z", "0.5", "-1.226")

    def test_a_scene_that_expects_nothing_does_not_pass(self):
        self.assertIn("expects nothing", self.failure(self.write("a.yaml", FALL)))

    def test_a_reference_has_to_exist_and_then_guards_the_motion(self):
        scene = self.write("a.yaml", WAVE + "reference: {file: a.csv, tolerance: 0.001}")
        self.assertIn("--update", self.failure(scene))
        self.call("check", scene, "--update")
        self.call("check", scene)
        self.assertSays(self.failure(scene, "--set", "models.snake.link_mass=5"), "snake.", " s")

    def test_update_does_not_replace_a_file_of_the_user(self):
        self.write("a.csv", "my,measurements\n1,2\n")
        self.failure(self.write("a.yaml", WAVE + "reference: {file: a.csv}"), "--update")
        self.assertEqual(self.read("a.csv"), "my,measurements\n1,2\n")

    def test_searches_are_held_to_their_results_only_when_asked(self):
        scene = self.write("a.yaml", SEARCH + "expect: {time: {min: 2}, "
                                              "evolve.best.fitness: {min: 100}}")
        self.call("check", scene)
        self.assertIn("evolve.best.fitness", self.failure(scene, "--search"))

    def test_junit_counts_a_folder_and_keeps_names_as_text(self):
        self.write("all/good.yaml", FALL + "expect: {ball.z: {max: -4}}")
        self.write("all/deep/<b>&\"bad.yaml", FALL + "expect: {ball.z: {min: 0}}")
        self.write("all/broken.yml", "models: [")
        self.write("all/_part.yaml", FALL)
        result = self.ask("check", "all", "--junit", "out.xml", status=1)
        self.assertEqual((result["passed"], result["failed"]), (1, 2))
        cases = xml.parse(self.dir / "out.xml").findall(".//testcase")
        self.assertEqual({case.get("name"): case.find("failure") is None for case in cases},
                         {"all/good.yaml": True, "all/deep/<b>&\"bad.yaml": False,
                          "all/broken.yml": False})
