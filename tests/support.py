"""Helpers that many tests share."""

import io
import json
import os
import subprocess
import sys
from dataclasses import asdict, replace
from functools import cache, partial
from pathlib import Path

import pytest

from grader.assignment.building import build_suite
from grader.assignment.loading import load_assignment
from grader.core.tasks import Limits
from grader.grading.runner import grade
from grader.grading.verification import verify
from grader.kit.building import readable_files

ROOT = Path(__file__).resolve().parent.parent

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has what this needs")
posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows lacks what this needs")
# What `grade` needs on the other systems.
UNCONFINED = () if sys.platform == "linux" else ("--allow-unconfined",)

RIGHT_SEARCH = """\
import math


def search(game, state, depth, alpha, beta, prune):
    if depth == 0 or game.is_terminal(state):
        return game.evaluate(state), None
    maximising = game.to_move(state) == "MAX"
    best, best_move = (-math.inf if maximising else math.inf), None
    for move in game.actions(state):
        value, _ = search(game, game.result(state, move), depth - 1, alpha, beta, prune)
        if value > best if maximising else value < best:
            best, best_move = value, move
        if maximising:
            alpha = max(alpha, best)
        else:
            beta = min(beta, best)
        if prune and alpha >= beta:
            break
    return best, best_move


def minimax(game, state):
    return search(game, state, math.inf, -math.inf, math.inf, False)


def alphabeta(game, state):
    return search(game, state, math.inf, -math.inf, math.inf, True)


def alphabeta_cutoff(game, state, depth):
    return search(game, state, depth, -math.inf, math.inf, True)
"""


@cache
def suite_of(assignment="game-search", seed="test"):
    """With a seed of None, the public cases."""
    return build_suite(load_assignment(assignment), seed)


def grade_source(source, assignment="game-search", seed="test", cpu_seconds=None, explain=True):
    suite = suite_of(assignment, seed)
    if cpu_seconds:
        limits = Limits(cpu_seconds, cpu_seconds)
        parts = [replace(part, task=replace(part.task, limits=limits)) for part in suite.tasks]
        suite = replace(suite, tasks=parts)
    return grade(suite, {suite.tasks[0].task.file: source.encode()}, explain=explain)


score_source = partial(grade_source, explain=False)


def verified(assignment):
    return verify(assignment.kinds(), build_suite(assignment, "test"), build_suite(assignment))


def task_of(result, name):
    return next(task for task in result.tasks if task.name == name)


def run_grader(*arguments, **options):
    """The command, as its user runs it."""
    flags = UNCONFINED if arguments[:1] == ("grade",) else ()
    command = [sys.executable, "-m", "grader", *map(str, arguments), *flags]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def require(present, what):
    """Skip where something is absent, unless this is CI, which must have it."""
    if not present:
        stop = pytest.fail if os.environ.get("GRADER_REQUIRE_TOOLS") == "1" else pytest.skip
        stop(f"this test needs {what}")


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def workbook(sheets, **number_formats):
    """An .xlsx file with these rows by sheet. Formats are by cell, as in `B2="0%"`."""
    import openpyxl

    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cell, number_format in number_formats.items():
            sheet[cell].number_format = number_format
    book.save(content)
    return content.getvalue()


def assignment_of(folder, toml, files=None):
    return load_assignment(write_files(folder, {"assignment.toml": toml, **(files or {})}))


def grade_files(assignment, files, seed="test"):
    return grade(
        build_suite(assignment, seed), {name: text.encode() for name, text in files.items()}
    )


def for_students(result):
    return json.dumps(asdict(replace(result, staff=None)))


def run_snippet(snippet, assignment, files, folder):
    """Beside the kit's readable files and the student's."""
    kit = {name: file.content for name, file in readable_files(assignment).items()}
    write_files(folder, {**kit, **files, "snippet.py": snippet})
    command = [sys.executable, "-B", "snippet.py"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def snippet_fails(finding, files, folder):
    """With the error that its page names."""
    for name, content in files.items():
        (folder / name).write_bytes(content)
    command = [sys.executable, "-B", "-c", finding.snippet]
    ran = subprocess.run(command, cwd=folder, capture_output=True, text=True, input="")
    named = "Timeout" if finding.limit_advice else finding.error.partition(":")[0]
    return ran.returncode == 1 and (named or "AssertionError") in ran.stderr
