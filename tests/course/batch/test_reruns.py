from dataclasses import replace

import pytest

from grader.core.errors import InputError
from grader.course import publishing
from grader.course.batch import class_run
from tests.course.store.course import SETTINGS
from tests.support import ROOT

MONDAY, TUESDAY = "2026-03-02T10:00:00+00:00", "2026-03-03T10:00:00Z"


def test_only_what_changed_is_graded_and_the_move_is_told(course):
    course.download(ada=90, bo=50)
    course.grade()
    page = course.folder.page("ada").stat()
    course.download(ada=90, bo=70)
    summary = course.grade()
    assert list(course.jobs) == ["bo"]
    assert "1 graded now, 1 unchanged" in summary
    assert "bo: 50 -> 70" in summary
    assert course.folder.page("ada").stat().st_ino == page.st_ino


def test_a_page_is_written_once(course, monkeypatch):
    written, render = [], publishing.entry_page

    def counting(about, entry):
        written.append(entry.student.id)
        return render(about, entry)

    monkeypatch.setattr(publishing, "entry_page", counting)
    course.download(ada=90, bo=50)
    course.grade()
    assert sorted(written) == ["ada", "bo"]


def test_a_rerun_with_no_change_changes_no_byte(course):
    course.download(ada=90, bo="missing")
    course.grade()
    before = course.snapshot()
    assert "moved" not in course.grade()
    assert (course.jobs, course.snapshot()) == ({}, before)


@pytest.mark.parametrize("change", ["seed", "assignment", "grader"])
def test_a_shared_change_regrades_the_download_and_flags_whoever_is_kept(
    course, monkeypatch, change
):
    course.download(ada=90)
    course.download("late", bo=50)
    course.grade(seed="one")
    course.grade("late")
    if change == "assignment":
        course.configure("cases = 70")
    if change == "grader":
        monkeypatch.setattr(class_run, "grader_digest", lambda: "another")
    course.grade("late", seed="two" if change == "seed" else None)
    assert list(course.jobs) == ["bo"]
    assert f"{change}. Grade its download again" in course.attention("ada")
    assert course.attention("bo") == ""
    course.grade()
    assert (list(course.jobs), course.attention("ada")) == (["ada"], "")


def as_an_earlier_grader_left_it(course, student, score):
    record = course.folder.record(student)
    basis, result = replace(record.basis, grader="earlier"), replace(record.result, score=score)
    course.folder.save(replace(record, digest="earlier", basis=basis, result=result))


def test_a_grade_that_falls_with_an_upgrade_is_flagged_with_both_scores(course):
    course.download(ada=90, bo=50, cy=50)
    course.grade(seed="one")
    for student, score in {"ada": 97, "bo": 40, "cy": 60}.items():
        as_an_earlier_grader_left_it(course, student, score)
    course.download(ada=90, bo=50, cy=55)
    for seed in ("one", "one", "two"):
        course.grade(seed=seed)
        assert "upgraded: 97 of 100, and now 90 of 100." in course.attention("ada")
        assert course.attention("bo") == "" and "upgraded" not in course.attention("cy")
    course.download(ada=91, bo=50, cy=55)
    course.grade()
    assert "upgraded" not in course.attention("ada")


@pytest.mark.parametrize(("has_history", "time"), [(False, MONDAY), (True, None)])
def test_an_upload_keeps_its_time_where_an_old_record_only_lacked_its_report(
    course, has_history, time
):
    details = {"ada": {"lms": "moodle", "submitted_at": MONDAY}}
    course.download(ada=90)
    course.grade(details=details)
    if not has_history:
        course.folder.save(replace(course.folder.record("ada"), history=()))
    (course.path / "download/ada/report.pdf").write_bytes(b"%PDF")
    course.grade(details=details)
    assert course.folder.record("ada").history[-1].submitted_at == time


def test_what_students_may_see_changes_the_pages_but_regrades_nobody(course):
    course.download(ada=90)
    course.grade()
    course.configure("", 'title = "Second title"\nreveal = "score"\n' + SETTINGS)
    course.grade()
    assert course.jobs == {}
    assert "Second title" in course.folder.page("ada").read_text("utf-8")


def test_a_download_of_late_work_keeps_everyone_else(course):
    course.download(ada=90, bo=50)
    course.download("late", bo=80, cy=60)
    course.grade()
    summary = course.grade("late", absent=["ada", "di"])
    assert course.scores == {"ada": 90, "bo": 80, "cy": 60, "di": None}
    assert "1 kept from other downloads" in summary
    assert course.entries["di"].result.status == "missing"


def test_an_absence_does_not_hide_why_an_upload_was_unreadable(course):
    course.download(ada="missing")
    course.download("late", bo=1)
    course.grade()
    course.grade("late", absent=["ada"])
    assert course.entries["ada"].result.reason == "planted missing"


@pytest.mark.parametrize("detail", [{"sis_id": "S1"}, {"name": "Ada Núñez"}])
def test_nobody_is_both_graded_and_absent_under_another_id(course, detail):
    details = {"731": detail, "S1": detail}
    course.download(bo=50)
    course.download("late", **{"731": 90})
    course.grade(absent=["S1"], details=details)
    assert course.scores == {"bo": 50, "S1": None}
    course.grade("late", absent=["bo"], details=details)
    assert course.scores == {"731": 90, "bo": 50}
    assert not course.folder.page("S1").exists()
    course.grade(absent=["S1"], details=details)
    assert course.scores == {"731": 90, "bo": 50}


