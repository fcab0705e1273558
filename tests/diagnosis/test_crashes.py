"""A crash says what to do."""

import json

import pytest

from grader.assignment.loading import load_assignment
from grader.pages.view import result_view
from tests.support import RIGHT_SEARCH, grade_files, grade_source, task_of

LOOP = "    for move in game.actions(state):"
CALL = "value, _ = search("


def said(source):
    task = task_of(grade_source(source), "minimax")
    assert task.finding.error
    return task, " ".join(task.finding.evidence)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            CALL,
            "value = search(",
            "`value` is `(1, None)`. It was set on line 10, `value = search(",
        ),
        (CALL, "value = search(", "from what `search` returned on line 6."),
        ("evaluate(state), None", "evaluate(state)", "`search` had just returned `1`, on line 6."),
        ("depth == 0", "depth[0] == 0", "`depth` is `inf`. It was passed in on line 23."),
        ("is_terminal", "isTerminal", "Did you mean `is_terminal` in place of `isTerminal`?"),
        ("game.actions", "game.children", "Its methods are `actions`, "),
        (LOOP, f"    [].push(1)\n{LOOP}", "Its methods are `append`, "),
        ("import math\n", "\n", "Add `import math` at the top"),
        ("-math.inf if", "-inf if", "Add `from math import inf`"),
        (LOOP, f"    deque()\n{LOOP}", "Add `from collections import deque`"),
        (LOOP, f"    Queue()\n{LOOP}", "Add `from queue import Queue`"),
        ("return best, best_move", "return best, bestMove", "Did you mean `best_move`?"),
        (LOOP, f"    queue.append(1)\n{LOOP}", "Nothing is called `queue` here. A function sees"),
        (LOOP, f"    match(1)\n{LOOP}", "Nothing is called `match` here."),
        (LOOP, f"    value += 1\n{LOOP}", "`value` is set only on line 9 and line 11"),
        (LOOP, f"    minimax += 1\n{LOOP}", "declare it `global`"),
    ],
    ids=lambda text: text.strip()[:24],
)
def test_what_is_said(old, new, words):
    task, evidence = said(RIGHT_SEARCH.replace(old, new))
    assert words in evidence and task.diagnosis != "python-2"


def test_a_comprehensions_variable_is_not_traced_to_an_earlier_namesake():
    lines = "    k = 1\n    row = [k for k in (2, 3)]\n"
    _, inside = said(RIGHT_SEARCH.replace(LOOP, f"{lines}    max(row[k] for k in row)\n{LOOP}"))
    assert "`k` is `2`." in inside and "`k` is `2`. It was" not in inside
    _, after = said(RIGHT_SEARCH.replace(LOOP, f"{lines}    row[k + 1]\n{LOOP}"))
    assert "`k` is `1`. It was set on line 9" in after


def test_a_view_used_as_a_list_is_not_called_python_2():
    task, _ = said(RIGHT_SEARCH.replace(LOOP, f"    {{1: 2}}.keys().reverse()\n{LOOP}"))
    assert task.diagnosis == "not-a-list" and "Python 2" not in repr(task.lesson)


def test_a_syntax_error_shows_its_neighbours_as_typed_and_is_the_tasks_error():
    result = grade_source(RIGHT_SEARCH.replace("        if maximising:", "       if maximising:"))
    (note,) = result_view(result, "hints").notes
    assert note.where.text.split("\n")[3:6] == [
        "  12              best, best_move = value, move",
        "> 13         if maximising:",
        "  14              alpha = max(alpha, best)",
    ]
    finding = task_of(result, "minimax").finding
    assert finding.problem == "`minimax` needs `search`, which has a syntax error."
    assert finding.error == note.error and finding.traceback[-1].line == 13


def test_a_notebooks_lines_go_by_their_cells():
    texts = "x = 1", RIGHT_SEARCH.replace(CALL, "value = search(")
    cells = [{"cell_type": "code", "source": text} for text in texts]
    files = {"hw.ipynb": json.dumps({"nbformat": 4, "cells": cells})}
    result = grade_files(load_assignment("game-search"), files)
    finding = result_view(result, "hints").tasks[0].findings[0]
    assert finding.walk.opening.text == "Cell 2, line 11 raised the exception."
    assert "It was set on cell 2, line 10" in finding.evidence[0]
    assert finding.walk.lines[finding.walk.opening.line].number == "11"
    assert not any("# cell" in line.text for line in finding.walk.lines)
