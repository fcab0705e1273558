"""Grading has all of the course's data, and a kit only what a public test names."""

import pytest

from grader.assignment.building import build_suite
from grader.kit.building import readable_files
from tests.domains.pytest_tasks.tools import score
from tests.support import assignment_of, for_students, grade_files, run_grader

TOML = """\
[[tasks]]
name = "t"
kind = "pytest"
file = "hw.py"
tests = ["tests/test_public.py"]
hidden_tests = ["tests/test_hidden.py"]
points = { "*" = 10 }
"""
OPENING = "import glob, os, pathlib, pytest, hw\nHERE = pathlib.Path(__file__).parent\n"
RIGHT = {"hw.py": "def double(n): return 2 * n"}
DATA = [
    "tests/data/small.txt",
    "tests/data/big.txt",
    "tests/data/maze1.json",
    "tests/data/maze7.json",
    "tests/grading/small.txt",
    "tests/answer_key.txt",
    "tests/notes.json",
    "top.txt",
]


def course(folder, public, hidden="pass", keys="", files=None):
    tests = {
        "tests/test_public.py": f"{OPENING}def test_public():\n    {public}\n",
        "tests/test_hidden.py": f"{OPENING}def test_hidden():\n    {hidden}\n",
    }
    return assignment_of(folder, TOML + keys, dict.fromkeys(DATA, "1") | tests | (files or {}))


def data_in_kit(assignment):
    return sorted(
        name.removeprefix("tests/") for name in readable_files(assignment) if name in DATA
    )


@pytest.mark.parametrize(
    ("public", "hidden", "keys", "shipped"),
    [
        ("assert '*' and 'tests'", "os.listdir(HERE / 'grading')", "", []),
        (
            "open('tests/data/small.txt'); open('top' + '.txt')",
            "pass",
            "",
            ["data/small.txt", "top.txt"],
        ),
        (
            "open(HERE / 'data' / 'small.txt'); n = 1; open(f'{HERE}/data/maze{n}.json')",
            "pass",
            "",
            ["data/maze1.json", "data/small.txt"],
        ),
        ("(HERE / 'data').glob('*.json')", "pass", "", ["data/maze1.json", "data/maze7.json"]),
        (
            "glob.glob('tests/data/*.json')",
            "open(HERE / 'data/maze7.json')",
            "",
            ["data/maze1.json"],
        ),
        ("os.listdir(HERE / 'grading')", "pass", "", ["grading/small.txt"]),
        ("os.listdir(HERE / 'grading')", "pass", 'hidden_data = ["tests/grading"]', []),
        (
            "open('top.txt')",
            "pass",
            'data = ["tests/*.txt"]\nhidden_data = ["tests/*/*"]',
            ["answer_key.txt", "top.txt"],
        ),
    ],
)
def test_a_kit_has_what_a_public_test_or_data_names(public, hidden, keys, shipped, tmp_path):
    assignment = course(tmp_path, public, hidden, keys)
    assert data_in_kit(assignment) == shipped
    assert grade_files(assignment, RIGHT).score == 10


def test_a_fixture_that_only_hidden_tests_use_stays_out_with_its_data(tmp_path):
    conftest = (
        "import pytest\n@pytest.fixture\ndef big():\n    return open('tests/data/big.txt').read()\n"
    )
    files = {"tests/conftest.py": conftest, "tests/test_hidden.py": "def test_hidden(big): pass"}
    assignment = course(tmp_path, "pass", files=files)
    assert data_in_kit(assignment) == []
    assert b"big" not in readable_files(assignment)["tests/conftest.py"].content
    assert grade_files(assignment, RIGHT).score == 10


def test_a_parameter_that_comes_from_hidden_data_is_a_hidden_test(tmp_path):
    test = (
        f"{OPENING}@pytest.mark.parametrize('name', sorted(glob.glob('tests/data/*.json')))\n"
        "def test_public(name): assert hw.double(int(name[-6])) == 2 * int(name[-6])"
    )
    keys, files = 'hidden_data = ["tests/data/maze7.json"]', {"tests/test_public.py": test}
    result = grade_files(
        course(tmp_path, "", keys=keys, files=files), {"hw.py": "def double(n): return 2"}
    )
    assert result.score == 6.67 and "maze7" not in for_students(result)


def test_grading_has_data_that_no_test_spells_out_and_verify_says_that_the_kit_lacks_it(tmp_path):
    assignment = course(tmp_path, "open('txt.pot'[::-1])")
    assert data_in_kit(assignment) == [] and grade_files(assignment, RIGHT).score == 10
    done = run_grader("verify", tmp_path)
    assert done.returncode == 1 and "in the kit" in done.stdout and "top.txt" in done.stdout


def test_grading_has_no_solution_nor_anyones_work_or_name(tmp_path):
    others = {
        "hw.py": "", "hw_solution.py": "", "mine.py": RIGHT["hw.py"], "roster.csv": "Name,ID\n",
        "download/ada_1_2_hw.py": "", "download/ada_1_3_notes.txt": "", "class/bo/hw.py": "",
        "download.zip": "", "vpl/vpl_evaluate.cases": "",
        "deploy_key": "-----BEGIN PRIVATE KEY-----",
        "out/staff/seed": "", "seed.txt": "s", "solution/hw.py": RIGHT["hw.py"],
    }  # fmt: skip
    assignment = course(tmp_path, "hw.double(1)", files=others | {"util.py": "TWO = 2"})
    materials = assignment.materials["t"]
    assert not others.keys() & {*materials.public, *materials.hidden}
    result = grade_files(
        assignment, {"hw.py": "from util import TWO\ndef double(n): return TWO * n"}
    )
    assert (result.score, result.notes) == (10, ())


def test_the_courses_helper_and_data_win_but_a_module_that_no_test_uses_does_not(tmp_path):
    files = {"rules.py": "FACTOR = 2", "util.py": "TWO = 0"}
    test = "from rules import FACTOR; assert hw.double(int(open('top.txt').read())) == FACTOR"
    assignment = course(tmp_path, test, files=files)
    own = {"hw.py": "from util import TWO\ndef double(n): return TWO * n", "util.py": "TWO = 2"}
    suite = build_suite(assignment, "test")
    assert score(suite, own | {"tests/rules.py": "FACTOR = 5"}).score == 10
    result = score(suite, own | {"util.py": "TWO = 3", "rules.py": "FACTOR = 3"})
    assert result.score == 5 and "course's own `rules.py`" in result.notes[0].text
    assert [each.detail for each in result.concerns] == ["with their own it earns 10"]


def test_a_students_own_test_file_is_never_listed(tmp_path):
    files = {
        "test_hw.py": "def test_a(): pass",
        "class/ada/hw.py": "",
        "class/bo/test_mine.py": f"open({str(tmp_path / 'ran')!r}, 'w')",
    }
    toml = TOML.replace("tests/test_public.py", ".").replace("hidden_tests", "# hidden_tests")
    assert list(assignment_of(tmp_path, toml, files).materials["t"].public) == ["test_hw.py"]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("keys", ["", 'data = ["solution_code.py"]'])
def test_a_test_that_imports_a_solution_is_hidden_unless_data_names_that(keys, tmp_path):
    test = "import solution_code; assert hw.double(1) == solution_code.double(1)"
    assignment = course(tmp_path, test, keys=keys, files={"solution_code.py": RIGHT["hw.py"]})
    assert ("solution_code.py" in readable_files(assignment)) == bool(keys)
    assert grade_files(assignment, RIGHT).score == 10
