"""One-task assignments with the options that no bundled assignment uses."""

import shutil
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from grader.assignment.building import build_suite
from grader.assignment.loading import load_assignment
from grader.grading.runner import grade
from tests.support import ROOT

PAIR = "points = { value = 5, move = 5 }\n"
PRUNED = "points = { value = 3, move = 3, pruning = 4 }\n"
COUNTED = 'returns = ["value", "move", "pruned"]\n'
MEASURED = COUNTED + "points = { value = 2, move = 2, pruning = 3, count = 3 }\n"
LIST = 'interface = "list"\n'
REPORTED = 'returns = ["value", "pruned"]\npoints = { value = 5, count = 5 }\n'
IN_ORDER = 'pruning = { order = "given" }\n'

TASKS = {
    "shared": PAIR + "shared_states = true",
    "shared with a limit": PAIR + "shared_states = true\ndepth_limited = true\nmin_root = true",
    "shared, move only": 'returns = ["move"]\npoints = { move = 10 }\nshared_states = true',
    "dice with cuts": PRUNED + IN_ORDER + "chance = true",
    "dice with a limit": PAIR + "chance = true\ndepth_limited = true\nmin_root = true",
    "dice, move only": 'returns = ["move"]\npoints = { move = 10 }\nchance = true',
    "nodes counted": MEASURED,
    "leaves counted": MEASURED + 'counts = "leaves"\ndepth_limited = true',
    "branches counted": MEASURED + 'counts = "branches"',
    "list": PAIR + LIST + "finished_root = true",
    "list, move only": LIST + 'returns = ["move"]\npoints = { move = 10 }',
    "list with a count": LIST + REPORTED + IN_ORDER + "min_root = true\n"
    'arguments = ["tree", "alpha", "beta", "maximizing"]',
    "ties pruned": PRUNED + 'pruning = { ties = "prune", order = "given" }',
    "fresh windows": PRUNED + 'pruning = { root_window = "either" }',
    "move first": PRUNED + 'returns = ["move", "value"]\narguments = ["state", "game"]',
    "value only": 'returns = ["value"]\npoints = { value = 5, pruning = 5 }\n'
    'depth_limited = true\narguments = ["state", "depth", "alpha", "beta", "maximizing", "game"]',
    "first move only": 'returns = ["move"]\npoints = { move = 5, pruning = 5 }\n'
    'tie_break = "first"\nrepeated_turns = true\nfinished_root = true',
    "aima without eval_fn": 'interface = "aima"\npoints = { move = 10 }\ndepth_limited = true\n'
    'arguments = ["state", "game", "depth"]',
}
# These have no game object, so `solver_for` cannot write their searches.
OTHER_TASKS = {
    "nodes": PAIR + 'interface = "node"',
    "flat leaves": 'interface = "flat"\npoints = { value = 5, pruning = 5 }',
}


def assignment_with(keys):
    """Its starter is that of the bundled assignment which an instructor would begin from."""
    marks = {"aima": "aima-games", "berkeley": "berkeley-multiagent", "chance": "chance"}
    like = next((name for mark, name in marks.items() if mark in keys), "game-search")
    with TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "assignments" / like / "starter", Path(folder, "starter"))
        head = '[[tasks]]\nname = "solve"\nkind = "tree"\nfile = "mine.py"\n'
        Path(folder, "assignment.toml").write_text(head + keys, encoding="utf-8")
        return load_assignment(folder)


@cache
def assignment_of(name):
    keys = TASKS.get(name) or OTHER_TASKS.get(name)
    return assignment_with(keys) if keys else load_assignment(name)


@cache
def suite_of(name):
    return build_suite(assignment_of(name), "test")


def graded(name, source, explain=True):
    suite = suite_of(name)
    result = grade(suite, {suite.tasks[0].task.file: source.encode()}, explain=explain)
    assert result.status == "graded", result.reason
    return result
