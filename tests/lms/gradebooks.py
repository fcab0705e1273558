"""Each LMS's export of an invented class, with an assignment worth 25 points."""

import csv
import io
from dataclasses import replace

from grader.core.results import Entry, Marking, Result, Student
from grader.core.tasks import About
from grader.core.times import LatePolicy
from grader.course.decisions.scores import Decision, Terms, apply_decisions
from tests.downloads import CLASS, NOOR

ABOUT = About("game-search", "Game search", 100)
EVERYONE = (NOOR, *reversed(CLASS))


def entry(id, score=80, status="graded", **student):
    result = Result(status, score, 100, reason="" if status == "graded" else "no search.py")
    return Entry(Student(id, **student), result, score, f"feedback/{id}.html")


def penalised(entry):
    """By 10 points, for lateness."""
    policy = LatePolicy("2026-03-02T23:59:00+00:00", "UTC", 0, 10, 10)
    decision = Terms(Decision(submitted="2026-03-04T21:00:00+00:00"))
    ruling = apply_decisions(entry.student, entry.result, decision, Marking(), policy)
    return replace(entry, score=ruling.score, adjustment=ruling.adjustment)


def _canvas(people):
    yield [
        *("Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Notes"),
        *("Quiz (800)", "HW 3: Game search (812)", "Current Score"),
    ]
    yield [""] * 7 + ["Manual Posting", ""]
    yield ["    Points Possible", *[""] * 4, "(read only)", "10.00", "25.00", "(read only)"]
    for p in people:
        yield [f"{p.last}, {p.first}", p.canvas_id, p.sis_id, p.login, "A", "", "7.00", "", "70.00"]


def _moodle(people):
    yield [
        *("Identifier", "Full name", "ID number", "Email address", "Status", "Grade"),
        *("Maximum Grade", "Grade can be changed", "Last modified (submission)"),
        *("Last modified (grade)", "Feedback comments"),
    ]
    for p in people:
        who = [f"Participant {p.participant}", p.name, p.sis_id, p.email]
        yield [*who, "Submitted for grading", "", "25.00", "Yes", "-", "-", "See me"]


def _blackboard(people):
    yield [
        *("Last Name", "First Name", "Username", "Student ID", "Last Access"),
        "Total [Total Pts: up to 35 Score] |48000",
        "Quiz [Total Pts: 10 Score] |48100",
        "Game search [Total Pts: 25 Score] |48213",
    ]
    for p in people:
        yield [p.last, p.first, p.login, p.sis_id, "", "7.00", "7.00", "Needs Grading"]


def _brightspace(people):
    yield [
        *("OrgDefinedId", "Username", "Last Name", "First Name", "Email"),
        "Game search Points Grade <Numeric MaxPoints:25 Weight:10>",
        "Quiz Points Grade <Numeric MaxPoints:10>",
        "End-of-Line Indicator",
    ]
    for p in people:
        yield [f"#{p.sis_id}", f"#{p.login}", p.last, p.first, p.email, "", "7", "#"]


# Each LMS's rows, and in its upload the position of the SIS id and of the score.
_BOOKS = {
    "canvas": (_canvas, 2, 5),
    "moodle": (_moodle, 2, 4),
    "blackboard": (_blackboard, 3, 4),
    "brightspace": (_brightspace, 0, 5),
}
LMSES = tuple(_BOOKS)


def gradebook(lms, folder, people=EVERYONE, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(_BOOKS[lms][0](people))
    path = folder / f"{lms}-export.csv"
    path.write_bytes(text.getvalue().encode(encoding))
    return path


def uploaded(lms, path):
    """Scores by SIS id."""
    _, sis_id, score = _BOOKS[lms]
    rows = list(csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig"))))[1:]
    pairs = [(row[sis_id].lstrip("#"), float(row[score])) for row in rows if row[sis_id]]
    assert len(dict(pairs)) == len(pairs)
    return dict(pairs)
