"""Elevation files, from their bytes to the height of the ground."""

import math
import struct
import zlib

from support import Case

SLOPE = [[100, 200], [300, 400]]
FLOATS = "SAMPLE_TYPE = PC_REAL\nSAMPLE_BITS = 32"
GRID = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 59\ncellsize 2\nNODATA_value -9\n1 2 3\n4 -9 6\n"


def png(rows, depth, colour=0, chunks=()):
    def chunk(name, data):
        return len(data).to_bytes(4) + name + data + zlib.crc32(name + data).to_bytes(4)

    def line(row):
        bits = "".join(f"{value:0{depth}b}" for value in row)
        return b"\0" + int(bits, 2).to_bytes(len(bits) // 8)
    channels = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}[colour]
    header = struct.pack(">IIBB3x", len(rows[0]) // channels, len(rows), depth, colour)
    parts = [(b"IHDR", header), *chunks, (b"IDAT", zlib.compress(b"".join(map(line, rows)))),
             (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(*part) for part in parts)


def tiff(rows, tags, kind="f", mask=None):
    """One strip of floats or doubles. `tags` maps a number to a text, or a kind and values."""
    body = bytearray(b"II*\0" + bytes(4))

    def store(data):
        body.extend(data + bytes(len(data) % 2))
        return len(body) - len(data) - len(data) % 2

    def directory(pixels, more, following=0):
        entries = b""
        own = {256: ("H", [len(rows[0])]), 257: ("H", [len(rows)]), 273: ("I", [store(pixels)]),
               279: ("I", [len(pixels)])}
        for tag, value in sorted((own | more).items()):
            code, values = ("B", value.encode() + b"\0") if isinstance(value, str) else value
            data = struct.pack(f"<{len(values)}{code}", *values)
            entries += struct.pack("<HHI4s", tag, {"B": 2, "H": 3, "I": 4, "d": 12}[code],
                                   len(values),
                                   data if len(data) <= 4 else struct.pack("<I", store(data)))
        return store(struct.pack("<H", len(entries) // 12) + entries + struct.pack("<I", following))

    masked = directory(mask, {254: ("I", [4]), 258: ("H", [1]), 262: ("H", [4])}) if mask else 0
    pixels = struct.pack(f"<{len(rows) * len(rows[0])}{kind}", *sum(rows, []))
    floats = {258: ("H", [8 * struct.calcsize(kind)]), 262: ("H", [1]), 339: ("H", [3])}
    body[4:8] = struct.pack("<I", directory(pixels, floats | tags, masked))
    return bytes(body)


def geotiff(rows, degrees, latitude, radius):
    """On a sphere of the user's own."""
    keys = [1, 1, 0, 7, 1024, 0, 1, 2, 2048, 0, 1, 32767, 2050, 0, 1, 32767, 2054, 0, 1, 9102,
            2056, 0, 1, 32767, 2057, 34736, 1, 0, 2058, 34736, 1, 1]
    return tiff(rows, {33550: ("d", [degrees, degrees, 0]), 34735: ("H", keys),
                       33922: ("d", [0, 0, 0, 10, latitude, 0]), 34736: ("d", [radius, radius])})


def projected(epsg=32633, corner=(5e5, 5e6), unit=None):
    """Tags for cells of 10 units, by default in a zone of UTM."""
    tags = {33550: ("d", [10, 10, 0]), 33922: ("d", [0, 0, 0, *corner, 0]),
            34735: ("H", [1, 1, 0, 2, 1024, 0, 1, 1, 3072, 0, 1, epsg])}
    item = f'<Item name="UNITTYPE" sample="0" role="unittype">{unit}</Item>'
    return tags | ({42112: f"<GDALMetadata>{item}</GDALMetadata>"} if unit else {})


def pds(samples, image, pointer="2049 <BYTES>", projection="EQUIRECTANGULAR", centre=60, east=0):
    """Two rows of two cells of 2 m, at 60° N on a sphere."""
    label = f"""PDS_VERSION_ID = PDS3
RECORD_TYPE = UNDEFINED
^IMAGE = {pointer}
TARGET_NAME = MARS
OBJECT = IMAGE_MAP_PROJECTION
  MAP_PROJECTION_TYPE = "{projection}"
  A_AXIS_RADIUS = 3000 <KM>
  C_AXIS_RADIUS = 3000 <KM>
  CENTER_LATITUDE = {centre} <DEG>
  CENTER_LONGITUDE = 0 <DEG>
  MAP_SCALE = 2 <METERS/PIXEL>
  LINE_PROJECTION_OFFSET = 1570796.5 <PIXEL>
  SAMPLE_PROJECTION_OFFSET = {-east / 2} <PIXEL>
END_OBJECT = IMAGE_MAP_PROJECTION
OBJECT = IMAGE
  LINES = 2
  LINE_SAMPLES = 2
  {image}
END_OBJECT = IMAGE
END
"""
    return label.replace("\n", "\r\n").encode().ljust(2048) + samples


def usgs_dem(columns):
    """In feet, on cells of 30 m in a zone of UTM. Each column runs from the south."""
    def reals(*values):
        return "".join(f"{value:24.15E}".replace("E", "D") for value in values)

    def whole(*values):
        return "".join(f"{value:6}" for value in values)
    west, south = 499980, 4999980
    east, north = west + 30 * (len(columns) - 1), south + 30 * (len(columns[0]) - 1)
    records = ["A TEST".ljust(144) + whole(1, 1, 1, 10) + reals(*[0] * 15) + whole(2, 1, 4)
               + reals(west, south, west, north, east, north, east, south, 0, 100, 0) + whole(0)
               + f"{30:12.6E}{30:12.6E}{1:12.6E}" + whole(1, len(columns))]
    records += [whole(1, i + 1, len(column), 1) + reals(west + 30 * i, south, 0, 0, 100)
                + whole(*column) for i, column in enumerate(columns)]
    return "".join(record.ljust(1024) for record in records)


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

    def assertHolds(self, name, data, *flags, **wanted):
        """Returns the warnings."""
        seen = self.ask("inspect", self.put(name, data), *flags)
        for key, value in wanted.items():
            for a, b in zip(seen[key], value) if key == "cell" else [(seen[key], value)]:
                self.assertAlmostEqual(a, b, delta=2e-3 if key == "cell" else 1e-4, msg=key)
        return self.call("inspect", name, *flags).stderr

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

    def test_heights_are_converted_from_their_unit(self):
        for unit, metres in (("metre", 1), ("Meters", 1), ("ft", 0.3048), ("feet", 0.3048),
                             ("US survey foot", 1200 / 3937), ("cm", 0.01), ("km", 1000)):
            with self.subTest(unit):
                self.assertHolds("a.tif", tiff(SLOPE, projected(unit=unit)), max=400 * metres)
        warm = tiff(SLOPE, projected(unit="degC"))
        self.assertSays(self.damage("a.tif", warm), "a.tif", "'degC'", "height_unit")
        self.assertHolds("a.tif", warm, "--set", "height_unit=2", max=800)
        self.assertHolds("a.asc", GRID, "--set", "height_unit=2", max=12)

    def test_cells_in_feet_cast_doubt_on_heights_with_no_unit(self):
        california = 2227, (6e6, 2e6)
        doubtful = tiff(SLOPE, projected(*california))
        self.assertIn("a.tif: its cells are in 'US survey foot'",
                      self.assertHolds("a.tif", doubtful, max=400, cell=[3.048, 3.048]))
        self.assertEqual("", self.assertHolds("a.tif", doubtful, "--set", "height_unit=1", max=400))
        self.assertEqual("", self.assertHolds("a.tif", tiff(SLOPE, projected(*california, "m"))))

    def test_a_projections_scale_is_corrected(self):
        # Mercator's sphere has the equator's radius; the ellipsoid's two at 60° are greater.
        self.assertHolds("a.tif", tiff(SLOPE, projected(3857, (0, 8399748))), cell=[5.0126, 5.0042])
        self.assertHolds("a.tif", tiff(SLOPE, projected()), cell=[10, 10])
        flat = bytes(16)
        self.assertHolds("a.img", pds(flat, FLOATS, centre=0), cell=[1, 2])
        sheared = pds(flat, FLOATS, projection="SINUSOIDAL", east=1.5e6)
        self.assertIn("shears the cells by 41°", self.assertHolds("a.img", sheared))

    def test_every_way_to_mark_a_gap_is_honoured(self):
        files = {
            "default.asc": GRID.replace("NODATA_value -9\n", "").replace("-9", "-9999"),
            "double.tif": tiff([[1, 2], [-9999.9, 6]], projected() | {42113: "-9999.9"}, "d"),
            "single.tif": tiff([[1, 2], [-9999.9, 6]], projected() | {42113: "-9999.9"}),
            "mask.tif": tiff([[1, 2], [0, 6]], projected(), mask=b"\xc0\x40"),
            "alpha.png": png([[1, 255, 2, 9], [0, 0, 6, 255]], 8, 4),
            "red.png": png([[1, 1, 1, 255] * 2, [255, 0, 0, 0, 6, 6, 6, 255]], 8, 6),
            "key.png": png([[1, 1, 1] * 2, [6, 0, 99, 6, 6, 6]], 8, 2,
                           [(b"tRNS", struct.pack(">3H", 6, 0, 99))]),
            "palette.png": png([[0, 0], [1, 2]], 8, 3, [(b"PLTE", b"\1\1\1\xff\0\0\6\6\6"),
                                                        (b"tRNS", b"\xff\0\xff")])}
        for name, data in files.items():
            with self.subTest(name):
                self.assertHolds(name, data, missing=1, min=1, max=6)
        self.assertHolds("a.asc", GRID.replace("1 2", "-9999 2"), min=-9999)

    def test_white_is_the_images_own(self):
        images = {"a.pgm": b"P5\n# 7 7 7\n2 2\n1000\n" + struct.pack(">4H", 0, 200, 400, 600),
                  "b.pgm": b"P5 2 2 100\n" + bytes([0, 20, 40, 60]),
                  "c.png": png([[0, 3], [6, 9]], 4),
                  "d.png": png([[0] * 6, [101, 103, 102, 153, 152, 154]], 8, colour=2)}
        for name, data in images.items():
            ground = f"file: {self.put(name, data)}, cell: [2, 4], heights: [10, 15]"
            self.assertAlmostEqual(self.height(ground, -1, -2), 12, delta=0.01, msg=name)

    def test_millimetres_survive_a_planets_radius(self):
        rows = [[3396190.001, 3396190.001], [3396190.001, 3396190.013]]
        text = "ncols 2 nrows 2 cellsize 10 " + " ".join(map(str, sum(rows, [])))
        for name, data in ("a.tif", tiff(rows, projected(), "d")), ("a.asc", text):
            self.assertHolds(name, data, min=3396190.001, max=3396190.013)
            self.assertAlmostEqual(self.height(f"file: {name}", 5, -5), 3396190.0131, delta=1e-4)

    def test_pds_images_are_read(self):
        gap = b"\xfb\xff\x7f\xff"
        self.assertHolds("a.IMG", pds(struct.pack("<3f", -4500.5, -4500, -4499) + gap, FLOATS),
                         min=-4500.5, max=-4499, missing=1, cell=[2, 2])
        radii = ("SAMPLE_TYPE = MSB_INTEGER\nSAMPLE_BITS = 16\nUNIT = KILOMETER\n"
                 "SCALING_FACTOR = 0.00001\nOFFSET = 1737.4")
        self.assertHolds("b.img", pds(struct.pack(">4h", -1, 0, 1, 3), radii),
                         min=1737399.99, max=1737400.03)
        self.assertIn("cut off", self.damage("c.img", pds(bytes(7), FLOATS)))
        wide = "SAMPLE_TYPE = LSB_INTEGER\nSAMPLE_BITS = 32"
        self.assertIn("wider than 16 bits", self.damage("d.img", pds(bytes(16), wide)))

    def test_srtm_tiles_and_usgs_dems_are_read(self):
        tile = struct.pack(">3h", -32768, -5, 4808).ljust(2 * 1201**2, b"\0")
        second = math.radians(3 / 3600) * 6378137
        self.assertHolds("N59E006.hgt", tile, min=-5, max=4808, missing=1,
                         cell=[second * math.cos(math.radians(59.5)), second])
        self.assertIn("needs its own name", self.damage("alps.hgt", tile))
        self.assertHolds("a.dem", usgs_dem([[10, 20], [30, 40], [-32767, 100]]),
                         columns=3, rows=2, min=3.048, max=30.48, missing=1, cell=[30, 30])

    def test_a_pds_label_opens_no_other_file(self):
        self.put("a.prj", 'GEOGCS["G",DATUM["D",SPHEROID["S",1000,0]],PRIMEM["P",0],'
                          'UNIT["Degree",0.0174532925199433]]')
        self.assertHolds("a.img", pds(bytes(16), FLOATS), cell=[2, 2])
        for pointer in '"a.img"', '("a.img", 2049 <BYTES>)':
            self.assertIn("in another file", self.damage("b.img", pds(b"", FLOATS, pointer)))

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
