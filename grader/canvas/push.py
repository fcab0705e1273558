"""Sending scores and feedback pages to Canvas.

Nothing is remembered on this side. Each comment ends with a reference to the feedback that it
carries, so Canvas itself shows how far an earlier push got.
"""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grader.canvas.records import (
    FAILED,
    FAILURES_IN_A_ROW,
    Assignment,
    CanvasFailure,
    Submission,
    latest,
)
from grader.errors import InputError
from grader.exports import summary as headings
from grader.exports.matching import Person, match, why_ungraded
from grader.exports.moodle_feedback import read_page
from grader.exports.summary import Summary, scaled
from grader.exports.upload import require_a_match
from grader.results import Entry, Student, for_student, json_default
from grader.suite import About
from grader.text import number, plural

if TYPE_CHECKING:
    from grader.canvas.service import Service

_REFERENCE = re.compile(r"\[search-grader ([0-9a-f]{10})\]")


@dataclass(frozen=True)
class _Step:
    """What one student needs: nothing for a `reason`, else a score and perhaps a comment."""

    reason: str = ""
    score: bool = False
    comment: bool = False


@dataclass
class Push:
    """`assume_latest` trusts results that do not say which attempt was graded."""

    service: Service
    about: About
    results: Path
    assume_latest: bool = False
    _class: dict[int, Submission] = field(default_factory=dict, init=False)

    def run(
        self, entries: Sequence[Entry], *, apply: bool, progress: Callable[[int, int], None]
    ) -> Summary:
        assignment = self.service.assignment
        maximum = _maximum(assignment)
        submissions = self.service.submissions()
        self._class = {each.user_id: each for each in submissions}
        people = {_person(each): each for each in submissions}
        if assignment.grades_groups:
            entries = [_with_group(entry, submissions) for entry in entries]
        matching = match(entries, list(people))
        require_a_match(matching, self.service.address)

        summary, due, current = Summary(), [], 0
        for person, entry in matching.matched.items():
            if entry.score is None:
                summary.add(headings.UNGRADED, f"{person}: {why_ungraded(entry)}")
                continue
            step = self._step(entry, people[person])
            if step.reason:
                summary.add(headings.LEFT_ALONE, f"{person}: {step.reason}")
            elif step.score or step.comment:
                read_page(self.results, entry)  # A missing page stops the push before it starts.
                due.append((person, entry))
            else:
                current += 1

        sent = failures = 0
        for position, (person, entry) in enumerate(due):
            before, score = people[person].given_score, scaled(entry, maximum)
            progress(position, len(due))
            if failures == FAILURES_IN_A_ROW:
                summary.add(FAILED, f"{person}: not tried, after {failures} failures in a row")
                continue
            try:
                reason = self._send(entry, people[person].user_id) if apply else ""
            except CanvasFailure as failure:
                summary.add(FAILED, f"{person}: {failure}")
                failures += 1
                continue
            failures = 0
            if reason:
                summary.add(headings.LEFT_ALONE, f"{person}: {reason}")
                continue
            sent += 1
            if before is not None and not _same(before, score):
                summary.add(headings.CHANGED, f"{person}: {number(before)} -> {number(score)}")
            elif not apply:
                summary.add("To send", f"{person}: {number(score)}")
        summary.add(headings.UNMATCHED, *matching.unmatched)
        summary.add(headings.ABSENT, *matching.absent)
        summary.sentences = [
            f"{'Sent' if apply else 'Dry run: would send'} {plural(sent, 'score')} with feedback "
            f"to `{assignment.name}`, out of {number(maximum)}. {current} already up to date.",
            *matching.notes,
            "Students see nothing until you post the grades in Canvas."
            if assignment.post_manually
            else "This assignment posts automatically, so students see each score as it arrives.",
            *([] if apply else ["Nothing was changed. Add --apply to send."]),
        ]
        return summary

    def _send(self, entry: Entry, user_id: int) -> str:
        """Returns a reason if, since the class was listed, one has come up to leave it alone."""
        submission = self.service.submission(user_id)
        step = self._step(entry, submission)
        if not (step.score or step.comment):
            return step.reason
        maximum = _maximum(self.service.assignment)
        score = scaled(entry, maximum)
        comment: dict[str, Any] | None = None
        if step.comment:
            page = read_page(self.results, entry)
            comment = {
                "text_comment": (
                    f"{self.about.title}: {number(score)} / {number(maximum)}. Download the "
                    "attached page and open it in a browser for your feedback. "
                    f"[search-grader {self._reference(entry, submission)}]"
                ),
                "file_ids": [self.service.upload_page(user_id, "feedback.html", page)],
            }
            if submission.attempt:
                comment["attempt"] = submission.attempt
        if not _same(self.service.grade(user_id, number(score), comment).given_score, score):
            raise CanvasFailure(f"Canvas did not record {number(score)}; look at it there")
        return ""

    def _step(self, entry: Entry, submission: Submission) -> _Step:
        if submission.excused:
            return _Step("excused in Canvas")
        if reason := self._other_attempt(entry, submission):
            return _Step(reason)
        given = submission.given_score
        differs = not _same(given, scaled(entry, _maximum(self.service.assignment)))
        if _last_reference(submission, self._class) != self._reference(entry, submission):
            return _Step(score=True, comment=True)
        if differs and given is not None:
            return _Step(f"changed in Canvas to {number(given)} since this result was pushed")
        return _Step(score=differs)

    def _other_attempt(self, entry: Entry, submission: Submission) -> str:
        if self.service.assignment.grades_groups and (group := submission.group_id):
            others = (each for each in self._class.values() if each.group_id == group)
            submission = latest([submission, *others])
        student, time = entry.student, submission.submitted_at
        if student.lms == "canvas" and student.submitted_at:
            graded = datetime.fromisoformat(student.submitted_at.replace("Z", "+00:00"))
            if time == graded:
                return ""
            if time and time.timestamp() > graded.timestamp():
                return "has a newer attempt in Canvas; pull and grade again"
            return "Canvas does not have the attempt that was graded; is this the assignment?"
        if self.assume_latest or time is None:
            return ""
        if entry.result.status == "missing" or (submission.attempt or 1) > 1:
            return (
                "may have a newer attempt than the one graded; use `grader canvas pull` and "
                "grade again, or add --assume-latest"
            )
        return ""

    def _reference(self, entry: Entry, submission: Submission) -> str:
        """The same until there is something new to tell the student."""
        result = for_student(entry.result, self.about.reveal)
        score = scaled(entry, _maximum(self.service.assignment))
        told = [submission.attempt, score, entry.adjustment, result.tasks, result.notes]
        return hashlib.sha256(json.dumps(told, default=json_default).encode()).hexdigest()[:10]


