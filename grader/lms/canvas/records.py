"""The parts of Canvas's answers that are used here, checked as they arrive."""

from __future__ import annotations

from pydantic import AwareDatetime, BaseModel, ConfigDict

from grader.core.errors import GraderFault

FAILED = "Failed; run the same command again to finish"
# After so many, the service is taken to be down.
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
        """The same for all who handed in together, though each counts attempts apart."""
        return self.submitted_at, frozenset(each.id for each in self.attachments)

    @property
    def given_score(self) -> float | None:
        return self.score if self.entered_score is None else self.entered_score

    @property
    def group_id(self) -> int | None:
        return self.group.id if self.group else None
