"""Every loss is explained, the largest first."""

from grader.grading.runner import grade
from grader.pages.view import result_view
from tests.support import RIGHT_SEARCH, ROOT, grade_source, suite_of, task_of

CROSSWORD = (ROOT / "submissions/cs50-crossword/abeni/generate.py").read_text(encoding="utf-8")
PACMAN = ROOT / "submissions/berkeley-search/amina"


def test_the_task_that_lost_most_comes_first():
    source = RIGHT_SEARCH.replace("if prune and alpha >= beta:", "if False:")
    source = source.replace("search(game, state, depth, -math", "search(game, state, None, -math")
    names = [task.name for task in result_view(grade_source(source), "hints").tasks]
    assert names == ["alphabeta_cutoff", "alphabeta", "minimax"]


def test_a_small_fault_with_a_name_does_not_hide_a_large_one():
    source = f"""{CROSSWORD}
def ac3(self, arcs=None):
    near, order = self.crossword.neighbors, list(self.domains)
    waiting = list(arcs or [(x, y) for x in order for y in near(x) if y in order[order.index(x):]])
    while waiting:
        x, y = waiting.pop()
        if self.revise(x, y):
            if not self.domains[x]:
                return False
            waiting += [(z, x) for z in near(x) if z != y]
    return True
CrosswordCreator.ac3 = ac3
"""
    large, small = task_of(grade_source(source, "cs50-crossword"), "ac3").faults
    assert "wrongly kept" in large.finding.problem and small.diagnosis == "no-arcs-taken-as-all"
    assert any("also fails `flag` here" in sentence for sentence in small.finding.evidence)


def test_each_criterion_of_a_heuristic_gets_an_example_of_its_own():
    files = {path.name: path.read_bytes() for path in PACMAN.glob("*.py")}
    files["searchAgents.py"] += b"""
def foodHeuristic(state, problem):
    (x, y), dots = state[0], state[1].asList()
    if not dots:
        return 0
    goal = min(dots, key=lambda dot: abs(dot[0] - x) + abs(dot[1] - y))
    ring, seen, steps = {(x, y)}, set(), 0
    while goal not in ring:
        seen |= ring
        around = {(a + i, b + j) for a, b in ring for i, j in ((0, 1), (1, 0), (0, -1), (-1, 0))}
        ring, steps = {(a, b) for a, b in around - seen if not problem.walls[a][b]}, steps + 1
    return steps
"""
    task = task_of(grade(suite_of("berkeley-search"), files), "foodHeuristic")
    problems = {fault.finding.criterion: fault.finding.problem for fault in task.faults}
    assert problems == {
        "consistent": "`foodHeuristic` is not consistent.",
        "strength": "`foodHeuristic` is too weak for full marks.",
    }
    assert all(fault.finding.walkthrough.opening.wrong for fault in task.faults)


def test_a_loss_that_follows_from_a_wrong_answer_is_said_to():
    finding = task_of(
        grade_source(RIGHT_SEARCH.replace("value < best", "value > best")), "alphabeta"
    ).finding
    assert "`pruning`" in finding.evidence[-1] and "also cost you points" in finding.evidence[-1]
