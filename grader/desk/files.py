"""A student's files, each in a form that is safe to show: lines of text, or pictures."""

from __future__ import annotations

import base64
import contextlib
import html
import io
import json
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from grader.core.decoding import decode
from grader.core.errors import InputError
from grader.course.store.folder import Uploads
from grader.course.store.history import Document, current_documents
from grader.course.store.records import Record, file_version
from grader.submission.reading import MB, is_code, may_be_written_work

_MOST_OPENED, _MOST_UNZIPPED = 12, 20 * MB
_IMAGES = {b"\x89PNG\r\n": "image/png", b"\xff\xd8\xff": "image/jpeg", b"GIF8": "image/gif"}
_XML_MEMBERS = {".docx": "word/document.xml", ".odt": "content.xml"}
# The forms of a notebook's output, the most wanted first.
_PICTURES = ("image/png", "image/jpeg", "image/gif")
_TEXTS = ("text/markdown", "text/plain", "text/latex", "text/html")
_MOST_OUTPUT_LINES = 200
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


@dataclass(frozen=True)
class File:
    """
    name      unique among the student's files
    origin    the path under which it was handed in
    digest    its name in `Uploads`, or "" if only the graded text is kept
    text      its lines or, for the kind `other`, why it is not shown
    upload    the digest of the upload that it came in, if any
    pictures  a notebook's pictures, by the number of the line that each follows
    """

    name: str
    origin: str
    kind: Literal["python", "text", "pdf", "image", "other"]
    digest: str = ""
    text: str = ""
    graded: bool = False
    upload: str = ""
    pictures: dict[int, bytes] = field(default_factory=dict)

    @property
    def version(self) -> str:
        return file_version(self.name, self.text)


def lines_of(text: str) -> list[str]:
    """Split as Python does, so that the numbers match a traceback's."""
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")


def image_type(content: bytes) -> str:
    """Goes by the content, and not the name. SVG can hold scripts, so it is shown as text."""
    return next((kind for start, kind in _IMAGES.items() if content.startswith(start)), "")


def files_of(record: Record, uploads: Uploads) -> list[File]:
    """The graded files first, then documents, then other code."""
    staff = record.result.staff
    sources, origins = (staff.sources, staff.origins) if staff else ({}, {})
    came_in = {digest: each.digest for each in record.history for digest in each.files.values()}
    files = []
    for name, text in sources.items():
        origin = origins.get(name, name)
        digest = record.files.get(origin, "")
        files.append(File(name, origin, "python", digest, text, True, came_in.get(digest, "")))
    shown = {each.origin for each in files if each.origin.endswith(".py")}
    others = [each for each in _others(record) if each.path not in shown]
    for position, other in enumerate(others):
        name = f"{other.path} (not graded)" if other.path in sources else other.path
        try:
            if other.left_out:
                raise InputError(f"it {other.left_out}")
            if position >= _MOST_OPENED:
                raise InputError("there are too many files to show them all")
            file = opened(name, other.path, other.digest, uploads.read(other.digest))
        except InputError as error:
            file = File(name, other.path, "other", other.digest, str(error))
        files.append(replace(file, upload=came_in.get(other.digest, "")))
    return files


def _others(record: Record) -> list[Document]:
    """The current documents, whichever upload they came in, and the graded upload's code."""
    documents = current_documents(record)
    code = [
        Document(path, digest)
        for path, digest in record.files.items()
        if is_code(path) and not any(each.path == path for each in documents)
    ]

    def importance(other: Document) -> tuple[bool, ...]:
        path = other.path.lower()
        is_picture = path.endswith((".gif", ".jpeg", ".jpg", ".png"))
        return not may_be_written_work(path), is_picture, not path.endswith(".pdf")

    return sorted([*documents, *code], key=importance)


def tab_names(files: list[File], masked: Callable[[str], str]) -> dict[str, str]:
    """What each file is called on the screen, where masking can make two names alike."""
    names: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for file in files:
        name = masked(file.name)
        counts[name] += 1
        names[file.name] = name if counts[name] == 1 else f"{name} ({counts[name]})"
    return names


