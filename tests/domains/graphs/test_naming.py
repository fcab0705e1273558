"""Mistakes whose answers depend on an order that the student may choose."""

import pytest

from grader.grading.runner import grade
from tests.support import ROOT, grade_source, suite_of

WITH_A_FRONTIER = """\
def {function}(problem):
    frontier = [([problem.start], [], 0)]
    while frontier:
        {order}
        trail, actions, g = frontier.pop({end})
        if problem.is_goal(trail[-1]):
            return actions
        for action, state, cost in problem.successors(trail[-1]):
            if state not in {remembered}:
                frontier.append(([*trail, state], [*actions, action], g + cost))
"""
RECURSIVE = """\
def depth_first(problem, trail=()):
    trail = trail or (problem.start,)
    if problem.is_goal(trail[-1]):
        return []
    for action, state, _ in problem.successors(trail[-1]):
        if state not in trail and (rest := depth_first(problem, (*trail, state))) is not None:
            return [action, *rest]
"""
TOUR = """\
from functools import cache
from math import dist
from util import manhattanDistance

MOVES = (0, 1), (1, 0), (0, -1), (-1, 0)

def foodHeuristic(state, problem):
    @cache
    def walk(here, there):
        steps, reached = 0, set([here])
        while there not in reached:
            around = [(x + i, y + j) for x, y in reached for i, j in MOVES]
            steps, reached = steps + 1, set((x, y) for x, y in around if not problem.walls[x][y])
        return steps

    here, left, total = state[0], {dots}, 0
    while left:
        stop = {pick}(left, key=lambda dot: {metric}(here, dot))
        here, total = stop, total + {metric}(here, stop)
        left.remove(stop)
    return total
"""


def name_in(result, function):
    (task,) = (task for task in result.tasks if task.name == function)
    assert not task.passed
    return task.diagnosis


@pytest.mark.parametrize("remembered", ["trail", "trail[1:]"])
@pytest.mark.parametrize(
    ("function", "order", "end"),
    [
        ("depth_first", "", -1),
        ("breadth_first", "", 0),
        ("uniform_cost", "frontier.sort(key=lambda node: node[2])", 0),
    ],
)
def test_each_path_remembers_only_itself(function, order, end, remembered):
    source = WITH_A_FRONTIER.format(function=function, order=order, end=end, remembered=remembered)
    assert name_in(grade_source(source, "graph-search"), function) == "only-own-path-remembered"


def test_a_recursion_remembers_only_its_path():
    result = grade_source(RECURSIVE, "graph-search")
    assert name_in(result, "depth_first") == "only-own-path-remembered"


@pytest.mark.parametrize(
    ("dots", "pick", "metric", "name"),
    [
        ("set(state[1].asList())", "min", "manhattanDistance", "nearest-first-tour"),
        ("state[1].asList()[::-1]", "min", "manhattanDistance", "nearest-first-tour"),
        ("state[1].asList()", "min", "dist", "nearest-first-tour"),
        ("state[1].asList()[::-1]", "min", "walk", "nearest-first-tour"),
        ("state[1].asList()", "max", "manhattanDistance", None),
    ],
)
def test_a_tour_of_the_dots(dots, pick, metric, name):
    starter = ROOT / "assignments" / "berkeley-search" / "starter"
    files = {file: (starter / file).read_bytes() for file in ("search.py", "searchAgents.py")}
    files["searchAgents.py"] += TOUR.format(dots=dots, pick=pick, metric=metric).encode()
    result = grade(suite_of("berkeley-search"), files)
    assert name_in(result, "foodHeuristic") == name
