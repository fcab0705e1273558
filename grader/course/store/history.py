"""A student's uploads in order, and the documents that a marker should see among them."""

from __future__ import annotations

import contextlib
import posixpath
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import timezone

from grader.core.results import Student
from grader.core.times import parse_recorded
from grader.course.store.records import KeptUpload, Ticket
from grader.lms.layouts import canvas
from grader.submission.reading import is_built, is_code, may_be_written_work

# These come with the kit, or from its self-check, and hold no answer.
_NOT_ANSWERS = ("check.html", "handout.md", "requirements.txt")
# Nor does what a program leaves behind.
_BY_PRODUCTS = (".aux", ".iml", ".log", ".pickle", ".pkl")


@dataclass(frozen=True)
class Document:
    """A file that is not plain Python. `digest` is "" where `left_out` says why it is not kept."""

    path: str
    digest: str
    left_out: str = ""


def kept_upload(
    student: Student,
    entries: Sequence[str],
    download: str,
    files: dict[str, str],
    left_out: dict[str, str],
) -> KeptUpload:
    attachments = canvas.attachments(entries, student.id) if student.lms == "canvas" else {}
    attachment = max(attachments, default=0)
    return KeptUpload(files, left_out, student.submitted_at, student.late, attachment, download)


def graded_upload(ticket: Ticket) -> KeptUpload:
    return kept_upload(ticket.student, ticket.entries, ticket.download, ticket.files, {})


def history_of(ticket: Ticket) -> tuple[KeptUpload, ...]:
    """A record that 0.1 wrote knows only the upload that was graded."""
    if ticket.history or not (ticket.upload and ticket.files):
        return ticket.history
    return (graded_upload(ticket),)


def upload_name(ticket: Ticket, digest: str) -> str:
    """As in "upload 1 of 2", or "" for a student's only one."""
    history = history_of(ticket)
    numbers = {upload.digest: number for number, upload in enumerate(history, 1)}
    if digest not in numbers:
        return "an earlier upload"
    return f"upload {numbers[digest]} of {len(history)}" if len(history) > 1 else ""


def later_report(ticket: Ticket) -> KeptUpload | None:
    """The last upload, if it is only written work and follows another."""
    history = history_of(ticket)
    if len(history) < 2:
        return None
    paths = [*history[-1].files, *history[-1].left_out]
    is_report = any(map(may_be_written_work, paths)) and not any(map(is_code, paths))
    return history[-1] if is_report else None


def came_before(one: KeptUpload, other: KeptUpload) -> bool | None:
    """By their times, else by Canvas's attachment ids. None where those do not tell."""
    if one.submitted_at and other.submitted_at:
        with contextlib.suppress(ValueError):
            first = parse_recorded(one.submitted_at, timezone.utc)
            second = parse_recorded(other.submitted_at, timezone.utc)
            if first != second:
                return first < second
    if one.attachment and other.attachment and one.attachment != other.attachment:
        return one.attachment < other.attachment
    return None


def is_older(new: KeptUpload, other: KeptUpload, *, was_replaced: bool = False) -> bool:
    """Whether an upload that is read now was handed in before one that is known already."""
    if (before := came_before(new, other)) is not None:
        return before
    # Within one folder, files that change back were changed back on purpose.
    if new.download == other.download:
        return False
    return was_replaced or (other.late is True and new.late is False)


def with_own_time(new: KeptUpload, history: Sequence[KeptUpload]) -> KeptUpload:
    """Moodle's times come from a worksheet, which may be older or newer than the download. A time
    that belongs to other files is not this upload's."""
    own = [each for each in history if each.digest == new.digest]
    holders = [each for each in history if each.submitted_at == new.submitted_at]
    if not new.submitted_at or not holders or any(each in own for each in holders):
        return new
    if own:
        return replace(new, submitted_at=own[-1].submitted_at, late=own[-1].late)
    return replace(new, submitted_at=None, late=None)


def with_upload(history: Sequence[KeptUpload], new: KeptUpload) -> tuple[KeptUpload, ...]:
    if not (new.files or new.left_out):
        return tuple(history)
    uploads, known_at = list(history), len(history)
    for position, known in enumerate(history):
        if known.digest == new.digest and came_before(new, known) is None:
            del uploads[position]
            known_at, new = position, _with_known_details(new, known, history[-1])
            break
    later = (
        position
        for position, other in enumerate(uploads)
        if is_older(new, other, was_replaced=position >= known_at)
    )
    uploads.insert(next(later, len(uploads)), new)
    return tuple(uploads)


def _with_known_details(new: KeptUpload, known: KeptUpload, latest: KeptUpload) -> KeptUpload:
    """A download that says less about an upload than an earlier one did erases nothing."""
    return replace(
        new,
        submitted_at=new.submitted_at or known.submitted_at,
        late=known.late if new.late is None else new.late,
        attachment=new.attachment or known.attachment,
        download=known.download if known is latest else new.download,
    )


def current_documents(ticket: Ticket) -> list[Document]:
    """The latest version of each. One that a later upload lacks stays, so that sending only the
    code, or only the report, leaves the marker with both."""
    history = history_of(ticket)
    batches = [
        [
            *(Document(path, digest) for path, digest in upload.files.items()),
            *(Document(path, "", reason) for path, reason in upload.left_out.items()),
        ]
        for upload in history
    ]
    handed_in = {digest for upload in history for digest in upload.files.values()}
    from_staff = [
        Document(p, digest) for p, digest in ticket.files.items() if digest not in handed_in
    ]

    def name(document: Document) -> str:
        file = posixpath.basename(document.path).casefold()
        return canvas.original_name(file) if ticket.student.lms == "canvas" else file

    current: list[Document] = []
    for batch in (*batches, from_staff):
        new = [each for each in batch if _is_document(each.path)]
        counts, new_names = Counter(map(name, current)), set(map(name, new))
        # Among namesakes, such as q1/answer.txt and q2/answer.txt, only the path can tell.
        replaced = {e.path for e in current if name(e) in new_names and counts[name(e)] == 1}
        replaced |= {each.path for each in new}
        digests = {each.digest for each in new if each.digest}
        current = new + [e for e in current if e.path not in replaced and e.digest not in digests]
    return current


def answers_among(documents: Sequence[Document], starter: Collection[str]) -> list[Document]:
    """Those that may answer a written question. `starter` has the digests of the given files."""
    return [
        each for each in documents if may_be_written_work(each.path) and each.digest not in starter
    ]


def _is_document(path: str) -> bool:
    name = posixpath.basename(path).lower()
    if is_built(name) or name in _NOT_ANSWERS or name.endswith(_BY_PRODUCTS):
        return False
    return not is_code(path) or ".ipynb" in path.lower()
