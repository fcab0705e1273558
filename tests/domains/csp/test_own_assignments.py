"""An instructor's own cases, names and adapters."""

import subprocess
import sys

import pytest

from grader.assignment.starters import support_files
from grader.core.errors import InputError
from tests.domains.csp.solvers import CROSSWORD, CSP, graded, right, task_table, written
from tests.support import suite_of, verified

OWN = "[[tasks.own_cases]]\n"
TWO = "domains = { A = [1, 2], B = [1, 2] }\n"
CROSS = 'grid = ["___", "_##", "_##"]\n'


@pytest.mark.parametrize("name", [CSP, CROSSWORD])
def test_a_counterexample_can_be_written_back_as_a_case(name):
    for part in suite_of(name).tasks:
        for case in part.cases[::7]:
            again = part.diagnostics.kind.own_case(part.judge.describe(case), "mine")
            assert (again.visible, again.expected) == (case.visible, case.expected)


def test_an_own_case_catches_what_the_drawn_ones_miss(tmp_path):
    case = 'domains = { WA = ["red"], NT = ["red", "blue"] }\nconstraints = [["WA", "!=", "NT"]]'
    assignment = written(tmp_path, task_table(CSP, "ac3", OWN + case))
    assert graded(assignment, right(CSP)).passed
    odd = right(CSP, ("    while arcs:", "    while arcs and 'WA' not in domains:"))
    (task,) = graded(assignment, odd).tasks
    assert 0 < task.score < 1
    assert "wrongly kept `'red'` in the domain of `NT`" in task.finding.problem


@pytest.mark.parametrize(
    ("role", "case"),
    [
        ("backtrack", 'words = ["cat", "cow", "dog", "horse"]'),
        ("backtrack", 'words = ["cat", "dog"]'),
        ("backtrack", 'words = ["cat", "cow"]\nassignment = { down_0_0 = "cup" }'),
        ("enforce_node_consistency", 'words = ["cat", "horse"]'),
        ("consistent", 'assignment = { across_0_0 = "cat", down_0_0 = "dog" }'),
        ("assignment_complete", 'words = ["cat"]'),
        ("ac3", 'domains = { across_0_0 = ["cat", "ant"], down_0_0 = ["cow"] }\narcs = []'),
    ],
)
def test_a_crossword_is_written_as_a_grid_and_words(tmp_path, role, case):
    points = "domains = 1" if role == "enforce_node_consistency" else None
    assignment = written(tmp_path, task_table(CROSSWORD, role, OWN + CROSS + case, points))
    (domain,) = assignment.kinds()
    (own,) = assignment.cases_written_for(domain, hidden_too=True)
    assert set(own.visible["domains"]) == {"across_0_0", "down_0_0"}
    for model in domain.models().right():
        assert domain.judge().assess(own, model.run(own)).failed == ()


@pytest.mark.parametrize(
    ("name", "role", "case", "complaint"),
    [
        (CSP, "revise", TWO + 'x = "A"', "add `y`"),
        (CSP, "revise", TWO + 'x = "A"\ny = "A"', "another variable"),
        (CSP, "ac3", TWO + 'x = "A"', "takes no `x`"),
        (CSP, "ac3", TWO + "colour = 1", "`colour`"),
        (CSP, "ac3", TWO + 'constraints = [["A", "<>", "B"]]', "`constraints`"),
        (CSP, "ac3", TWO + 'constraints = [["A", "<", "C"]]', "`C` is not a variable"),
        (CSP, "ac3", TWO + 'constraints = [["A", "<", "B"], ["B", "<", "A"]]', "the only one"),
        (CSP, "ac3", 'domains = { A = [1], B = ["red"] }', "only whole numbers"),
        (CSP, "ac3", "domains = { A = [] }", "every domain a value"),
        (CSP, "select_variable", TWO + "assignment = { A = 1, B = 1 }", "leave a variable"),
        (CSP, "select_variable", TWO + "assignment = { A = 3 }", "its own"),
        (
            CSP,
            "select_variable",
            TWO + 'constraints = [["A", "!=", "B"]]\nassignment = { A = 1 }',
            "agree with the assignment",
        ),
        (CROSSWORD, "ac3", 'grid = ["#_#"]', "variables of this `grid` are none"),
        (CROSSWORD, "ac3", CROSS + 'domains = { top = ["cat"] }', "across_0_0, down_0_0"),
        (CROSSWORD, "ac3", CROSS + 'words = ["cat"]', "only word"),
        (
            CROSSWORD,
            "ac3",
            CROSS + 'words = ["cat", "cow"]\ndomains = { down_0_0 = ["ox"] }',
            "length",
        ),
        (CROSSWORD, "backtrack", CROSS + 'words = ["horse"]', "every domain a value"),
        (CROSSWORD, "backtrack", CROSS + 'assignment = { down_0_0 = "" }', "every domain a value"),
    ],
)
def test_a_case_that_breaks_a_promise_is_refused(tmp_path, name, role, case, complaint):
    with pytest.raises(InputError, match=complaint):
        written(tmp_path, task_table(name, role, OWN + case))


