"""Each way in which work arrives, from the files to the grade."""

import codecs
import json

import pytest

from grader.grading.runner import grade
from tests.downloads import ALPHABETA, CUTOFF, ENGINE, MINIMAX, notebook_of, zipped_bytes
from tests.support import RIGHT_SEARCH, ROOT, grade_source, suite_of, task_of

RIGHT = RIGHT_SEARCH.encode()
STARTER = (ROOT / "assignments/game-search/starter/search.py").read_bytes()
WRONG = b"def minimax(game, state):\n    return 0, None\n"
NEXT_LINE = RIGHT_SEARCH.count("\n") + 1


def graded(files):
    as_bytes = {n: data.encode() if isinstance(data, str) else data for n, data in files.items()}
    return grade(suite_of(), as_bytes)


def notes_of(result):
    return " ".join(note.text for note in result.notes)


@pytest.mark.parametrize(
    ("line", "cause"), [("def helper()", "expected ':'"), ("print 'hello'", "Python 2")]
)
def test_a_syntax_error_is_said_once(line, cause):
    result = grade_source(RIGHT_SEARCH + line + "\n")
    (note,) = result.notes
    assert (result.status, result.score, note.where.line) == ("graded", 100, NEXT_LINE)
    assert cause in note.text + note.error


def test_a_syntax_error_under_another_name_is_still_found():
    result = graded({"hw3_ada.py": '"""Never closed\n' + RIGHT_SEARCH})
    assert (result.status, result.score) == ("graded", 0)
    assert "syntax error" in notes_of(result)


def test_a_used_import_of_a_missing_package_is_named_as_the_cause():
    used = "import no_such_solver\ndef minimax(game, state):\n    return no_such_solver.go()\n"
    result = grade_source(RIGHT_SEARCH + used)
    assert result.score == 70
    assert "could not import it" in " ".join(task_of(result, "minimax").finding.evidence)


@pytest.mark.parametrize("rest", ["", "def alphabeta(game, state):\n    raise NotImplementedError"])
def test_a_missing_function_is_not_attempted(rest):
    result = graded({"hw.py": ENGINE + MINIMAX + CUTOFF + rest})
    assert (result.score, task_of(result, "alphabeta").state) == (60, "not attempted")


@pytest.mark.parametrize(
    "body",
    [
        "for _ in range(3000): print('x' * 1000)",
        "raise ValueError('x' * 10**6)",
        "raise type('Odd', (Exception,), {'__str__': lambda self: 1 / 0})()",
        "return 'x' * 10**6, None",
        "return (type('Same', (), {'__eq__': lambda *_: True, '__repr__': None})(),) * 2",
    ],
)
def test_floods_and_odd_values_are_bounded_and_earn_nothing(body):
    result = grade_source(f"{RIGHT_SEARCH}def minimax(game, state):\n    {body}\n")
    assert result.score == 70
    assert len(repr(result)) < 100_000


@pytest.mark.parametrize(
    "name",
    ["Search.py", "search (1).py", "search-2.py", "search.py.txt", "hw3_ada.py", "search.txt"],
)
def test_a_file_under_another_name_is_found_with_a_note(name):
    result = graded({name: RIGHT, "plots.py": "def plot(): pass"})
    assert (result.score, notes_of(result)) == (100, f"`{name}` was graded as `search.py`.")
    assert result.staff.origins["search.py"] == name


def test_the_exact_name_wins_even_over_better_work():
    result = graded({"search.py": WRONG, "search (1).py": RIGHT})
    assert result.score == 0
    assert "not `search (1).py`" in notes_of(result)


def test_an_untouched_starter_does_not_hide_the_work():
    result = graded({"search.py": STARTER, "search (1).py": RIGHT})
    assert result.score == 100
    assert "`search.py` implements none" in notes_of(result)


def test_a_real_tie_is_reported():
    result = graded({"first.py": RIGHT, "second.py": RIGHT.replace(b">=", b">")})
    assert (result.status, result.score) == ("missing", None)
    assert "`first.py` and `second.py`" in result.reason


def test_the_real_file_is_found_among_zips_and_clutter():
    inner = {
        "hw3/search.py": RIGHT,
        "__MACOSX/hw3/._search.py": b"\x00\x05\x16\x07",
        "hw3/.git/search.py": WRONG,
        "hw3/.ipynb_checkpoints/search.py": WRONG,
        "my-env/pyvenv.cfg": "home = /usr/bin",
        "my-env/bin/search.py": WRONG,
        "other-env/Lib/site-packages/pip/search.py": WRONG,
    }
    result = graded({"upload.zip": zipped_bytes({"final.ZIP": zipped_bytes(inner)})})
    assert (result.score, result.notes) == (100, ())
    assert result.staff.origins == {"search.py": "upload.zip/final.ZIP/hw3/search.py"}


ACCENTED = "assert len('é€') == 2 and 'é' == '\\xe9'\n" + RIGHT_SEARCH


