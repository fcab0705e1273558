"""A typo with one meaning is repaired, and any other syntax error costs only its statement."""

import ast
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.grading.runner import grade
from grader.sandbox.child.parsing import Broken, parse
from tests.downloads import notebook_of
from tests.support import RIGHT_SEARCH, ROOT, grade_source, suite_of, task_of


def changed(old, new, count=-1):
    assert old in RIGHT_SEARCH
    return RIGHT_SEARCH.replace(old, new, count)


TYPOS = {
    "non-breaking indentation": (changed("    ", "\u00a0 \u00a0 "), "non-breaking"),
    "non-breaking spaces throughout": (changed(" ", "\u00a0"), "non-breaking"),
    "a zero-width space": (changed("best_move = value", "best_\u200bmove = value"), "invisible"),
    "a mark in the middle": (changed("def minimax", "\ufeffdef minimax"), "invisible"),
    "curly quotes": (changed('"MAX"', "“MAX”"), "curly"),
    "single curly quotes": (changed('"MAX"', "\u2018MAX\u2019"), "curly"),
    "one curly quote": (changed('"MAX"', '"MAX”'), "curly"),
    "a curly docstring": (changed("prune):\n", "prune):\n    “””It's\nlong.”””\n"), "curly"),
    "a fence": (f"```python\n{RIGHT_SEARCH}```\n", "fence"),
    "shell lines": (f"!echo it's (odd\n{RIGHT_SEARCH}%timeit minimax(1, 2)\n", "notebook"),
    "a cell magic": (f"%%writefile search.py\n{RIGHT_SEARCH}", "notebook"),
    "a magic in a function": (changed("prune):\n", "prune):\n    !ls\n"), "notebook"),
    "a timed line": (changed("import math", "%time import math"), "notebook"),
    "a tab for four": (changed("    maximising = game", "\tmaximising = game"), "tabs"),
    "a tab for eight": (changed("        if prune", "\tif prune"), "tabs"),
    "underscores": (changed("def alphabeta(", "def alpha_beta("), "`alpha_beta` was graded"),
    "case": (changed("def alphabeta_cutoff", "def AlphaBetaCutoff"), "`AlphaBetaCutoff` was"),
    "another spelling beside the stub": (
        "def minimax(game, state): pass\n" + changed("def minimax", "def miniMax"),
        "`miniMax` was graded",
    ),
}


@pytest.mark.parametrize("name", TYPOS)
def test_a_typo_costs_nothing_and_is_noted(name):
    source, words = TYPOS[name]
    result = grade_source(source)
    assert (result.score, result.concerns) == (100, ())
    assert [words in note.text for note in result.notes] == [True]


@pytest.mark.parametrize("name", ["a zero-width space", "curly quotes", "underscores"])
def test_rescue_can_be_turned_off(name):
    result = grade(replace(suite_of(), rescue=False), {"search.py": TYPOS[name][0].encode()})
    assert result.score < 100 and result.concerns


@pytest.mark.parametrize("name", ["non-breaking spaces throughout", "curly quotes", "underscores"])
@pytest.mark.parametrize("form", ["notebook", "helper", "beside the starter"])
def test_a_typo_is_repaired_wherever_it_lies(name, form):
    source = TYPOS[name][0]
    files = {
        "notebook": {"search.ipynb": notebook_of(source)},
        "helper": {"search.py": b"from algo import *", "algo.py": source.encode()},
        "beside the starter": {**suite_of().starters, "search (1).py": source.encode()},
    }
    assert grade(suite_of(), files[form]).score == 100


@pytest.mark.parametrize(
    ("encoding", "ending"),
    [
        ("utf-8", "\r"),
        ("utf-8-sig", "\r\n"),
        ("utf-16", "\r\n"),
        ("utf-16-be", "\n"),
        ("cp1252", "\r"),
    ],
)
def test_encoding_and_line_endings_change_nothing(encoding, ending):
    source = "# Zoë\n" + changed('"MAX"', "“MAX”\u00a0").replace("state, depth):", "state, depth)")
    content = source.replace("\n", ending).encode(encoding)
    result = grade(suite_of(), {"search.py": content})
    assert (result.score, result) == (70, grade_source(source))


