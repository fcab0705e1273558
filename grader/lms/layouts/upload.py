"""What every layout yields, and the parts that several share."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timezone

from grader.core.results import Student
from grader.core.times import parse_recorded
from grader.submission.items import Item, Unreadable
from grader.submission.reading import is_clutter, may_hold_code, quoted_list


@dataclass(frozen=True)
class Clues:
    """What is known apart from the top level's entries.

    folder      the name of the folder or zip that holds them
    expected    the names of the files that the assignment asks for
    roster_ids  every identifier on the roster
    """

    folder: str = ""
    expected: Collection[str] = ()
    roster_ids: Collection[str] = ()


@dataclass
class Upload:
    """One student's or group's part of a download.

    items    their work, under the names that they gave it
    folders  folders whose contents are their work too
    entries  the names at the download's top level that this accounts for
    beside   other files of theirs, such as a report, which are shown to staff and never graded
    refusal  why it cannot be graded, where the names alone show that
    other_attempts  those in the same download that are not graded, and that staff can see
    """

    student: Student
    items: list[Item] = field(default_factory=list)
    folders: list[Item] = field(default_factory=list)
    entries: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    refusal: str = ""
    beside: list[Item] = field(default_factory=list)
    other_attempts: list[Upload] = field(default_factory=list)


def inside(folder: Item) -> list[Item]:
    """For a look at names. Loading a folder that cannot be listed reports that."""
    try:
        return [item for item in folder.children() if not is_clutter(item)]
    except Unreadable:
        return []


def local_time(text: str) -> datetime | None:
    """A date and time that name no zone, or None if they cannot be read beyond doubt."""
    try:
        return parse_recorded(text, timezone.utc).replace(tzinfo=None)
    except (ValueError, OverflowError):
        return None


def latest_attempt(
    attempts: Mapping[datetime, Sequence[Item]], expected: Collection[str]
) -> tuple[datetime, list[str]]:
    """The attempt to grade, and warnings. A report or a comment sent later replaces no code."""

    def names(time: datetime) -> set[str]:
        levels = [inside(each) if each.kind == "folder" else [each] for each in attempts[time]]
        return {item.name for level in levels for item in level if may_hold_code(item)}

    times = sorted(attempts, reverse=True)
    if len(times) == 1:
        return times[0], []
    graded = next((time for time in times if names(time)), times[0])
    warnings = []
    if graded != times[0]:
        warnings.append(
            f"The last attempt, of {times[0]:%Y-%m-%d %H:%M}, holds no code, "
            f"so the one of {graded:%Y-%m-%d %H:%M} was graded."
        )
    earlier = {name for time in times if time < graded for name in names(time)}
    lacking = earlier - names(graded)
    # A helper may have been forgotten; a file under a wrong name has only been put right.
    if dropped := sorted(n for n in lacking if n in expected or earlier & set(expected)):
        warnings.append(f"Only an earlier attempt has {quoted_list(dropped)}; it was not used.")
    return graded, warnings
