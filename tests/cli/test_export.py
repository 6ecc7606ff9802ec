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
meshes = {thing.name: [list(thing.matrix_world @ vertex.co)
                       for vertex in thing.evaluated_get(graph).data.vertices]
          for thing in bpy.data.objects if thing.type == "MESH"}
armatures = {thing.name: {bone.name: list(thing.matrix_world @ bone.head)
                          for bone in thing.pose.bones}
             for thing in bpy.data.objects if thing.type == "ARMATURE"}
json.dump({"meshes": meshes, "armatures": armatures}, open("seen.json", "w"))
"""
WALKER = "{duration: 3, models: {person: {type: humanoid, walk: {distance: 1}}}}"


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

    def place(self, name):
        """Of a node at the last frame, in the axes of the scene."""
        nodes = self.json["nodes"]
        node, point = [each["name"] for each in nodes].index(name), numpy.zeros(3)
        while nodes[node]["name"] != name.split(".")[0]:
            turn = self.last(nodes[node], "rotation", [0, 0, 0, 1])
            twice = 2 * numpy.cross(turn[:3], point)
            point = point + turn[3] * twice + numpy.cross(turn[:3], twice)
            point = point + self.last(nodes[node], "translation", [0, 0, 0])
            node = next(i for i, each in enumerate(nodes) if node in each.get("children", []))
        return point

    def last(self, node, path, default):
        track = self.track(node["name"], path)
        return node.get(path, default) if track is None else track[-1]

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

    def test_a_person_is_one_armature_that_can_come_back_as_a_character(self):
        self.call("export", self.write("a.yaml", WALKER), "--out", "a.glb")
        first = Glb(self.dir / "a.glb")
        self.assertEqual(len(first.json["skins"]), 1)
        self.assertAlmostEqual(first.place("person.left_foot")[0], 1, delta=0.002)
        self.assertAlmostEqual(first.place("person.left_foot")[2], 0.08, delta=0.002)
        self.call("export", "a.yaml", "--set", "models.person.character=a.glb", "--out", "b.glb")
        second = Glb(self.dir / "b.glb")
        for bone in "left_foot", "right_hand", "head":
            numpy.testing.assert_allclose(second.place("person." + bone),
                                          first.place("person." + bone), atol=0.005)

    def test_a_hydrostat_has_a_chain_of_bones(self):
        scene = self.write("a.yaml", "{duration: 0.2, models: {arm: {type: hydrostat}}}")
        self.call("export", scene, "--out", "a.glb")
        glb = Glb(self.dir / "a.glb")
        bones = glb.json["skins"][0]["joints"]
        self.assertGreater(len(bones), 5)
        for bone, following in zip(bones, bones[1:]):
            self.assertEqual(glb.json["nodes"][bone]["children"], [following])

    @unittest.skipUnless(shutil.which("blender"), "Blender is not installed")
    def test_blender_has_one_armature_with_the_bones_where_they_were(self):
        self.call("export", self.write("a.yaml", WALKER), "--out", "a.glb", "--fps", 24)
        armatures = self.in_blender(3)["armatures"]
        self.assertEqual(list(armatures), ["person"])
        glb = Glb(self.dir / "a.glb")
        for bone, place in armatures["person"].items():
            numpy.testing.assert_allclose(place, glb.place(bone), atol=1e-4)

    def in_blender(self, time):
        script = self.write("look.py", IN_BLENDER)
        self.call("-b", "--python-exit-code", 1, "-P", script, "--", time,
                  program="blender", env={"PATH": "/usr/bin", "PWD": str(self.dir)})
        return json.loads(self.read("seen.json"))

    def test_an_unknown_format_is_refused(self):
        self.assertIn(".glb", self.refusal("export", self.write("a.yaml", WAVE), "--out", "a.fbx"))

    @unittest.skipUnless(shutil.which("blender"), "Blender is not installed")
    def test_blender_has_the_bodies_where_they_were(self):
        scene = [SCENES / "snake/undulation.yaml", "--set", "duration=2"]
        self.call("export", *scene, "--out", "a.glb", "--fps", 24)
        seen = self.in_blender(2)["meshes"]
        boxes = [numpy.array(seen[f"snake.{i}"]) for i in range(8)]
        centre = numpy.mean([(box.min(0) + box.max(0)) / 2 for box in boxes], 0)
        metrics = self.ask("run", *scene)["metrics"]
        numpy.testing.assert_allclose(centre, [metrics[f"snake.{axis}"] for axis in "xyz"],
                                      atol=1e-3)
