"""Moodle's “Upload multiple feedback files in a zip”.

Where students hand in as groups, a folder's number is a group's in newer versions and a
participant's in older ones. The download shows which, so its number is the one given back.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from grader.core.results import Entry
from grader.lms.exports import summary as headings
from grader.lms.exports.destination import file_name
from grader.lms.exports.feedback_zips.archive import File, Graded, read_page, write_zip
from grader.lms.exports.matching import Person, label, match
from grader.lms.exports.summary import Summary

_HOW = (
    "In Moodle, open the assignment's submissions and choose “Upload multiple feedback files in "
    "a zip”. It lists who gets each file before you confirm."
)
_SHARED_NUMBER = "Check who Moodle lists for these before you confirm"


def write(
    graded: Graded, out: Path, worksheet: Sequence[Person] = (), teams: bool = False
) -> Summary:
    """`teams` is whether the worksheet shows that students hand in as groups."""
    teams = teams or any(e.student.members and e.student.lms == "moodle" for e in graded.entries)
    return write_zip(graded, _files(graded, worksheet, teams), out, _HOW)


def _files(graded: Graded, worksheet: Sequence[Person], teams: bool) -> Iterator[File]:
    matching = match(graded.entries, worksheet)
    graded.summary.sentences += matching.notes
    numbered = {person.ids["moodle"]: person for person in worksheet}
    given: dict[int, list[Person]] = {}
    for person, entry in matching.matched.items():
        given.setdefault(id(entry), []).append(person)
    for entry in graded.scored():
        student, people = entry.student, given.get(id(entry), [])
        if student.lms == "moodle" and student.id in graded.uploads:
            holder = numbered.get(student.id)
            stranger = holder if holder not in people else None
            if not student.id.isdecimal():
                graded.leave_out(entry, "Moodle takes no feedback files for its default group")
            elif stranger and not teams:
                graded.leave_out(entry, f"on the worksheet, that number is {stranger}")
            else:
                if holder and (stranger or student.members):
                    line = f"{label(student)}: an older Moodle would give this page to {holder}"
                    graded.summary.add(_SHARED_NUMBER, line)
                yield _file(graded, entry, student.name, student.id)
        elif teams:
            graded.leave_out(entry, "is not in Moodle's download, which alone has a group's number")
        elif not worksheet:
            graded.leave_out(entry, "is not in Moodle's download; give --gradebook the worksheet")
        elif not people:
            graded.leave_out(entry, "matches no one row of the worksheet")
        else:
            yield from (_file(graded, entry, each.name, each.ids["moodle"]) for each in people)
    if worksheet and not teams:
        graded.summary.add(headings.ABSENT, *matching.absent)


def _file(graded: Graded, entry: Entry, name: str, number: str) -> File:
    # Moodle takes whatever follows the first underscore for the number.
    name = file_name(name or "Participant").replace("_", " ").lstrip(".~ ") or "Participant"
    return f"{name}_{number}_assignsubmission_file_/feedback.html", read_page(graded.results, entry)
