import shutil

import pytest

from grader.core.errors import InputError
from grader.core.results import Student
from grader.course.decisions.adjustments import Replacement
from grader.course.publishing import entries
from grader.course.store.folder import OutputFolder
from tests.support import workbook

LATE = '[late]\ndue = "2026-03-02"\ntimezone = "America/New_York"\n'


def test_an_override_is_kept_apart_from_the_computed_score(course):
    course.download(ada=50, bo=60)
    course.grade()
    course.adjust("id,score,reason,comment\nada,85,Regrade request,<b>Well argued</b>\n")
    assert "ada: 50 -> 85" in course.grade()
    assert (course.jobs, course.scores) == ({}, {"ada": 85, "bo": 60})
    assert course.folder.record("ada").result.score == 50
    page = course.folder.page("ada").read_text("utf-8")
    assert "Regrade request" in page
    assert "&lt;b&gt;Well argued" in page
    course.adjust("id,score\n")
    assert "ada: 85 -> 50" in course.grade()


def test_decisions_outlive_the_flag_the_file_and_a_regrade(course):
    course.download(ada=50)
    path = course.adjust("id,score\nada,85\n", "mine.csv")
    course.grade(adjustments=path)
    path.write_text("id,score\nada,86\n")
    course.grade(seed="new")
    assert (list(course.jobs), course.scores) == (["ada"], {"ada": 86})
    path.unlink()
    for _ in range(2):
        assert "mine.csv is gone" in course.grade()
        assert course.scores == {"ada": 86}


def test_a_file_that_is_saved_anew_as_a_workbook_is_followed(course):
    course.download(ada=50)
    path = course.adjust("id,score\nada,85\n")
    course.grade()
    path.unlink()
    path.with_suffix(".xlsx").write_bytes(workbook({"Marks": [["id", "score"], ["ada", 86]]}))
    course.grade()
    assert course.scores == {"ada": 86}


def test_the_output_folder_is_enough_for_an_export(course, tmp_path_factory):
    course.download(ada=50)
    course.adjust("id,score\nada,85\n")
    course.grade()
    elsewhere = course.out.rename(tmp_path_factory.mktemp("elsewhere") / "out")
    shutil.rmtree(course.assignment)
    assert [entry.score for entry in entries(OutputFolder(elsewhere))] == [85]


def test_two_files_in_the_usual_places_are_not_chosen_between(course):
    course.download(ada=50)
    course.out.mkdir()
    chosen = course.adjust("id,score\nada,1\n", "out/adjustments.csv")
    course.adjust("id,score\nada,2\n")
    with pytest.raises(InputError, match="merge them"):
        course.grade()
    assert "was not read" in course.grade(adjustments=chosen)
    assert course.scores == {"ada": 1}


@pytest.mark.parametrize("name", ["hw/Adjustments.CSV", "out/adjustments.xlsx"])
def test_the_file_is_found_in_any_letter_case_and_as_a_workbook(course, name):
    course.download(ada=50)
    course.out.mkdir()
    sheet = workbook({"Marks": [["id", "score"], ["ada", 0.85]]}, B2="0%")
    (course.path / name).write_bytes(sheet if name.endswith("xlsx") else b"id,score\nada,85\n")
    course.grade()
    (course.path / name).unlink()
    assert f"adjustments-as-applied.{name.partition('.')[2].lower()} was applied" in course.grade()
    assert course.scores == {"ada": 85}


@pytest.mark.parametrize(
    "name", ["adjustments (1).csv", "adjustments.csv.txt", "ajustments.csv", "adjustments.ods"]
)
def test_a_file_with_nearly_that_name_is_named_in_the_summary(course, name):
    course.download(ada=50)
    course.adjust("id,score\nada,85\n", f"hw/{name}")
    assert f"{name} was not read" in course.grade()


@pytest.mark.parametrize(
    "text",
    [
        "Regrades\n\nStudent ID;Override\n007;87,5\n;\n",
        "id\tscore\n7\t87.5%\n",
        "email,grade,notes\nADA@x.edu,87.5,private\n",
        "name,score\nada  núñez,87.5\n",
        "id,score,comment\n'007,87.5,\n7.0,,Good\n",
    ],
)
def test_a_student_is_found_as_a_spreadsheet_writes_them(course, text):
    course.download(**{"007": 50, "70": 60})
    course.adjust(text)
    course.grade(details={"007": {"name": "Ada Núñez", "email": "ada@x.edu"}})
    assert course.scores == {"007": 87.5, "70": 60}
    assert "private" not in course.folder.page("007").read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,score\nadda,1\n", "line 2: no student here has the id `adda` .did you mean `ada`"),
        ("id,score\nLi,1\n", "line 2: `Li` could be `ada` or `bo`"),
        ("id,score\nada,1\nada,2\n", "line 3: `ada` already has another `score`"),
        ("id,score\n,1\n", "line 2: it names no student"),
        ("id,score\nada,A+\n", "line 2: in `score`, `A\\+` is not a number"),
        ("id,score\nada,+5\n", "line 2: in `score`, the final grade cannot be .* under `adjust`"),
        ("id,score\nada,87,5\n", "line 2: `5` has no heading"),
        ("id,scroe\nada,1\n", "did you mean `score`"),
        ("id,score,grade\nada,1,2\n", "mean the same"),
        ("id,extension\nada,04/03/2026\n", "line 2: in `extension`, .* two ways"),
        ("id,extension\nada,2026-03-08 02:30\n", "line 2: .* never happens"),
        ("id,extension\nada,2025-03-08\n", "line 2: .* before the due date"),
        ("id,extension\nada,2\n", "line 2: .* has no unit"),
        ("id,file\nada,fix.py\n", "line 2: there is no file"),
        ("ada,90\n", "no header row with `id`"),
    ],
)
def test_a_faulty_file_is_refused_and_changes_nothing(course, text, message):
    course.configure(LATE)
    course.download(ada=50, bo=60)
    namesakes = {"ada": {"name": "Li"}, "bo": {"name": "Li"}}
    course.grade(details=namesakes)
    before = course.snapshot()
    course.adjust(text)
    with pytest.raises(InputError, match=message):
        course.grade(details=namesakes)
    assert course.snapshot() == before