@pytest.mark.parametrize(
    ("table", "complaint"),
    [
        (task_table(CSP, "revise", points="answer = 1"), "`domains` or `flag`"),
        (task_table(CROSSWORD, "backtrack", points="effort = 1"), "only to `answer`"),
        (task_table(CSP, "solve"), "role"),
        (task_table(CSP, "ac3").replace('"csp"', '"crossword"'), "name the class"),
    ],
)
def test_settings_that_cannot_work_are_refused(tmp_path, table, complaint):
    with pytest.raises(InputError, match=complaint):
        written(tmp_path, table)


@pytest.mark.parametrize(("role", "points"), [("revise", "flag = 1"), ("backtrack", "effort = 1")])
def test_one_criterion_can_be_graded_alone(tmp_path, role, points):
    rows = list(verified(written(tmp_path, task_table(CSP, role, points=points))))
    assert {row.right for row in rows} == {True, False}
    assert [row.name for row in rows if row.problem] == []


THEIRS = """
def prune(values, others, allowed):
    return [a for a in values if any(allowed(a, b) for b in others)]
"""
ADAPTER = """
def call(function, csp, domains, x, y):
    before = domains[x]
    domains[x] = set(function(before, domains[y], lambda a, b: csp.allows(x, a, y, b)))
    return domains[x] != before
"""


def test_an_adapter_reaches_another_interface_and_its_snippet_runs(tmp_path):
    (tmp_path / "adapter.py").write_text(ADAPTER)
    table = task_table(CSP, "revise", 'function = "prune"\nadapter = "adapter.py"')
    assignment = written(tmp_path, table)
    assert graded(assignment, THEIRS).passed
    wrong = THEIRS.replace("any(", "all(")
    (task,) = graded(assignment, wrong).tasks
    assert task.diagnosis == "support-from-every-value"

    (tmp_path / "mine.py").write_text(wrong)
    for file, text in support_files(assignment.kinds()[0].judge().convention).items():
        (tmp_path / file).write_text(text)
    command = [sys.executable, "-B", "-c", task.finding.snippet]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert ran.stderr.endswith("AssertionError\n")


def test_an_adapter_wraps_a_crossword_method(tmp_path):
    (tmp_path / "adapter.py").write_text("def call(method, x, y):\n    return method((x, y))\n")
    assignment = written(tmp_path, task_table(CROSSWORD, "revise", 'adapter = "adapter.py"'))
    theirs = right(
        CROSSWORD,
        ("from crossword import Crossword\n", ""),
        ("revise(self, x, y):", "revise(self, arc):\n        x, y = arc"),
    )
    assert graded(assignment, theirs).passed


BY_SIZE = """
def select_variable(csp, domains, assignment):
    return min((x for x in csp.variables if x not in assignment), key=lambda x: len(domains[x]))
"""


def test_the_tie_break_by_degree_can_be_turned_off(tmp_path):
    assignment = written(tmp_path, task_table(CSP, "select_variable", 'tie_break = "any"'))
    assert graded(assignment, BY_SIZE).passed and graded(assignment, right(CSP)).passed
    (task,) = graded(assignment, BY_SIZE.replace("min(", "max(")).tasks
    assert task.diagnosis == "order-reversed"
    assert "degree" not in f"{task.finding} {[*assignment.kinds()[0].rules()]}".lower()
    assert [row.name for row in verified(assignment) if row.problem] == []


def test_a_tie_break_is_refused_for_another_step(tmp_path):
    with pytest.raises(InputError, match="remove `tie_break`"):
        written(tmp_path, task_table(CSP, "revise", 'tie_break = "any"'))
