"""Who shares a score, and who shares a piece of work. They differ once someone changes groups.

Canvas gives one member's score to the whole group as it is now, and has no way to spare one. A
submission names only the group at its last attempt, grade or comment.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from grader.core.text import listing
from grader.lms.canvas.records import CurrentGroup, Submission


@dataclass(frozen=True)
class Team:
    """Those whom one request grades: a group as it is now, or one student."""

    members: tuple[Submission, ...]
    group: CurrentGroup | None = None
    # Why one score would not be right for them all.
    mixed: str = ""

    @property
    def work(self) -> Submission:
        """Someone who joined after the last attempt has no copy of it."""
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
    """Regrouped by the work that each holds. Someone with none goes with their group's."""
    by_work: dict[object, list[Submission]] = {}
    for team in class_teams:
        for each in team.members:
            borrows = team.work.submitted_at and not (each.submitted_at or team.mixed)
            work = team.work if borrows else each
            key = work.attempt_key if work.group_id and work.attachments else work.user_id
            by_work.setdefault(key, []).append(each)
    return [Team(tuple(sorted(each, key=lambda s: s.user_id))) for each in by_work.values()]


def _team(members: Sequence[Submission], group: CurrentGroup | None) -> Team:
    holders = [each for each in members if each.submitted_at]
    moved = [str(each) for each in holders if each.group_id != (group.id if group else None)]
    mixed = ""
    if moved:
        mixed = f"{listing(moved)} {'have' if moved[1:] else 'has'} changed groups since handing in"
    elif group and len({each.attempt_key for each in holders}) > 1:
        mixed = f"the members of {group.name} hold different work, so one has changed groups"
    return Team(tuple(members), group, mixed)
