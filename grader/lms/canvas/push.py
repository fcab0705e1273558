"""Sending scores and feedback pages to Canvas.

Nothing is remembered on this side. Each comment ends with a reference to the feedback that it
carries, so Canvas itself shows how far an earlier push got.
"""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grader.core.errors import InputError
from grader.core.results import Entry, Marking, for_student, json_default
from grader.core.tasks import About
from grader.core.text import listing, number, plural
from grader.lms.canvas.records import (
    FAILED,
    FAILURES_IN_A_ROW,
    Assignment,
    CanvasFailure,
    Submission,
    Team,
    teams,
)
from grader.lms.exporting import ABSENT, CHANGED, LEFT_ALONE, UNMATCHED, Summary, scaled, scaling
from grader.lms.feedback import read_page
from grader.lms.matching import Matching, Person, competing, label, match, require_a_match

if TYPE_CHECKING:
    from grader.lms.canvas.service import Service

_REFERENCE = re.compile(r"\[search-grader ([0-9a-f]{10})\]")
_POSTED = "Already posted, so they see the change at once"
_CHARGED_TWICE = "Charged for lateness both here and by Canvas's late policy"
_AFTER_A_MOVE = (
    "Canvas gives a score to the whole group as it is now. To give each student the score of the "
    "work that they hold, tick “Assign grades to each student individually” and push again."
)

# Fields that earlier releases lacked. While empty, they must not change a reference. Otherwise a
# push would take an old result for a new one, and overwrite a score that staff changed in Canvas.
_NEWER_FIELDS = {
    *("metrics", "other_diagnoses", "other_faults", "output_is_end", "loop", "limit_advice"),
    *("upload", "walkthrough", "snippet_files", "neighbours"),
}


@dataclass(frozen=True)
class _Step:
    """Whether a team is to be sent a score and a comment, or the `reason` to leave it alone."""

    reason: str = ""
    score: bool = False
    comment: bool = False


