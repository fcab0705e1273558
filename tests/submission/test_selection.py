import ast
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.grading.runner import grade
from grader.submission import layout
from grader.submission.items import Refused
from grader.submission.selection import select_program
from grader.submission.source import bare, definitions, python_text
from tests.downloads import ALPHABETA, CUTOFF, MINIMAX, notebook_of, zipped_bytes
from tests.support import RIGHT_SEARCH, ROOT, suite_of

OTHER = RIGHT_SEARCH.replace(">=", ">")
STARTER = (ROOT / "assignments/game-search/starter/search.py").read_text()


def selected(files, suite=None):
    as_bytes = {n: data.encode() if isinstance(data, str) else data for n, data in files.items()}
    return select_program(suite or suite_of(), as_bytes)


def two_file_suite():
    suite = suite_of()
    first, second, _ = suite.tasks
    moved = replace(second, task=replace(second.task, file="pruning.py"))
    return replace(suite, tasks=[first, moved])


@pytest.mark.parametrize(
    ("winner", "content", "others"),
    [
        ("search.py", RIGHT_SEARCH, {"old/search.py": OTHER}),
        ("a/b/search.py", RIGHT_SEARCH, {"Search.py": OTHER}),
        ("Search.py", RIGHT_SEARCH, {"draft.py": OTHER}),
        ("search.py", RIGHT_SEARCH, {"search.ipynb": notebook_of(OTHER)}),
        ("search.py", RIGHT_SEARCH, {"backup.zip": zipped_bytes({"search.py": OTHER})}),
        ("mine/search.py", RIGHT_SEARCH, {"search.py": STARTER}),
        ("hw.py", RIGHT_SEARCH, {"search.py": ""}),
        ("answer.txt", RIGHT_SEARCH, {"search.py": STARTER}),
        ("hw.py", RIGHT_SEARCH, {"test_hw.py": "from hw import minimax, alphabeta"}),
        ("hw.py", RIGHT_SEARCH, {"oracle.py": MINIMAX}),
        ("hw.py", RIGHT_SEARCH, {"notes.py": f'"""\n{MINIMAX}{ALPHABETA}{CUTOFF}"""'}),
        ("hw.py", RIGHT_SEARCH, {"hw copy.py": "# again\n" + RIGHT_SEARCH}),
        ("hw.py", RIGHT_SEARCH, {"hw.ipynb": notebook_of(RIGHT_SEARCH)}),
        ("search.py", "from core import *", {"core.py": RIGHT_SEARCH}),
        ("search.py", "from core import (\n    best as minimax,\n)", {"core.py": RIGHT_SEARCH}),
        ("hw.py", RIGHT_SEARCH, {"search.py": "from game import *\n" + STARTER}),
        ("search.py", STARTER, {"search (1).py": STARTER}),
        ("hw.py", "class Agent:\n    def alpha_beta(self): ...", {}),
        ("search.py", notebook_of(RIGHT_SEARCH), {}),
        ("hw.ipynb", notebook_of(f"%%writefile search.py\n{RIGHT_SEARCH}"), {}),
    ],
    ids=range(20),
)
def test_which_file_is_chosen(winner, content, others):
    program = selected({**others, winner: content})
    assert program.origins["search.py"] == winner
    ast.parse(program.files["search.py"])


@pytest.mark.parametrize(
    "files",
    [
        {"v1/search.py": RIGHT_SEARCH, "v2/src/search.py": OTHER},
        {"search (1).py": RIGHT_SEARCH, "search (2).py": OTHER},
        {"search-2.py": RIGHT_SEARCH, "final.py": OTHER},
        {"a.py": MINIMAX, "b.py": ALPHABETA + CUTOFF},
        {"hw.py": RIGHT_SEARCH, "hw.ipynb": notebook_of(OTHER)},
    ],
)
def test_a_tie_names_the_candidates(files):
    with pytest.raises(Refused) as refusal:
        selected({"search.py": STARTER, **files})
    assert all(f"`{name}`" in str(refusal.value) for name in files)


def test_copies_with_different_helpers_are_a_tie():
    files = {f"{v}/search.py": "from core import *" for v in ("a", "b")}
    with pytest.raises(Refused, match="could each be"):
        selected({**files, "a/core.py": RIGHT_SEARCH, "b/core.py": OTHER})


def test_each_task_file_is_found_separately():
    program = selected({"one.py": MINIMAX, "deep/two.py": ALPHABETA}, two_file_suite())
    assert (program.origins["search.py"], program.origins["pruning.py"]) == (
        "one.py",
        "deep/two.py",
    )


def test_one_notebook_can_serve_every_task_file():
    program = selected({"all.ipynb": notebook_of(MINIMAX, ALPHABETA)}, two_file_suite())
    assert program.origins == {"search.py": "all.ipynb", "pruning.py": "all.ipynb"}


def test_a_task_file_that_is_absent_leaves_the_others_to_be_graded():
    program = selected({"search.py": MINIMAX}, two_file_suite())
    assert "pruning.py" not in program.files
    assert program.notes == ("`pruning.py` was not handed in.",)


