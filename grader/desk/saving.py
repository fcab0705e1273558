"""Saving a student's screen, unless anything that it showed has changed since.

Only a field that differs from what its user was shown is saved.
"""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from flask import abort, request

from grader.core.errors import InputError
from grader.course.decisions.facts import name_of, rests_on_facts, with_facts
from grader.course.decisions.ledger import CLASS, Conflict, Place, Values, line_key, under
from grader.course.decisions.sheet import TIMES, parse_points
from grader.course.store.records import Record
from grader.desk.fields import (
    LONGEST_TEXT,
    bounded_points,
    fields_of,
    implied_starts,
    is_prose,
    label,
    new_item_id,
    rubric_item,
    start_for,
    tidy,
)
from grader.desk.files import File, files_of
from grader.desk.history import Line
from grader.desk.index import row_of, values_to_settle
from grader.desk.listings import commented_line
from grader.desk.visit import STALE, Visit

_NOT_FIELDS = ("seen", "work", "go", "settle", "reopen", "unconfirmed")


@dataclass(frozen=True)
class Draft:
    """What was typed and could not be saved. `lines` has its new comments on lines."""

    fields: dict[str, str] = field(default_factory=dict)
    lines: dict[str, Any] = field(default_factory=dict)


class SentForm:
    """The request's form, compared with what its page showed. The fields' texts, by key, are:

    _then   what the page showed
    _now    what a new page would show
    _typed  what was sent
    _sent   the same, with any hidden names put back
    """

    def __init__(self, visit: Visit, record: Record) -> None:
        self._visit, self._record, self._id = visit, record, record.student.id
        self._settings = visit.settings
        self._snapshot, self._changed_facts = visit.snapshot(record)
        ledger, entries = visit.desk.ledger, visit.entries
        self._standing, self._of_class = entries.standing(record), entries.desk(CLASS)
        values = ledger.values(self._id, visit.seen)
        values = {key: value for key, value in values.items() if key not in self._snapshot.lapsed}
        rubric = under("item", ledger.values(CLASS, visit.seen))
        self._then = fields_of(values, rubric, self._settings)
        self._now = fields_of(entries.desk(self._id), entries.rubric, self._settings)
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
        changes = self._field_changes()
        changes = self._flag_changes() | changes
        return visit.desk.save(visit.who, changes, visit.seen, watched=self._watched())

    def differences(self) -> list[Line]:
        """What has changed since the page was made."""
        changed_since = self._visit.changed_since_seen
        return [
            *self._changed_facts,
            *changed_since(self._id),
            *changed_since(CLASS, "item/", "start/"),
        ]

    def draft(self) -> Draft:
        """Keeps each edited field, and all the fields of an edited mark, so that saving again gives
        the mark that its marker saw. The other fields show what is there now."""
        kept = list(self._edited)
        if not kept:
            # The marker has retyped or accepted what the page showed.
            kept = [key for key, text in self._then.items() if text != self._now.get(key, "")]
            kept = [key for key in kept if self._sent.get(key)]
        for question in self._questions_among(kept):
            kept += [f"mark/{question}", f"rubric/{question}"]
        fields = {key: self._typed.get(key, self._then.get(key, "")) for key in kept}
        lines = {}
        for key in fields:
            if key.startswith("line/"):
                lines[key] = {"source": "", "file": "", "upload": ""}
                with contextlib.suppress(ValueError):
                    lines[key] = self._line(key)
        return Draft(fields, lines)

    def _key(self, name: str) -> str:
        """A new comment is sent as `line/NUMBER/FILE`, and is for the file as it was shown."""
        if not name.startswith("line/"):
            return name
        found = re.fullmatch(r"(?s)line/(\d{1,9})(?:@(\w*)|/(.*))", name) or abort(400)
        line, version, file = found.groups()
        if version is None:
            version = self._snapshot.files.get(file, "")
        return line_key(int(line), version)

    def _with_names(self, key: str, text: str) -> str:
        if not is_prose(key):
            return text
        originals = [*self._then.values(), *self._now.values()]
        return self._visit.mask(self._id).restored(text, originals)

    def _questions_among(self, keys: Iterable[str]) -> list[str]:
        parts = (key.partition("/") for key in keys)
        named = {question for kind, _, question in parts if kind != "line"}
        return [question for question in self._settings.about.manual if question in named]

    def _watched(self) -> list[Place]:
        """The values that must not have changed: each field sent, and all that its mark uses."""
        keys = [*self._sent, "partner"]
        of_class = [
            f"item/{item}"
            for ticked in under("rubric", self._sent).values()
            for item in ticked.split()
        ]
        for question in self._questions_among(self._sent):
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
                    values |= values_to_settle(fingerprint, row)
                elif fingerprint not in row.settled:
                    raise Conflict(STALE)
        if fingerprint := request.form.get("reopen", ""):
            values[f"settled/{fingerprint}"] = None
        return {(self._id, key): value for key, value in values.items()}

    def _field_changes(self) -> dict[Place, Any]:
        values, of_class = self._edited_values()
        of_class |= implied_starts(self._of_class, of_class)
        values |= self._starts(values, {**self._of_class, **of_class})
        values = with_facts(values, self._standing.facts) | self._confirmations(values)
        changes = {(CLASS, key): value for key, value in of_class.items()}
        return changes | {(self._id, key): value for key, value in values.items()}

    def _edited_values(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The student's new values, and the class's new rubric comments."""
        values: dict[str, Any] = {}
        of_class: dict[str, Any] = {}
        # A new rubric comment comes last, as it is added to those that are ticked.
        for key in sorted(self._edited, key=lambda key: key.startswith(("new/", "points/"))):
            kind, _, question = key.partition("/")
            try:
                if kind not in ("new", "points"):
                    values[key] = self._parsed(key, self._sent[key])
                elif kind == "new" or f"new/{question}" not in self._edited:
                    item, ticked = new_item_id(), f"rubric/{question}"
                    of_class[f"item/{item}"] = self._new_rubric_item(question)
                    others = values.get(ticked, self._standing.desk.get(ticked)) or ()
                    values[ticked] = [*others, item]
            except ValueError as error:
                raise InputError(f"{label(key)}: {error}") from None
        return values, of_class

    def _new_rubric_item(self, question: str) -> dict[str, Any]:
        self._require_known(question)
        text = self._sent.get(f"new/{question}", "")
        points = self._sent.get(f"points/{question}", "")
        return rubric_item(question, text, points, self._settings)

    def _starts(self, values: Values, of_class: Values) -> dict[str, Any]:
        """A mark keeps the starting point that it was given on, for as long as it has comments."""
        starts, after = {}, {**self._standing.desk, **values}
        for question in self._settings.about.manual:
            key, ticked = f"start/{question}", f"rubric/{question}"
            if ticked not in self._sent and ticked not in values:
                continue
            has_comments = any(f"item/{item}" in of_class for item in after.get(ticked) or ())
            start = start_for(question, self._standing.desk, of_class) if has_comments else None
            if start != after.get(key) and (start or ticked in values):
                starts[key] = start
        return starts

    def _confirmations(self, values: Values) -> dict[str, Any]:
        """Saving a field confirms the decision in it, which may come from the adjustments file."""
        standing = self._standing
        accepted = {name_of(key) for key in self._sent if rests_on_facts(key)}
        accepted -= set(request.form.getlist("unconfirmed"))
        accepted |= {name_of(key) for key in values if rests_on_facts(key)}
        at_desk = {k: v for k, v in {**standing.desk, **values}.items() if v is not None}
        after = {**standing.filed, **at_desk}
        return {
            f"facts/{each.key}": standing.facts.record(each.key, after[each.key])
            for each in standing.unconfirmed
            if each.name in accepted and each.key in after
            if each.key in at_desk or each.key not in values
        }

    def _parsed(self, key: str, text: str) -> Any:
        """A field's text as a ledger value. Raises ValueError, with a message."""
        kind, _, question = key.partition("/")
        about, policy = self._settings.about, self._settings.late
        if len(text) > LONGEST_TEXT:
            raise ValueError(f"it is longer than {LONGEST_TEXT:,} characters")
        if not text:
            return None
        if kind == "line":
            return self._line(key) | {"text": text}
        self._require_known(question)
        if kind == "rubric":
            if any(f"item/{item}" not in self._of_class for item in text.split()):
                raise ValueError("one of its comments has just been deleted")
            return text.split()
        if kind == "mark" and question:
            return parse_points(question, text, about.manual[question])
        if key == "adjust":
            return bounded_points(text, about.total)
        if key == "score":
            return parse_points(key, text, about.total)
        if key in TIMES and policy:
            return TIMES[key](text, policy)
        if kind == "comment" or key == "reason":
            return text
        if key == "zero":
            return True
        raise ValueError("this assignment has no such field")

    def _line(self, key: str) -> dict[str, str]:
        """The stored comment with this key, or else the line that a new one would be on."""
        uploads = self._visit.desk.folder.uploads
        return self._standing.desk.get(key) or commented_line(
            key, self._files, self._record, uploads
        )

    @cached_property
    def _files(self) -> list[File]:
        return files_of(self._record, self._visit.desk.folder.uploads)

    def _require_known(self, question: str) -> None:
        if question and question not in self._settings.about.manual:
            raise ValueError("the assignment no longer has this question")
