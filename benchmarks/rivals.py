"""The usual ways to grade this assignment, each set up to check values on the same trees.

None has a sandbox, checks pruning or writes feedback, and each gets its cheapest set-up.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from grader.assignment.building import build_suite
from grader.assignment.loading import load_assignment

# Grades one student's folder, and says whether every value was right.
Rival = Callable[[Path], bool]

_TREES = """
from game import Game

CASES = {cases!r}


def is_right(search, function, case, value):
    game = Game(case["tree"])
    depth = [case["depth"]] if "depth" in case else []
    return getattr(search, function)(game, game.start, *depth)[0] == value
"""
_PYTEST = """
import pytest
import search
from trees import CASES, is_right


@pytest.mark.parametrize("number", range(len(CASES)))
def test_value(number):
    assert is_right(search, *CASES[number])
"""
_CHECK50 = """
import sys
import check50


@check50.check()
def values():
    "returns the right values"
    sys.path[:0] = [".", {support!r}]
    import search
    from trees import CASES, is_right

    if not all([is_right(search, *case) for case in CASES]):
        raise check50.Failure("a value is wrong")
"""
_OTTER = """
from otter.test_files import test_case

OK_FORMAT = False
name = "values"
points = 1


@test_case()
def test_values(env):
    import sys, types
    sys.path.insert(0, {support!r})
    from trees import CASES, is_right

    search = types.SimpleNamespace(**env)
    assert all([is_right(search, *case) for case in CASES])
"""


def set_up(folder: Path, seed: str) -> dict[str, Rival]:
    """pytest, and whichever of check50 and Otter-Grader are on the PATH."""
    assignment = load_assignment("game-search")
    cases = [
        (part.task.function, part.judge.describe(case), case.expected.value)
        for part in build_suite(assignment, seed).tasks
        for case in part.cases
    ]
    _write(folder / "trees.py", _TREES.format(cases=cases))
    (folder / "game.py").write_bytes(assignment.starter["game.py"])
    rivals = {"pytest": _pytest(folder)}
    if shutil.which("check50"):
        rivals["check50"] = _check50(folder)
    if shutil.which("otter"):
        rivals["Otter-Grader"] = _otter(folder)
    return rivals


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def _run(command: list[str], folder: Path, **variables: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        cwd=folder,
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )


def _pytest(support: Path) -> Rival:
    _write(support / "test_values.py", _PYTEST)
    options = "-q", "--tb=no", "-p", "no:cacheprovider", "--rootdir", str(support)
    command = [sys.executable, "-m", "pytest", *options, str(support / "test_values.py")]
    return lambda student: not _run(command, student, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1").returncode


def _check50(support: Path) -> Rival:
    _write(support / "checks" / ".cs50.yml", "check50: true\n")
    _write(support / "checks" / "__init__.py", _CHECK50.format(support=str(support)))
    command = ["check50", "--dev", str(support / "checks"), "--output", "json"]
    return lambda student: '"passed": true' in _run(command, student).stdout


def _otter(support: Path) -> Rival:
    _write(support / "tests" / "values.py", _OTTER.format(support=str(support)))
    _run(["otter", "generate"], support).check_returncode()

    def grade(student: Path) -> bool:
        archive = str(support / "autograder.zip")
        _run(["otter", "run", "--no-logo", "--autograder", archive, "search.py"], student)
        results = student / "results.json"
        return results.exists() and '"score": 1' in results.read_text(encoding="utf-8")

    return grade
