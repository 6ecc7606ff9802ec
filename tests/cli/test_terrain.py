"""Elevation files, from their bytes to the height of the ground."""

import struct
import zlib

from support import Case

GRID = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 59\ncellsize 2\nNODATA_value -9\n1 2 3\n4 -9 6\n"


def png(rows, depth, colour=0):
    def chunk(name, data):
        return len(data).to_bytes(4) + name + data + zlib.crc32(name + data).to_bytes(4)
    lines = b"".join(b"\0" + b"".join(value.to_bytes(depth // 8) for value in row) for row in rows)
    header = struct.pack(">IIBB3x", len(rows[0]) // (1 + colour), len(rows), depth, colour)
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(lines))
            + chunk(b"IEND", b""))


def geotiff(rows, degrees, latitude, radius):
    """Floats, on a sphere of the user's own."""
    pixels = struct.pack(f"<{len(rows) * len(rows[0])}f", *sum(rows, []))
    keys = [1, 1, 0, 7, 1024, 0, 1, 2, 2048, 0, 1, 32767, 2050, 0, 1, 32767, 2054, 0, 1, 9102,
            2056, 0, 1, 32767, 2057, 34736, 1, 0, 2058, 34736, 1, 1]
    tags = [(256, "H", [len(rows[0])]), (257, "H", [len(rows)]), (258, "H", [32]), (262, "H", [1]),
            (273, "I", [8]), (279, "I", [len(pixels)]), (339, "H", [3]),
            (33550, "d", [degrees, degrees, 0]), (33922, "d", [0, 0, 0, 10, latitude, 0]),
            (34735, "H", keys), (34736, "d", [radius, radius])]
    body, entries = pixels, b""
    for tag, kind, values in tags:
        data = struct.pack(f"<{len(values)}{kind}", *values)
        if len(data) > 4:
            body, data = body + data, struct.pack("<I", 8 + len(body))
        entries += struct.pack("<HHI4s", tag, {"H": 3, "I": 4, "d": 12}[kind], len(values), data)
    directory = struct.pack("<H", len(tags)) + entries + bytes(4)
    return b"II*\0" + struct.pack("<I", 8 + len(body)) + body + directory


class Terrain(Case):
    def put(self, name, data):
        (self.dir / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return name

    def height(self, ground, x, y):
        self.write("scene.yaml", f"duration: 0\nmodels:\n  ground: {{type: terrain, {ground}}}\n"
                   f"  dot: {{type: sphere, radius: 1e-4, position: [{x}, {y}, 0], "
                   "rest_on: ground}\n")
        return self.ask("run", "scene.yaml")["metrics"]["dot.z"]

    def damage(self, name, data, *flags):
        return self.refusal("inspect", self.put(name, data), *flags)

    def test_a_grid_is_read_however_it_was_saved(self):
        wanted = {"columns": 3, "rows": 2, "min": 1, "max": 6, "missing": 1, "cell": [2, 2]}
        for data in (GRID, GRID.replace("\n", "\r\n"), GRID.upper().replace(" ", "\t"),
                     GRID.encode("utf-16"), GRID.replace("-9", "nan"), GRID.replace("3\n4", "3 4")):
            seen = self.ask("inspect", self.put("a.asc", data))
            self.assertEqual({key: seen[key] for key in wanted}, wanted)

    def test_columns_run_east_rows_south_and_gaps_are_filled(self):
        self.put("a.asc", GRID)
        for x, y, z in (-2, 1, 1), (2, 1, 3), (2, -1, 6), (0, -1, 4):
            self.assertAlmostEqual(self.height("file: a.asc", x, y), z, delta=0.01)
        cropped = "file: a.asc, crop: [1, 0, 2, 2], scale: 2"
        self.assertAlmostEqual(self.height(cropped, 2, -2), 12, delta=0.01)

    def test_millimetres_survive_twenty_kilometres_down(self):
        self.put("a.asc", GRID.replace("1 2 3\n4 -9 6", "-21000.25 " * 6))
        self.assertAlmostEqual(self.height("file: a.asc", 0.3, 0.2), -21000.2499, delta=1e-5)

    def test_an_image_spans_its_heights_from_black_to_white(self):
        images = {"a.png": png([[0, 51], [102, 153]], 8),
                  "b.png": png([[0, 13107], [26214, 39321]], 16),
                  "c.png": png([[0] * 3 + [51] * 3, [102] * 3 + [153] * 3], 8, colour=2),
                  "d.pgm": b"P5 2 2 65535\n" + struct.pack(">4H", 0, 13107, 26214, 39321)}
        for name, data in images.items():
            ground = f"file: {self.put(name, data)}, cell: [2, 4], heights: [10, 15]"
            self.assertAlmostEqual(self.height(ground, -1, -2), 12, delta=0.01, msg=name)
            self.assertIsNone(self.ask("inspect", name)["cell"])

    def test_degrees_become_metres_on_any_planet(self):
        self.put("a.tif", geotiff([[1, 2], [3, float("nan")]], 0.001, 60.001, 3e6))
        self.put("a.asc", GRID.replace("cellsize 2", "cellsize 0.001").replace("59", "59.999"))
        for seen in (self.ask("inspect", "a.tif"),
                     self.ask("inspect", "a.asc", "--set", "planet_radius=3e6")):
            self.assertAlmostEqual(seen["cell"][0], 26.18, delta=0.01)
            self.assertAlmostEqual(seen["cell"][1], 52.36, delta=0.01)
            self.assertEqual(seen["missing"], 1)

    def test_no_other_file_is_opened(self):
        self.put("a.png", png([[0, 1], [2, 3]], 8))
        self.put("a.pgw", "5\n0\n0\n-5\n0\n0\n")
        self.put("a.png.aux.xml",
                 "<PAMDataset><GeoTransform>0,5,0,0,0,-5</GeoTransform></PAMDataset>")
        self.assertIsNone(self.ask("inspect", "a.png")["cell"])
        virtual = ('<VRTDataset rasterXSize="2" rasterYSize="2">'
                   '<VRTRasterBand dataType="Byte" band="1"><SimpleSource>'
                   '<SourceFilename relativeToVRT="1">a.png</SourceFilename>'
                   '</SimpleSource></VRTRasterBand></VRTDataset>')
        self.assertIn("not a sound GeoTIFF", self.damage("b.tif", virtual))

    def test_damage_is_named(self):
        self.assertIn("a.asc:7:3: expected 2 rows of 3 heights, but found '2;5'",
                      self.damage("a.asc", GRID.replace("1 2", "1 2;5")))
        self.assertIn("a.asc:8:5: expected 2 rows of 3 heights, but the file is cut off",
                      self.damage("a.asc", GRID[:-3]))
        self.assertIn("a.asc:9:1: there are more", self.damage("a.asc", GRID + "7\n"))
        self.assertIn("Did you mean 'cellsize'",
                      self.damage("a.asc", GRID.replace("cellsize", "celsize")))
        self.assertIn("give a 'crop'",
                      self.damage("a.asc", GRID.replace("ncols 3", "ncols 900000000")))
        self.assertIn("crop reaches beyond",
                      self.damage("a.asc", GRID, "--set", "crop=[2, 0, 2, 2]"))
        self.assertIn("in colour", self.damage("a.png", png([[9, 0, 0] * 2] * 2, 8, colour=2)))
        noisy = png([[row * column % 251 for column in range(64)] for row in range(64)], 8)
        self.assertIn("cut off", self.damage("a.png", noisy[:len(noisy) // 2]))
        self.assertIn("empty", self.damage("a.tif", ""))
