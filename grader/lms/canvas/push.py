"""Sending scores and feedback pages to Canvas.

Nothing is remembered on this side. Each comment ends with a reference to the feedback that it
carries, so Canvas itself shows how far an earlier push got.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grader.core.errors import InputError
from grader.core.results import Entry
from grader.core.tasks import About
from grader.core.text import listing, number, plural
from grader.lms.canvas.groups import Team, teams
from grader.lms.canvas.records import (
    FAILED,
    FAILURES_IN_A_ROW,
    Assignment,
    CanvasFailure,
    Submission,
)
from grader.lms.canvas.references import reference_to
from grader.lms.exports import summary as headings
from grader.lms.exports.feedback_zips.archive import read_page
from grader.lms.exports.matching import Matching, Person, label, match
from grader.lms.exports.summary import Summary, scaled, scaling
from grader.lms.exports.upload import require_a_match

if TYPE_CHECKING:
    from grader.lms.canvas.service import Service

_REFERENCE = re.compile(r"\[search-grader ([0-9a-f]{10})\]")
_POSTED = "Already posted, so they see the change at once"
_CHARGED_TWICE = "Charged for lateness both here and by Canvas's late policy"
_AFTER_A_MOVE = (
    "Canvas gives a score to the whole group as it is now. To give each student the score of the "
    "work that they hold, tick “Assign grades to each student individually” and push again."
)


@dataclass(frozen=True)
class _Step:
    """What one team needs: nothing for a `reason`, else a score and perhaps a comment."""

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
    _people: dict[int, Person] = field(default_factory=dict, init=False)
    _canvas_deducts: bool = field(default=False, init=False)
    _summary: Summary = field(default_factory=Summary, init=False)

    def run(
        self, entries: Sequence[Entry], *, apply: bool, progress: Callable[[int, int], None]
    ) -> Summary:
        assignment = self.service.assignment
        maximum = _maximum(assignment)
        submissions = self.service.submissions()
        everyone = teams(submissions, self.service.groups())
        self._people = {each.user_id: _person(each) for each in submissions}
        self._canvas_deducts = (
            any(entry.has_late_penalty for entry in entries) and self.service.deducts_for_lateness()
        )
        self._summary = summary = Summary()
        matching = match(entries, list(self._people.values()))
        require_a_match(matching, self.service.address)

        due, current = [], 0
        for team in everyone:
            if (entry := self._entry(team, matching)) is None:
                continue
            step = self._step(entry, team)
            if step.reason:
                self._list(headings.LEFT_ALONE, team.recipients, step.reason)
            elif step.score or step.comment:
                read_page(self.results, entry)  # A missing page stops the push before it starts.
                due.append((team, entry))
            else:
                current += len(team.recipients)
                self._list_second_charge(entry, team, team.work)

        sent = self._send_all(due, apply, progress)
        summary.add(headings.UNMATCHED, *matching.unmatched)
        summary.add(headings.ABSENT, *matching.absent)
        visibility = (
            "This assignment posts automatically, so students see each score as it arrives."
        )
        if assignment.post_manually:
            summary.add(_POSTED, *(each for each in sent if each.posted_at))
            visibility = (
                "Some grades are posted already. To keep a change from students, hide grades first."
                if summary.lists[_POSTED]
                else "Students see nothing until you post the grades in Canvas."
            )
        summary.sentences = [
            f"{'Sent' if apply else 'Dry run: would send'} {plural(len(sent), 'score')} with "
            f"feedback to `{assignment.name}`, out of {number(maximum)}. "
            f"{current} already up to date.",
            *scaling(self.about, maximum),
            *matching.notes,
            visibility,
            *([_AFTER_A_MOVE] if any(team.mixed for team in everyone) else []),
            *([] if apply else ["Nothing was changed. Add --apply to send."]),
        ]
        return summary

    def _entry(self, team: Team, matching: Matching) -> Entry | None:
        """The one result that is for the whole team. Without one, its members are listed."""
        people = [self._people[each.user_id] for each in team.members]
        found = {id(e): e for person in people if (e := matching.matched.get(person))}.values()
        if not found:
            return None
        matching.absent = [person for person in matching.absent if person not in people]
        # A roster's note that a member handed in nothing does not compete with the group's work.
        rivals = [e for e in found if e.score is not None or e.result.status != "missing"]
        entry, *others = rivals or found
        if team.mixed:
            self._list(headings.LEFT_ALONE, team.members, team.mixed)
        elif rivals and others:
            names = listing([label(each.student) for each in rivals])
            self._list(headings.UNMATCHED, team.members, f"the group has several results: {names}")
        elif entry.score is None:
            for person in people:
                self._summary.hold_back(person, entry)
        else:
            excused = [each for each in team.members if each.excused]
            self._list(headings.LEFT_ALONE, excused, "excused in Canvas")
            return entry if team.recipients else None
        return None

    def _send_all(
        self, due: Sequence[tuple[Team, Entry]], apply: bool, progress: Callable[[int, int], None]
    ) -> list[Submission]:
        """Returns those who were sent a score, or in a dry run would be."""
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
                self._list(headings.LEFT_ALONE, team.recipients, reason)
                continue
            sent += team.recipients
            score = scaled(entry, _maximum(self.service.assignment))
            for each in team.recipients:
                if (before := each.given_score) is not None and not _same(before, score):
                    self._list(headings.CHANGED, [each], f"{number(before)} -> {number(score)}")
                elif not apply:
                    self._list("To send", [each], number(score))
        return sent

    def _send(self, entry: Entry, team: Team) -> str:
        """Returns a reason if, since the class was listed, one has come up to leave it alone."""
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
        maximum = _maximum(self.service.assignment)
        # Canvas passes over a group's excused members, but not the one who is asked for.
        score, user_id = scaled(entry, maximum), team.recipients[0].user_id
        comment: dict[str, Any] | None = None
        if step.comment:
            page = read_page(self.results, entry)
            comment = {
                "text_comment": (
                    f"{self.about.title}: {number(score)} / {number(maximum)}. Download the "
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
        score = scaled(entry, _maximum(self.service.assignment))
        reference = self._reference(entry, team)
        told = [s for s in team.recipients if _last_reference(s, self._people) == reference]
        for given in (each.given_score for each in told):
            if given is not None and not _same(given, score):
                return _Step(f"changed in Canvas to {number(given)} since this result was pushed")
        if len(told) < len(team.recipients):
            return _Step(score=True, comment=True)
        return _Step(score=any(each.given_score is None for each in told))

    def _other_attempt(self, entry: Entry, submission: Submission) -> str:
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
        score = scaled(entry, _maximum(self.service.assignment))
        return reference_to(self.about, entry, team.work.attempt, score)

    def _list_second_charge(self, entry: Entry, team: Team, recorded: Submission) -> None:
        if recorded.points_deducted and entry.has_late_penalty:
            detail = f"Canvas took off {number(recorded.points_deducted)} more"
            self._list(_CHARGED_TWICE, team.recipients, detail)

    def _list(self, heading: str, members: Sequence[Submission], detail: str) -> None:
        for each in members:
            self._summary.add(heading, f"{each}: {detail}")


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


def _last_reference(submission: Submission, students: Collection[int]) -> str:
    """Students can write comments too, and quote ours."""
    comments = sorted(submission.submission_comments, key=lambda comment: comment.id)
    by_staff = (each.comment or "" for each in comments if each.author_id not in students)
    return str(["", *_REFERENCE.findall("\n".join(by_staff))][-1])


def _same(given: float | None, score: float) -> bool:
    return given is not None and abs(given - score) < 0.005
