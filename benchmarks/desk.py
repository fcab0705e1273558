"""Time a save and a step to the next student at the desk, in a small class and a large one."""

from __future__ import annotations

import argparse
import contextlib
import html
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles
from urllib.parse import urlencode, urlsplit

from benchmarks.classes import GRADER, make_class
from grader.assignment.loading import bundled_folder
from grader.core.results import Student
from grader.course.publishing import publish
from grader.course.store.folder import OutputFolder

SMALL, ROUNDS = 50, 100
MANUAL = '\n[[tasks]]\nname = "written"\nkind = "manual"\npoints = { q1 = 10 }\n'
MARK = "mark/written.q1"


def make_folders(scratch: Path, large: int) -> dict[int, Path]:
    """Ten are graded, and their records are repeated. Half of each class is marked already."""
    assignment = shutil.copytree(bundled_folder() / "game-search", scratch / "hw")
    with (assignment / "assignment.toml").open("a", encoding="utf-8") as settings:
        settings.write(MANUAL)
    make_class(scratch / "class", 10)
    command = [*GRADER, "grade", "hw", "class", "--out", "ten"]
    subprocess.run(command, cwd=scratch, stdout=subprocess.DEVNULL, check=True)
    records, folders = list(OutputFolder(scratch / "ten").records()), {}
    for size in (SMALL, large):
        folders[size] = shutil.copytree(scratch / "ten", scratch / f"out-{size}")
        folder = OutputFolder(folders[size])
        for number, record in zip(range(size), cycle(records)):
            student = Student(f"s{number:05}")
            folder.save(replace(record, student=student))
            if number >= size // 2:
                folder.ledger.write("benchmark", {(student.id, MARK): 5})
        publish(folder)
    return folders


class Marker:
    """Does over HTTP what a browser does, and times each whole step."""

    def __init__(self, address: str) -> None:
        parts = urlsplit(address)
        self._connection = HTTPConnection(parts.netloc)
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self._load(f"/start?{parts.query}&question=written.q1")

    def step(self, mark: float) -> None:
        started = time.perf_counter()
        fields = {"seen": self._find('name="seen" value='), MARK: mark, "go": "stay"}
        fields["work"] = self._find('name="work" value=')
        self._load(self._find('id="marks" method="post" action='), urlencode(fields))
        saved = time.perf_counter()
        if "✓ Saved" not in self._page:
            sys.exit("the mark was not saved")
        self._load(self._find('data-step="next" href='))
        self.seconds["A save"].append(saved - started)
        self.seconds["Next student"].append(time.perf_counter() - saved)

    def _find(self, before: str) -> str:
        return html.unescape(re.findall(f'{before}"([^"]*)"', self._page)[0])

    def _load(self, path: str, form: str | None = None) -> None:
        headers = {"Content-Type": "application/x-www-form-urlencoded", "Cookie": "grader-who=me"}
        self._connection.request("POST" if form else "GET", path, form, headers)
        response = self._connection.getresponse()
        self._page = response.read().decode()
        if location := response.getheader("Location"):
            self._load(location)


@contextlib.contextmanager
def marker_at(folder: Path) -> Iterator[Marker]:
    command = [*GRADER, "review", str(folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as desk:
        try:
            assert desk.stdout
            yield Marker(desk.stdout.readline().decode().strip())
        finally:
            desk.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.desk", description=__doc__)
    parser.add_argument("--students", type=int, default=5000, help="the large class's size")
    large = parser.parse_args().students
    seconds: dict[tuple[str, int], list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        folders = make_folders(Path(scratch), large)
        # One desk at a time, so that each pays for writing its own reports in the background.
        for turn, size in enumerate((SMALL, large, large, SMALL)):
            with marker_at(folders[size]) as marker:
                for number in range(ROUNDS):
                    marker.step(turn + number / ROUNDS)
            for what, times in marker.seconds.items():
                seconds[what, size] += times
    print(f"| Median (95th percentile) | {SMALL} students | {large:,} students | Ratio |")
    print("|---|---|---|---|")
    for what in ("A save", "Next student"):
        few, many = seconds[what, SMALL], seconds[what, large]
        cells = [
            f"{median(each) * 1000:.0f} ms ({quantiles(each, n=20)[-1] * 1000:.0f})"
            for each in (few, many)
        ]
        print(f"| {what} | {' | '.join(cells)} | {median(many) / median(few):.2f}× |")


if __name__ == "__main__":
    main()
