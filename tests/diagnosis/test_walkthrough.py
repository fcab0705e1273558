"""A failure is shown in the student's own lines and variables."""

import re
from dataclasses import replace

import pytest

from grader.desk.files import opened
from grader.desk.listings import failing_lines
from grader.pages.terminal import finding_text
from tests.support import RIGHT_SEARCH, ROOT, grade_source, score_source, task_of

CSP = (ROOT / "submissions/csp/anouk/solver.py").read_text(encoding="utf-8")
DEPTH_FIRST = """\
def depth_first(problem):
    stack, seen = [(problem.start, [])], set()
    while stack:
        state, path = stack.pop()
        if problem.is_goal(state):
            return path
        seen.add(state)
        for action, child, _ in problem.successors(state):
            stack.append((child, [*path, action]))
"""
TWO_FUNCTIONS = """\
def high(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    return max((low(game, game.result(state, m))[0], m) for m in game.actions(state))

def low(game, state):
    if game.is_terminal(state):
        return game.utility(state), None
    value, move = min((high(game, game.result(state, m))[0], m) for m in game.actions(state))
    return value + 1, move

def minimax(game, state):
    return (high if game.to_move(state) == "MAX" else low)(game, state)
"""


def first_wrong(source, task, assignment="game-search"):
    """The task, its first wrong step, that step's line, and its variables."""
    task = task_of(grade_source(source, assignment), task)
    walk = task.finding.walkthrough
    step, typed = walk.opening, source.split("\n")
    assert all(line.text.strip() == typed[line.line - 1].strip() for line in walk.lines)
    line = walk.lines[step.calls[-1].line]
    assert step.wrong and task.finding.traceback[-1].line == line.line
    return task, step, line.text.strip(), step.calls[-1].variables


def test_a_wasted_leaf_is_shown_at_the_line_that_read_it_with_their_bounds():
    source = RIGHT_SEARCH.replace("beta = min(beta, best)", "beta = beta")
    task, step, line, held = first_wrong(source, "alphabeta")
    assert step.text == "Line 6 read leaf E (2), which could not matter."
    assert line == "return game.evaluate(state), None"
    assert (held["state"], held["alpha"], held["beta"]) == ("<state E>", "3", "inf")
    assert task.finding.picture.data["searches"][0]["steps"][step.picture_step - 1]["wrong"]
    told = finding_text(task.finding)
    assert "Where: Line 6 read leaf E" in told and "alpha = 3   beta = inf" in told


def test_a_skipped_leaf_is_shown_where_the_search_left_its_parent():
    source = RIGHT_SEARCH.replace("if prune and alpha >= beta:", "if prune:")
    task, step, line, held = first_wrong(source, "alphabeta")
    assert "without reading C (2), which it had to read" in step.text
    assert (line, held["state"]) == ("return best, best_move", "<state A>")
    assert "break" in [task.finding.walkthrough.lines[at].text.strip() for at in step.ran]


def test_a_wrong_value_is_shown_at_the_first_call_that_returned_one():
    _, step, line, _ = first_wrong(TWO_FUNCTIONS, "minimax")
    assert line == "return value + 1, move"
    assert step.text == "Line 10 returned `(2, 'B-C')` for B, which is worth 1."


@pytest.mark.parametrize(
    "printing",
    [
        "print([game.utility(s) for m in game.actions(state)\n"
        "           if game.is_terminal(s := game.result(state, m))])",
        "print('at', state,\n          plain(game, state))",
    ],
    ids=["in a comprehension", "through a function"],
)
def test_a_print_that_reads_leaves_is_named_and_pointed_at(printing):
    source = RIGHT_SEARCH.replace("    maximising =", f"    {printing}\n    maximising =")
    source += "\n" + RIGHT_SEARCH.replace("search(", "plain_search(").partition("def minimax")[0]
    source += "def plain(game, state): return plain_search(game, state, 99, -1e99, 1e99, False)"
    task, step, _, _ = first_wrong(source, "alphabeta")
    assert task.diagnosis == "printing-asks-questions"
    assert re.match(r"Line [78] is a print that read leaf", step.text)


def test_a_print_is_not_blamed_for_a_leaf_that_the_search_reads_too():
    source = RIGHT_SEARCH.replace("if prune and alpha >= beta:", "if False:")
    leaf = "        return game.evaluate"
    source = source.replace(leaf, f"        print(game.evaluate(state))\n{leaf}")
    assert task_of(grade_source(source), "alphabeta").diagnosis == "never-prunes"


def test_a_graph_search_shows_its_own_frontier_and_no_other():
    task, step, _, held = first_wrong(DEPTH_FIRST, "depth_first", "graph-search")
    assert step.text == "Line 8 expanded S again, with no cheaper path to it."
    assert (held["stack"], held["seen"]) == ("[]", "{'A', 'S'}")
    theirs, right = task.finding.picture.data["searches"]
    assert [each["wrong"] for each in theirs["steps"][:3]] == [False, False, True]
    assert not any(each["waiting"] for each in theirs["steps"]) and right["steps"][0]["waiting"]


def test_a_wrong_removal_is_shown_at_its_line():
    source = f"""{CSP}
def revise(csp, domains, x, y):
    before = len(domains[x])
    for a in sorted(domains[x]):
        if not all(csp.allows(x, a, y, b) for b in domains[y]):
            domains[x].discard(a)
    return len(domains[x]) < before
"""
    _, step, line, held = first_wrong(source, "revise", "csp")
    assert line == "domains[x].discard(a)"
    assert f"wrongly removed `{held['a']}` from the domain of `{held['x'][1:-1]}`" in step.text


def test_ac3_shows_its_own_queue_at_each_revision():
    source = f"""{CSP}
def ac3(csp, domains):
    waiting = [(x, y) for x in csp.variables for y in csp.neighbors(x)]
    while waiting:
        revise(csp, domains, *waiting.pop())
    return all(domains.values())
"""
    task, step, line, _ = first_wrong(source, "ac3", "csp")
    assert line == "return all(domains.values())" and "still in the domain" in step.text
    calls = [each for each in task.finding.walkthrough.steps if "called `revise(" in each.text]
    sizes = [each.calls[-1].variables["waiting"].count("(") for each in calls]
    assert len(sizes) > 1 and sizes == list(reversed(range(len(sizes))))


def test_the_desk_marks_that_line():
    source = RIGHT_SEARCH.replace("if prune and alpha >= beta:", "if False:")
    file = opened("search.py", "search.py", "digest", source.encode())
    lines = failing_lines(replace(file, graded=True), grade_source(source))
    assert list(lines) == [6] and "read leaf E (2), which could not matter" in lines[6][0]


def test_code_that_acts_otherwise_when_traced_keeps_its_score_and_its_example():
    wrong = RIGHT_SEARCH.replace("value < best", "value > best")
    source = f"import sys\n{wrong}".replace(
        "    maximising =", "    assert sys.gettrace() is None\n    maximising ="
    )
    result = grade_source(source)
    assert result.score == score_source(wrong).score
    finding = task_of(result, "minimax").finding
    assert (finding.error, finding.walkthrough) == ("", None) and finding.picture
