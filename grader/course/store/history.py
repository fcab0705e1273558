"""A student's uploads in order, the documents among them, and the facts that decisions rest on."""

from __future__ import annotations

import contextlib
import posixpath
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timezone

from grader.core.files import digest_of
from grader.core.results import Student
from grader.core.times import parse_recorded
from grader.course.decisions.facts import ABSENT, NO_UPLOAD, Facts
from grader.course.store.records import KeptUpload, PendingRecord, Record, RunSettings
from grader.lms.canvas import download as canvas
from grader.submission.reading import is_built, is_code, may_be_written_work

# These come with the kit, or from its self-check, and hold no answer.
_NOT_ANSWERS = ("check.html", "handout.md", "requirements.txt")
# Programs leave these behind.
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


def graded_upload(record: PendingRecord) -> KeptUpload:
    return kept_upload(record.student, record.entries, record.download, record.files, {})


def upload_name(record: PendingRecord, digest: str) -> str:
    """As in "upload 1 of 2", or "" for a student's only one."""
    history = record.history
    numbers = {upload.digest: number for number, upload in enumerate(history, 1)}
    if digest not in numbers:
        return "an earlier upload"
    return f"upload {numbers[digest]} of {len(history)}" if len(history) > 1 else ""


def later_report(record: PendingRecord) -> KeptUpload | None:
    """The last upload, if it is only written work and follows another."""
    history = record.history
    if len(history) < 2:
        return None
    paths = [*history[-1].files, *history[-1].left_out]
    is_report = any(map(may_be_written_work, paths)) and not any(map(is_code, paths))
    return history[-1] if is_report else None


def came_before(one: KeptUpload, other: KeptUpload) -> bool | None:
    """Compares their times, else Canvas's attachment ids. None if neither tells."""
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
    """The history with `new` in its place. If that upload is there already, it is updated."""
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


def current_documents(record: PendingRecord) -> list[Document]:
    """The latest version of each document. One that a later upload lacks stays, so that sending
    only the code, or only the report, leaves the marker with both."""
    history = record.history
    batches = [
        [
            *(Document(path, digest) for path, digest in upload.files.items()),
            *(Document(path, "", reason) for path, reason in upload.left_out.items()),
        ]
        for upload in history
    ]
    handed_in = {digest for upload in history for digest in upload.files.values()}
    from_staff = [
        Document(p, digest) for p, digest in record.files.items() if digest not in handed_in
    ]

    def name(document: Document) -> str:
        file = posixpath.basename(document.path).casefold()
        return canvas.original_name(file) if record.student.lms == "canvas" else file

    current: list[Document] = []
    for batch in (*batches, from_staff):
        new = [each for each in batch if _is_document(each.path)]
        counts, new_names = Counter(map(name, current)), set(map(name, new))
        # Files of one name, such as q1/answer.txt and q2/answer.txt, are told apart by their paths.
        replaced = {e.path for e in current if name(e) in new_names and counts[name(e)] == 1}
        replaced |= {each.path for each in new}
        digests = {each.digest for each in new if each.digest}
        current = new + [e for e in current if e.path not in replaced and e.digest not in digests]
    return current


def facts_of(work: Record, settings: RunSettings, extension: str | None) -> Facts:
    documents, result = current_documents(work), work.result
    contents = sorted({each.digest or f"{each.path} {each.left_out}" for each in documents})
    # The oldest records name an upload, but kept none of its files.
    documents_are_known = work.history or work.files or not work.upload
    latest = work.history[-1] if work.history else KeptUpload({})
    return Facts(
        settings.about,
        code=ABSENT if work.is_absence else work.upload[:16] or NO_UPLOAD,
        documents=digest_of(contents)[:16] if documents_are_known else None,
        attachment=latest.attachment or None,
        time=latest.submitted_at,
        code_share=-1 if result.score is None else round(result.score / (result.max_score or 1), 4),
        extension=extension or "",
        has_report=any(
            may_be_written_work(each.path) and each.digest not in settings.starter
            for each in documents
        ),
    )


def _is_document(path: str) -> bool:
    name = posixpath.basename(path).lower()
    if is_built(name) or name in _NOT_ANSWERS or name.endswith(_BY_PRODUCTS):
        return False
    return not is_code(path) or ".ipynb" in path.lower()
