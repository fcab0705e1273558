"""A zip of feedback pages for an LMS's bulk upload, which needs no API token.

The LMS hands each file out by the numbers in its name. A name is built only from the numbers that
the LMS itself put on the graded work, as a number from anywhere else may mean someone else there.
"""

from __future__ import annotations

import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from grader.core.errors import InputError
from grader.core.files import ignore_in_git, replacing
from grader.core.results import Entry
from grader.core.tasks import About
from grader.core.text import plural
from grader.lms.exporting import Summary, refuse_unless_replaceable
from grader.lms.matching import label

_UNSENT = "Left out; give them their page from feedback/ another way"

_COMMENT = b"search-grader feedback"

# A name in the zip, and its content.
File = tuple[str, bytes]


@dataclass(frozen=True)
class Graded:
    """A graded class whose pages are to be zipped, and the summary of who is left out.

    results  the output folder
    uploads  for each id that handed something in, the names of its entries in the download
    """

    about: About
    results: Path
    entries: Sequence[Entry]
    uploads: Mapping[str, Sequence[str]]
    summary: Summary = field(default_factory=Summary)

    def scored(self) -> list[Entry]:
        """The entries that have a score. The summary lists the others."""
        for entry in self.entries:
            if entry.score is None:
                self.summary.hold_back(label(entry.student), entry)
        return [entry for entry in self.entries if entry.score is not None]

    def names_in_download(self, entry: Entry, lms: str) -> Sequence[str]:
        """The names of the student's entries in the download. If none, the summary says why."""
        names = self.uploads.get(entry.student.id)
        if names is None or entry.student.lms != lms:
            self.leave_out(entry, f"has no work in a {lms.capitalize()} download")
            return ()
        if not names:
            self.leave_out(entry, "the download's names were not kept; run `grader grade` again")
        return names

    def leave_out(self, entry: Entry, reason: str) -> None:
        self.summary.add(_UNSENT, f"{label(entry.student)}: {reason}")


def write_zip(graded: Graded, files: Iterable[File], out: Path, how_to_upload: str) -> Summary:
    refuse_unless_replaceable(out, _is_ours)
    summary = graded.summary
    with (
        replacing(out, private=True) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        archive.comment = _COMMENT
        for name, content in files:
            archive.writestr(name, content)
        if not (written := len(archive.namelist())):
            lines = [line for lines in summary.lists.values() for line in lines[:5]]
            raise InputError("\n  ".join(["no page can be addressed to anyone:", *lines]))
    ignore_in_git(out)
    summary.sentences = [
        f"Wrote {plural(written, 'feedback page')} to {out}.",
        *summary.sentences,
        how_to_upload,
    ]
    return summary


def read_page(results: Path, entry: Entry) -> bytes:
    page = results / entry.feedback
    if not page.is_file():
        raise InputError(f"{page} is missing; run `grader grade` again to write it")
    return page.read_bytes()


def _is_ours(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == _COMMENT
    except zipfile.BadZipFile:
        return False