def every_file(record: Record) -> dict[str, str]:
    """The path of each file that is kept of this student's, by its digest."""
    kept = [*(each.files for each in record.history), record.files]
    return {digest: path for files in kept for path, digest in files.items()}


def opened(name: str, path: str, digest: str, content: bytes) -> File:
    if image_type(content):
        return File(name, path, "image", digest)
    if b"%PDF-" in content[:1024] and not is_code(path):
        return File(name, path, "pdf", digest)
    if path.lower().endswith(".ipynb"):
        with contextlib.suppress(Exception):  # Damage surfaces as any of a dozen types.
            text, pictures = _notebook_view(decode(content))
            return File(name, path, "text", digest, text, pictures=pictures)
    if (words := _document_text(path.lower(), content)) is not None:
        return File(name, path, "text", digest, words)
    text = decode(content)
    if "\0" in text[:2000]:
        raise InputError("it is not text, a PDF or a picture")
    return File(name, path, "python" if is_code(path) else "text", digest, text)


def _document_text(path: str, content: bytes) -> str | None:
    """The words of a Word or OpenDocument file. None for any other file, or a damaged one."""
    member = _XML_MEMBERS.get(path[path.rfind(".") :])
    if member is None:
        return None
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, archive.open(member) as file:
            if archive.getinfo(member).compress_type not in (0, zipfile.ZIP_DEFLATED):
                return None
            xml = re.sub(r"</(w:p|text:p|text:h)>", "\n", decode(file.read(_MOST_UNZIPPED)))
        words = html.unescape(re.sub(r"<[^<>]*>", "", xml)).strip()
    except Exception:  # Damage surfaces as any of a dozen types.
        return None
    return f"[Only the words are shown. Download it for pictures and formulas.]\n{words}"


def _notebook_view(source: str) -> tuple[str, dict[int, bytes]]:
    """A notebook's cells and outputs as text, and each picture by the line that it follows."""
    lines: list[str] = []
    pictures: dict[int, bytes] = {}
    for number, cell in enumerate(json.loads(source, strict=False)["cells"], 1):
        lines += [f"[cell {number}]", *lines_of(_joined(cell.get("source")))]
        for part in _outputs(cell):
            if isinstance(part, bytes):
                lines.append(f"[picture in cell {number}]")
                pictures[len(lines)] = part
            elif part.strip():
                lines += [
                    f"[output of cell {number}]",
                    *_shortened(lines_of(_COLOUR.sub("", part))),
                ]
        lines.append("")
    return "\n".join(lines), pictures


def _outputs(cell: dict[str, Any]) -> Iterator[str | bytes]:
    yield from map(_best_form, (cell.get("attachments") or {}).values())
    for output in cell.get("outputs") or ():
        if "data" in output:
            yield _best_form(output["data"])
        elif "ename" in output:
            yield f"{output['ename']}: {output.get('evalue', '')}"
        else:
            yield _joined(output.get("text"))


def _best_form(forms: dict[str, Any]) -> str | bytes:
    for kind in _PICTURES:
        with contextlib.suppress(KeyError, ValueError):
            return base64.b64decode(_joined(forms[kind]))
    text = next((_joined(forms[kind]) for kind in _TEXTS if kind in forms), "")
    if forms.keys() - set(_TEXTS):
        return f"{text}\n[A drawing or a widget. Download the notebook to see it.]".lstrip()
    return text


def _shortened(lines: list[str]) -> list[str]:
    """Drops the middle of a flood of output, which would push later cells off the screen."""
    if (left_out := len(lines) - _MOST_OUTPUT_LINES) <= 0:
        return lines
    half = _MOST_OUTPUT_LINES // 2
    return [*lines[:half], f"[Download it for {left_out} more lines.]", *lines[-half:]]


def _joined(text: Any) -> str:
    return "".join(map(str, text)) if isinstance(text, list) else str(text or "")
