"""Fetching each student's latest attempt, named as in Canvas's bulk download."""

from __future__ import annotations

import shlex
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from grader.core.results import Student
from grader.core.tables import csv_for_spreadsheets
from grader.core.text import plural
from grader.lms.canvas.download import MANIFEST_FILE, Pulled, manifest
from grader.lms.canvas.records import (
    FAILED,
    FAILURES_IN_A_ROW,
    CanvasFailure,
    Submission,
    Team,
    authors,
    teams,
)
from grader.lms.exporting import OwnFolder, Summary, file_name
from grader.lms.matching import label

if TYPE_CHECKING:
    from grader.lms.canvas.service import Service

ROSTER_FILE = "roster.csv"

_MOVED = "Groups that have changed; each student stays with the work that they hold"
# A file is held in memory while it is fetched.
_MOST_MB = 200


def pull(service: Service, out: Path, progress: Callable[[int, int], None]) -> Summary:
    """Files from an earlier pull are not fetched again, and those of replaced attempts go."""
    folder = OwnFolder(out, f"the submissions of {service.address}")
    submissions = service.submissions()
    together = service.assignment.grades_groups
    current = teams(submissions, service.groups())
    by_work = authors(current) if together else current
    submitters = [_submitter(team, together) for team in by_work]

    summary, pulled, failures = Summary(), [], 0
    for team in current:
        if team.problem:
            where = team.group.name if team.group else "In no group"
            summary.add(_MOVED, f"{where}: {team.problem}")
    with folder.filling():
        folder.write(MANIFEST_FILE, manifest(None))
        for position, (team, student) in enumerate(zip(by_work, submitters, strict=True)):
            progress(position, len(by_work))
            work = team.work
            if not work.attachments:
                heading = "Handed in no file" if work.submitted_at else "Handed in nothing"
                excused = ": excused" if work.excused else ""
                summary.add(heading, label(student) + excused)
                continue
            is_up = failures < FAILURES_IN_A_ROW
            try:
                files = _fetch(service, folder, student, work, summary, may_download=is_up)
            except CanvasFailure as failure:
                summary.add(FAILED, f"{label(student)}: {failure}")
                failures += 1
                continue
            if is_up:
                failures = 0
            if files:
                pulled.append(Pulled(student, files))
        folder.write(ROSTER_FILE, _roster(submitters))
        folder.write(MANIFEST_FILE, manifest(pulled))
    arguments = shlex.join([str(out), "--roster", str(out / ROSTER_FILE)])
    summary.sentences = [
        f"{out} holds {plural(len(pulled), 'submission')} to `{service.assignment.name}`.",
        f"Next: grader grade ASSIGNMENT {arguments} --out DIR",
    ]
    return summary


def _fetch(
    service: Service,
    folder: OwnFolder,
    student: Student,
    work: Submission,
    summary: Summary,
    *,
    may_download: bool,
) -> tuple[str, ...]:
    """Write all of an attempt's files or none, as a part would be graded as if it were the whole.
    Returns their names."""
    squeezed = "".join(filter(str.isalnum, student.name.lower()))[:20] or "student"
    late = "_LATE" if work.late else ""
    start = f"{squeezed}{late}_{student.id}"
    contents: dict[str, bytes | None] = {}
    for attachment in work.attachments:
        name = f"{start}_{attachment.id}_{file_name(attachment.display_name)}"
        name = unicodedata.normalize("NFC", name)
        if (attachment.size or 0) > _MOST_MB * 2**20:
            heading = f"Over {_MOST_MB} MB, so not fetched"
            summary.add(heading, f"{label(student)}: {attachment.display_name}")
        elif folder.has(name):
            contents[name] = None
        elif may_download:
            contents[name] = service.download(attachment)
        else:
            raise CanvasFailure(f"not tried, after {FAILURES_IN_A_ROW} failures in a row")
    for name, content in contents.items():
        if content is None:
            folder.keep(name)
        else:
            folder.write(name, content)
    return tuple(contents)


def _submitter(team: Team, together: bool) -> Student:
    """A group goes by its first member's id, whoever handed in, so that a later pull agrees."""
    student, work = _student(team.members[0]), team.work
    if together and work.submitted_at and (len(team.members) > 1 or work.group_id):
        name = (work.group.name or "") if work.group else ""
        members = tuple(map(_student, team.members))
        student = Student(student.id, name, lms="canvas", members=members)
    time = work.submitted_at.isoformat() if work.submitted_at else None
    return replace(student, submitted_at=time, late=work.late)


def _student(submission: Submission) -> Student:
    user = submission.user
    details = (user.name, user.email, user.sis_user_id, user.login_id)
    name, email, sis_id, login = (detail or "" for detail in details)
    return Student(str(submission.user_id), name, email, sis_id, login, "canvas")


def _roster(submitters: Sequence[Student]) -> bytes:
    rows = [["Student", "ID", "SIS User ID", "SIS Login ID", "Email", "Group"]]
    for submitter in submitters:
        group = submitter.name if submitter.members else ""
        for each in submitter.members or [submitter]:
            rows.append([each.name, each.id, each.sis_id, each.login, each.email, group])
    return csv_for_spreadsheets(rows)