def test_a_member_stands_for_a_group_of_one_and_not_for_a_larger_one(course):
    course.download(solo=50, pair=60)
    groups = {
        "solo": {"members": (Student("1", "Ada Núñez"),)},
        "pair": {"members": (Student("2", "Bo Li"), Student("3", "Cy Young"))},
    }
    course.adjust('name,score\n"Nunez, Ada",85\n')
    course.grade(details=groups)
    assert course.scores == {"solo": 85, "pair": 60}
    course.adjust("name,score\nLi Bo,85\n")
    with pytest.raises(InputError, match=r"is in a group.* write `pair`"):
        course.grade(details=groups)


def test_a_faulty_file_leaves_no_new_folder(course):
    course.download(ada=50)
    course.adjust("id,extension\nada,2 days\n")
    with pytest.raises(InputError, match="needs a due date"):
        course.grade()
    assert not course.out.exists()


def test_an_extension_may_come_before_the_work(course):
    course.configure(LATE)
    course.download(ada=50)
    course.adjust("id,extension,mood\nbo,2 days,calm\n")
    summary = course.grade()
    assert "line 2: no student here has the id `bo`" in summary
    assert "column `mood`" in summary


def test_a_student_with_no_work_can_be_given_a_score(course):
    course.download(ada=50)
    course.adjust("id,score\nbo,70\n")
    course.grade(absent=["bo"])
    assert (course.scores["bo"], course.entries["bo"].adjustment.raw_score) == (70, None)


def replace_file(course, score):
    (course.assignment / "fixes").mkdir(exist_ok=True)
    (course.assignment / "fixes/ada.py").write_text(f"{score}\ndef minimax(): ...\n")
    course.adjust("id,file\nada,fixes\\ada.py\n")


@pytest.mark.parametrize("download", ["download", "late"])
def test_a_replacement_regrades_one_student_and_keeps_their_helpers(course, download):
    course.download(ada=0, bo=60)
    course.download("late", bo=60)
    (course.path / "download/ada/helper.py").write_text("x = 1")
    course.grade()
    replace_file(course, 95)
    course.grade(download)
    assert list(course.jobs) == ["ada"]
    assert set(course.jobs["ada"].files) == {"search.py", "helper.py"}
    assert "corrected the file" in course.entries["ada"].adjustment.reasons[0]
    course.grade(download)
    assert (course.jobs, course.scores["ada"]) == ({}, 95)
    course.adjust("id,file\n")
    course.grade()
    assert (course.scores["ada"], course.entries["ada"].adjustment) == (0, None)


def test_work_sent_by_email_can_be_graded(course):
    course.download(bo=60)
    replace_file(course, 95)
    course.grade(absent=["ada"])
    assert course.scores == {"ada": 95, "bo": 60}
    course.grade()
    assert (course.jobs, course.scores["ada"]) == ({}, 95)


def test_a_replacement_does_not_turn_late_work_into_the_earlier_upload(course):
    course.download("first", ada=10)
    course.download("second", ada=0)
    course.grade("second", details={"ada": {"submitted_at": "2026-03-05T10:00:00"}})
    replace_file(course, 95)
    course.grade("first", details={"ada": {"submitted_at": "2026-03-01T10:00:00"}})
    entry = course.entries["ada"]
    assert (entry.score, entry.student.submitted_at) == (95, "2026-03-05T10:00:00")


def test_a_new_upload_under_a_replacement_is_held_back(course):
    course.download(ada=0)
    replace_file(course, 95)
    course.grade()
    course.download(ada=100)
    course.grade()
    assert course.scores == {"ada": None}
    assert "The replacement file was given before the work changed" in course.attention("ada")


def test_a_replacement_goes_where_the_student_s_file_was():
    upload = {"hw/Search.py": b"old", "hw/util.py": b"util"}
    replaced = Replacement({"search.py": b"new"}, whole=False).over(upload)
    assert replaced == {"hw/search.py": b"new", "hw/util.py": b"util"}


def test_a_replacement_may_not_become_part_of_the_assignment(course):
    course.download(ada=0)
    (course.assignment / "ada.py").write_text("95")
    course.adjust("id,file\nada,ada.py\n")
    with pytest.raises(InputError, match=r"move ada\.py into a folder"):
        course.grade()
