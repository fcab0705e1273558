"""Code with a bound of its own, or with a rare fault, loses points. So does any that fails the
self-check. The loss fits the fault."""

from dataclasses import replace
from itertools import product

import pytest

from grader.assignment.building import build_suite
from grader.assignment.loading import bundled_names, load_assignment
from grader.core.dice import Dice
from grader.grading.runner import grade
from tests.domains.csp.solvers import CROSSWORD, CSP, right
from tests.pages.agreement import disagreements_in
from tests.support import RIGHT_SEARCH, grade_source, score_source, snippet_complaint, suite_of

GRAPH_SEARCH = """\
import heapq, itertools

def search(problem, key):
    frontier, closed, arrivals = [(0, 0, problem.start, 0, [])], set(), itertools.count(1)
    while frontier:
        _, _, state, spent, path = heapq.heappop(frontier)
        if problem.is_goal(state):
            return path
        if state not in closed:
            closed.add(state)
            for action, child, cost in problem.successors(state):
                arrival, g = next(arrivals), spent + cost
                rank = key(arrival, g, child)
                heapq.heappush(frontier, (rank, arrival, child, g, [*path, action]))

def depth_first(problem): return search(problem, lambda arrival, g, state: -arrival)
def breadth_first(problem): return search(problem, lambda arrival, g, state: arrival)
def uniform_cost(problem): return search(problem, lambda arrival, g, state: g)
def a_star(problem, h): return search(problem, lambda arrival, g, state: g + h(state))
"""
SEARCHES = {"depth_first", "breadth_first", "uniform_cost", "a_star"}
TREE_TASKS = {"minimax", "alphabeta", "alphabeta_cutoff"}
OPEN = "if state not in closed"
POP = "        _, _, state"
BY_COST = {"uniform_cost", "a_star"}
BOUNDED = {
    "depth 20": (OPEN, f"{OPEN} and len(path) < 20", SEARCHES),
    "100 expansions": ("while frontier", "while frontier and len(closed) < 100", SEARCHES),
    "a frontier of 50": (POP, f"        del frontier[50:]\n{POP}", SEARCHES - {"depth_first"}),
    "999999 for infinity": (OPEN, f"{OPEN} and spent < 999999", BY_COST),
    "keys to four places": ("key(arrival, g, child)", "round(key(arrival, g, child), 4)", BY_COST),
    "1.001 h": ("g + h(state)", "g + 1.001 * h(state)", {"a_star"}),
    "0 is no state": (OPEN, f"{OPEN} and state", SEARCHES),
    "states are text": ("closed.add(state)", "closed.add(state); '%s' % state", SEARCHES),
    "20 plies": ("state, math.inf, -math", "state, 20, -math", {"minimax", "alphabeta"}),
    "30 moves": ("in game.actions(state)", "in game.actions(state)[:30]", TREE_TASKS),
}
SOURCES = {"graph-search": GRAPH_SEARCH, "game-search": RIGHT_SEARCH}


def losing(result):
    return {task.name for task in result.tasks if not task.passed}


def test_the_unbounded_search_is_right():
    assert grade_source(GRAPH_SEARCH, "graph-search").score == 100


@pytest.mark.parametrize("name", BOUNDED)
def test_a_bound_of_its_own_shows_even_in_the_self_check(name, tmp_path):
    old, new, tasks = BOUNDED[name]
    assignment = "game-search" if tasks <= TREE_TASKS else "graph-search"
    assert old in SOURCES[assignment]
    source = SOURCES[assignment].replace(old, new)
    result = grade_source(source, assignment, seed=None)
    assert losing(result) >= tasks and result.score > 70
    assert disagreements_in(result) == []
    files = {"search.py": source.encode()}
    finding = next(task.finding for task in result.tasks if task.name in tasks)
    assert snippet_complaint(finding, assignment, files, tmp_path) == ""


BOUNDED_STEPS = {
    "999 for infinity": (CSP, "select_variable", """
def select_variable(csp, domains, assignment, right=select_variable):
    best = right(csp, domains, assignment)
    return best if len(domains[best]) < 999 else None
"""),
    "ten passes": (CSP, "ac3", """
def ac3(csp, domains):
    for _ in range(10):
        for x in csp.variables:
            for y in csp.neighbors(x):
                revise(csp, domains, x, y)
    return all(domains.values())
"""),
    "a degree of 0": (CSP, "select_variable", """
def select_variable(csp, domains, assignment, right=select_variable):
    best = right(csp, domains, assignment)
    return best if any(map(csp.neighbors, csp.variables)) else None
"""),
    "999 for a count": (CSP, "order_values", """
def order_values(csp, domains, assignment, x):
    others = [(y, b) for y in csp.neighbors(x) if y not in assignment for b in domains[y]]
    return sorted(domains[x], key=lambda a: min(999, sum(not csp.allows(x, a, *b) for b in others)))
"""),
    "a lone word": (CROSSWORD, "select_unassigned_variable", """
class CrosswordCreator(CrosswordCreator):
    def select_unassigned_variable(self, assignment):
        best = super().select_unassigned_variable(assignment)
        return best if self.crossword.neighbors(best) else None
"""),
}  # fmt: skip


