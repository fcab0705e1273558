"""Time what people sit and wait for: kits, one check, one student, and small classes."""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

from benchmarks import rivals
from benchmarks.classes import GRADER, SAMPLES, make_class, sample_folders
from benchmarks.timing import SEED, begin_table, report, seconds_for, workers
from grader.assignment.building import build_suite
from grader.assignment.loading import bundled_names, load_assignment
from grader.core.cache import CACHE_VARIABLE
from grader.grading import runner
from grader.submission.reading import read_submission

SMALL_CLASS, REPEATS = 30, 5
# These samples run out of time, on purpose.
HANGS = {("csp", "greta"), ("othello", "finn")}
_serials = count()


@dataclass(frozen=True)
class Checkout:
    """One version of the grader. `scratch` holds its cache and its output."""

    root: Path
    scratch: Path

    def fresh(self, name: str) -> Path:
        return self.scratch / f"{name}-{next(_serials)}"

    def forget(self) -> None:
        shutil.rmtree(self.scratch / "cache", ignore_errors=True)

    def seconds(self, *arguments: object, status: int = 0) -> float:
        self.scratch.mkdir(exist_ok=True)
        variables = {"PYTHONPATH": str(self.root), CACHE_VARIABLE: str(self.scratch / "cache")}

        def run() -> None:
            command, environment = [*GRADER, *map(str, arguments)], os.environ | variables
            done = subprocess.run(command, cwd=self.scratch, env=environment, capture_output=True)
            if done.returncode != status:
                sys.exit(f"{command} ended with status {done.returncode}:\n{done.stderr.decode()}")

        return seconds_for(run)

    def grade(self, assignment: str, submissions: Path) -> float:
        options = "--out", self.fresh("out"), "--seed", SEED, "--jobs", workers()
        return self.seconds("grade", assignment, submissions, *options)

    def build(self, assignment: object, *command: str) -> float:
        return self.seconds(*command, assignment, "--out", self.fresh("built"))


def against(seconds: float, earlier: float | None) -> str:
    return f"{seconds / earlier:.2f}× ({seconds:.1f} s)" if earlier else f"{seconds:.1f} s"


def in_turn(first: Callable[[], float], second: Callable[[], float]) -> tuple[float, float]:
    """Their medians, from runs that alternate so that both meet the same noise."""
    pairs = [(first(), second()) for _ in range(REPEATS)]
    return median(pair[0] for pair in pairs), median(pair[1] for pair in pairs)


def builds(ours: Checkout, other: Checkout | None) -> None:
    for command in (["kit"], ["package", "--for", "gradescope"]):
        earlier = other.build("game-search", *command) if other else None
        name = f"`grader {command[0]}`"
        ours.seconds("new", "game-search", copy := ours.fresh("assignment"))
        ours.forget()
        report(f"{name}, first", against(ours.build(copy, *command), earlier), "≤ 0.33")
        for file, old, new in (("assignment.toml", "= 12", "= 13"), ("handout.md", "# ", "# My ")):
            text = (copy / file).read_text(encoding="utf-8")
            (copy / file).write_text(text.replace(old, new), encoding="utf-8")
        again = against(ours.build(copy, *command), earlier)
        report(f"{name}, with new prose and points", again, "≤ 0.1")


def checks(ours: Checkout) -> None:
    right, wrong = sample_folders()
    ours.forget()
    timed = []
    for student in wrong:
        failing = partial(ours.seconds, "check", "game-search", student, status=1)
        failing()
        slow, fast = in_turn(failing, partial(ours.seconds, "check", "game-search", right[0]))
        timed.append(slow / fast)
    figure = f"{median(timed):.2f}×, and at worst {max(timed):.2f}×"
    report("`grader check`, wrong against right, second run", figure, "≤ 1.5")


def small_class(ours: Checkout) -> None:
    students = make_class(work := ours.fresh("class"), SMALL_CLASS)
    pytest = rivals.set_up(ours.fresh("rivals"), SEED)["pytest"]
    with ThreadPoolExecutor(workers()) as pool:
        baseline = partial(seconds_for, lambda: list(pool.map(pytest, students)))
        grade = partial(ours.grade, "game-search", work)
        grade(), baseline()
        own, theirs = in_turn(grade, baseline)
    figure = f"{theirs / own:.1f}× ({own:.1f} s)"
    report(f"A class of {SMALL_CLASS} against pytest, second run", figure, "≥ 4")
    make_class(one := ours.fresh("class"), 1)
    alone = median(ours.grade("game-search", one) for _ in range(REPEATS))
    report("Of that, start-up and the first student", f"{alone / own:.0%} ({alone:.1f} s)")


