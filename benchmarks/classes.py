"""Classes of any size, made from the sample submissions."""

from __future__ import annotations

import sys
from itertools import cycle
from pathlib import Path

from grader.assignment.settings import read_toml

GRADER = (sys.executable, "-m", "grader")
SAMPLES = Path(__file__).resolve().parent.parent / "submissions"
WRONG_IN_TEN = 3


def sample_folders(
    assignment: str = "game-search", having: str = "diagnoses"
) -> tuple[list[Path], list[Path]]:
    """The right samples, and those `having` that key. By default that is a named mistake, which
    gets the whole explanation."""
    expected = read_toml(SAMPLES / f"{assignment}.expected.toml")
    folders = {name: SAMPLES / assignment / name for name in expected}
    right = [folders[name] for name, outcome in expected.items() if not outcome["loses"]]
    wrong = [folders[name] for name, outcome in expected.items() if outcome.get(having)]
    return right, wrong


def make_class(folder: Path, size: int) -> list[Path]:
    """No two submissions have the same text, so no grader can reuse a result."""
    right, wrong = map(cycle, sample_folders())
    students = []
    for number in range(size):
        student = folder / f"s{number:05}"
        student.mkdir(parents=True)
        for file in next(wrong if number % 10 < WRONG_IN_TEN else right).glob("*.py"):
            source = file.read_text(encoding="utf-8") + f"\nSTUDENT_NUMBER = {number}\n"
            (student / file.name).write_text(source, encoding="utf-8")
        students.append(student)
    return students
