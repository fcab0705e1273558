"""Helpers that many tests share."""

import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from grader.assignment.building import build_suite
from grader.assignment.loading import load_assignment
from grader.runner import grade

ROOT = Path(__file__).resolve().parent.parent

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


def grade_source(source, assignment="game-search", seed="test"):
    suite = suite_of(assignment, seed)
    return grade(suite, {suite.tasks[0].task.file: source.encode()})


def task_of(result, name):
    return next(task for task in result.tasks if task.name == name)


def run_grader(*arguments, **options):
    """The command, as its user runs it."""
    command = [sys.executable, "-m", "grader", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def require(present, what):
    """Skip where something is absent, unless this is CI, which must have it."""
    if not present:
        stop = pytest.fail if os.environ.get("GRADER_REQUIRE_TOOLS") == "1" else pytest.skip
        stop(f"this test needs {what}")
