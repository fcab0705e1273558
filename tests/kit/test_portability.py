import json

import pytest

from grader.assignment.loading import bundled_names, load_assignment
from grader.core.program import Program
from grader.kit import portability
from grader.kit.portability import Survey
from grader.submission.selection import select_program
from tests.kit.tools import python, run
from tests.support import ROOT, suite_of

F_STRINGS = [
    """f"{d["k"]}" """,
    """f'{f'{x}'}'""",
    """f"{f'{"a"}'}" """,
    """f"{'\\n'.join(x)}" """,
    """f"{f'\\t{x}'}" """,
    """f"{x +\n y}" """,
    """f'''{x # why\n}'''""",
    """f"{"it's"}" """,
    """f'{"it's"}'""",
    """f"{d['k']}\\n" """,
    """f"\\"{x}\\"" """,
    '''f"""{d["k"]} {x +\n y}"""''',
    """f"{x:>{width}} # {y!r:#x}" """,
    """rf"\\d{x}" + "a" """,
    """(f"{x}"\n f"{y}")""",
    """f"{f'{x}'}" """,
]


def warned(source, version=(3, 10), **helpers):
    files = {"search.py": source, **{f"{name}.py": text for name, text in helpers.items()}}
    program = Program({n: text.encode() for n, text in files.items()}, {n: n for n in files})
    notes = Survey(program, suite_of(seed=None)).warnings(version)
    return [(note.where.file, note.where.line) for note in notes]


@pytest.mark.parametrize(
    "source",
    [
        "import scipy.sparse",
        "from tomllib import loads",
        "from typing import Self",
        "import itertools as it; pairs = it.batched([], 2)",
        "def f(): import winsound",
        "try: import scipy\nexcept ValueError: pass",
    ],
)
def test_what_grading_lacks_is_named(source):
    assert warned(source) == [("search.py", 1)]


@pytest.mark.parametrize(
    "source",
    [
        "from __future__ import annotations\nimport math, numpy.linalg, helper",
        "try:\n    import scipy\nexcept (OSError, ImportError):\n    scipy = None",
        "if __name__ == '__main__':\n    import matplotlib",
        "import typing\nif typing.TYPE_CHECKING:\n    from typing import Self",
        "def f(copy): return copy.replace('a', 'b')",
        "def broken(:",
        "\0",
    ],
)
def test_what_does_no_harm_is_not(source):
    assert warned(source, helper="") == []


@pytest.mark.parametrize("name", bundled_names())
@pytest.mark.slow
def test_no_starter_draws_a_warning(name):
    suite = suite_of(name, seed=None)
    program = select_program(suite, load_assignment(name).starter)
    assert Survey(program, suite).warnings((3, 10)) == []


def test_only_files_that_are_imported_count():
    files = {"helper": "\nimport scipy, search", "plots": "import matplotlib"}
    assert warned("import helper", **files) == [("helper.py", 2)]


def test_the_version_of_grading_decides():
    source = "import tomllib\nimport imp"
    assert warned(source, (3, 10)) == [("search.py", 1)]
    assert warned(source, (3, 11)) == []
    assert warned(source, (3, 12)) == [("search.py", 2)]


@pytest.mark.parametrize("version", [(3, 10), (3, 13)])
def test_the_tables_agree_with_real_pythons(version, tmp_path):
    names = [*portability.ADDED, *portability.REMOVED]
    code = (
        "import importlib, json, sys\n"
        "def has(name):\n"
        "    module, _, attribute = name.rpartition('.')\n"
        "    if not module: return name in sys.stdlib_module_names\n"
        "    return hasattr(importlib.import_module(module), attribute)\n"
        "print(json.dumps([name for name in sys.argv[1:] if not has(name)]))"
    )
    done = run(python("{}.{}".format(*version)), "-I", "-c", code, *names, cwd=tmp_path)
    assert json.loads(done.stdout) == [name for name in names if portability.lacking(name, version)]


def test_an_f_string_is_flagged_just_when_the_older_python_refuses_it():
    refuses = (
        "import sys\n"
        "for source in sys.argv[1:]:\n"
        "    try: compile(source, '', 'exec'); print(False)\n"
        "    except SyntaxError: print(True)"
    )
    flags = (
        "import sys; from grader.kit.portability import newer_f_strings\n"
        "for source in sys.argv[1:]: print(any(newer_f_strings(source)))"
    )
    refused = run(python("3.10"), "-c", refuses, *F_STRINGS, cwd=ROOT).stdout.split()
    flagged = run(python("3.13"), "-B", "-c", flags, *F_STRINGS, cwd=ROOT).stdout.split()
    assert flagged == refused == ["True"] * 9 + ["False"] * 7
