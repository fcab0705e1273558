"""A decision holds only while its facts do, whether it was made at the desk or in the file."""

import re

import pytest

from grader.course.publishing import catch_up
from grader.pages.phrases import awaited
from tests.course.store.course import Course
from tests.desk.conftest import Staff
from tests.desk.test_queue import act
from tests.lms.commands import run

LATE = '[late]\ndue = "2026-03-02 23:59"\ntimezone = "UTC"\npenalty_percent_per_day = 10\n'
MARK, RUBRIC = "mark/written.q1", "rubric/written.q1"


class Homework(Course):
    """Ada has 50 for her code, and a report. Bo is absent."""

    def __init__(self, path, where):
        super().__init__(path)
        self.where, self.row, self.details = where, {}, {}
        self.worth(q1=10)
        self.upload(50, "First")
        self.sam = Staff(self, "Sam")

    def worth(self, extra="", **points):
        table = ", ".join(f"{name} = {most}" for name, most in points.items())
        self.configure(
            f'[[tasks]]\nname = "written"\nkind = "manual"\npoints = {{ {table} }}\n{extra}\n{LATE}'
        )

    def upload(self, code, report, student="ada"):
        (folder := self.path / "download" / student).mkdir(parents=True, exist_ok=True)
        (folder / "search.py").write_text(f"{code}\n")
        if report:
            (folder / "report.pdf").write_text(report)
        return self.regrade()

    def regrade(self):
        absent = [] if (self.path / "download/bo").exists() else ["bo"]
        return self.grade(absent=absent, details=self.details)

    def write(self, student, **values):
        self.row |= {key.removeprefix("mark/"): value for key, value in values.items()}
        self.adjust(f"id,{','.join(self.row)}\n{student},{','.join(self.row.values())}\n")

    def decide(self, student, values):
        if self.where == "desk":
            self.sam.decide(student, values)
            catch_up(self.folder)
        else:
            self.write(student, **values)
            self.regrade()

    def confirm(self, student):
        """The first thing that waits."""
        if self.where == "desk":
            self.sam.press(student, "was given")
            catch_up(self.folder)
        else:
            self.decide(student, {"confirmed": re.search(r"ok-\w+", self.attention(student))[0]})


@pytest.fixture(params=["desk", "file"])
def hw(request, tmp_path):
    return Homework(tmp_path, request.param)


@pytest.fixture
def desk(tmp_path):
    return Homework(tmp_path, "desk")


@pytest.mark.parametrize(
    ("values", "change", "pending", "score"),
    [
        ({MARK: "7"}, (50, "Second"), "written.q1", 57),
        ({MARK: "7", "adjust": "-5"}, (80, "First"), "adjust", 82),
        ({MARK: "7", "score": "30"}, (80, "First"), "score", 30),
    ],
)
def test_a_new_upload_holds_a_student_back_until_staff_confirm(hw, values, change, pending, score):
    hw.decide("ada", values)
    assert f"Still to mark: {awaited(pending, '`')} (1)" in hw.upload(*change)
    for _ in range(2):
        assert (hw.scores["ada"], hw.entries["ada"].marking.pending) == (None, (pending,))
        hw.regrade()
    assert "Left to mark1" in hw.sam.open("/")
    book = hw.adjust("Username,hw [Total Pts: 110 Score] |7\nada,\nbo,\n", "book.csv")
    options = "--to", "blackboard", "--gradebook", book, "--out", hw.path / "up.csv"
    assert re.search("Wrote 0 scores.*held back", run("export", hw.out, *options).out, re.S)
    hw.confirm("ada")
    hw.regrade()
    assert hw.scores["ada"] == score


def test_a_deduction_rests_on_the_report_too(hw):
    hw.decide("ada", {MARK: "7", "adjust": "-5"})
    hw.upload(50, "Second")
    assert hw.entries["ada"].marking.pending == ("written.q1", "adjust")


def test_a_new_upload_that_leaves_the_answer_unchanged_needs_nothing(hw):
    hw.decide("ada", {MARK: "7"})
    (hw.path / "download/ada/report.pdf").rename(hw.path / "download/ada/final.pdf")
    (hw.path / "download/ada/check.html").write_text("From the self-check")
    (hw.path / "download/ada/run.log").write_text("Expanded 7")
    hw.upload(80, "")
    assert (hw.scores["ada"], hw.attention("ada")) == (87, "")


@pytest.mark.parametrize(
    ("points", "extra", "pending"),
    [({"style": 5}, "", "written.style"), ({"q2": 5}, 'about_code = ["q2"]', "written.q2")],
)
def test_a_mark_for_the_code_rests_on_the_code(hw, points, extra, pending):
    hw.worth(extra, q1=10, **points)
    hw.regrade()
    hw.decide("ada", {MARK: "7", f"mark/{pending}": "4"})
    hw.upload(80, "First")
    assert hw.entries["ada"].marking.pending == (pending,)


def test_with_no_report_the_code_is_the_answer(hw):
    hw.upload(50, "", "bo")
    hw.decide("bo", {MARK: "7"})
    hw.upload(80, "", "bo")
    assert hw.scores["bo"] is None


@pytest.mark.parametrize(("values", "score"), [({MARK: "7"}, 57), ({MARK: "7", "score": "30"}, 30)])
def test_a_new_maximum_has_to_be_confirmed(hw, values, score):
    hw.decide("ada", values)
    hw.worth(q1=20)
    hw.regrade()
    assert hw.scores["ada"] is None and "it is now out of" in hw.attention("ada")
    hw.worth(q1=10)
    hw.regrade()
    assert hw.scores["ada"] == score


