"""Runs benchmarks that bench/run has built, and writes what they print into the manual.

The page holds each result between `<!-- NAME -->` and `<!-- end -->`; the rest of it is prose.
"""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/performance.md"
BLOCK = re.compile(r"(<!-- (?P<name>\w+) -->\n)(?P<text>.*?)(<!-- end -->)", re.DOTALL)
RATIO = re.compile(r"^\| (?P<what>[^|]+) \| \*\*(?P<ratio>[\d.]+)×\*\*", re.MULTILINE)


def commands() -> dict[str, list[str]]:
    """Each benchmark's command, which is empty if its data is not here."""
    own = ("lanes", "engines", "snake", "contact_snake", "assembly", "rover", "hydrostat",
           "muscle", "soft", "mpc", "mjcf", "cluster", "traverses", "ars", "harder_tasks", "mlp",
           "rocks", "picking")
    arm = [os.environ.get(name, "") for name in ("WRIGGLE_ARM_PROBLEMS", "WRIGGLE_ARM_URDF")]
    return {
        **{name: ["build/bin/wriggle_bench", name] for name in own},
        "arm": ["build/bench/bench_planning", *arm, "checks", "planning"] if all(arm) else [],
        "humanoid": ["build/bench/bench_humanoid", "reaches", "7"],
        "contacts": [sys.executable, "-B", "bench/contacts.py"],
        "python": [sys.executable, "-B", "bench/from_python.py"],
    }


def output_of(command: list[str]) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE,
                          encoding="utf-8").stdout.strip()


def machine() -> str:
    facts = Path("/proc/cpuinfo").read_text()
    model = re.search(r"model name\s*: (.*)", facts)
    simd = " with AVX-512" if "avx512f" in facts else " with AVX2" if "avx2" in facts else ""
    return (f"Measured on {len(os.sched_getaffinity(0))} cores of "
            f"{model[1] if model else os.uname().machine}{simd}, "
            f"with g++ {output_of(['g++', '-dumpversion'])} "
            f"and Bullet {output_of(['pkg-config', '--modversion', 'bullet-float64'])}.")


def blocks_of(page: str) -> dict[str, str]:
    return {block["name"]: block["text"].strip() for block in BLOCK.finditer(page)}


def with_results(page: str, results: dict[str, str]) -> str:
    """The page with these blocks replaced, and with every ratio below 1 listed as a loss."""
    blocks = blocks_of(page) | results
    losses = [f"- {row['what']}: see [`{name}`](#{name})." for name, text in blocks.items()
              for row in RATIO.finditer(text) if float(row["ratio"]) < 1]
    blocks["losses"] = "\n".join(losses) or "None."
    return BLOCK.sub(lambda old: f"{old[1]}\n{blocks[old['name']]}\n\n<!-- end -->", page)


def record(results: dict[str, str]) -> None:
    draft = PAGE.with_suffix(".draft")
    draft.write_text(with_results(PAGE.read_text("utf-8"), results), "utf-8")
    draft.replace(PAGE)


def main() -> int:
    known = commands()
    parser = argparse.ArgumentParser(prog="bench/run", description="Runs the benchmarks.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(known))
    names: list[str] = parser.parse_args().names
    if unknown := [name for name in names if name not in known]:
        parser.error(f"there is no benchmark '{unknown[0]}'; there are {', '.join(known)}")

    results = {"machine": machine()}
    same_machine = blocks_of(PAGE.read_text("utf-8"))["machine"] == results["machine"]
    for name in names or known:
        if not known[name]:
            print(f"{name}: left out, since its data is not here; see {PAGE}", file=sys.stderr)
            if not same_machine:
                results[name] = "Not measured."
            continue
        try:
            results[name] = output_of(known[name])
        except subprocess.CalledProcessError as error:
            sys.exit(f"{error.stdout}\n{name} failed, so the page is as it was.")
        print(f"## {name}\n\n{results[name]}\n", flush=True)

    # One page is of one machine.
    if same_machine or not names:
        record(results)
    return 0


if __name__ == "__main__":
    sys.exit(main())