class Push:
    """One push. `assume_latest` trusts results that do not say which attempt was graded."""

    def __init__(
        self, service: Service, about: About, results: Path, assume_latest: bool = False
    ) -> None:
        self.service = service
        self.about = about
        self.results = results
        self.assume_latest = assume_latest
        self._maximum = _maximum(service.assignment)
        self._people: dict[int, Person] = {}
        self._canvas_deducts = False
        self._summary = Summary()

    def run(
        self, entries: Sequence[Entry], *, apply: bool, progress: Callable[[int, int], None]
    ) -> Summary:
        summary = self._summary
        submissions = self.service.submissions()
        everyone = teams(submissions, self.service.groups())
        self._people = {each.user_id: _person(each) for each in submissions}
        self._canvas_deducts = (
            any(entry.has_late_penalty for entry in entries) and self.service.deducts_for_lateness()
        )
        matching = match(entries, list(self._people.values()))
        require_a_match(matching, self.service.address)

        due, current = [], 0
        for team in everyone:
            if (entry := self._entry(team, matching)) is None:
                continue
            step = self._step(entry, team)
            if step.reason:
                self._list(LEFT_ALONE, team.recipients, step.reason)
            elif step.score or step.comment:
                read_page(self.results, entry)  # A missing page stops the push before it starts.
                due.append((team, entry))
            else:
                current += len(team.recipients)
                self._list_second_charge(entry, team, team.work)

        sent = self._send_all(due, apply, progress)
        summary.add(UNMATCHED, *matching.unmatched)
        summary.add(ABSENT, *matching.absent)
        summary.sentences = [
            f"{'Sent' if apply else 'Dry run: would send'} {plural(len(sent), 'score')} with "
            f"feedback to `{self.service.assignment.name}`, out of {number(self._maximum)}. "
            f"{current} already up to date.",
            *scaling(self.about, self._maximum),
            *matching.notes,
            self._visibility(sent),
        ]
        if any(team.problem for team in everyone):
            summary.sentences.append(_AFTER_A_MOVE)
        if not apply:
            summary.sentences.append("Nothing was changed. Add --apply to send.")
        return summary

    def _visibility(self, sent: Sequence[Submission]) -> str:
        """When students will see their scores. The summary lists any who see a change at once."""
        if not self.service.assignment.post_manually:
            return "This assignment posts automatically, so students see each score as it arrives."
        if not (posted := [each for each in sent if each.posted_at]):
            return "Students see nothing until you post the grades in Canvas."
        self._summary.add(_POSTED, *posted)
        return "Some grades are posted already. To keep a change from students, hide grades first."

    def _entry(self, team: Team, matching: Matching) -> Entry | None:
        """The one result that is for the whole team. Without one, its members are listed."""
        people = [self._people[each.user_id] for each in team.members]
        matched = [matching.matched[person] for person in people if person in matching.matched]
        found = list({id(each): each for each in matched}.values())
        if not found:
            return None
        matching.absent = [person for person in matching.absent if person not in people]
        rivals = competing(found)
        entry = (rivals or found)[0]
        if team.problem:
            self._list(LEFT_ALONE, team.members, team.problem)
        elif len(rivals) > 1:
            names = listing([label(each.student) for each in rivals])
            self._list(UNMATCHED, team.members, f"the group has several results: {names}")
        elif entry.score is None:
            for person in people:
                self._summary.hold_back(person, entry)
        else:
            excused = [each for each in team.members if each.excused]
            self._list(LEFT_ALONE, excused, "excused in Canvas")
            return entry if team.recipients else None
        return None

    def _send_all(
        self, due: Sequence[tuple[Team, Entry]], apply: bool, progress: Callable[[int, int], None]
    ) -> list[Submission]:
        """Returns the students who were sent a score, or in a dry run would be."""
        sent: list[Submission] = []
        failures = 0
        for position, (team, entry) in enumerate(due):
            progress(position, len(due))
            if failures == FAILURES_IN_A_ROW:
                self._list(
                    FAILED, team.recipients, f"not tried, after {failures} failures in a row"
                )
                continue
            try:
                reason = self._send(entry, team) if apply else ""
            except CanvasFailure as failure:
                self._list(FAILED, team.recipients, str(failure))
                failures += 1
                continue
            failures = 0
            if reason:
                self._list(LEFT_ALONE, team.recipients, reason)
                continue
            sent += team.recipients
            score = scaled(entry, self._maximum)
            for each in team.recipients:
                if (before := each.given_score) is not None and not _same(before, score):
                    self._list(CHANGED, [each], f"{number(before)} -> {number(score)}")
                elif not apply:
                    self._list("To send", [each], number(score))
        return sent

    def _send(self, entry: Entry, team: Team) -> str:
        """Check the team again and send its score. Returns "", or a reason to leave it alone."""
        if team.group and self.service.members(team.group.id) != team.group.members:
            return "the group changed during the push; run it again"
        team = replace(
            team, members=tuple(self.service.submission(s.user_id) for s in team.members)
        )
        if not team.recipients:
            return "excused in Canvas"
        step = self._step(entry, team)
        if not (step.score or step.comment):
            return step.reason
        # Canvas skips a group's excused members, except the one whom the request names.
        score, user_id = scaled(entry, self._maximum), team.recipients[0].user_id
        comment: dict[str, Any] | None = None
        if step.comment:
            page = read_page(self.results, entry)
            comment = {
                "text_comment": (
                    f"{self.about.title}: {number(score)} / {number(self._maximum)}. Download the "
                    "attached page and open it in a browser for your feedback. "
                    f"[search-grader {self._reference(entry, team)}]"
                ),
                "file_ids": [self.service.upload_page(user_id, "feedback.html", page)],
            }
            if self.service.assignment.grades_groups:
                comment["group_comment"] = True
            if team.work.attempt:
                # Canvas refuses a number that is above any one member's count.
                comment["attempt"] = min(each.attempt or 1 for each in team.members)
        recorded = self.service.grade(user_id, number(score), comment)
        if not _same(recorded.given_score, score):
            raise CanvasFailure(f"Canvas did not record {number(score)}; look at it there")
        self._list_second_charge(entry, team, recorded)
        return ""

    def _step(self, entry: Entry, team: Team) -> _Step:
        if reason := self._other_attempt(entry, team.work):
            return _Step(reason)
        if self._canvas_deducts and entry.has_late_penalty and any(s.late for s in team.members):
            return _Step(
                "would pay for lateness twice; turn off Canvas's late policy, or the penalty in "
                "assignment.toml and grade again"
            )
        score = scaled(entry, self._maximum)
        reference = self._reference(entry, team)
        told = [s for s in team.recipients if _last_reference(s, self._people) == reference]
        for given in (each.given_score for each in told):
            if given is not None and not _same(given, score):
                return _Step(f"changed in Canvas to {number(given)} since this result was pushed")
        if len(told) < len(team.recipients):
            return _Step(score=True, comment=True)
        return _Step(score=any(each.given_score is None for each in told))

    def _other_attempt(self, entry: Entry, submission: Submission) -> str:
        """Why Canvas's latest attempt may not be the one that was graded, if it may not."""
        student, time = entry.student, submission.submitted_at
        if student.lms == "canvas" and student.submitted_at:
            last = entry.report_at or student.submitted_at
            graded = datetime.fromisoformat(last.replace("Z", "+00:00"))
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

    def _reference(self, entry: Entry, team: Team) -> str:
        score = scaled(entry, self._maximum)
        return reference_to(self.about, entry, team.work.attempt, score)

    def _list_second_charge(self, entry: Entry, team: Team, recorded: Submission) -> None:
        if recorded.points_deducted and entry.has_late_penalty:
            detail = f"Canvas took off {number(recorded.points_deducted)} more"
            self._list(_CHARGED_TWICE, team.recipients, detail)

    def _list(self, heading: str, members: Sequence[Submission], detail: str) -> None:
        for each in members:
            self._summary.add(heading, f"{each}: {detail}")


