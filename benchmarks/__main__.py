"""Time this grader against the usual ones, and against itself at other sizes."""

from __future__ import annotations

import argparse
import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

import psutil

from benchmarks import rivals
from benchmarks.classes import GRADER, WRONG_IN_TEN, make_class
from benchmarks.timing import SEED, begin_table, report, seconds_for, workers
from grader.assignment.building import build_suite
from grader.assignment.loading import load_assignment
from grader.core.cache import CACHE_VARIABLE
from grader.grading import runner
from grader.submission.reading import read_submission

# The slower the rival, the fewer of the class it is timed on. Its cost per student is constant.
RIVAL_STUDENTS = {"pytest": 200, "check50": 100, "Otter-Grader": 20}
TARGETS = {"pytest": "≥ 7", "check50": "", "Otter-Grader": "≥ 60"}
CHECK_REPEATS = 15


def grade(work: Path, out: Path, jobs: int) -> tuple[float, float]:
    """Seconds, and the peak megabytes of all its processes together (shared pages once)."""
    options = "--out", str(out), "--seed", SEED, "--jobs", str(jobs)
    started, peak = time.perf_counter(), 0
    command = [*GRADER, "grade", "game-search", str(work), *options]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        root = psutil.Process(run.pid)
        finished = ThreadPoolExecutor(1).submit(lambda: (run.wait(), time.perf_counter()))
        while not wait([finished], timeout=1).done:
            peak = max(peak, _memory(root))
    status, ended = finished.result()
    if status:
        sys.exit(f"`grader grade` ended with status {status}")
    return ended - started, peak / 2**20


def _memory(root: psutil.Process) -> int:
    used = 0
    with contextlib.suppress(psutil.Error):
        for process in (root, *root.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                info = process.memory_full_info()
                used += getattr(info, "pss", info.rss)
    return used


def require_real_work(out: Path, size: int) -> None:
    results = json.loads((out / "results.json").read_text(encoding="utf-8"))["submissions"]
    explained = sum(any(task["diagnosis"] for task in each["tasks"]) for each in results)
    perfect = sum(each["score"] == each["max_score"] for each in results)
    confined = all({"landlock", "seccomp"} <= set(each["sandbox"]) for each in results)
    if (explained, perfect + explained, confined) != (size * WRONG_IN_TEN // 10, size, True):
        sys.exit("the class was not graded as expected, with the sandbox on")


def compare(name: str, rival: rivals.Rival, students: list[Path], ours: float, jobs: int) -> None:
    if not rival(students[WRONG_IN_TEN]):  # This also warms its bytecode.
        sys.exit(f"{name} did not pass a right solution")
    with ThreadPoolExecutor(jobs) as pool:
        each = seconds_for(lambda: list(pool.map(rival, students))) / len(students)
    figure = f"{each / ours:.1f}× ({each * 1000:.0f} ms a student)"
    report(f"Throughput against {name}", figure, TARGETS[name])


def share_of_round_trips(students: list[Path]) -> float:
    """How much of grading's time would go if the child were handed every leaf, and so could forge
    the record of what it read."""
    assignment = load_assignment("game-search")
    suite = build_suite(assignment, SEED)
    parts = [
        replace(part, cases=list(map(kind.disclosed, part.cases)))
        for part, kind in zip(suite.tasks, assignment.kinds(), strict=True)
    ]
    suites = suite, replace(suite, tasks=parts)
    pairs = [
        [seconds_for(partial(runner.grade, each, files)) for each in suites]
        for files in map(read_submission, students)
    ]
    hidden, disclosed = map(sum, zip(*pairs[len(pairs) // 2 :], strict=True))  # Once warm.
    return 1 - disclosed / hidden


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--tens", type=int, default=100, help="the class's size, in tens")
    parser.add_argument("--quick", action="store_true", help="skip the class ten times as large")
    arguments = parser.parse_args()
    size, jobs = arguments.tens * 10, workers()
    begin_table()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ[CACHE_VARIABLE] = str(folder / "cache")
        work, out = folder / "class", folder / "out"
        students = make_class(work, size)
        right = students[WRONG_IN_TEN]
        command = [*GRADER, "check", "game-search", str(right)]
        check = partial(subprocess.run, command, stdout=subprocess.DEVNULL, check=True)
        check()

        cold, _ = grade(work, folder / "cold", jobs)
        report(f"{size:,} submissions, with an empty cache", f"{cold:.1f} s")
        first, _ = grade(work, out, jobs)
        require_real_work(out, size)
        report(f"{size:,} submissions", f"{first:.1f} s ({first / size * 1000:.1f} ms a student)")
        with (students[0] / "search.py").open("a", encoding="utf-8") as changed:
            changed.write("# revised\n")
        report("Rerun with one changed", f"{grade(work, out, jobs)[0] / first:.3f}×", "< 0.1")
        alone, _ = grade(work, folder / "alone", 1)
        report(f"{jobs} workers against one", f"{alone / first:.2f}×", "≥ 1.7")

        share = share_of_round_trips(students[: RIVAL_STUDENTS["pytest"]])
        report("Round trips for hidden leaves, of a worker's time", f"{share:.0%}")

        others = rivals.set_up(folder / "rivals", SEED)
        for name, rival in others.items():
            compare(name, rival, students[: RIVAL_STUDENTS[name]], first / size, jobs)
        pytest = partial(others["pytest"], right)
        pairs = [(seconds_for(check), seconds_for(pytest)) for _ in range(CHECK_REPEATS)]
        ours, theirs = map(median, zip(*pairs, strict=True))
        figure = f"{ours / theirs:.2f}× ({ours * 1000:.0f} ms)"
        report("`grader check` against one pytest process", figure, "≤ 1.5")

        if not arguments.quick:
            make_class(folder / "large", size * 10)
            large, megabytes = grade(folder / "large", folder / "large-out", jobs)
            require_real_work(folder / "large-out", size * 10)
            report(f"{size * 10:,} against {size:,}", f"{large / first:.1f}×", "≤ 11")
            report("Its peak memory, all processes", f"{megabytes:.0f} MB", "< 500")


if __name__ == "__main__":
    main()
