"""`grader adopt`, as an instructor runs it. The solutions are those of docs/handouts.md."""

import json

import pytest

from grader.assignment.loading import load_assignment
from grader.assignment.settings import read_toml
from tests.kit.tools import grader
from tests.support import RIGHT_SEARCH, ROOT, grade_files, posix_only, run_grader, write_files

pytestmark = posix_only

SOLUTIONS = read_toml(ROOT / "tests" / "docs" / "solutions.toml")
UCS = SOLUTIONS["A graph as a dict"]["right"]
# By example: the criteria that its solution earns.
EARNED = {
    "A flat array of leaves": {"value"},
    "A tree of one height": {"value", "pruning"},
    "A tree as a dict": {"value"},
    "A global graph and heuristic": {"path", "cost", "order", "expansions"},
    "A printed traversal of a matrix": {"order"},
    "A script that reads a graph": {"order"},
    "A grid": {"path", "cost"},
    "The 8-puzzle": {"path", "cost"},
    "Map colouring": {"answer"},
    "Forward checking": {"domains", "flag"},
    "Sudoku": {"answer"},
    "Every solution": {"boards"},
    "A global size": {"board"},
    "A matrix that the caller passes in": {"board"},
    "A script": {"count"},
}
QUICK = "A tree of one height", "A printed traversal of a matrix", "A script"


@pytest.fixture(autouse=True)
def one_seed(monkeypatch):
    monkeypatch.setattr("grader.cli.commands.adopt.new_seed", lambda: "a seed for the tests")


def adopt(folder, files, given="hw.py"):
    write_files(folder / "mine", files)
    return grader("adopt", folder / "mine" / given, "--out", folder / "lab")


def words(capsys):
    return " ".join("".join(capsys.readouterr()).split())


@pytest.mark.parametrize(
    "example", [pytest.param(e, marks=() if e in QUICK else pytest.mark.slow) for e in EARNED]
)
def test_the_strictest_task_is_found_and_a_bug_then_loses_points(example, tmp_path):
    right = SOLUTIONS[example]["right"]
    assert adopt(tmp_path, {"hw.py": right}) == 0
    assignment = load_assignment(tmp_path / "lab")
    (kind,) = assignment.kinds()
    assert kind.task.points.keys() == EARNED[example]
    _, old, new = SOLUTIONS[example]["wrong"][0]
    result = grade_files(assignment, {"hw.py": right.replace(old, new)})
    assert result.score < result.max_score


def test_a_folder_with_tests_and_a_module_becomes_a_whole_assignment(tmp_path, capsys):
    files = {
        "ucs_solution.py": "from roads import ROADS\n# secret note" + "\n" + UCS,
        "roads.py": "ROADS = {'S': [('G', 1)], 'G': []}",
        "test_ucs.py": "from ucs import *\ndef test_it(): assert ucs(ROADS, 'S', 'G')[0] == 1",
        "test_hidden.py": "from ucs import *\ndef test_same(): assert ucs(ROADS, 'S', 'S')[0] == 0",
        "grades.csv": "id,score",
    }
    assert adopt(tmp_path, files, ".") == 0
    assert "Not copied: grades.csv" in words(capsys)
    lab = tmp_path / "lab"
    search, tests = read_toml(lab / "assignment.toml")["tasks"]
    assert search["points"].keys() == {"path", "cost", "order", "expansions"}
    assert search["returns"] == ["path", "cost"]
    assert (tests["tests"], tests["hidden_tests"]) == (["test_ucs.py"], ["test_hidden.py"])
    starter = (lab / "starter" / "ucs.py").read_text()
    assert "def ucs(graph, start, goal):\n    raise NotImplementedError" in starter
    assert "heappop" not in starter and "secret" not in starter
    assert (lab / "starter" / "roads.py").read_text() == files["roads.py"]
    assert (lab / "seed.txt").read_text().strip()
    assert "`ucs(graph, start, goal)`" in (lab / "handout.md").read_text()
    assert grade_files(load_assignment(lab), {"ucs.py": starter}).score == 0
    assert grader("verify", lab) == 0


def test_a_notebook_becomes_a_plain_file(tmp_path):
    sources = "%matplotlib inline", SOLUTIONS["A matrix that the caller passes in"]["right"]
    cells = [{"cell_type": "code", "source": source} for source in sources]
    notebook = json.dumps({"cells": cells, "metadata": {}, "nbformat": 4})
    assert adopt(tmp_path, {"Lab (1).ipynb": notebook}, "Lab (1).ipynb") == 0
    starter = (tmp_path / "lab" / "starter" / "Lab_1.py").read_text()
    assert starter.startswith("def safe(board, row, column):\n    raise NotImplementedError\n")


@pytest.mark.slow
def test_functions_of_a_bundled_assignment_get_its_tasks(tmp_path):
    assert adopt(tmp_path, {"hw.py": RIGHT_SEARCH}) == 0
    names = [kind.task.name for kind in load_assignment(tmp_path / "lab").kinds()]
    assert names == ["minimax", "alphabeta", "alphabeta_cutoff"]


def test_a_solution_with_a_bug_is_refused_with_the_case_that_shows_it(tmp_path, capsys):
    assert adopt(tmp_path, {"hw.py": UCS.replace("cost + step", "step")}) == 1
    said = words(capsys)
    assert "The nearest is `ucs` as uniform-cost search of a graph" in said
    assert "The call was `ucs({" in said
    written = {path.name for path in (tmp_path / "lab").iterdir()}
    assert {"assignment.draft.toml", "adapter.py"} <= written and "assignment.toml" not in written


def test_code_that_is_no_search_gives_no_assignment(tmp_path, capsys):
    assert adopt(tmp_path, {"hw.py": "def greet(name):\n    return 'Hello, ' + name"}) == 1
    assert "No task fits this solution" in words(capsys)
    assert not (tmp_path / "lab" / "assignment.toml").exists()


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"other.py": "x = 1"}, "hw.py does not exist"),
        ({"hw.py": "def f(:\n"}, "line 1: SyntaxError"),
        ({"hw.py": "def ucs(graph):\n    pass\n"}, "holds no Python code to adopt"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(files, message, tmp_path, capsys):
    assert adopt(tmp_path, files) == 2
    assert message in words(capsys)
    assert not (tmp_path / "lab").exists()


def test_a_folder_that_is_in_use_is_left_alone(tmp_path):
    write_files(tmp_path, {"hw.py": UCS, "lab/notes.txt": "mine"})
    done = run_grader("adopt", tmp_path / "hw.py", "--out", tmp_path / "lab")
    assert done.returncode == 2 and "is not an empty folder" in done.stderr
    assert [path.name for path in (tmp_path / "lab").iterdir()] == ["notes.txt"]
