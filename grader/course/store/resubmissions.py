"""When a student already has a record: which result stands. A grade is never lost in silence.

An absence is listed under the id that the roster suggests, which may not be the id of the student's
work in another download. Nobody should be both graded and listed as absent.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from grader.core.errors import InputError
from grader.core.faults import fault_log
from grader.core.results import Student
from grader.core.text import listing
from grader.course.intake.discovery import Submission
from grader.course.store.history import came_before, graded_upload, is_older
from grader.course.store.records import PendingRecord, Record, RejectedAttempt
from grader.lms.people import identities

_IDENTITY = ("name", "email", "sis_id", "login", "lms", "members")
_TIMING = ("submitted_at", "late")


def with_known_details(student: Student, earlier: Record | None, upload: str) -> Student:
    """A download that says less about a student than an earlier one did erases nothing."""
    if earlier is None or earlier.is_absence:
        return student
    names = _IDENTITY + _TIMING if upload == earlier.upload else _IDENTITY
    blank = [name for name in names if getattr(student, name) in (None, "", ())]
    return replace(student, **{name: getattr(earlier.student, name) for name in blank})


def predates(new: PendingRecord, standing: Record) -> bool:
    """Whether the new record's upload was handed in before the one that has been graded."""
    if standing.result.status != "graded":
        return False
    this, that = graded_upload(new), graded_upload(standing)
    if new.upload == standing.upload:
        return bool(came_before(this, that))
    was_replaced = any(upload == new.upload for upload, _ in standing.superseded)
    return is_older(this, that, was_replaced=was_replaced)


def successor(new: Record, earlier: Record | None) -> Record:
    """The record to keep, once `new` has its result."""
    if earlier is None:
        return new
    if earlier.result.status == "graded" and new.result.status != "graded":
        rejected = RejectedAttempt(
            new.digest, new.result.status, new.result.reason, fault_log(new.result)
        )
        return replace(earlier, setback=rejected, history=new.history)
    superseded = list(earlier.superseded)
    if earlier.upload not in ("", new.upload):
        superseded.append((earlier.upload, earlier.result.score))
    superseded = [
        (upload, _comparable(score, earlier, new))
        for upload, score in superseded
        if upload != new.upload
    ]
    return replace(new, superseded=tuple(superseded), before_upgrade=_before_upgrade(new, earlier))


def _before_upgrade(new: Record, earlier: Record) -> tuple[float, float] | None:
    """The best score that an earlier grader gave this work, if it beats the new one.

    It counts even if the assignment or seed has changed too, because the bundled assignments change
    with the grader, and so do the cases that a seed gives.
    """
    work, earlier_work = ((each.upload, each.replacement, each.mend) for each in (new, earlier))
    if work != earlier_work or new.result.score is None or earlier.result.score is None:
        return None
    scores = [earlier.before_upgrade] if earlier.before_upgrade else []
    if new.basis.grader != earlier.basis.grader:
        scores.append((earlier.result.score, earlier.result.max_score))
    now = _fraction((new.result.score, new.result.max_score))
    return max((each for each in scores if _fraction(each) > now), key=_fraction, default=None)


def _fraction(points: tuple[float, float]) -> float:
    score, max_score = points
    return round(score / (max_score or 1), 4)


def _comparable(score: float | None, earlier: Record, new: Record) -> float | None:
    """An earlier upload's score, scaled for comparison with the new result. It is None if only a
    change to the assignment could make it the higher of the two."""
    if score is None or new.basis.assignment == earlier.basis.assignment:
        return score
    if new.upload == earlier.upload and score <= (earlier.result.score or 0):
        return None
    return round(score * new.result.max_score / (earlier.result.max_score or 1), 2)


def refuse_strangers(students: Iterable[Student], known: Mapping[str, Record]) -> None:
    """An id means one person only within one LMS, and in some only within one assignment."""
    for student in students:
        record = known.get(student.id)
        if record and not record.is_absence and _another_person(student, record.student):
            raise InputError(
                f"the id `{student.id}` is {_described(student)} in this download, but "
                f"{_described(record.student)} in the output folder; choose another --out, "
                "so that neither gets the other's grade"
            )


def duplicate_warnings(students: Iterable[Student]) -> dict[str, str]:
    """A warning for each id whose student seems to be here under another id too."""
    holders: dict[tuple[str, str], set[str]] = defaultdict(set)
    for student in students:
        for identity in sorted(identities(student)):
            holders[identity].add(student.id)
    return {
        each: f"The same {detail} is also under "
        f"{listing([f'`{other}`' for other in sorted(ids - {each})])}; check which grade counts."
        for (detail, _), ids in holders.items()
        if 1 < len(ids) < 5
        for each in ids
    }


def _another_person(one: Student, other: Student) -> bool:
    details = [(getattr(one, name), getattr(other, name)) for name in ("email", "sis_id", "login")]
    agreements = [a.casefold() == b.casefold() for a, b in details if a and b]
    if any(agreements) or (one.name and _letters(one.name) == _letters(other.name)):
        return False
    # A name alone may change, or be spelled another way by a roster.
    renamed = bool(one.name and other.name)
    return bool(agreements and renamed) or bool(one.lms and other.lms and one.lms != other.lms)


def _letters(name: str) -> list[str]:
    """The same for `Núñez, Ada` and `núñezada`."""
    return sorted(filter(str.isalpha, name.casefold()))


def _described(student: Student) -> str:
    details = ", ".join(filter(None, (student.email or student.sis_id, student.lms)))
    return (student.name or "someone") + (f" ({details})" if details else "")


def without_false_absences(
    submissions: Sequence[Submission], known: Mapping[str, Record]
) -> list[Submission]:
    """Leaves out the absentees whose work an earlier download gave under another id."""
    here = {each.student.id for each in submissions}
    worked = _People(r.student for r in known.values() if r.upload and r.student.id not in here)
    return [each for each in submissions if not (each.absent and worked.holder(each.student))]


def ended_absences(
    submissions: Sequence[Submission], known: Mapping[str, Record]
) -> dict[str, str]:
    """For each recorded absentee whose work this download has under another id, that id."""
    here = {each.student.id for each in submissions}
    worked = _People(each.student for each in submissions if not each.absent)
    return {
        student_id: successor
        for student_id, record in known.items()
        if record.is_absence and student_id not in here
        if (successor := worked.holder(record.student))
    }


class _People:
    def __init__(self, students: Iterable[Student]) -> None:
        self._holders: dict[tuple[str, str], str] = {}
        for student in students:
            names = {("name", each.name) for each in (student, *student.members)}
            self._holders |= dict.fromkeys(identities(student) | names, student.id)

    def holder(self, student: Student) -> str:
        """The id of the same person, or "". A name counts only where there is nothing better."""
        details = identities(student)
        if not details and student.name:
            details = {("name", student.name)}
        return min(
            (self._holders[detail] for detail in details if detail in self._holders), default=""
        )