@pytest.mark.slow
@pytest.mark.parametrize("name", BOUNDED_STEPS)
def test_a_step_with_a_bound_of_its_own_loses_a_little(name):
    assignment, task, addition = BOUNDED_STEPS[name]
    result = score_source(right(assignment) + addition, assignment)
    assert losing(result) == {task} and 90 < result.score < 100


FILL = """
def backtrack(self, assignment):
    if self.assignment_complete(assignment):
        return assignment
    x = next(x for x in self.domains if x not in assignment)
    for word in sorted(self.domains[x], reverse={reverse}):
        if self.consistent(assignment | {{x: word}}):
            kept = {{y: set(words) for y, words in self.domains.items()}}
            self.domains[x] = {{word}}
            if not self.ac3():
                {at_a_dead_end}
            elif filled := self.backtrack(assignment | {{x: word}}):
                return filled
            self.domains = kept
CrosswordCreator.backtrack = backtrack
"""


@pytest.mark.slow
@pytest.mark.parametrize("reverse", [False, True])
def test_a_search_may_try_words_in_any_order_but_must_go_on_after_a_dead_end(reverse):
    goes_on, gives_up = (
        right(CROSSWORD) + FILL.format(reverse=reverse, at_a_dead_end=each)
        for each in ("pass", "return None")
    )
    assert score_source(goes_on, CROSSWORD).score == 100
    lost = next(task for task in score_source(gives_up, CROSSWORD).tasks if not task.passed)
    assert (lost.name, lost.criteria["answer"].families["dead ends"]) == ("backtrack", False)


@pytest.mark.slow
@pytest.mark.parametrize("name", bundled_names())
def test_the_public_cases_are_graded_too_and_no_others_are_disclosed(name):
    def contents(part):
        return {(case.family, repr(case.visible), repr(case.oracle)) for case in part.cases}

    parts = zip(suite_of(name, None).tasks, suite_of(name).tasks, strict=True)
    left_out = {own.task.name for public, own in parts if not contents(public) <= contents(own)}
    for part in suite_of(name).tasks:
        disclosed = replace(part, cases=[case for case in part.cases if case.disclosed])
        assert contents(disclosed) <= contents(replace(part, cases=part.diagnostics.public_cases))
    by_rate = {"connect-four": {"winning chances", "matches"}, "othello": {"choose_move"}}
    assert left_out == by_rate.get(name, set())


@pytest.mark.slow
@pytest.mark.parametrize("name", ["game-search", "graph-search", CSP, CROSSWORD])
def test_a_fault_on_one_case_in_twenty_is_all_but_sure_to_show(name):
    """Each fault is a twentieth of all cases, chosen by their content."""
    escapes = trials = 0
    for domain, seed in product(load_assignment(name).kinds(), "abc"):
        cases = [repr(domain.judge().describe(case)) for case in domain.cases(Dice(seed))]
        for salt in range(10):
            met = {Dice(f"{salt} {case}").between(1, 20) for case in cases}
            escapes, trials = escapes + 20 - len(met), trials + 20
    assert escapes / trials < 0.015


ONE_WORD = """
def consistent(self, assignment, right=CrosswordCreator.consistent):
    return len(assignment) == 1 or right(self, assignment)
CrosswordCreator.consistent = consistent
"""
NO_LENGTHS = """
def consistent(self, assignment):
    pairs = [(x, a, y, b) for x, a in assignment.items() for y, b in assignment.items() if x != y]
    overlaps = self.crossword.overlaps
    crossings = [(a[overlaps[x, y][0]], b[overlaps[x, y][1]]) for x, a, y, b in pairs if overlaps[x, y]]
    return all(a != b for _, a, _, b in pairs) and all(a == b for a, b in crossings)
CrosswordCreator.consistent = consistent
"""  # noqa: E501


@pytest.mark.slow
def test_a_rare_fault_costs_less_than_having_no_code_for_it():
    rare, absent = (score_source(right(CROSSWORD) + c, CROSSWORD) for c in (ONE_WORD, NO_LENGTHS))
    assert losing(rare) == losing(absent) == {"consistent"}
    assert 100 - absent.score >= 2 * (100 - rare.score) > 0


def test_a_table_of_the_public_answers_earns_nothing():
    public = suite_of("graph-search", None).tasks[0].cases
    table = {
        repr(case.visible[:2]): (case.expected.graph.values, *case.expected.searches[0])
        for case in public
    }
    source = f"""
def depth_first(problem):
    values, expanded, path = {table!r}[repr((problem.start, problem._met[problem.start]))]
    for name in expanded:
        problem.successors(values.get(name, name))
    return path
"""
    suite = build_suite(load_assignment("graph-search"), "test")
    assert score_source(source, "graph-search", None).score > 10
    assert grade(suite, {"search.py": source.encode()}, explain=False).score == 0