def _maximum(assignment: Assignment) -> float:
    problem = ""
    if not assignment.published:
        problem = "is not published; publish it first"
    elif assignment.moderated_grading:
        problem = "has moderated grading, which takes provisional grades only; turn that off"
    elif assignment.grading_type not in ("points", "percent", "letter_grade"):
        problem = f"is graded as {assignment.grading_type}; set “Display Grade as” to Points"
    elif assignment.points_possible:
        return assignment.points_possible
    raise InputError(f"`{assignment.name}` {problem or 'is worth no points; give it some'}")


def _person(submission: Submission) -> Person:
    user = submission.user
    ids = {"sis": user.sis_user_id, "login": user.login_id, "email": user.email}
    known = {kind: value for kind, value in ids.items() if value}
    return Person(user.name or "", {"canvas": str(submission.user_id), **known})


def _with_group(entry: Entry, submissions: Sequence[Submission]) -> Entry:
    """Canvas gives one member's score to the whole group as it is now, so that is who it is for."""
    people = entry.student.members or (entry.student,)
    if entry.student.lms != "canvas" or (entry.score is None and entry.result.status == "missing"):
        return entry
    known = {person.id: person for person in people}
    groups = {each.group_id for each in submissions if str(each.user_id) in known} - {None}
    for each in submissions:
        if each.group_id in groups:
            known.setdefault(str(each.user_id), Student(str(each.user_id), lms="canvas"))
    return replace(entry, student=replace(entry.student, members=tuple(known.values())))


def _last_reference(submission: Submission, students: Collection[int]) -> str:
    """Students can write comments too, and quote ours."""
    comments = sorted(submission.submission_comments, key=lambda comment: comment.id)
    by_staff = (each.comment or "" for each in comments if each.author_id not in students)
    return str(["", *_REFERENCE.findall("\n".join(by_staff))][-1])


def _same(given: float | None, score: float) -> bool:
    return given is not None and abs(given - score) < 0.005
