"""`grader grade` on Windows."""

import csv
import shutil

import pytest

from tests.domains.pytest_tasks.test_gradescope import AUTOGRADER, SOLUTIONS
from tests.kit.tools import WRONG_SEARCH
from tests.support import RIGHT_SEARCH, write_files

pytestmark = pytest.mark.slow

GRADE = "-m grader grade hw class --out out --seed test --allow-unconfined --jobs 2".split()  # noqa: SIM905
# As in Excel, others may read the file but not replace it.
HOLD = "file = open('out/grades.csv'); print(flush=True); input()"
MANY_WORKERS = """
from grader.assignment.loading import load_assignment
from grader.course.batch.jobs import job_for, run_locally
job = job_for(load_assignment("hw"), "test", "ada", {"search.py": open("ada.py", "rb").read()})
print([result.score for _, result in run_locally([(0, job)], 62)])
"""


@pytest.fixture
def course(assignment, tmp_path):
    shutil.copytree(assignment, tmp_path / "hw")
    return tmp_path


def grades(course):
    with open(course / "out/grades.csv", encoding="utf-8-sig") as file:
        return {row["id"]: float(row["score"]) for row in csv.DictReader(file)}


def test_a_class_is_graded_and_graded_again_while_its_grades_are_open(windows, course):
    work = {"ada.py": RIGHT_SEARCH, "bo.py": WRONG_SEARCH, "cy.py": "def minimax(game, state:"}
    write_files(course / "class", work)
    status, said = windows.run(*GRADE, cwd=course)
    assert status == 0, said
    first = grades(course)
    assert (first["ada"], first["bo"] < 10, first["cy"]) == (30, True, 0)

    write_files(course / "class", {"bo.py": RIGHT_SEARCH})
    with windows.start("-c", HOLD, cwd=course) as holder:
        holder.stdout.readline()
        status, said = windows.run(*GRADE, cwd=course)
        assert (status, grades(course)) == (2, first), said
        assert "grades.csv" in said.partition("error:")[2] and "close it" in said
        export = "-m", "grader", "export", "out", "--to", "junit", "--out", "all.xml"
        assert windows.run(*export, cwd=course)[0] == 0

    status, said = windows.run(*GRADE, cwd=course)
    assert (status, "0 graded now" in said, grades(course)) == (0, True, first | {"bo": 30})


def test_more_workers_than_windows_can_wait_for(windows, course):
    write_files(course, {"ada.py": RIGHT_SEARCH})
    assert windows.run("-c", MANY_WORKERS, cwd=course) == (0, "[30.0]")


def test_a_gradescope_autograder_is_graded(windows, tmp_path):
    write_files(tmp_path / "hw", AUTOGRADER)
    write_files(tmp_path / "class", {"ada.py": SOLUTIONS["right"], "bo.py": SOLUTIONS["constant"]})
    status, said = windows.run(*GRADE, cwd=tmp_path)
    assert (status, grades(tmp_path)) == (0, {"ada": 25.5, "bo": 3}), said
