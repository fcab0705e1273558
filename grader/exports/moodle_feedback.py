"""The zip of feedback pages for Moodle's “Upload multiple feedback files in a zip”."""

from __future__ import annotations

import zipfile
from collections.abc import Sequence
from pathlib import Path

from grader.errors import InputError
from grader.exports import summary as headings
from grader.exports.destination import file_name, refuse_unless_replaceable
from grader.exports.matching import Person, identifiers, match, why_ungraded
from grader.exports.summary import Summary
from grader.exports.upload import require_a_match
from grader.files import replacing
from grader.results import Entry
from grader.text import plural

_COMMENT = b"search-grader feedback"
_GROUPS = (
    "If students handed in as groups, export again with --gradebook WORKSHEET: only the "
    "worksheet tells a group's number from a participant's."
)


def write_feedback_zip(
    results: Path, entries: Sequence[Entry], worksheet: Sequence[Person] | None, out: Path
) -> Summary:
    """Without a worksheet, the participant numbers are those of the download."""
    matching = match(entries, _participants(entries) if worksheet is None else worksheet)
    require_a_match(matching, "the worksheet")
    refuse_unless_replaceable(out, _is_ours)
    summary, written = Summary(), 0
    with replacing(out) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = _COMMENT
        for person, entry in matching.matched.items():
            if entry.score is None:
                summary.add(headings.UNGRADED, f"{person}: {why_ungraded(entry)}")
                continue
            # Moodle takes whatever follows the first underscore for the participant's number.
            name = file_name(person.name or "Participant").replace("_", " ").lstrip(".~ ")
            folder = f"{name or 'Participant'}_{person.ids['moodle']}_assignsubmission_file_"
            archive.writestr(f"{folder}/feedback.html", read_page(results, entry))
            written += 1
    summary.add(headings.UNMATCHED, *matching.unmatched)
    summary.sentences = [
        f"Wrote {plural(written, 'feedback page')} to {out}.",
        *matching.notes,
        *([_GROUPS] if worksheet is None else []),
        "In Moodle, open the assignment's submissions and choose "
        "“Upload multiple feedback files in a zip”.",
    ]
    return summary


def read_page(results: Path, entry: Entry) -> bytes:
    page = results / entry.feedback
    if not page.is_file():
        raise InputError(f"{page} is missing; run `grader grade` again to write it")
    return page.read_bytes()


def _participants(entries: Sequence[Entry]) -> list[Person]:
    students = {
        student.id: student
        for entry in entries
        for student in entry.student.members or [entry.student]
        if "moodle" in identifiers(student, entry.student.lms)
    }
    if not students:
        raise InputError(
            "these results have no Moodle participant numbers; give --gradebook the assignment's "
            "grading worksheet"
        )
    return [Person(student.name, {"moodle": student.id}) for student in students.values()]


def _is_ours(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == _COMMENT
    except zipfile.BadZipFile:
        return False