def test_strings_and_comments_are_left_as_they_are():
    text = 'a = \'it\u2019s\u00a0“so”\'  # “b”\nb = “c”\nc = """\n!ls\n```\n"""\nd = (7\n% 4)\n'
    names = {}
    exec(compile(ast.Module(parse(text, "f", rescue=True).statements, []), "f", "exec"), names)
    assert [names[each] for each in "abcd"] == ["it\u2019s\u00a0“so”", "c", "\n!ls\n```\n", 3]


def test_tabs_with_two_readings_are_not_guessed_at():
    text = "def f(x):\n    if x:\n        x = 1\n\treturn x\n"
    assert [type(each) for each in parse(text, "f", rescue=True).statements] == [Broken]


def test_a_name_with_two_readings_is_not_guessed_at():
    source = changed("def alphabeta(", "def alpha_beta(") + "def AlphaBeta(g, s): return 0, 0"
    assert task_of(grade_source(source), "alphabeta").state == "not attempted"


SOUND = [
    "import math",
    "a = [\n1,\n2,\n]",
    "@staticmethod\n@staticmethod\ndef b():\n  # note\n\n  yield",
    "try:\n    c = 1\nexcept A:\n    pass\nelse:\n    pass",
    'def d():\n    """Old:\ndef d():\n  x\n"""\n    return 1',
    "e = 1 + \\\n2",
    "class F(\n    object,\n):\n    pass",
]
BROKEN = [
    "def f(x)\n    return x",
    "def f(x):",
    "def f(x):\n        a = 1\n    b = 2",
    "def f(x):\n    print(g(x)",
    "x = [1, 2)",
    "if x:\n    print 'hello'\nelse:\n    pass",
    "this doesn't work yet",
    "x = 1 +",
    "@cache\ndef f(x):\n    if x = 1:\n        pass",
]


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(st.sampled_from(SOUND + BROKEN), max_size=6))
def test_sound_statements_survive_whatever_lies_between(parts):
    statements = parse("\n".join(parts) + "\n", "f", rescue=True).statements
    kept = [ast.dump(each) for each in statements if not isinstance(each, Broken)]
    assert kept == [ast.dump(ast.parse(part).body[0]) for part in parts if part in SOUND]
    assert len(statements) == len(parts)


def test_real_programs_are_split_as_python_splits_them():
    paths = sorted(ROOT.glob("grader/sandbox/**/*.py"))
    assert len(paths) > 20
    for path in paths:
        text = path.read_text(encoding="utf-8")
        *sound, _ = parse(text + "oh dear\n", "f", rescue=True).statements
        assert list(map(ast.dump, sound)) == list(map(ast.dump, ast.parse(text).body)), path


@pytest.mark.parametrize(
    "header",
    [
        "def minimax(game, state)",
        "def minimax(game, state:",
        " def minimax(game, state):",
        'def minimax(game, state):\n    """Never closed.',
        "def minimax(game, state):\n    break",
    ],
)
def test_a_syntax_error_costs_only_its_function(header):
    source = changed("def minimax(game, state):", header)
    result = grade_source(source.replace("state, depth):", 'state, depth):\n    """Limited."""'))
    assert (result.score, task_of(result, "minimax").state) == (70, "not loaded")
    (note,), (concern,) = result.notes, result.concerns
    assert "definition of `minimax`" in note.text and note.where.line >= 22
    assert (concern.task, "did not load" in concern.cause) == ("minimax", True)


def test_a_syntax_error_in_demo_code_costs_nothing():
    result = grade_source(f'{RIGHT_SEARCH}if __name__ == "__main__":\n    print "done"\n')
    assert (result.score, result.concerns) == (100, ())
    assert "Python 2" in result.notes[0].text


def test_a_draft_in_a_broken_cell_does_not_replace_finished_work():
    notebook = notebook_of(RIGHT_SEARCH, "def minimax(game, state):\n    x = 1\nif x = 1: pass")
    assert grade(suite_of(), {"search.ipynb": notebook}).score == 100