def test_an_absentee_s_details_never_land_on_another_s_grade(course):
    course.download(**{"731": 90})
    course.download("late", bo=50)
    course.grade(details={"731": {"name": "Ada"}})
    course.grade("late", absent=["731"], details={"731": {"name": "Cy", "email": "cy@x.edu"}})
    student = course.entries["731"].student
    assert (student.name, student.email) == ("Ada", "")


def test_our_fault_is_no_zero_and_is_retried(course):
    course.download(ada=90)
    course.grade(fail=["ada"])
    assert (course.scores, course.outcome.failed) == ({"ada": None}, 1)
    assert "ada: no grade -> 90" in course.grade()
    assert course.outcome.failed == 0


def test_our_fault_does_not_take_away_a_grade(course):
    course.download(ada=50)
    course.grade()
    course.download(ada=90)
    course.grade(fail=["ada"])
    assert (course.scores, course.outcome.failed) == ({"ada": 50}, 1)
    assert "(planted error), so the earlier grade stands" in course.attention("ada")
    assert course.entries["ada"].result.tasks
    course.grade()
    assert (course.scores, course.attention("ada")) == ({"ada": 90}, "")


def test_an_unreadable_upload_does_not_take_away_a_grade(course):
    course.download(ada=50)
    course.grade()
    course.download(ada="missing")
    for _ in range(2):
        assert "latest upload cannot be graded (planted missing)" in course.grade()
        assert (course.scores, course.outcome.failed) == ({"ada": 50}, 0)
    assert course.jobs == {}


def test_a_worse_upload_counts_but_not_in_silence(course):
    course.download(ada=90)
    course.grade()
    course.download(ada=40)
    course.grade()
    assert course.scores == {"ada": 40}
    assert course.attention("ada") == "An earlier upload scored more: 90."


@pytest.mark.parametrize(
    ("older", "newer"),
    [({"submitted_at": MONDAY}, {"submitted_at": TUESDAY}), ({"late": False}, {"late": True})],
)
def test_an_older_download_does_not_replace_a_newer(course, older, newer):
    course.download("first", ada=50)
    course.download("second", ada=90)
    course.grade("second", details={"ada": newer})
    course.grade("first", details={"ada": older})
    assert course.scores == {"ada": 90}
    assert "older upload" in course.attention("ada")
    course.grade("second", details={"ada": newer})
    assert "older upload" not in course.attention("ada")


def test_with_no_times_an_upload_that_was_replaced_is_known_to_be_older(course):
    course.download("first", ada=50)
    course.download("second", ada=90)
    for name in ("first", "second", "first"):
        course.grade(name)
    assert course.scores == {"ada": 90}


def test_files_that_change_back_within_one_folder_are_graded(course):
    for score in (50, 90, 50):
        course.download(ada=score)
        course.grade()
        assert course.scores == {"ada": score}


@pytest.mark.parametrize(
    "other",
    [{"lms": "moodle", "name": "Bo Li"}, {"lms": "canvas", "name": "Bo Li", "email": "bo@x.edu"}],
)
def test_one_id_for_two_people_is_refused(course, other):
    course.download(**{"731": 90})
    course.grade(details={"731": {"lms": "canvas", "name": "Ada N", "email": "ada@x.edu"}})
    before = course.snapshot()
    course.download(**{"731": 10})
    with pytest.raises(InputError, match=r"`731` is Bo Li .* but Ada N"):
        course.grade(details={"731": other})
    assert course.snapshot() == before


def test_one_person_under_two_ids_is_flagged(course):
    course.download(ada=90)
    course.download("other", **{"731": 10})
    course.grade(details={"ada": {"email": "ada@x.edu"}})
    course.grade("other", details={"731": {"email": "Ada@x.edu"}})
    assert "also under `731`" in course.attention("ada")
    assert "also under `ada`" in course.attention("731")


def test_a_download_that_says_less_erases_no_name(course):
    course.download(ada=90)
    course.grade(details={"ada": {"name": "Ada Núñez", "submitted_at": MONDAY}})
    course.download(ada=95)
    course.grade()
    student = course.entries["ada"].student
    assert (student.name, student.submitted_at) == ("Ada Núñez", None)


def test_a_copy_of_the_reference_is_flagged_and_loses_nothing(course):
    course.download(ada="100\n" + (ROOT / "reference/alphabeta.py").read_text())
    for _ in range(2):
        course.grade()
        assert course.scores == {"ada": 100}
        assert "copy of reference/alphabeta.py" in course.attention("ada")
    assert "reference/alphabeta" not in course.folder.page("ada").read_text("utf-8")


def test_each_student_can_have_cases_of_their_own(course):
    course.configure("", "cases_per_student = true\n" + SETTINGS)
    course.download(ada=1, bo=2)
    course.grade(seed="s")
    assert [job.seed for job in course.jobs.values()] == ["s/ada", "s/bo"]