def real_games(ours: Checkout, other: Checkout | None, submissions: Path) -> None:
    for checkout in filter(None, (ours, other)):
        checkout.forget()
    for run in ("first", "second"):
        earlier = other.grade("cs50-tictactoe", submissions) if other else None
        figure = against(ours.grade("cs50-tictactoe", submissions), earlier)
        report(f"The `cs50-tictactoe` class, {run} run", figure, "≤ 0.25")
    ours.seconds("new", "cs50-tictactoe", copy := ours.fresh("assignment"))
    settings = (copy / "assignment.toml").read_text(encoding="utf-8")
    (copy / "assignment.toml").write_text(settings.rpartition("[[tasks]]")[0], encoding="utf-8")
    report("The same without `minimax`", against(ours.grade(str(copy), submissions), earlier))


def sample_classes(ours: Checkout) -> None:
    print("\n| Assignment | Samples | First `grade` | Second | First `kit` | Second |")
    print("|---" * 6 + "|")
    for name in bundled_names():
        cells = []
        for work in (partial(ours.grade, name, SAMPLES / name), partial(ours.build, name, "kit")):
            ours.forget()
            cells += [f"{work():.1f} s", f"{work():.1f} s"]
        size = len([*(SAMPLES / name).iterdir()])
        print(f"| `{name}` | {size} | {' | '.join(cells)} |", flush=True)


def single_students(ours: Checkout) -> None:
    """Second runs of `grade` on a class of one."""

    def alone(student: Path) -> Callable[[], float]:
        shutil.copytree(student, (folder := ours.fresh("class")) / student.name)
        return partial(ours.grade, student.parent.name, folder)

    targets = "The rest against `game-search`'s (≤ 2) | Slowest wrong against right (≤ 5)"
    print(f"\n| Assignment | A right sample | Of that, in the sandbox | {targets} |")
    print("|---" * 5 + "|")
    usual = sample_folders()[0][0]
    usual_own, grade_usual = seconds_in_the_sandbox(usual), alone(usual)
    grade_usual()
    for name in bundled_names():
        (right, *_), wrong = sample_folders(name, having="loses")
        ours.grade(name, SAMPLES / name)
        seconds, usual_seconds = in_turn(alone(right), grade_usual)
        own = seconds_in_the_sandbox(right)
        rest = (seconds - own) / (usual_seconds - usual_own)
        slowest = max(alone(each)() for each in wrong if (name, each.name) not in HANGS)
        cells = f"{seconds:.1f} s", f"{own:.1f} s", f"{rest:.1f}×", f"{slowest / seconds:.1f}×"
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)


def seconds_in_the_sandbox(student: Path) -> float:
    """For the student's code, the calls around it and its process: the time that grading takes,
    less the CPU time of this process, which waits for the rest."""
    suite = build_suite(load_assignment(student.parent.name), SEED)
    run = partial(runner.grade, suite, read_submission(student))
    run()
    started = time.process_time()
    return seconds_for(run) - (time.process_time() - started)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.waits", description=__doc__)
    parser.add_argument("--against", type=Path, help="a checkout of another commit")
    parser.add_argument("--cs50", type=Path, default=SAMPLES / "cs50-tictactoe", help="a class")
    parser.add_argument(
        "--only", choices=("builds", "checks", "class", "cs50", "samples", "students")
    )
    arguments = parser.parse_args()
    begin_table()
    with tempfile.TemporaryDirectory() as scratch:
        ours = Checkout(SAMPLES.parent, Path(scratch, "ours"))
        other = arguments.against and Checkout(arguments.against.resolve(), Path(scratch, "other"))
        parts = {
            "builds": partial(builds, ours, other),
            "checks": partial(checks, ours),
            "class": partial(small_class, ours),
            "cs50": partial(real_games, ours, other, arguments.cs50.resolve()),
            "samples": partial(sample_classes, ours),
            "students": partial(single_students, ours),
        }
        for name in [arguments.only] if arguments.only else parts:
            parts[name]()


if __name__ == "__main__":
    main()