def test_confirming_the_new_maximum_does_not_confirm_the_new_answer(desk):
    desk.decide("ada", {MARK: "7"})
    desk.worth(q1=20)
    desk.upload(50, "Second")
    desk.sam.press("ada", "it is now out of 20")
    assert desk.entries["ada"].score is None
    desk.sam.press("ada", "before the work changed")
    assert desk.entries["ada"].score == 57


def test_rescaling_the_file_s_marks_does_not_confirm_a_new_answer(tmp_path):
    hw = Homework(tmp_path, "file")
    hw.decide("ada", {MARK: "70%"})
    hw.upload(50, "Second")
    hw.worth(q1=20)
    hw.regrade()
    assert hw.scores["ada"] is None
    hw.decide("ada", {MARK: "9"})
    assert hw.scores["ada"] == 59


def test_a_mark_that_is_first_read_with_a_new_upload_was_made_on_the_last(tmp_path):
    hw = Homework(tmp_path, "file")
    hw.write("ada", **{MARK: "7"})
    hw.upload(50, "Second")
    assert hw.scores["ada"] is None
    assert "Grade 57" in hw.sam.press("ada", "before the work changed")
    hw.regrade()
    assert hw.scores["ada"] == 57


def test_a_0_for_absence_lapses_when_the_work_comes(hw):
    hw.decide("bo", {"score": "0", "reason": "Nothing came"})
    assert hw.scores["bo"] == 0
    hw.upload(90, "Late", "bo")
    assert hw.entries["bo"].marking.pending == ("written.q1",)
    hw.decide("bo", {MARK: "5"})
    assert hw.scores["bo"] == 95 and "no longer counts" in hw.attention("bo")
    assert hw.entries["bo"].adjustment is None


def test_a_0_for_absence_does_not_count_until_an_extension_has_ended(hw):
    hw.decide("bo", {"score": "0", "extension": "2099-01-01"})
    assert hw.scores["bo"] is None


def test_a_row_that_one_run_goes_without_keeps_its_facts(tmp_path):
    hw = Homework(tmp_path, "file")
    rows = "id,score,written.q1\nbo,0,\nada,,7\n"
    hw.adjust(rows)
    hw.regrade()
    hw.upload(90, "Late", "bo"), hw.upload(50, "Second")
    for text in ("id,score\n", rows):
        hw.adjust(text)
        hw.regrade()
    assert hw.scores == {"ada": None, "bo": None}


def test_a_0_for_absence_lapses_when_a_partner_is_credited(desk):
    desk.decide("ada", {MARK: "7"})
    act(desk.sam, "zero", "bo")
    desk.sam.decide("bo/partner", {"who": "ada"})
    assert desk.entries["bo"].score == 57
    desk.upload(50, "Second")
    assert desk.entries["bo"].score is None


def test_a_page_that_showed_a_0_for_absence_does_not_put_it_on_the_work(desk):
    desk.decide("bo", {"score": "0"})
    desk.upload(90, "Late", "bo")
    desk.sam.save("bo", {MARK: "5"}, 409)
    assert "Grade 95" in desk.sam.save("bo")


def test_late_work_waits_for_a_time_which_lapses_with_its_upload(hw):
    hw.details = {"ada": {"late": True}}
    hw.regrade()
    hw.decide("ada", {MARK: "10"})
    assert hw.entries["ada"].marking.pending == ("submitted",)
    hw.decide("ada", {"submitted": "2026-03-03 09:00"})
    assert hw.scores["ada"] == 49
    hw.upload(80, "First")
    assert hw.entries["ada"].marking.pending == ("submitted",)
    hw.decide("ada", {"submitted": "Waived"})
    assert hw.scores["ada"] == 90


def test_work_that_follows_a_late_upload_is_not_taken_to_be_on_time(hw):
    hw.decide("ada", {MARK: "10", "submitted": "2026-03-03 09:00"})
    hw.upload(80, "First")
    assert hw.scores["ada"] is None and "An earlier upload was late" in hw.attention("ada")


def test_undoing_one_save_leaves_the_others_with_their_facts(desk):
    desk.decide("ada", {MARK: "7"})
    desk.decide("ada", {"new/written.q1": "Vague", "points/written.q1": "-1"})
    desk.sam.undo(1)
    desk.decide("ada", {"new/": "Untidy", "points/": "-2"})
    assert desk.scores["ada"] == 57
    desk.upload(50, "Second")
    assert desk.entries["ada"].marking.pending == ("written.q1", "rubric")


def test_saving_something_else_confirms_nothing_but_marking_the_question_does(desk):
    desk.decide("ada", {MARK: "7"})
    desk.upload(50, "Second")
    desk.sam.open("ada")
    desk.sam.save("ada", {"comment": "Thanks"})
    assert "Saving confirms it" in desk.sam.open("ada", question="written.q1")
    assert "Grade 57" in desk.sam.save("ada", question="written.q1")
    desk.sam.undo()
    assert desk.entries["ada"].score is None


def test_a_change_of_points_is_not_taken_for_a_worse_upload(hw):
    hw.upload(80, "First")
    hw.configure("", (hw.assignment / "assignment.toml").read_text().replace("= 50", "= 5"))
    hw.grade(scale=0.1)
    assert "scored more" not in hw.attention("ada")


def test_a_mark_whose_question_is_gone_is_flagged_once(desk):
    desk.decide("ada", {MARK: "7", "new/written.q1": "Vague", "points/written.q1": "-1"})
    desk.worth(q2=10)
    desk.regrade()
    assert desk.attention("ada").count("The mark for `written.q1` does not count") == 1
    assert desk.entries["ada"].marking.pending == ("written.q2",)
