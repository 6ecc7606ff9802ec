"""The manual is true: its examples run, its links lead somewhere, its reference is current.

A code block marked `file=NAME` is saved under that name, and one marked `run` is run by bash.
"""

import os
import re
import sys

from support import BUILD, PROGRAM, ROOT, SCENES, Case

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```\w+ (?:file=(\S+)|run)\n(.*?)^```", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)")


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


class Manual(Case):
    def test_examples_run(self):
        pages = [page for page in PAGES if BLOCK.search(page.read_text())]
        self.assertTrue(pages)
        env = {"PATH": f"{PROGRAM.parent}:{os.environ['PATH']}", "CMAKE_PREFIX_PATH": str(BUILD)}
        for page in pages:
            with self.subTest(page.name):
                self.setUp()
                (self.dir / "scenes").symlink_to(SCENES)
                for name, text in BLOCK.findall(page.read_text()):
                    if name:
                        self.write(name, text)
                    else:
                        self.call("-euo", "pipefail", "-c", text, program="bash", env=env)

    def test_links_lead_somewhere_and_the_readme_lists_every_page(self):
        for page in PAGES:
            for name, anchor in LINK.findall(page.read_text()):
                target = page.parent / name if name else page
                self.assertTrue(target.exists(), f"{page.name}: {name}")
                if anchor:
                    self.assertIn(anchor, anchors_of(target), f"{page.name}: {name}")
        for page in PAGES[1:]:
            self.assertIn(f"(docs/{page.name})", PAGES[0].read_text())

    def test_the_reference_is_current(self):
        self.call(ROOT / "scripts/write-reference", PROGRAM, self.dir, program=sys.executable)
        written, kept = ({path.name: path.read_text() for path in folder.iterdir()}
                         for folder in (self.dir, ROOT / "docs/reference"))
        self.assertTrue(written == kept, "docs/reference is stale: run scripts/write-reference")
