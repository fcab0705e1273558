"""The parts of Canvas's answers that are used here, checked as they arrive, and the class's teams.

Who shares a score and who shares a piece of work differ once someone changes groups. Canvas gives
one member's score to the whole group as it is now, and has no way to spare a member. A submission
names only the group at its last attempt, grade or comment.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pydantic import AwareDatetime, BaseModel, ConfigDict

from grader.core.errors import GraderFault
from grader.core.text import listing

FAILED = "Failed; run the same command again to finish"
# After this many failed requests in a row, Canvas is taken to be down.
FAILURES_IN_A_ROW = 3


class CanvasFailure(GraderFault):
    """One request came to nothing. The next may succeed."""


class _Record(BaseModel):
    model_config = ConfigDict(from_attributes=True, frozen=True)


class Assignment(_Record):
    name: str
    points_possible: float | None = None
    grading_type: str = "points"
    published: bool = True
    post_manually: bool = False
    moderated_grading: bool = False
    anonymize_students: bool = False
    group_category_id: int | None = None
    grade_group_students_individually: bool | None = None

    @property
    def grades_groups(self) -> bool:
        return self.group_category_id is not None and not self.grade_group_students_individually


class User(_Record):
    name: str | None = None
    sis_user_id: str | None = None
    login_id: str | None = None
    email: str | None = None


class Group(_Record):
    id: int | None = None
    name: str | None = None


class CurrentGroup(_Record):
    id: int
    name: str
    members: frozenset[int]


class Attachment(_Record):
    id: int
    display_name: str
    size: int | None = None
    url: str | None = None


class Comment(_Record):
    id: int
    author_id: int | None = None
    comment: str | None = None


class Submission(_Record):
    """`entered_score` is the score before Canvas's own late policy."""

    user_id: int
    user: User = User()
    group: Group | None = None
    attempt: int | None = None
    submitted_at: AwareDatetime | None = None
    submission_type: str | None = None
    late: bool = False
    excused: bool | None = None
    score: float | None = None
    entered_score: float | None = None
    points_deducted: float | None = None
    posted_at: AwareDatetime | None = None
    attachments: tuple[Attachment, ...] = ()
    submission_comments: tuple[Comment, ...] = ()

    def __str__(self) -> str:
        return f"{self.user.name or 'User'} ({self.user_id})"

    @property
    def attempt_key(self) -> object:
        """The same for all who handed in together, whose attempt numbers can differ."""
        return self.submitted_at, frozenset(each.id for each in self.attachments)

    @property
    def given_score(self) -> float | None:
        return self.score if self.entered_score is None else self.entered_score

    @property
    def group_id(self) -> int | None:
        return self.group.id if self.group else None


@dataclass(frozen=True)
class Team:
    """The students whom one request grades: a group as it is now, or one student."""

    members: tuple[Submission, ...]
    group: CurrentGroup | None = None
    # Why one score would not be right for them all, if it would not.
    problem: str = ""

    @property
    def work(self) -> Submission:
        """A submission with the team's last attempt. A member who joined later has no copy."""
        return next((each for each in self.members if each.submitted_at), self.members[0])

    @property
    def recipients(self) -> list[Submission]:
        return [each for each in self.members if not each.excused]


def teams(submissions: Iterable[Submission], groups: Sequence[CurrentGroup] | None) -> list[Team]:
    """`groups` is None where each student is graded alone."""
    ordered = sorted(submissions, key=lambda each: each.user_id)
    if groups is None:
        return [Team((each,)) for each in ordered]
    group_of = {user_id: group for group in groups for user_id in group.members}
    together: dict[object, list[Submission]] = {}
    for each in ordered:
        together.setdefault(group_of.get(each.user_id, each.user_id), []).append(each)
    return [_team(members, group_of.get(members[0].user_id)) for members in together.values()]


def authors(class_teams: Iterable[Team]) -> list[Team]:
    """The class regrouped by who holds the same work. Someone with none goes with their group."""
    by_work: dict[object, list[Submission]] = {}
    for team in class_teams:
        for each in team.members:
            borrows = team.work.submitted_at and not (each.submitted_at or team.problem)
            work = team.work if borrows else each
            key = work.attempt_key if work.group_id and work.attachments else work.user_id
            by_work.setdefault(key, []).append(each)
    return [Team(tuple(sorted(each, key=lambda s: s.user_id))) for each in by_work.values()]


def _team(members: Sequence[Submission], group: CurrentGroup | None) -> Team:
    holders = [each for each in members if each.submitted_at]
    moved = [str(each) for each in holders if each.group_id != (group.id if group else None)]
    problem = ""
    if moved:
        verb = "have" if len(moved) > 1 else "has"
        problem = f"{listing(moved)} {verb} changed groups since handing in"
    elif group and len({each.attempt_key for each in holders}) > 1:
        problem = f"the members of {group.name} hold different work, so one has changed groups"
    return Team(tuple(members), group, problem)
