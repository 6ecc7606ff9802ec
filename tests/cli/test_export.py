"""`export` to BVH and glTF, read back here and, where it is installed, by Blender."""

import json
import os
import shutil
import struct
import unittest

import numpy
from support import SCENES, WAVE, Case

IN_BLENDER = """
import json, sys, bpy, numpy
numpy.bool = bool  # Debian 12's importer still uses this name.
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath="a.glb")
bpy.context.scene.frame_set(round(float(sys.argv[-1]) * bpy.context.scene.render.fps))
graph = bpy.context.evaluated_depsgraph_get()
json.dump({thing.name: [list(thing.matrix_world @ vertex.co)
                        for vertex in thing.evaluated_get(graph).data.vertices]
           for thing in bpy.data.objects if thing.type == "MESH"}, open("seen.json", "w"))
"""


class Glb:
    def __init__(self, file):
        data = file.read_bytes()
        length = struct.unpack_from("<I", data, 12)[0]
        self.json, self.binary = json.loads(data[20:20 + length]), data[28 + length:]

    def floats(self, accessor):
        accessor = self.json["accessors"][accessor]
        view = self.json["bufferViews"][accessor["bufferView"]]
        values = numpy.frombuffer(self.binary, "<f4", view["byteLength"] // 4,
                                  view.get("byteOffset", 0))
        return values.reshape(accessor["count"], -1)

    def track(self, name, path):
        animation = self.json["animations"][0]
        for channel in animation["channels"]:
            target = channel["target"]
            if (self.json["nodes"][target["node"]]["name"], target["path"]) == (name, path):
                return self.floats(animation["samplers"][channel["sampler"]]["output"])


class Skeleton(Case):
    def test_it_needs_no_viewer_and_takes_either_letter_case(self):
        for name in "a.bvh", "B.BVH":
            self.call("export", self.write("a.yaml", WAVE), "--out", name, "--fps", 12)
            self.assertEqual(self.ask("inspect", name)["frames"], 25)


@unittest.skipIf(os.environ.get("WRIGGLE_VIEWER") == "OFF", "built without the viewer")
class Export(Case):
    def test_a_scene_and_its_recording_give_the_places_of_the_run(self):
        metrics = self.ask("run", self.write("a.yaml", WAVE), "--record", "a.rec")["metrics"]
        for source in "a.yaml", "a.rec":
            result = self.ask("export", source, "--out", "a.glb", "--fps", 12)
            self.assertEqual(result["frames"], 25)
            glb = Glb(self.dir / "a.glb")
            centre = numpy.mean([glb.track(f"snake.{i}", "translation")[-1] for i in range(8)], 0)
            numpy.testing.assert_allclose(centre[:2], [metrics["snake.x"], metrics["snake.y"]],
                                          atol=1e-5)

    def test_a_spinning_body_never_turns_the_long_way(self):
        ball = "models.ball={type: sphere, mass: 1, rest_on: ground, velocity: [3, 2, 0]}"
        self.call("export", self.write("a.yaml", "models: {ground: {type: plane}}"), "--set", ball,
                  "--out", "a.glb")
        glb = Glb(self.dir / "a.glb")
        turns = glb.track(glb.json["nodes"][2]["name"], "rotation")
        self.assertLess(turns[:, 3].min(), -0.5)
        self.assertGreater((turns[1:] * turns[:-1]).sum(1).min(), 0)

    def test_an_unknown_format_is_refused(self):
        self.assertIn(".glb", self.refusal("export", self.write("a.yaml", WAVE), "--out", "a.fbx"))

    @unittest.skipUnless(shutil.which("blender"), "Blender is not installed")
    def test_blender_has_the_bodies_where_they_were(self):
        scene = [SCENES / "snake/undulation.yaml", "--set", "duration=2"]
        self.call("export", *scene, "--out", "a.glb", "--fps", 24)
        self.call("-b", "--python-exit-code", 1, "-P", self.write("look.py", IN_BLENDER), "--", 2,
                  program="blender", env={"PATH": "/usr/bin", "PWD": str(self.dir)})
        seen = json.loads(self.read("seen.json"))
        boxes = [numpy.array(seen[f"snake.{i}"]) for i in range(8)]
        centre = numpy.mean([(box.min(0) + box.max(0)) / 2 for box in boxes], 0)
        metrics = self.ask("run", *scene)["metrics"]
        numpy.testing.assert_allclose(centre, [metrics[f"snake.{axis}"] for axis in "xyz"],
                                      atol=1e-3)
