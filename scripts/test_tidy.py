"""A remembered pass must never hide a fault. Run as: python3 scripts/test_tidy.py"""

import contextlib
import io
import json
import os
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import tidy

GOOD = "inline int* nothing() { return nullptr; }\n"
BAD = "inline int* nothing() { return 0; }\n"
SETTINGS = "Checks: '-*,{}'\nWarningsAsErrors: '*'\n"


class Cache(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.enterContext(mock.patch.dict(os.environ, XDG_CACHE_HOME=str(self.folder / "cache")))

    def lint(self, header, clone="one", check="modernize-use-nullptr", flags=""):
        """Whether a project with this header passes, and whether clang-tidy had to look."""
        root = self.folder / clone
        (root / "build").mkdir(parents=True, exist_ok=True)
        (root / ".clang-tidy").write_text(SETTINGS.format(check))
        (root / "a.h").write_text(header)
        (root / "a.cpp").write_text('#include "a.h"\n')
        entry = {"directory": str(root / "build"), "file": str(root / "a.cpp"),
                 "command": f'/usr/bin/c++ {flags} -o a.o -c "{root}/a.cpp"'}
        (root / "build/compile_commands.json").write_text(json.dumps([entry]))
        tidy.digest.cache_clear()
        with contextlib.redirect_stdout(io.StringIO()) as output:
            passed = tidy.check(root, [root / "a.h"], 1)
        return passed, "1 to check" in output.getvalue()

    def test_clones_share_a_pass(self):
        self.assertEqual(self.lint(GOOD), (True, True))
        self.assertEqual(self.lint(GOOD, clone="c++ two"), (True, False))

    def test_a_fault_in_a_header_fails_every_time(self):
        self.assertEqual(self.lint(BAD.replace("\n", " // NOLINT\n")), (True, True))
        for _ in range(2):
            self.assertEqual(self.lint(BAD, clone="c++ two"), (False, True))

    def test_new_settings_or_flags_are_checked_anew(self):
        header = f"#ifndef HIDE\n{BAD}#endif\n"
        self.assertEqual(self.lint(header, check="modernize-use-override"), (True, True))
        self.assertEqual(self.lint(header, flags="-DHIDE"), (True, True))
        self.assertEqual(self.lint(header), (False, True))

    def test_a_fault_in_any_source_of_a_batch_fails(self):
        self.lint(GOOD)
        root = self.folder / "one"
        sources = [root / "a.cpp", root / "b.cpp"]
        entries = [{"directory": str(root / "build"), "file": str(source),
                    "command": f'/usr/bin/c++ -o {source.stem}.o -c "{source}"'}
                   for source in sources]
        (root / "build/compile_commands.json").write_text(json.dumps(entries))
        for faulty in sources:
            for source in sources:
                value = "0" if source == faulty else "nullptr"
                source.write_text(f"int* {source.stem}() {{ return {value}; }}\n")
            tidy.digest.cache_clear()
            with contextlib.redirect_stdout(io.StringIO()) as output:
                self.assertFalse(tidy.check(root, sources, 1))
            self.assertIn("and 1 more", output.getvalue())
            self.assertIn(f"{faulty.name}:1:", output.getvalue())


if __name__ == "__main__":
    unittest.main()
