import csv
import json
from xml.etree import ElementTree

import pytest

from grader.cli import main
from grader.core.errors import InputError
from grader.course.decisions.ledger import CLASS
from grader.course.publishing import catch_up
from tests.support import ROOT

WRITTEN = '[[tasks]]\nname = "written"\nkind = "manual"\npoints = { q1 = 15, style = 5 }\n'
LATE = '[late]\ndue = "2026-03-02 23:59"\ntimezone = "UTC"\npenalty_percent_per_day = 10\n'
A_DAY_LATE = {"submitted_at": "2026-03-03T10:00:00+00:00"}


@pytest.fixture
def course(course):
    course.configure(WRITTEN + LATE)
    course.download(ada=80, bo=60)
    return course


def results(course):
    stored = json.loads((course.out / "results.json").read_text())
    return {each["id"]: each for each in stored["submissions"]}


def decide(course, subject, values):
    course.folder.ledger.write("Sam", {(subject, key): value for key, value in values.items()})
    catch_up(course.folder)


def export(course, capsys, *options):
    with pytest.raises(SystemExit, match="0"):
        main(["export", str(course.out), *map(str, options)])
    return capsys.readouterr().out


def test_unmarked_is_no_score_and_a_mark_of_zero_is_one(course):
    course.adjust("id,written.q1,Written Style\nada,12.5,0\nbo,7,\n")
    summary = course.grade()
    ada, bo = results(course).values()
    assert (ada["score"], ada["max_score"], ada["raw_score"], ada["pending"]) == (92.5, 120, 80, [])
    assert (bo["status"], bo["score"], bo["pending"]) == ("graded", None, ["written.style"])
    assert "Still to mark: `written.style` (1)" in summary and not course.outcome.failed
    with (course.out / "grades.csv").open(encoding="utf-8-sig") as file:
        rows = [(r["score"], r["max_score"], r["written.style"]) for r in csv.DictReader(file)]
    assert rows == [("92.5", "120", "0"), ("", "120", "")]
    assert "<b>92.5</b> <span>/ 120" in course.folder.page("ada").read_text()
    assert "No score yet" in course.folder.page("bo").read_text()


def test_marks_an_adjustment_and_lateness_add_up_and_survive_a_regrade(course):
    course.adjust("id,written.q1,written.style,adjust\nada,10,5,\u22125\nbo,100%,5,+10%\n")
    course.grade(details={"ada": A_DAY_LATE})
    assert course.scores == {"ada": 80 + 15 - 5 - 12, "bo": 60 + 20 + 12}
    course.grade(details={"ada": A_DAY_LATE}, seed="another")
    assert course.scores["ada"] == 80 + 15 - 5 - 12
    assert results(course)["ada"]["adjustment"]["points"] == -17


def test_a_final_score_waits_for_no_mark_and_no_grade_is_negative(course):
    course.adjust("id,score,adjust,written.q1,written.style\nada,50,-5,,\nbo,,-500,1,1\n")
    course.grade()
    assert course.scores == {"ada": 50, "bo": 0}
    assert "the adjustment does not count" in course.attention("ada")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,written.q1\nada,85\n", "line 2: in `written.q1`, `85` is not between 0 and 15"),
        ("id,written.q1\nada,-2\n", "not between 0 and 15"),
        ("id,written.q2\nada,1\n", "did you mean `written.q1`"),
        ("id,q1\nada,1\n", "did you mean `written.q1`"),
        ("id,written.q1\nadda,0\n", "no student here has the id `adda`"),
        ("id,written.q1\nada,1\nada,2\n", "already has another `written.q1`"),
        ("id,adjust,reason\nada,-5,Style\nada,-5,Name\n", "add them up in one row"),
    ],
)
def test_a_doubtful_mark_is_refused(course, text, message):
    course.adjust(text)
    with pytest.raises(InputError, match=message):
        course.grade()


