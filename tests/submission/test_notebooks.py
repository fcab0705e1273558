import ast
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.sandbox.child.parsing import Broken, parse
from grader.submission.items import Refused, Unreadable
from grader.submission.notebooks import convert
from grader.submission.source import bare, definitions
from tests.downloads import notebook_of
from tests.support import ROOT

PYTHON = [
    "x = (7\n% 4)",
    "x = 7 \\\n    % 4",
    'text = """\n!not a command\n%nor this\n"""',
    "text = 'it\\'s # no comment'",
    "a = 1 if a not in [b for b in c if b] else not a",
    "same = (1\n!= 2)",
    "def f(a, /, *, b=1):\n    return lambda: a if b else ...",
    "class A:\n\tdef f(self): pass\n\n\n\tx: int = 1",
    "@staticmethod\ndef g():\n  # comment\n  yield",
    "match x:\n    case [1, *_] if x:\n        pass",
    "if (y := 1) == 1: y = 2",
    "x = 1if 1else 2.",
    "größe = rb'a' b'b', f'{1!r:>{2}}', 0x1F, 1e-3j, [1][::-1]",
    "from math import (\n    inf,\n)\nfrom os import *",
    "try:\n    pass\nexcept (A, B) as error:\n    pass\nfinally:\n    pass",
]
MAGICS = [
    "%load_ext autoreload",
    "!echo it's (odd \\\n  more",
    "x = %sx ls",
    "len??",
    "pip install a",
]
BROKEN = [
    "def f(x)\n    return x",
    "def f(x):",
    "if x:\n        a = 1\n    b = 2",
    "print(f(x)",
    "x = [1, 2))",
    "print 'hello'",
    "this does not work yet",
    "x = 'never closed",
    'x = """never closed\n',
    "x = 1 +",
    "f(x +)",
    "if x = 1:\n    pass",
    "x = “quoted”",
    "from math",
    "Notes:",
    "does not work",
    "code for minimax",
    "rerun if slow",
]


def converted(*cells):
    return convert(notebook_of(*cells).decode())


def sound_part(notebook):
    statements = parse(notebook.text, "notebook", rescue=False).statements
    return "\n".join(ast.unparse(each) for each in statements if not isinstance(each, Broken))


def same_program(one, other):
    return ast.dump(ast.parse(one)) == ast.dump(ast.parse(other))


@pytest.mark.filterwarnings("ignore:invalid decimal literal")
@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(st.sampled_from(PYTHON + MAGICS + BROKEN), max_size=8))
def test_python_cells_are_kept_as_they_are_whatever_lies_between(cells):
    notebook = converted(*cells)
    kept = [cell if cell in PYTHON else "pass" for cell in cells if cell not in BROKEN]
    assert same_program(sound_part(notebook), "\n".join(kept))
    for line, cell, place in re.findall(r"(?m)^(.*)  # cell (\d+), line (\d+)$", notebook.text):
        source = cells[int(cell) - 2]
        assert source in MAGICS or source.split("\n")[int(place) - 1] == line


@pytest.mark.parametrize("cell", BROKEN)
def test_each_broken_cell_is_really_broken_and_is_skipped(cell):
    with pytest.raises((SyntaxError, ValueError)):
        compile(cell, "cell", "exec")
    assert same_program(sound_part(converted("a = 1", cell, "b = 2")), "a = 1\nb = 2")


def test_no_real_program_is_taken_for_a_broken_cell():
    paths = sorted(ROOT.glob("grader/sandbox/**/*.py"))
    assert len(paths) > 20
    for path in paths:
        source = path.read_text(encoding="utf-8")
        assert same_program(converted(source).text, source), path


@pytest.mark.parametrize(
    ("cell", "python"),
    [
        ("if x:\n    !ls\ny = 1", "if x:\n    pass\ny = 1"),
        ("%time x = f(\n    1)", "x = f(1)"),
        ("\n%%capture out\nx = 1", "x = 1"),
        ("%%timeit\nx = 1", ""),
        ("  x = 1\n  y = 2", "x = 1\ny = 2"),
        ("%run ./helper.py", "from helper import *"),
        ("x = 1\r\ny = 2\r\n", "x = 1\ny = 2"),
    ],
)
def test_a_cell_does_what_it_does_in_jupyter(cell, python):
    assert same_program(converted(cell).text, python)


def test_written_files_are_kept_apart():
    notebook = converted("%%writefile a.py\nx = 1", "%%writefile -a a.py\ny = 2")
    assert (notebook.text, notebook.written) == ("", {"a.py": "x = 1\ny = 2\n"})


def test_the_old_format_is_read():
    old = {"worksheets": [{"cells": [{"cell_type": "code", "input": ["x = ", "1"]}]}]}
    assert same_program(convert(json.dumps(old)).text, "x = 1")


def test_a_huge_or_bottomless_notebook_is_refused():
    with pytest.raises(Refused, match="past the limit"):
        converted("#" * (3 << 20))
    with pytest.raises(Unreadable):
        convert('{"cells": ' + "[" * 200_000)


JSON = st.recursive(
    st.none() | st.integers() | st.sampled_from(["code", "x = 1"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["cells", "cell_type", "source", "worksheets"]), inner)
    ),
    max_leaves=10,
)
NOISE = st.text("%!?\\\n\t \"'#()[]:=.@af1\x00\x0cé", max_size=25)
CELLS = st.lists(
    JSON | st.fixed_dictionaries({"cell_type": st.just("code"), "source": NOISE}), max_size=3
)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(CELLS)
def test_no_cell_crashes_the_converter_or_swallows_the_next(cells):
    last = {"cell_type": "code", "source": "def last(): return 1"}
    notebook = convert(json.dumps({"cells": [*cells, last]}))
    assert definitions(bare(notebook.text))["last"]


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(JSON)
def test_any_json_is_a_notebook_or_is_called_damaged(document):
    try:
        text = convert(json.dumps(document)).text
    except Unreadable as error:
        assert "damaged" in str(error)
    else:
        ast.parse(text)
