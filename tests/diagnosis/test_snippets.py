"""A snippet fails as its page says, beside the files as they were handed in."""

import json

import pytest

from grader.assignment.loading import load_assignment
from tests.support import RIGHT_SEARCH, grade_files, run_snippet, task_of

ASSIGNMENT = load_assignment("game-search")
WRONG = RIGHT_SEARCH.replace("value < best", "value > best")
CRASHES = RIGHT_SEARCH.replace("= value, move", "= value, {}[move]")


def notebook(source):
    cells = [{"cell_type": "code", "source": text} for text in ("%pip install numpy", source)]
    return json.dumps({"nbformat": 4, "metadata": {}, "cells": cells})


HANDED_IN = {
    "renamed": lambda source: {"hw3 (final).py": source},
    "renamed with dots": lambda source: {"search.v2.py": source},
    "notebook": lambda source: {"search.ipynb": notebook(source)},
    "demo input": lambda source: {"search.py": f"{source}depth = int(input('Depth? '))\n"},
    "demo that exits": lambda source: {"search.py": f"{source}raise SystemExit\n"},
    "code fence": lambda source: {"search.py": f"```python\n{source}```\n"},
    "pasted spaces": lambda source: {"search.py": source.replace("    ", "\u00a0" * 4)},
    "broken neighbour": lambda source: {"search.py": f"{source}def other(x)\n    return x\n"},
}


@pytest.mark.parametrize("how", HANDED_IN)
@pytest.mark.parametrize(("source", "error"), [(WRONG, ""), (CRASHES, "KeyError: 'A-B'")], ids=len)
def test_it_raises_what_the_page_names_until_the_code_is_fixed(how, source, error, tmp_path):
    files = HANDED_IN[how](source)
    finding = task_of(grade_files(ASSIGNMENT, files), "minimax").finding
    assert finding.error == error
    ran = run_snippet(finding.snippet, ASSIGNMENT, files, tmp_path)
    assert ran.stderr.splitlines()[-1] == (error or "AssertionError")
    fixed = run_snippet(finding.snippet, ASSIGNMENT, HANDED_IN[how](RIGHT_SEARCH), tmp_path)
    assert (fixed.returncode, fixed.stderr) == (0, "")
