"""Helpers that many tests share."""

import io
import json
import os
import re
import subprocess
import sys
import tempfile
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


@cache
def _given_files(assignment):
    """What a student has beside their own work: the kit, and the project that it goes into."""
    loaded = load_assignment(assignment)
    return {name: file.content for name, file in readable_files(loaded).items()} | loaded.starter


def snippet_complaint(finding, assignment, files, folder):
    """How a snippet, with only the files that its page names, does other than the page says."""
    folder = Path(tempfile.mkdtemp(dir=folder))
    known = _given_files(assignment) | {name.rpartition("/")[2]: files[name] for name in files}
    write_files(folder, {name: known[name] for name in finding.snippet_files})
    write_files(folder, {"try_it.py": finding.snippet})
    command = [sys.executable, "-B", "try_it.py"]
    ran = subprocess.run(command, cwd=folder, capture_output=True, text=True, input="")
    said = "Timeout" if finding.limit_advice else finding.error or "AssertionError"
    # Games are numbered as they are made, and a traceback may add a suggestion to a message.
    said, seen = (re.sub(r" of game \d+", "", text) for text in (said[:80], ran.stderr))
    if finding.error.startswith("RecursionError"):
        said = "RecursionError"  # Its message depends on where the stack runs out.
    return "" if ran.returncode == 1 and said in seen else f"{said!r} is not in {seen[-600:]!r}"