def test_exports_hold_the_unmarked_back_and_say_when_they_scale(course, capsys):
    course.adjust("id,written.q1,written.style\nada,5,5\nbo,7,\n")
    course.grade()
    book = course.adjust(
        "Last Name,First Name,Username,hw [Total Pts: 60 Score] |7\nA,A,ada,\nB,B,bo,\n", "book.csv"
    )
    up = course.path / "up.csv"
    said = export(course, capsys, "--to", "blackboard", "--gradebook", book, "--out", up)
    assert up.read_text().splitlines()[1:] == ["A,A,ada,45"]
    assert "held back (1):\n  B B (bo): written.style still to mark" in said
    assert "out of 120, and that counts as 60" in said

    assert "still to mark" in export(course, capsys, "--to", "gradescope", "--out", up.parent / "g")
    ada, bo = (json.loads((up.parent / f"g/{each}.json").read_text()) for each in ("ada", "bo"))
    assert ada["score"] == sum(test["score"] for test in ada["tests"]) == 90
    assert not any("score" in part for part in (bo, *bo["tests"]))

    assert "Not marked yet" in export(course, capsys, "--to", "junit", "--out", up.parent / "j.xml")
    suites = ElementTree.parse(up.parent / "j.xml").getroot()
    assert [suite.get("skipped") for suite in suites] == ["0", "1"]


def test_the_desk_wins_over_the_file_and_says_so(course):
    course.adjust("id,written.q1,written.style,adjust\nada,5,5,-1\n")
    course.grade()
    decide(course, "ada", {"mark/written.q1": 9, "mark/written.style": 5, "adjust": -2})
    assert course.scores["ada"] == 80 + 14 - 2
    assert "file has 5 under `written.q1`, but the desk has 9" in course.attention("ada")
    assert len(course.entries["ada"].attention) == 2


@pytest.mark.parametrize(
    ("typed", "start", "given", "mark"),
    [
        (None, "full", "a", 13),
        (None, "zero", "b", 4),
        (None, "full", "ab", 15),
        (8, "full", "a", 6),
        (1, "zero", "a", 0),
        (None, "full", "x", None),
        (None, None, "a", None),
        (16, "full", "", None),
    ],
)
def test_rubric_points_are_added_to_the_mark_or_the_start(course, typed, start, given, mark):
    course.grade()
    rubric = {"item/a": {"text": "Vague", "points": -2}, "item/b": {"text": "Bound", "points": 4}}
    decide(course, CLASS, rubric)
    values = {"mark/written.q1": typed, "rubric/written.q1": list(given), "start/written.q1": start}
    decide(course, "ada", values)
    assert results(course)["ada"]["marks"]["written.q1"]["score"] == mark


def test_a_0_in_the_file_lapses_when_the_work_comes_under_another_id(course):
    course.configure("")
    email = {"email": "cy@example.edu"}
    course.adjust("id,score\ncy@example.edu,0\n")
    course.grade(absent=["cy@example.edu"], details={"cy@example.edu": email})
    course.download("late", c17=70)
    course.grade("late", details={"c17": email})
    assert course.scores["c17"] == 70


def test_an_interrupted_run_does_not_take_a_row_for_a_new_one(course):
    course.adjust("id,score\nada,10\nbo,10\n")
    course.grade()
    course.download(ada=81, bo=61)
    with pytest.raises(KeyboardInterrupt):
        course.grade(stop_after=1)
    course.grade()
    assert course.scores == {"ada": None, "bo": None}


def test_an_extension_for_an_absentee_follows_them_to_the_id_of_their_work(course):
    course.configure(LATE)
    email = {"email": "cy@example.edu"}
    course.grade(absent=["cy@example.edu"], details={"cy@example.edu": email})
    decide(course, "cy@example.edu", {"extension": "2026-03-05T23:59:00+00:00"})
    course.download("late", c17=70)
    assert "no longer listed" not in course.grade("late", details={"c17": email | A_DAY_LATE})
    assert course.scores == {"ada": 80, "bo": 60, "c17": 70}


def test_a_copy_is_no_longer_said_to_have_cost_nothing_once_it_has(course):
    copy = "50\n" + (ROOT / "reference/alphabeta.py").read_text()
    course.download(ada=copy, bo=copy, cy=copy)
    course.adjust("id,score,adjust\nada,0,\nbo,,-20\n")
    course.grade()
    said = [course.attention(each) for each in ("ada", "bo", "cy")]
    assert ["Nothing was deducted" in each for each in said] == [False, False, True]
