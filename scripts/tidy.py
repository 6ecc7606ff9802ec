"""Runs clang-tidy in parallel, and remembers what has passed.

A pass is an empty file in $XDG_CACHE_HOME/wriggle/tidy. Its name is a hash of all that could change
the verdict: the tool, its settings, the compile command and every file that the source includes.
The checkout's own path is left out, so clones share their passes.
"""

import contextlib
import functools
import hashlib
import json
import os
import re
import subprocess
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

# The compiler's warnings are the build's business, and GCC has options that clang does not.
# Most of the time goes to the libraries' templates. Parsing only those that are used halves it.
TIDY = ["clang-tidy-19", "--quiet", "--extra-arg=-w", "--extra-arg=-Wno-unknown-warning-option",
        "--extra-arg=-fdelayed-template-parsing"]
UNUSED_FOR = 30 * 24 * 3600  # Seconds after which a pass is forgotten.


@dataclass
class Unit:
    """A source file, with each way in which it is compiled and all that it reads."""

    source: Path
    commands: list[str] = field(default_factory=list)
    inputs: set[Path] = field(default_factory=set)  # Empty if it does not preprocess.


def read_units(database: Path, jobs: int) -> list[Unit]:
    units: dict[Path, Unit] = {}
    for entry in json.loads(database.read_text()):
        source = Path(entry["directory"], entry["file"]).resolve()
        units.setdefault(source, Unit(source)).commands.append(entry["command"])

    scan = ["clang-scan-deps-19", f"--compilation-database={database}", "-j", str(jobs)]
    rules = subprocess.run(scan, stdout=subprocess.PIPE, text=True).stdout
    resolve = functools.cache(lambda name: Path(re.sub(r"\\(.)", r"\1", name)).resolve())
    for rule in rules.replace("\\\n", " ").splitlines():
        # Make's syntax: "object: source header...", with spaces in names escaped.
        inputs = [resolve(name) for name in re.findall(r"(?:\\.|\S)+", rule.partition(": ")[2])]
        if inputs and inputs[0] in units:
            units[inputs[0]].inputs.update(inputs)
    return list(units.values())


@functools.cache
def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def key(unit: Unit, root: Path, tool: Iterable[str]) -> str:
    settings = {folder / ".clang-tidy" for folder in unit.source.parents
                if folder.is_relative_to(root) and (folder / ".clang-tidy").exists()}
    facts = [*tool, *unit.commands, *(f"{path} {digest(path)}" for path in unit.inputs | settings)]
    portable = sorted(fact.replace(str(root), "") for fact in facts)
    return hashlib.sha256("\n".join(portable).encode()).hexdigest()


def open_cache() -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "wriggle", "tidy")
    cache.mkdir(parents=True, exist_ok=True)
    for stamp in cache.iterdir():
        with contextlib.suppress(FileNotFoundError):  # Another run may be pruning too.
            if time.time() - stamp.stat().st_mtime > UNUSED_FOR:
                stamp.unlink()
    return cache


def batches_of(units: Iterable[Unit], root: Path) -> list[list[Unit]]:
    """Most of the time goes to headers, so sources of one folder and one command are read as one.

    Tests and benchmarks may reuse a file's own names, and Highway's kernels include themselves.
    """
    batches: dict[tuple[Path, str], list[Unit]] = {}
    for unit in units:
        alone = (unit.source.relative_to(root).parts[0] in ("tests", "bench")
                 or len(unit.commands) > 1
                 or any(path.name == "foreach_target.h" for path in unit.inputs))
        flags = unit.commands[0].partition(" -o ")[0]
        batches.setdefault((unit.source if alone else unit.source.parent, flags), []).append(unit)
    # The heaviest go first, so that no core is left waiting for one at the end.
    return sorted(batches.values(), key=lambda batch: -sum(len(unit.inputs) for unit in batch))


def check(root: Path, files: Sequence[Path], jobs: int) -> bool:
    """Checks each compiled source that is one of `files` or includes one. True if all pass."""
    build = root / "build"
    units = [unit for unit in read_units(build / "compile_commands.json", jobs)
             if not unit.source.is_relative_to(build)
             and not (unit.inputs | {unit.source}).isdisjoint(files)]
    for path in sorted(set(files).difference(*(unit.inputs | {unit.source} for unit in units))):
        print(f"clang-tidy: skipping {path.relative_to(root)}, which this build does not compile")

    version = subprocess.run([TIDY[0], "--version"], capture_output=True, text=True).stdout
    tool = [digest(Path(__file__)), *re.findall(r"version \S+", version)]
    cache = open_cache()
    stamps = {unit.source: cache / key(unit, root, tool) for unit in units}
    known = [unit for unit in units if unit.inputs and stamps[unit.source].exists()]
    for unit in known:
        stamps[unit.source].touch()
    pending = [unit for unit in units if unit not in known]
    print(f"clang-tidy: {len(pending)} to check, {len(known)} passed before", flush=True)

    def passes(batch: list[Unit]) -> bool:
        start = time.time()
        headers = f"--header-filter=^{re.escape(str(root))}/"
        others = [f"--extra-arg=-include{unit.source}" for unit in batch[1:]]
        result = subprocess.run([*TIDY, headers, *others, f"-p={build}", str(batch[0].source)],
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        passed = result.returncode == 0
        for unit in batch:
            # What was edited in the meantime is not what was hashed.
            if passed and all(digest(path) == digest.__wrapped__(path) for path in unit.inputs):
                stamps[unit.source].touch()
        more = f" and {len(others)} more" if others else ""
        verdict = "" if passed else f" FAILED\n{result.stdout}"
        print(f"{time.time() - start:5.1f} s  {batch[0].source.relative_to(root)}{more}{verdict}\n",
              end="", flush=True)
        return passed

    with ThreadPoolExecutor(jobs) as pool:
        return all(list(pool.map(passes, batches_of(pending, root))))