def test_supporting_files_are_added_only_where_the_student_lacks_them():
    suite = replace(suite_of(), provided={"game.py": b"ours", "util.py": b"ours"})
    program = selected({"hw/search.py": MINIMAX, "hw/util.py": "theirs"}, suite)
    assert (program.files["game.py"], program.files["util.py"]) == (b"ours", b"theirs")
    assert "game.py" not in program.origins


def test_a_stray_file_is_not_put_in_place_of_a_library():
    strays = {"numpy.ipynb": notebook_of("x = 1"), "labs/random.py": "", "game.ipynb": b"x = 1"}
    program = selected({"search.py": "import numpy, random\n" + MINIMAX, **strays})
    assert not {"numpy.py", "random.py"} & program.files.keys()


@pytest.mark.parametrize(
    ("helpers", "reason"),
    [
        ({"core.py": b"\x00\x01\x02\x00\x00"}, "`core.py`, which the code imports, is damaged"),
        ({"core (1).py": "a = 1", "core (2).py": "a = 2"}, "could each be it"),
        ({"core.py": "import Core", "Core.py": "a = 1"}, "only in case"),
    ],
)
def test_work_is_not_graded_without_a_helper_that_it_imports(helpers, reason):
    with pytest.raises(Refused, match=reason):
        selected({"search.py": "import core\n" + MINIMAX, **helpers})


def test_data_that_is_too_big_is_mentioned_if_the_code_names_it():
    big = bytes(9 << 20)
    program = selected({"search.py": MINIMAX + "open('book.bin')", "book.bin": big, "x.bin": big})
    (note,) = program.notes
    assert note.startswith("`book.bin` was left out: it is past the limit")


def test_imported_helpers_get_in_ahead_of_a_crowd():
    crowd = {f"a{number}.py": "" for number in range(1000)}
    program = selected({"search.py": "import zebra\n" + MINIMAX, "zebra.py": "", **crowd})
    assert "zebra.py" in program.files
    assert len(program.origins) <= layout.MOST_FILES


def test_a_declared_encoding_is_declared_again_as_utf_8():
    assert python_text("# coding: cp1251\n'ж'".encode("cp1251")) == "# coding: utf-8\n'ж'"


@pytest.mark.parametrize(
    ("body", "works"),
    [
        (": pass", False),
        (' -> tuple[int, str]:\n    """Doc."""\n    # TODO\n    ...', False),
        (':\n    "*** YOUR CODE HERE ***"\n    util.raiseNotDefined()', False),
        (":\n    raise NotImplementedError('later')", False),
        (":\n    return 0, None", True),
        (":\n# a comment at the margin\n    go()\n    raise NotImplementedError", True),
    ],
)
def test_a_placeholder_is_told_from_work(body, works):
    assert definitions(bare(f"def f(\n    a: int,\n){body}\n")) == {"f": works}


@pytest.mark.parametrize(
    "unit", ['"', "'''", "\\", "(", ": ", " ", "import (", "#", "a", "from a "]
)
def test_hostile_text_is_scanned_without_parsing_or_backtracking(unit):
    program = selected({"hw.py": MINIMAX + unit * 100_000, "hw.ipynb": notebook_of(unit * 30_000)})
    assert program.origins["search.py"] == "hw.py"


PARTS = st.sampled_from(
    ["a", "A", "a.py", "A.py", "..", ".", "", "C:", "con", "NUL.txt", "b.", "b ", "é", "e\u0301"]
) | st.text(st.characters(), max_size=4)
PATHS = st.builds(str.join, st.sampled_from("/\\"), st.lists(PARTS, min_size=1, max_size=3))


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(PATHS | st.just("search.py/x"), max_size=8))
def test_a_programs_names_can_be_written_on_any_system(paths):
    program = selected({**dict.fromkeys(paths, "x = 1"), "search.py": MINIMAX})
    assert program.files["search.py"] == MINIMAX.encode()
    folded = [name.casefold() for name in program.files]
    assert len(set(folded)) == len(folded)
    for name in folded:
        assert not any(other.startswith(name + "/") for other in folded)
        assert not set(name) & set('\\:*?"<>|\x00\n')
        for part in name.split("/"):
            assert part.partition(".")[0] not in ("con", "nul")
            assert part
            assert part[-1] not in ". "


def test_what_the_kit_ships_needs_no_package():
    code = f"import sys; sys.path.insert(0, {str(ROOT)!r}); import grader.submission.selection"
    assert subprocess.run([sys.executable, "-I", "-S", "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    "statement",
    [
        "from . import (\n    helpers,  # (ours)\n    util as u,\n)",
        "from . import (helpers)",
        "from .import helpers",
        "from .. import util, \\\n    helpers",
        "try: from . import helpers\nexcept OSError: pass",
        "from .helpers import (\n    minimax,\n)\nfrom . import (util,\n helpers); x = 1",
    ],
)
def test_a_relative_import_in_any_form_works_and_moves_no_line(statement):
    source = f"{statement}\nminimax = helpers.minimax\nTEXT = 'from . import x'\n"
    files = {"search.py": source, "helpers.py": RIGHT_SEARCH, "util.py": "pass"}
    result = grade(suite_of(), {name: text.encode() for name, text in files.items()})
    assert result.tasks[0].score == 30 and not any(note.where for note in result.notes)
    graded = result.staff.sources["search.py"]
    assert graded.count("\n") == source.count("\n") and graded.endswith("'from . import x'\n")
