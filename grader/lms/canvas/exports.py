"""Canvas without an API token: its gradebook export, and “Re-Upload Submissions” for feedback.

A re-uploaded file is attached to a comment. Canvas reads a user and one of their attachments from
the file's name, and ignores the file unless the two belong together. It then renames the file
after that attachment, extension and all. So feedback on search.py arrives as search.py, and has to
be a file of that kind.
"""

from __future__ import annotations

import base64
import io
import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path, PurePosixPath

from grader.core.results import Entry
from grader.core.tables import has_heading, heading_key, read_table
from grader.core.tasks import About
from grader.core.text import listing, number, printable
from grader.lms.canvas.download import attachments
from grader.lms.exporting import Summary
from grader.lms.feedback import File, Graded, read_page, write_zip
from grader.lms.gradebooks import Gradebook, GradeColumn, positions
from grader.pages.terminal import render_text

_ASSIGNMENT = re.compile(r"(.*?)\s*\((\d+)\)", re.DOTALL)
_IGNORED_ON_IMPORT = re.compile(r"(Current|Final) (Score|Points|Grade)|Override (Score|Grade)")

_HOW_TO_UPLOAD_FEEDBACK = (
    "On the assignment's page in Canvas, choose “Re-Upload Submissions”, once: each upload adds a "
    "comment. Canvas names a student's feedback like the file that they handed in, and gives a "
    "group's to whoever is in the group by then."
)
# The first two lines are fixed, as Python looks there for an encoding.
_SCRIPT = '''\
# This is your feedback, not your code. Canvas names it like the file that you handed in.
# Run it with Python to save and open the whole page, with its pictures and any comments.
#
{report}

import base64, pathlib, tempfile, webbrowser

PAGE = """
{page}"""
with tempfile.NamedTemporaryFile(prefix="feedback-", suffix=".html", dir=".", delete=False) as file:
    file.write(base64.b64decode(PAGE))
print("Your feedback is in", file.name)
webbrowser.open(pathlib.Path(file.name).resolve().as_uri())
'''


def read_gradebook(path: Path) -> Gradebook:
    wanted = "the columns `Student`, `ID` and `Section`, as Canvas's Grades > Export has"
    table = read_table(path, _is_header, wanted)
    names = positions(table, whole=["Student"], first=["FirstName"], last=["LastName"])
    ids = positions(table, canvas=["ID"], sis=["SIS User ID"], login=["SIS Login ID"])
    others = positions(table, a=["Integration ID"], b=["Root Account"], section=["Section"])
    unnumbered = [row for row in table.rows if not row.text(ids["canvas"])]
    points = [row for row in unnumbered if "pointspossible" in map(heading_key, row.cells)][:1]
    columns = []
    for position, heading in enumerate(table.header):
        maximum = points[0].text(position) if points else ""
        if (named := _ASSIGNMENT.fullmatch(heading.strip())) and "read only" not in maximum:
            unusable = ""
            if _IGNORED_ON_IMPORT.search(heading):
                unusable = "has a name that Canvas's import takes for a total; rename it in Canvas"
            columns.append(GradeColumn(position, named[1], maximum, named[2], unusable))
    return Gradebook(
        table,
        [row for row in table.rows if any(map(row.text, ids.values()))],
        list(names.values()),
        ids,
        [*names.values(), *ids.values(), *others.values()],
        columns,
        "In Canvas, upload it under Grades > Import.",
        preamble=points,
        identifier=lambda kind, cell: cell.removesuffix(".0") if kind == "canvas" else cell,
        late_policy=True,
    )


def _is_header(cells: Sequence[str]) -> bool:
    required = (("Student", "LastName"), ("ID",), ("Section",))
    return all(has_heading(*names)(cells) for names in required)


def write_feedback(graded: Graded, out: Path) -> Summary:
    return write_zip(graded, _feedback_files(graded), out, _HOW_TO_UPLOAD_FEEDBACK)


def _feedback_files(graded: Graded) -> Iterator[File]:
    holders = defaultdict(set)
    for user, names in graded.uploads.items():
        for attachment in attachments(names, user):
            holders[attachment].add(user)
    for entry in graded.scored():
        if not (names := graded.names_in_download(entry, "canvas")):
            continue
        user = entry.student.id
        files = attachments(names, user)
        by_suffix = {
            PurePosixPath(files[each]).suffix.lower(): each for each in sorted(files, reverse=True)
        }
        suffix = next((each for each in _FORMS if each in by_suffix), "")
        # Students share an upload if their group is graded individually, or has changed.
        if sharers := {holder for each in files for holder in holders[each]} - {user}:
            graded.leave_out(
                entry,
                f"has the same upload as {listing(sorted(sharers))}, and Canvas would show this "
                "page to a whole group",
            )
        elif entry.student.members and entry.student.submitted_at:
            # Only a pull has times, and it groups students by their work, not as they are now.
            graded.leave_out(entry, "a group from `grader canvas pull` needs `grader canvas push`")
        elif not suffix:
            graded.leave_out(entry, f"handed in no {listing(list(_FORMS), 'or')} file")
        else:
            # Canvas takes the first two numbers, so no name, which may hold one, comes before them.
            start = user if user.startswith("anon_") else f"feedback_{user}"
            content = _FORMS[suffix](graded.about, entry, read_page(graded.results, entry))
            yield f"{start}_{by_suffix[suffix]}_feedback{suffix}", content


def _script(about: About, entry: Entry, page: bytes) -> bytes:
    """A Python script that has the report in its comments, and writes the page when it is run."""
    report = render_text(about, entry.result) if entry.result.status == "graded" else ""
    if entry.score != entry.result.score or entry.max_score != entry.result.max_score:
        grade = f"Your grade is {number(entry.score or 0)} / {number(entry.max_score)}"
        follows = "What follows is for the code alone." if report else ""
        report = f"{grade}; the page says why. {follows}\n\n{report}"
    comments = "\n".join(f"# {line}".rstrip() for line in printable(report).splitlines())
    return _SCRIPT.format(report=comments, page=base64.encodebytes(page).decode()).encode()


def _notebook(about: About, entry: Entry, page: bytes) -> bytes:
    cell: dict[str, object] = {
        "cell_type": "code",
        "metadata": {},
        "execution_count": None,
        "outputs": [],
        "source": _script(about, entry, page).decode(),
    }
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [cell]}
    return json.dumps(notebook, indent=1).encode()


def _zip(about: About, entry: Entry, page: bytes) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("feedback.html", page)
    return content.getvalue()


# By the extension of what was handed in, the easiest to open first.
_FORMS: dict[str, Callable[[About, Entry, bytes], bytes]] = {
    ".html": lambda about, entry, page: page,
    ".zip": _zip,
    ".py": _script,
    ".ipynb": _notebook,
    ".txt": _script,
}
