"""An absence is listed under the id that the roster suggests, which may not be the id of the
student's work in another download. Nobody should be both graded and listed as absent."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from grader.intake.discovery import Submission
from grader.intake.enrolment import identities
from grader.results import Student
from grader.store.records import Record


def without_false_absences(
    submissions: Sequence[Submission], known: Mapping[str, Record]
) -> list[Submission]:
    """Leaves out the absentees whose work an earlier download gave under another id."""
    here = {each.student.id for each in submissions}
    worked = _Marks(r.student for r in known.values() if r.upload and r.student.id not in here)
    return [each for each in submissions if not (each.absent and worked.include(each.student))]


def ended_absences(submissions: Sequence[Submission], known: Mapping[str, Record]) -> list[str]:
    """The ids of recorded absentees whose work this download gives under another id."""
    here = {each.student.id for each in submissions}
    worked = _Marks(each.student for each in submissions if not each.absent)
    return [
        student_id
        for student_id, record in known.items()
        if record.is_absence and student_id not in here and worked.include(record.student)
    ]


class _Marks:
    def __init__(self, students: Iterable[Student]) -> None:
        self._marks: set[tuple[str, str]] = set()
        for student in students:
            self._marks |= identities(student)
            self._marks |= {("name", each.name) for each in (student, *student.members)}

    def include(self, student: Student) -> bool:
        """A name counts only where the roster gives nothing better."""
        marks = identities(student) or {("name", student.name)} - {("name", "")}
        return not self._marks.isdisjoint(marks)
