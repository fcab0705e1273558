import json
from random import Random

import pytest

from grader.assignment.building import build_suite
from grader.assignment.loading import load_assignment
from grader.core.errors import InputError
from grader.domains.graphs.authoring import graphs
from grader.domains.graphs.worlds.graph import Graph
from grader.grading.verification import check_solutions, verify
from tests.support import (
    ROOT,
    assignment_of,
    grade_files,
    grade_source,
    run_grader,
    run_snippet,
    task_of,
)

TASK = """\
[[tasks]]
name = "solve"
kind = "graph"
file = "hw.py"
"""
UNIFORM_COST = f'{TASK}algorithm = "uniform_cost"\npoints = {{ path = 4, cost = 4, order = 2 }}\n'
NODES = """\
class Node:
    def __init__(self, state, parent=None, action=None, path_cost=0):
        self.state, self.parent, self.action, self.path_cost = state, parent, action, path_cost

def solve(problem):
    frontier, closed = [Node(problem.initial)], set()
    while frontier:
        frontier.remove(node := min(frontier, key=lambda each: each.path_cost))
        if problem.goal_test(node.state):
            return node
        if node.state not in closed:
            closed.add(node.state)
            for action in problem.actions(node.state):
                after = problem.result(node.state, action)
                g = problem.path_cost(node.path_cost, node.state, action, after)
                frontier.append(Node(after, node, action, g))
"""


@pytest.mark.slow
@pytest.mark.parametrize("algorithm", ["depth_first", "breadth_first", "uniform_cost", "a_star"])
def test_right_styles_pass_on_random_graphs(algorithm):
    kind = next(k for k in load_assignment("graph-search").kinds() if k.task.name == algorithm)
    judge, dice = kind.judge(), Random(algorithm)
    for _ in range(300):
        edges = {
            a: {b: dice.randint(1, 4) for b in "SABCDG" if dice.random() < 0.4} for a in "SABCD"
        }
        graph = Graph(edges, estimates={state: dice.randint(0, 9) for state in "SABCD"})
        case = graphs.make_case(
            "", graphs.with_valid_estimates(graph, kind.settings), kind.settings
        )
        for style in kind.models().right():
            marks = judge.assess(case, style.run(case)).verdict.marks
            assert all(mark.passed for mark in marks.values()), (style.name, graph)


@pytest.mark.parametrize(
    "keys",
    [
        'algorithm = "depth_first"\nmet_again = "moves"',
        'algorithm = "depth_first"\nmet_again = "stays"\ninterface = "aima"',
        'algorithm = "breadth_first"\nearly_goal_test = false',
        'algorithm = "a_star"\nconsistent = false\ninterface = "berkeley"',
        'algorithm = "greedy"\nno_path = false',
    ],
)
def test_each_key_makes_a_task_that_verifies(keys, tmp_path):
    cost = ", cost = 1" * ("breadth" in keys or "a_star" in keys)
    points = f"\npoints = {{ path = 1, order = 1, expansions = 1{cost} }}"
    assignment = assignment_of(tmp_path, TASK + keys + points)
    kinds, suite = assignment.kinds(), build_suite(assignment, "test")
    rows = list(verify(kinds, suite, build_suite(assignment)))
    assert rows and [(row.name, row.problem) for row in rows if row.problem] == []
    assert [each.problem for each in check_solutions(kinds, suite)] == [""]


def test_aimas_nodes_are_judged_named_and_repeated(tmp_path):
    assignment = assignment_of(tmp_path / "hw", UNIFORM_COST + 'interface = "aima"')
    assert grade_files(assignment, {"hw.py": NODES}).passed
    wrong = {"hw.py": NODES.replace("path_cost(node.path_cost,", "path_cost(0,")}
    (task,) = grade_files(assignment, wrong).tasks
    assert task.diagnosis == "last-edge-only"
    assert "AssertionError" in run_snippet(task.finding.snippet, assignment, wrong, tmp_path).stderr


def test_a_path_that_was_not_searched_for_earns_nothing():
    guess = "def uniform_cost(problem):\n    return list(problem._graph.edges)"
    assert task_of(grade_source(guess, "graph-search"), "uniform_cost").score == 0


def test_an_own_case_is_graded_and_must_keep_the_handouts_promises(tmp_path):
    own = "[[tasks.own_cases]]\ngraph = { S = { Oak = 1, G = 5 }, Oak = { G = 2 } }\n"
    assignment = assignment_of(tmp_path, f'{UNIFORM_COST}interface = "aima"\n{own}')
    picky = NODES.replace("if node.state not in closed", "if node.state not in {*closed, 'Oak'}")
    assert 0 < grade_files(assignment, {"hw.py": picky}).score < 10
    informed = UNIFORM_COST.replace("uniform_cost", "a_star")
    with pytest.raises(InputError, match="lower the estimate for Oak to 2"):
        assignment_of(tmp_path, f"{informed}{own}estimates = {{ Oak = 3 }}")


def test_an_own_case_that_stops_a_right_search_is_refused(tmp_path):
    own = 'own_cases = [{ graph = { S = { A = 1, G = 1000 } }, endless = "A" }]'
    with pytest.raises(InputError, match="may need over 300 expansions"):
        assignment_of(tmp_path, UNIFORM_COST + own)


def test_explain_steps_through_a_graph_and_judges_its_heuristic(tmp_path):
    graph = {"graph": {"S": {"A": 1, "G": 5}, "A": {"G": 2}}, "estimates": {"A": 9}}
    page = tmp_path / "graph.html"
    done = run_grader("explain", json.dumps(graph), "--search", "A*", "--out", page)
    assert "A (g 1 + h 9 = f 10)" in done.stdout and "not admissible" in done.stdout
    assert "The cheapest path costs 3" in page.read_text(encoding="utf-8")
    assert "needs --search" in run_grader("explain", json.dumps(graph)).stderr


@pytest.mark.parametrize(
    ("priority", "name"),
    [
        ("max(opened[k][0], heuristic(k))", "max-of-g-and-h"),
        ("opened[k][0] - heuristic(k)", "h-subtracted"),
    ],
)
def test_a_priority_that_is_not_the_sum_is_named(priority, name):
    source = (ROOT / "tests/corpus/graph-search/wrong/h-weighted.1.py").read_text()
    source = source.replace("opened[k][0] + 2 * heuristic(k)", priority)
    assert task_of(grade_source(source, "graph-search"), "a_star").diagnosis == name


KEYED = """\
import heapq, itertools, math

def a_star(problem, h):
    count, heap, closed = itertools.count(), [(0, 0, 0, problem.start, [])], set()
    while heap:
        _, _, so_far, state, path = heapq.heappop(heap)
        if problem.is_goal(state):
            return path
        if state not in closed:
            closed.add(state)
            for action, s, cost in problem.successors(state):
                g = so_far + cost
                heapq.heappush(heap, ({key}, {tie}, g, s, [*path, action]))
"""


@pytest.mark.parametrize("tie", ["next(count)", "-next(count)", "-g"])
@pytest.mark.parametrize(
    ("key", "is_right"),
    [
        ("round(g + h(s), 6)", True),
        ("int(g + h(s))", False),
        ("round(g + h(s))", False),
        ("math.ceil(g + h(s))", False),
        ("g + int(h(s))", False),
    ],
)
def test_a_key_made_whole_fails_on_fractions_whatever_breaks_ties(key, is_right, tie):
    result = grade_source(KEYED.format(key=key, tie=tie), "graph-search")
    criteria = task_of(result, "a_star").criteria
    assert criteria["path"].families["fractions"]
    assert criteria["order"].families["fractions"] == is_right