def _maximum(assignment: Assignment) -> float:
    """The points that the assignment is worth. One that cannot take points is refused."""
    if not assignment.published:
        problem = "is not published; publish it first"
    elif assignment.moderated_grading:
        problem = "has moderated grading, which takes provisional grades only; turn that off"
    elif assignment.grading_type not in ("points", "percent", "letter_grade"):
        problem = f"is graded as {assignment.grading_type}; set “Display Grade as” to Points"
    elif not assignment.points_possible:
        problem = "is worth no points; give it some"
    else:
        return assignment.points_possible
    raise InputError(f"`{assignment.name}` {problem}")


def _person(submission: Submission) -> Person:
    user = submission.user
    ids = {"sis": user.sis_user_id, "login": user.login_id, "email": user.email}
    known = {kind: value for kind, value in ids.items() if value}
    return Person(user.name or "", {"canvas": str(submission.user_id), **known})


def _last_reference(submission: Submission, students: Collection[int]) -> str:
    """The reference in the latest staff comment that has one. A student's may quote ours."""
    comments = sorted(submission.submission_comments, key=lambda comment: comment.id)
    by_staff = (each.comment or "" for each in comments if each.author_id not in students)
    references: list[str] = _REFERENCE.findall("\n".join(by_staff))
    return references[-1] if references else ""


def _same(given: float | None, score: float) -> bool:
    return given is not None and abs(given - score) < 0.005


def reference_to(about: About, entry: Entry, attempt: int | None, score: float) -> str:
    """A digest that stays the same until there is something new to tell the student."""
    result = for_student(entry.result, about.reveal)
    told: list[object] = [attempt, score, entry.adjustment, result.tasks, result.notes]
    if entry.marking != Marking():
        told.append(entry.marking)
    return hashlib.sha256(json.dumps(told, default=_fields).encode()).hexdigest()[:10]


def _fields(value: Any) -> dict[str, Any]:
    return {
        name: each
        for name, each in json_default(value).items()
        if each or name not in _NEWER_FIELDS
    }