@pytest.mark.parametrize(
    "content",
    [
        ACCENTED.encode("utf-8-sig"),
        ACCENTED.encode("utf-16"),
        ACCENTED.encode("utf-16-be"),
        ACCENTED.encode("cp1252"),
        ACCENTED.replace("\n", "\r\n").encode(),
        ACCENTED.replace("\n", "\r").encode(),
        f"# -*- coding: utf-8 -*-\n{ACCENTED}".encode("cp1252"),
        f"# coding: latin-1\n{ACCENTED}".encode("utf-16"),
        codecs.BOM_UTF8 + f"# coding: cp1252\n{ACCENTED}".encode(),
        f"#!/bin/python\n# coding=koi8-r\nassert 'ж' == '\\u0436'\n{RIGHT_SEARCH}".encode("koi8-r"),
        f"# coding: shift_jis\nassert '表' == '\\u8868'\n{RIGHT_SEARCH}".encode("shift_jis"),
        f"# coding: rot13\n{ACCENTED}".encode(),
    ],
    ids=range(12),
)
def test_any_encoding_earns_the_same(content):
    result = graded({"search.py": content})
    assert (result.score, result.notes) == (100, ())


def test_a_messy_notebook_earns_what_its_code_does():
    notebook = notebook_of(
        "%matplotlib inline\n!pip install numpy\nfiles = !ls\nminimax?",
        "%%bash\nfor i in 1 2; do echo $i; done",
        f"%%time\n{ENGINE}",
        "def minimax(game, state)\n    first try",
        MINIMAX,
        "TODO ask about this in office hours",
        ALPHABETA + "print(alphabeta(example, 0))",
        MINIMAX,
        CUTOFF,
    )
    result = graded({"Untitled3.ipynb": notebook})
    assert result.score == 100
    broken = [note.where.text for note in result.notes if "syntax error" in note.text]
    assert [line.partition("# ")[2] for line in broken] == ["cell 5, line 1", "cell 7, line 1"]


@pytest.mark.parametrize("cell", ["f(1) = 2", "x = 1\nif x:\n    return x"])
def test_a_syntax_error_that_only_python_finds_costs_only_its_cell(cell):
    result = graded({"hw.ipynb": notebook_of(ENGINE, cell, MINIMAX + ALPHABETA + CUTOFF)})
    assert result.score == 100
    assert result.notes[-1].where.text.startswith(cell.split("\n")[-1].strip() + "  # cell 3")


def test_a_line_in_feedback_can_be_found_in_the_notebook():
    notebook = notebook_of(ENGINE, "\ndef minimax(game, state):\n    return 1 / 0")
    (where,) = task_of(graded({"hw.ipynb": notebook}), "minimax").finding.traceback
    assert (where.file, where.text) == ("hw.ipynb", "return 1 / 0  # cell 3, line 3")


@pytest.mark.parametrize("name", ["random", "queue", "grader", "json", "reference", "numpy", "aux"])
def test_a_helper_with_an_awkward_name_works_and_disturbs_nobody(name):
    main = f"import math\nfrom {name} import search\n{MINIMAX}{ALPHABETA}{CUTOFF}"
    assert graded({"search.py": main, f"{name}.py": ENGINE}).score == 100
    classmate = "import json, queue, random\nrandom.random(), queue.Queue(), json.dumps(1)\n"
    result = grade_source(classmate + RIGHT_SEARCH)
    assert (result.score, result.notes) == (100, ())


@pytest.mark.parametrize(
    ("imports", "helper"),
    [
        ("from engine import search", "hw/src/engine-1.py"),
        ("from .engine import search", "hw/src/engine.py"),
        ("from . import engine\nsearch = engine.search", "hw/src/engine.py"),
        ("from src.engine import search", "hw/src/engine.py"),
        ("from parts.engine import search", "hw/src/parts/engine.py"),
        ("import sys\nsys.path.append('../lib')\nfrom engine import search", "hw/lib/engine.py"),
        ("import os, aux\nsearch = aux.search", "hw/src/aux.py"),
        ("from search import search", "hw/src/search.py"),
    ],
)
def test_helpers_are_found_where_they_were_on_the_students_machine(imports, helper):
    main = f"import math\n{imports}\n{MINIMAX}{ALPHABETA}{CUTOFF}"
    assert graded({"hw/src/games.py": main, helper: ENGINE}).score == 100


def test_a_data_file_can_be_opened():
    main = f"import json\nassert json.load(open('data/book.json')) == [1]\n{RIGHT_SEARCH}"
    result = graded({"hw/search.py": main, "hw/data/book.json": json.dumps([1])})
    assert (result.score, result.notes) == (100, ())


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"report.pdf": b"%PDF-1.7"}, "only `report.pdf`"),
        ({"search.py": b"%PDF-1.7\n..."}, "`search.py` is a PDF"),
        ({"search.py": b"{\\rtf1 def minimax"}, "`search.py` is rich text"),
        ({"hw.rar": b"Rar!\x1a\x07"}, "`hw.rar` is an archive that is not a zip"),
        ({"search.py": b" \n"}, "`search.py` is empty"),
        ({"search.py": b"\x89\x00\x00\x01\xfe" * 50}, "`search.py` is damaged"),
        ({"hw.zip": zipped_bytes({"search.py": RIGHT})[:-30]}, "`hw.zip` is damaged"),
        ({"hw.ipynb": notebook_of(RIGHT_SEARCH)[:-30]}, "`hw.ipynb` is damaged"),
        ({"search.py": STARTER, "hw.rar": b"Rar!"}, "`hw.rar` may be the real work"),
        ({"nqueens.py": b"def solve(n): return []"}, "nothing in `nqueens.py` defines `minimax`"),
        ({}, "no files"),
    ],
)
def test_what_cannot_be_graded_is_missing_with_the_reason(files, reason):
    result = graded(files)
    assert (result.status, result.score) == ("missing", None)
    assert reason in result.reason
