"""Saving a student's screen, unless anything that it showed has changed since."""

from __future__ import annotations

import contextlib
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from flask import abort, request

from grader.course.decisions.keys import line_key, under
from grader.course.decisions.ledger import CLASS, Conflict, Place
from grader.course.store.records import Record
from grader.desk.files import File, files_of
from grader.desk.form import StudentForm, fields_of, is_prose, tidy
from grader.desk.history import Line
from grader.desk.index import row_of, settling
from grader.desk.line_comments import line_behind
from grader.desk.visit import STALE, Visit

_NOT_FIELDS = ("seen", "work", "go", "settle", "reopen", "unconfirmed")


@dataclass(frozen=True)
class Draft:
    """What was typed and could not be saved. `lines` has its new comments on lines."""

    fields: dict[str, str] = field(default_factory=dict)
    lines: dict[str, Any] = field(default_factory=dict)


class SentForm:
    """The request's form, beside what its page showed."""

    def __init__(self, visit: Visit, record: Record) -> None:
        self._visit, self._record, self._id = visit, record, record.student.id
        self._shown, self._changed_facts = visit.shown(record)
        ledger, entries = visit.desk.ledger, visit.entries
        values = ledger.values(self._id, visit.seen)
        values = {key: value for key, value in values.items() if key not in self._shown.lapsed}
        rubric = under("item", ledger.values(CLASS, visit.seen))
        self._then = fields_of(values, rubric, visit.settings)
        self._now = fields_of(entries.desk(self._id), entries.rubric, visit.settings)
        self._standing = entries.standing(record)
        names = [name for name in request.form if name not in _NOT_FIELDS]
        self._typed = {
            self._key(name): tidy(" ".join(sorted(request.form.getlist(name)))) for name in names
        }
        self._sent = {key: self._with_names(key, text) for key, text in self._typed.items()}
        self._edited = [key for key in self._sent if self._sent[key] != self._then.get(key, "")]

    def save(self) -> int:
        """The action's id, or 0 if nothing differs."""
        visit = self._visit
        if self._changed_facts:
            raise Conflict(STALE)
        left_unconfirmed = request.form.getlist("unconfirmed")
        changes = self._form.changes(self._sent, self._edited, left_unconfirmed)
        changes = self._flag_changes() | changes
        return visit.desk.save(visit.who, changes, visit.seen, watched=self._watched())

    def differences(self) -> list[Line]:
        changed_since = self._visit.changed_since_seen
        return [
            *self._changed_facts,
            *changed_since(self._id),
            *changed_since(CLASS, "item/", "start/"),
        ]

    def draft(self) -> Draft:
        """What was edited stays. So does the whole of a mark that was edited, so that saving again
        gives the mark that its marker saw. The other fields show what is there now."""
        kept = list(self._edited)
        if not kept:
            # Then the marker has typed again, or accepted, what the page showed.
            kept = [key for key, text in self._then.items() if text != self._now.get(key, "")]
            kept = [key for key in kept if self._sent.get(key)]
        for question in self._questions_among(kept):
            kept += [f"mark/{question}", f"rubric/{question}"]
        fields = {key: self._typed.get(key, self._then.get(key, "")) for key in kept}
        lines = {}
        for key in under("line", fields):
            lines[f"line/{key}"] = {"source": "", "file": "", "upload": ""}
            with contextlib.suppress(ValueError):
                lines[f"line/{key}"] = self._form.value(f"line/{key}", "draft")
        return Draft(fields, lines)

    @cached_property
    def _files(self) -> list[File]:
        return files_of(self._record, self._visit.desk.folder.uploads)

    @cached_property
    def _form(self) -> StudentForm:
        visit = self._visit

        def behind(key: str) -> dict[str, str]:
            return line_behind(key, self._files, self._record, visit.desk.folder.uploads)

        of_class = visit.entries.desk(CLASS)
        return StudentForm(self._id, visit.settings, of_class, self._standing, behind)

    def _key(self, name: str) -> str:
        """A new comment is sent as `line/NUMBER/FILE`, and is for the file as it was shown."""
        if not name.startswith("line/"):
            return name
        found = re.fullmatch(r"(?s)line/(\d{1,9})(?:@(\w*)|/(.*))", name) or abort(400)
        version = self._shown.files.get(found[3], "") if found[2] is None else found[2]
        return line_key(int(found[1]), version)

    def _with_names(self, key: str, text: str) -> str:
        if not is_prose(key):
            return text
        originals = [*self._then.values(), *self._now.values()]
        return self._visit.mask(self._id).restored(text, originals)

    def _questions_among(self, keys: list[str]) -> list[str]:
        parts = (key.partition("/") for key in keys)
        named = {question for kind, _, question in parts if kind != "line"}
        return [question for question in self._visit.about.manual if question in named]

    def _watched(self) -> list[Place]:
        """Every field that was sent, and all that goes into a mark among them."""
        keys = [*self._sent, "partner"]
        of_class = [
            f"item/{item}"
            for ticked in under("rubric", self._sent).values()
            for item in ticked.split()
        ]
        for question in self._questions_among(list(self._sent)):
            keys += [f"mark/{question}", f"rubric/{question}"]
            if self._sent.get(f"rubric/{question}") or self._sent.get(f"new/{question}"):
                of_class.append(f"start/{question}")
        return [*((self._id, key) for key in keys), *((CLASS, key) for key in of_class)]

    def _flag_changes(self) -> dict[Place, Any]:
        values: dict[str, Any] = {}
        if fingerprints := request.form.get("settle", "").split():
            row = row_of(self._record, self._visit.entries)
            for fingerprint in fingerprints:
                if fingerprint in row.flags:
                    values |= settling(fingerprint, row)
                elif fingerprint not in row.settled:
                    raise Conflict(STALE)
        if fingerprint := request.form.get("reopen", ""):
            values[f"settled/{fingerprint}"] = None
        return {(self._id, key): value for key, value in values.items()}
