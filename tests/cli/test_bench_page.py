"""How the benchmarks' results get into the manual."""

import runpy
import unittest
from pathlib import Path

MEASURE = runpy.run_path(str(Path(__file__).resolve().parents[2] / "bench/measure.py"))
blocks_of, with_results = MEASURE["blocks_of"], MEASURE["with_results"]

PAGE = """Before.
<!-- losses -->
<!-- end -->
<!-- slow -->
| Old | **0.5×** |
<!-- end -->
Between.
<!-- fast -->
<!-- end -->
"""


class BenchPage(unittest.TestCase):
    def test_a_result_replaces_its_own_block_alone(self):
        result = r"| A \1 | **12×** |"
        page = with_results(PAGE, {"fast": result})
        self.assertEqual(blocks_of(page)["fast"], result)
        self.assertEqual(blocks_of(page)["slow"], "| Old | **0.5×** |")
        self.assertRegex(page, r"(?s)^Before\..*Between\.")
        self.assertEqual(with_results(page, {}), page)

    def test_losses_are_the_ratios_to_a_peer_below_one(self):
        page = with_results(PAGE, {"fast": "| Won | **1.01×** |\n| No peer | 0.2× |"})
        self.assertEqual(blocks_of(page)["losses"], "- Old: see [`slow`](#slow).")
        self.assertEqual(blocks_of(with_results(page, {"slow": ""}))["losses"], "None.")

    def test_the_manual_has_a_block_for_each_benchmark(self):
        self.assertEqual(set(blocks_of(MEASURE["PAGE"].read_text("utf-8"))),
                         {"machine", "losses", *MEASURE["commands"]()})
