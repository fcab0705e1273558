"""Several downloads into one folder, through real intake and real grading."""

import pytest

from grader.assignment.loading import load_assignment
from grader.course.batch.class_run import ClassRun
from grader.course.batch.jobs import on_this_machine
from grader.course.publishing import entries
from grader.course.store.folder import OutputFolder
from tests import downloads
from tests.downloads import ADA, JO, MING, NOOR, SAM, id_in
from tests.support import RIGHT_SEARCH


def grade(download, out, **options):
    ClassRun(load_assignment("game-search"), download, out, "s", **options).grade(
        on_this_machine(1)
    )
    return {entry.student.id: entry.score for entry in entries(OutputFolder(out))}


@pytest.mark.parametrize("layout", downloads.LAYOUTS)
@pytest.mark.slow
def test_late_work_joins_the_class_and_nobody_is_listed_twice(tmp_path, layout):
    roster = downloads.roster(layout, tmp_path, (ADA, SAM, JO, MING, NOOR))
    first = downloads.download(layout, tmp_path, (ADA, SAM), zipped=True, name="first")
    late = downloads.download(layout, tmp_path, (JO, MING), zipped=True, name="late")
    grade(first, tmp_path / "out", roster=roster)
    for download in (late, first):
        scores = grade(download, tmp_path / "out")
        graded = {student: score for student, score in scores.items() if score is not None}
        assert graded == {id_in(layout, each): each.score for each in (ADA, SAM, JO, MING)}
        assert len(scores) == 5


def test_a_replacement_settles_a_tie_and_fixes_a_colon(tmp_path):
    helper = RIGHT_SEARCH[: RIGHT_SEARCH.index("def minimax")]
    main = "import math\nfrom engine import search\n" + RIGHT_SEARCH[len(helper) :]
    files = {
        "class/ada/one.py": RIGHT_SEARCH,
        "class/ada/two.py": RIGHT_SEARCH.replace("value < best", "value > best"),
        "class/bo/hw/My Search.py": main.replace("state):", "state)", 1),
        "class/bo/hw/engine.py": helper,
        "fixes/bo.py": main,
        "decided.csv": "id,file\nada,class/ada/one.py\nbo,fixes/bo.py\n",
    }
    downloads.write_files(tmp_path, files)
    assert grade(tmp_path / "class", tmp_path / "out") == {"ada": None, "bo": 70}
    scores = grade(tmp_path / "class", tmp_path / "out", adjustments=tmp_path / "decided.csv")
    assert scores == {"ada": 100, "bo": 100}
