"""Time right submissions to graph-search and berkeley-search against their yardsticks."""

from __future__ import annotations

import argparse
import shutil
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path
from statistics import median

from benchmarks.classes import SAMPLES
from grader.assignment.building import build_suite
from grader.assignment.loading import load_assignment
from grader.contract.suite import Suite
from grader.grading.runner import grade
from grader.submission.reading import read_submission

REPEATS = 15
RIGHT = {"game-search": "ada", "graph-search": "abena", "berkeley-search": "amina"}
# Berkeley's autograder is run as a course's test, so that it too stays in the sandbox.
RIVAL_TEST = """\
def test_all():
    import autograder, search, searchAgents, searchTestClasses, textDisplay
    code = {"search": search, "searchAgents": searchAgents, "projectTestClasses": searchTestClasses}
    autograder.evaluate(False, "test_cases", code, display=textDisplay.NullGraphics())
"""
RIVAL = """\
[[tasks]]
name = "all"
kind = "pytest"
file = "searchAgents.py"
tests = ["test_all.py"]
points = { test_all = 1 }
limits = { cpu_seconds = 600 }
"""


def seconds_for(suite: Suite, files: Mapping[str, bytes], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        result = grade(suite, files)
        times.append(time.perf_counter() - started)
        if not result.passed:
            raise SystemExit(f"a submission to {suite.about.name} did not earn every point")
    return median(times)


def against_berkeley(project: Path) -> None:
    files = {name: (project / name).read_bytes() for name in ("search.py", "searchAgents.py")}
    ours = seconds_for(build_suite(load_assignment("berkeley-search"), "benchmark"), files, 3)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        # Listing the tests would import the task's file from the starter.
        shutil.copytree(project, folder / "starter", ignore=lambda *_: ["searchAgents.py"])
        (folder / "assignment.toml").write_text(RIVAL, encoding="utf-8")
        (folder / "test_all.py").write_text(RIVAL_TEST, encoding="utf-8")
        theirs = seconds_for(build_suite(load_assignment(folder), "benchmark"), files, 1)
    print(f"Against Berkeley's autograder: {ours / theirs:.2f}× ({ours:.2f} s and {theirs:.1f} s)")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.graphs", description=__doc__)
    parser.add_argument("--berkeley", type=Path, help="that project's folder, rightly solved")
    project, seconds = parser.parse_args().berkeley, {}
    for name, student in RIGHT.items():
        suite = build_suite(load_assignment(name), "benchmark")
        seconds[name] = seconds_for(suite, read_submission(SAMPLES / name / student), REPEATS)
        ratio = seconds[name] / seconds["game-search"]
        print(f"{name}: {seconds[name] * 1000:.0f} ms, {ratio:.2f}× game-search")
    if project:
        against_berkeley(project)


if __name__ == "__main__":
    main()
