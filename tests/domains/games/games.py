"""Helpers for the tests of the real games."""

import subprocess
import sys
from dataclasses import replace

from grader.assignment.building import build_suite
from grader.assignment.loading import load_assignment
from grader.grading.runner import grade
from tests.support import ROOT, suite_of


def sample(assignment, student, *changes):
    """An invented student's main file, with each (old, new) replaced."""
    file = suite_of(assignment).tasks[0].task.file
    source = (ROOT / "submissions" / assignment / student / file).read_text(encoding="utf-8")
    for old, new in changes:
        assert old in source
        source = source.replace(old, new)
    return source


def grade_task(suite, name, source):
    """One task alone, which spares the time that the others take."""
    (part,) = [part for part in suite.tasks if part.task.name == name]
    result = grade(replace(suite, tasks=[part]), {part.task.file: source.encode()})
    assert result.status == "graded", result.reason
    return result.tasks[0]


def edited_suite(folder, assignment, old, new):
    text = (ROOT / "assignments" / assignment / "assignment.toml").read_text(encoding="utf-8")
    assert old in text
    (folder / "assignment.toml").write_text(text.replace(old, new), encoding="utf-8")
    return build_suite(load_assignment(folder), "test")


def run_snippet(folder, assignment, source, snippet):
    """Beside the starter's files, as its student would. Returns the last line of any error."""
    for name, content in load_assignment(assignment).starter.items():
        (folder / name).write_bytes(content)
    (folder / suite_of(assignment).tasks[0].task.file).write_text(source, encoding="utf-8")
    command = [sys.executable, "-B", "-c", snippet]
    done = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, check=False, timeout=120
    )
    return done.stderr.strip().rpartition("\n")[2]
