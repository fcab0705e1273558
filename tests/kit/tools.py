"""What the tests of the kit and of the packages share."""

import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from grader.cli import main
from tests.support import require, write_files

SMALL_ASSIGNMENT = """\
name = "small"
title = "Small <search> & *co*"
packages = ["numpy"]

[[tasks]]
name = "minimax"
kind = "tree"
file = "search.py"
cases = 60
points = { value = 15, move = 15 }

[[tasks]]
name = "solve"
kind = "queens"
file = "nqueens.py"
cases = 34
points = { board = 10 }
"""

RIGHT_QUEENS = """\
def solve(n, fixed=()):
    rows = [row for row in range(n) if row not in dict(fixed)]

    def extend(placed, rows):
        if not rows:
            return [column for _, column in sorted(placed)]
        for column in range(n):
            if all(c != column and abs(c - column) != abs(r - rows[0]) for r, c in placed):
                if board := extend([*placed, (rows[0], column)], rows[1:]):
                    return board

    return extend([tuple(queen) for queen in fixed], rows)
"""

# MIN takes the largest value too.
WRONG_SEARCH = """\
def minimax(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    values = {move: minimax(game, game.result(state, move))[0] for move in game.actions(state)}
    move = max(values, key=values.get)
    return values[move], move
"""


def small_assignment(folder, settings=SMALL_ASSIGNMENT):
    starter = {"starter/search.py": "def minimax(game, state):\n    raise NotImplementedError\n"}
    return write_files(folder, {"assignment.toml": settings, **starter})


def grader(*arguments):
    """The command's exit status. It runs in this process, which keeps its behaviour tables."""
    try:
        main(list(map(str, arguments)))
    except SystemExit as stop:
        return stop.code or 0
    return 0


def run(*command, cwd, **variables):
    variables = os.environ | {"PYTHONIOENCODING": "utf-8"} | variables
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=variables, capture_output=True)
    encoding = variables["PYTHONIOENCODING"]
    done.stdout, done.stderr = done.stdout.decode(encoding), done.stderr.decode(encoding)
    return done


def python(version):
    require(find_python(version), f"Python {version} in GRADER_TEST_PYTHONS, on PATH or in pyenv")
    return find_python(version)


@cache
def find_python(version):
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    candidates = [
        *os.environ.get("GRADER_TEST_PYTHONS", "").split(os.pathsep),
        *map(str, pyenv.glob(f"versions/{version}.*/bin/python")),
        shutil.which(f"python{version}"),
        sys.executable,
    ]
    for candidate in filter(None, candidates):
        said = subprocess.run([candidate, "--version"], capture_output=True, text=True)
        if re.match(rf"Python {re.escape(version)}\.", said.stdout + said.stderr):
            return candidate
    return None
