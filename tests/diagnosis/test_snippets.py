"""A snippet fails as its page says, beside the files as they were handed in."""

import json

import pytest

from grader.assignment.loading import load_assignment
from tests.support import RIGHT_SEARCH, grade_files, run_snippet, snippet_complaint, task_of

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
    "with a broken helper": lambda source: {
        "search.py": f"import tools\n{source}",
        "tools.py": "import more\ndef unused(x)\n    return x\n",
        "more.py": "",
    },
    "broken neighbour": lambda source: {"search.py": f"{source}def other(x)\n    return x\n"},
}


@pytest.mark.parametrize("how", HANDED_IN)
@pytest.mark.parametrize(("source", "error"), [(WRONG, ""), (CRASHES, "KeyError: 'A-B'")], ids=len)
def test_it_raises_what_the_page_names_until_the_code_is_fixed(how, source, error, tmp_path):
    files = HANDED_IN[how](source)
    finding = task_of(grade_files(ASSIGNMENT, files), "minimax").finding
    assert finding.error == error
    contents = {name: text.encode() for name, text in files.items()}
    assert snippet_complaint(finding, "game-search", contents, tmp_path) == ""
    fixed = run_snippet(finding.snippet, ASSIGNMENT, HANDED_IN[how](RIGHT_SEARCH), tmp_path)
    assert (fixed.returncode, fixed.stderr) == (0, "")


@pytest.mark.parametrize("how", HANDED_IN)
@pytest.mark.parametrize(
    "typo", [("beta:", "beta"), (" if maximising:\n", "if maximising:\n")], ids=str
)
def test_after_a_syntax_error_too(how, typo, tmp_path):
    files = HANDED_IN[how](RIGHT_SEARCH.replace(*typo))
    finding = task_of(grade_files(ASSIGNMENT, files), "minimax").finding
    contents = {name: text.encode() for name, text in files.items()}
    assert finding.error and snippet_complaint(finding, "game-search", contents, tmp_path) == ""


def test_a_notebooks_traceback_quotes_the_cells_lines(tmp_path):
    files = HANDED_IN["notebook"](CRASHES)
    finding = task_of(grade_files(ASSIGNMENT, files), "minimax").finding
    ran = run_snippet(finding.snippet, ASSIGNMENT, files, tmp_path)
    assert finding.traceback[-1].name == "cell 2, line 12"
    assert f'"cell 2", line 12, in search\n    {finding.traceback[-1].code}\n' in ran.stderr
