"""Uploads, regrades, saves, undo and two markers in any order, against a model of our own.

The model keeps each decision with what its marker's page showed. Whatever is exported must be the
sum of decisions that were all made on, or confirmed on, what is there now.
"""

import csv
import html
import re
import shutil
import tempfile
from copy import deepcopy
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from tests.course.store.course import Course
from tests.desk.conftest import Staff
from tests.downloads import write_files
from tests.lms.commands import run

STUDENTS, MARK = ("ada", "bo"), "mark/written.q1"
# Mostly one student, so that the markers meet.
students = st.sampled_from(["bo", "bo", "bo", "ada"])
markers = st.sampled_from(["Sam", "Kim"])
uploads = st.tuples(st.sampled_from([50, 80]), st.sampled_from(["first", "second"]))
edits = st.sampled_from(
    [(MARK, "3"), (MARK, "7"), (MARK, ""), ("adjust", "-5"), ("adjust", "")]
    + [("score", value) for value in ("0", "30", "")]
)


class Seen(NamedTuple):
    """With no upload, the code and the report are None."""

    code: int | None
    report: str | None
    out_of: int


def holds(key, then, now):
    names = {MARK: ("report", "out_of"), "adjust": ("code", "report"), "score": Seen._fields}[key]
    return all(getattr(then, name) == getattr(now, name) for name in names)


class Marking(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.course = Course(Path(tempfile.mkdtemp(prefix="grader-test-")))
        self.work, self.out_of = {"ada": (50, "first")}, 10
        self.decided = {student: {} for student in STUDENTS}  # By key: the value, and a `Seen`.
        self.pages, self.before_action = {}, {}
        self.runs, self.exports, self.regrades_in_a_row = 0, {}, 0

    def teardown(self):
        shutil.rmtree(self.course.path)

    def now(self, student):
        return Seen(*self.work.get(student, (None, None)), self.out_of)

    def in_force(self, student):
        decided = dict(self.decided[student])
        value, then = decided.get("score", (None, None))
        if value == 0 and then.code is None:
            del decided["score"]
            if student not in self.work:
                decided["score"] = 0, self.now(student)
        return decided

    def grade(self):
        self.runs += 1
        points = f"points = {{ q1 = {self.out_of} }}"
        self.course.configure(f'[[tasks]]\nname = "written"\nkind = "manual"\n{points}\n')
        for student, (code, report) in self.work.items():
            files = {"search.py": str(code), "report.pdf": report}
            write_files(self.course.path / "download" / student, files)
        self.course.grade(absent=[each for each in STUDENTS if each not in self.work])

    @initialize()
    def start(self):
        self.grade()
        self.staff = {who: Staff(self.course, who) for who in ("Sam", "Kim")}
        for who in self.staff:
            self.look(who, "bo")

    @rule(student=students, upload=uploads)
    def upload(self, student, upload):
        self.work[student], self.regrades_in_a_row = upload, 0
        self.grade()

    # Two reach every state that more would, and each is slow.
    @precondition(lambda self: self.regrades_in_a_row < 2)
    @rule(out_of=st.sampled_from([10, 20]))
    def regrade(self, out_of):
        self.regrades_in_a_row += 1
        self.out_of = out_of
        self.grade()

    @rule(who=markers, student=students)
    def look(self, who, student):
        self.staff[who].open(student)
        self.pages[who] = student, self.now(student)

    @rule(who=markers, edit=edits)
    def save_from_the_open_page(self, who, edit):
        self.save(who, edit)

    @rule(who=markers, student=students, edit=edits)
    def open_and_save(self, who, student, edit):
        self.look(who, student)
        self.save(who, edit)

    def save(self, who, edit):
        """What the form held is what counts afterwards, unless the save is refused."""
        marker, (student, seen) = self.staff[who], self.pages[who]
        fields = marker.form(MARK)
        form = {key: fields[key][0] for key in (MARK, "adjust", "score")} | dict([edit])
        before, in_force = deepcopy(self.decided), self.in_force(student)
        marker.save(student, dict([edit]), status=(200, 409))
        self.pages[who] = student, self.now(student)
        if marker.status == 409:
            return
        assert seen == self.now(student)
        for key, text in form.items():
            value = float(text) if text else None
            if value != in_force.get(key, (None,))[0] or (key == edit[0] and text):
                self.decided[student].pop(key, None)
                self.decided[student] |= {key: (value, seen)} if text else {}
        self.remember(before)

    @rule(who=markers, student=students)
    def confirm_the_first_flag(self, who, student):
        self.look(who, student)
        found = re.search(r'<p>The (\w+)(.*)</p>\n.*value="(\w+)">Confirm', self.staff[who].html)
        if not found:
            return
        key = {"mark": MARK, "adjustment": "adjust", "final": "score"}[found[1]]
        before, (value, then) = deepcopy(self.decided), self.decided[student][key]
        self.staff[who].save(student, {"settle": found[3]})
        now = self.now(student)
        if "out of" in html.unescape(found[2]):
            self.decided[student][key] = value, then._replace(out_of=now.out_of)
        else:
            self.decided[student][key] = value, now._replace(out_of=then.out_of)
        self.remember(before)

    @precondition(lambda self: self.before_action)
    @rule(who=markers, age=st.integers(0, 2))
    def undo(self, who, age):
        action = max(max(self.before_action) - age, 1)
        marker, before = self.staff[who], deepcopy(self.decided)
        marker.open("/history")
        marker.undo(action, status=(200, 422))
        if marker.status == 200:
            earlier, later = self.before_action[action]
            for student in STUDENTS:
                for key in {*earlier[student], *later[student]}:
                    if earlier[student].get(key) != later[student].get(key):
                        self.decided[student].pop(key, None)
                        if key in earlier[student]:
                            self.decided[student][key] = earlier[student][key]
            self.remember(before)
        self.look(who, self.pages[who][0])

    def remember(self, before):
        self.regrades_in_a_row = 0
        if action := self.course.folder.ledger.latest():
            self.before_action.setdefault(action, (before, deepcopy(self.decided)))

    def expected(self, student):
        decided, now = self.in_force(student), self.now(student)
        if "score" in decided:
            value, then = decided["score"]
            return value if holds("score", then, now) else None
        all_hold = all(holds(key, then, now) for key, (_, then) in decided.items())
        if now.code is None or MARK not in decided or not all_hold:
            return None
        return now.code + sum(value for value, _ in decided.values())

    def export(self):
        total, up = 100 + self.out_of, self.course.path / f"up-{self.out_of}.csv"
        book = self.course.adjust(
            f"Username,hw [Total Pts: {total} Score] |7\nada,\nbo,\n", "b.csv"
        )
        ran = run("export", self.course.out, "--to", "blackboard", "--gradebook", book, "--out", up)
        assert ran.status == 0, ran.err
        return {row[0]: float(row[1]) for row in csv.reader(up.read_text().splitlines()[1:])}

    @invariant()
    def the_export_has_just_the_grades_that_hold(self):
        # A step that neither grades nor saves cannot change the export.
        state = self.runs, self.course.folder.ledger.latest()
        if state not in self.exports:
            self.exports[state] = self.export()
        assert {each: self.exports[state].get(each) for each in STUDENTS} == {
            each: self.expected(each) for each in STUDENTS
        }


TestMarking = pytest.mark.slow(Marking.TestCase)
TestMarking.settings = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=8,
    stateful_step_count=30,
    suppress_health_check=list(HealthCheck),
)
