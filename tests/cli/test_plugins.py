"""Loading plugins, and what the host says when they go wrong."""

import json

import jsonschema
import yaml

from support import SCENES, WAVE, Case, library


class Loading(Case):
    def test_each_refusal_says_what_differs_and_what_to_do(self):
        for name, phrases in {
            "other_interface": ["interface 999", "Rebuild"],
            "other_precision": ["32-bit", "64-bit", "Rebuild"],
            "missing_symbol": ["never_defined", "Link"],
            "no_entry": ["wriggle_register", "WRIGGLE_PLUGIN"],
            "name_taken": ["'serpenoid' is taken", "controllers.so", "rename"],
        }.items():
            with self.subTest(name):
                said = self.refusal("plugins", "--plugin", library(name))
                self.assertSays(said, f"{name}.so", *phrases)

    def test_the_path_finds_plugins_and_an_unknown_type_lists_the_places(self):
        path = {"WRIGGLE_PLUGIN_PATH": f"/nowhere::{library('faulty')}"}
        self.assertEqual(self.ask("plugins", "faulty", env=path)["plugins"][0]["kind"],
                         "controller")
        scene = self.write("a.yaml", WAVE.replace("serpenoid", "fualty"))
        self.assertSays(self.refusal("run", scene, env=path), "faulty", str(library("faulty")))


class Faults(Case):
    def faulty(self, command, fault, *more, status):
        scene = WAVE.replace("serpenoid", f"faulty, fault: {fault}") + "expect: {time: {min: 2}}"
        done = self.call(command, self.write("a.yaml", scene), "--plugin", library("faulty"),
                         *more, status=status)
        return done.stdout + done.stderr

    def test_a_plugin_that_throws_or_writes_nan_is_named_with_the_time(self):
        self.assertSays(self.faulty("run", "throws", status=3), "faulty", "0.5 s", "cheese")
        self.assertSays(self.faulty("run", "nan", status=3), "faulty", "0.5 s", "snake.target.1")

    def test_determinism_finds_hidden_state(self):
        for fault, phrase in ("unlisted_state", "restore"), ("global", "second run"):
            self.faulty("check", fault, status=0)
            self.assertIn(phrase, self.faulty("check", fault, "--determinism", status=1))


class Description(Case):
    def test_help_explains_parameters_channels_and_metrics(self):
        self.assertSays(self.call("plugins", "planar_snake").stdout,
                        "link_length", "0.14", "angle.", "target.", "distance")

    def test_the_schema_takes_every_shipped_scene_and_no_misspelt_key(self):
        schema = json.loads(self.call("plugins", "--schema").stdout)
        validator = jsonschema.validators.validator_for(schema)(schema)
        validator.check_schema(schema)
        for scene in SCENES.glob("*/*.yaml"):
            with self.subTest(scene.name):
                validator.validate(yaml.safe_load(scene.read_text()))
        self.assertFalse(validator.is_valid(yaml.safe_load(WAVE.replace("serpenoid", "cpg, x: 1"))))
