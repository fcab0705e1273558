"""Converting what earlier releases stored, as `OutputFolder` reads it, so that every grade stays.

Their records have no history of uploads, so one is made from the upload that was graded.

Version 1 of the desk's database did not record what a decision was made on. Its decisions are taken
to be made on the facts as they are at the upgrade. One that looks outdated gets a note for staff.
"""

from __future__ import annotations

import atexit
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.core.results import Flag
from grader.core.text import number
from grader.course.decisions.facts import Facts, rests_on_facts, with_facts
from grader.course.decisions.ledger import (
    CLASS,
    Changes,
    Ledger,
    Place,
    Values,
    line_key,
    under,
)
from grader.course.decisions.scores import FULL, NO_TIME, WAIVED, ZERO, Decision, first_start
from grader.course.store.flags import settled_key
from grader.course.store.history import facts_of, graded_upload
from grader.course.store.records import (
    ADDED_AT_THE_DESK,
    KeptUpload,
    Record,
    RunSettings,
    file_version,
)

# As `OutputFolder.uploader`.
FindUploader = Callable[[Record, Values], Record | None]


class _InferredUpload(KeptUpload):
    """The files that an earlier release kept, which may be fewer than were handed in."""


def converted_record(record: Record) -> Record:
    if record.history or not (record.upload and record.files):
        return record
    return replace(record, history=(_InferredUpload(**vars(graded_upload(record))),))


def as_stored(record: Record) -> Record:
    """The reverse of `converted_record`, so that saving does not turn an inference into a fact."""
    return replace(record, history=()) if may_lack_files(record) else record


def may_lack_files(record: Record) -> bool:
    """Whether reading the same upload again may find more files than the record has."""
    return all(isinstance(upload, _InferredUpload) for upload in record.history)


def converted_ledger(
    ledger: Ledger, settings: RunSettings, records: Iterable[Record], uploader: FindUploader
) -> Ledger:
    """Convert a database of version 1, in place if that can be written to."""
    if not (os.access(ledger.path, os.W_OK) and os.access(ledger.path.parent, os.W_OK)):
        # An archive that is read-only can still be shown and exported.
        scratch = tempfile.mkdtemp(prefix="grader-")
        atexit.register(shutil.rmtree, scratch, ignore_errors=True)
        ledger = Ledger(shutil.copyfile(ledger.path, Path(scratch, "desk.sqlite3")))
    ledger.upgrade(_Upgrade(settings, ledger.everything(), records, uploader).converted)
    return ledger


class _Upgrade:
    """`decided` has the latest values, by subject."""

    def __init__(
        self,
        settings: RunSettings,
        decided: dict[str, dict[str, Any]],
        records: Iterable[Record],
        uploader: FindUploader,
    ) -> None:
        self._settings, self._decided, self._uploader = settings, decided, uploader
        self._rubric = dict(sorted(under("item", decided.get(CLASS, {})).items()))
        self._records = {each.student.id: _without_tasks(each) for each in records}

    def converted(self, log: list[Changes]) -> list[Changes]:
        actions: list[Changes] = [self._action(changes) for changes in log]
        last: dict[Place, Any] = {}
        for question in self._settings.about.manual:
            items = [item for item in self._rubric.values() if item["question"] == question]
            if start := first_start(item["points"] for item in items):
                last[CLASS, f"start/{question}"] = start
        for subject in sorted(self._decided.keys() & self._records.keys()):
            last |= {(subject, key): value for key, value in self._to_keep_grade(subject).items()}
        return [*actions, last] if last else actions

    def _action(self, changes: Changes) -> dict[Place, Any]:
        """Each action is converted where it stands, so that undoing it undoes its facts too."""
        new = {
            (subject, new_key): new_value
            for (subject, key), value in changes.items()
            for new_key, new_value in self._change(subject, key, value).items()
        }
        return new or dict(changes)

    def _change(self, subject: str, key: str, value: Any) -> dict[str, Any]:
        kind, _, rest = key.partition("/")
        record = self._records.get(subject)
        if kind == "marked":
            return {}
        if kind == "regraded":
            return {key: {"at": value, "before": None, "after": None}}
        if kind == "line":
            return self._line_comment(subject, key, value)
        if kind == "partner" and value and record and record.digest == ADDED_AT_THE_DESK:
            return {key: value, "added": record.student}
        if record is None or not rests_on_facts(key):
            return {key: value}
        values = with_facts({key: value}, self._facts(subject))
        if value is not None and (note := self._note(record, key, value)):
            values[f"facts/{key}"]["note"] = note
        if kind == "rubric" and rest:
            # Each student's mark started from zero if any of their comments was positive.
            points = [self._rubric[item]["points"] for item in value or () if item in self._rubric]
            start = ZERO if any(each > 0 for each in points) else FULL
            values[f"start/{rest}"] = start if value else None
        return values

    def _line_comment(self, subject: str, key: str, comment: Any) -> dict[str, Any]:
        """A comment belongs to the graded upload, unless its line now reads differently."""
        _, line, file = key.split("/", 2)
        new_key, record = line_key(int(line), file_version(file, "")), self._records.get(subject)
        if comment is None:
            return {new_key: None}
        upload = graded_upload(record).digest if record and record.files else ""
        if record and record.result.staff and file in record.result.staff.sources:
            lines = dict(enumerate(record.result.staff.sources[file].split("\n"), 1))
            if not lines.get(int(line), "").strip().startswith(comment["source"]):
                upload = "unknown"
        return {new_key: comment | {"file": file, "upload": upload}}

    def _note(self, record: Record, key: str, value: Any) -> str:
        """Why the decision looks outdated already, or ""."""
        desk, question = self._decided.get(record.student.id, {}), key.partition("/")[2]
        work = self._uploader(record, desk) or record
        if (key, value) == ("score", 0) and work.result.score and "reason" not in desk:
            return "The final score is 0, but there is work. Was the 0 given for an absence?"
        if not (then := desk.get(f"marked/{question}")):
            return ""
        if key.startswith("rubric/") and f"mark/{question}" in desk:
            return ""
        out_of = self._settings.about.manual.get(question, then["out_of"])
        flag = None
        if then["out_of"] != out_of:
            was, now = number(then["out_of"]), number(out_of)
            flag = Flag("points", f"`{question}` was marked out of {was}; it is worth {now}.")
        elif then["work"] not in ("", record.work):
            cause = f"`{question}` was marked before the files last changed."
            flag = Flag("points", cause, facts=record.work)
        return flag.cause if flag and settled_key(flag, record.upload) not in desk else ""

    def _to_keep_grade(self, subject: str) -> dict[str, Any]:
        """Further values that keep a student's grade the same where a rule has changed."""
        record, desk, own = self._records[subject], self._decided[subject], self._values(subject)
        policy, facts = self._settings.late, self._facts(subject)
        values: dict[str, Any] = {}
        was_settled = settled_key(Flag("late", NO_TIME), record.upload) in desk
        was_waived = was_settled and "submitted" not in own
        if policy and policy.charges and was_waived and not record.student.submitted_at:
            values |= with_facts({"submitted": WAIVED}, facts)
        uploader = self._uploader(record, desk)
        if uploader and "adjust" in own and "score" not in own:
            # A partner's adjustment replaced the uploader's, and counted for nothing beside their
            # final score. It is now added to either.
            shared = self._values(uploader.student.id)
            adjust = 0 if "score" in shared else round(own["adjust"] - shared.get("adjust", 0), 6)
            if adjust != own["adjust"]:
                values |= with_facts({"adjust": adjust}, facts)
                values["facts/adjust"]["note"] = (
                    f"A partner's adjustment now adds to the uploader's. It was changed from "
                    f"{number(own['adjust'])} to {number(adjust)} to keep the grade; check it."
                )
        return values

    def _values(self, subject: str) -> dict[str, Any]:
        filed = self._settings.decisions.get(subject, Decision())
        return filed.values() | self._decided.get(subject, {})

    def _facts(self, subject: str) -> Facts:
        record = self._records[subject]
        work = self._uploader(record, self._decided.get(subject, {})) or record
        return facts_of(work, self._settings, self._values(subject).get("extension"))


def _without_tasks(record: Record) -> Record:
    """So that a large class fits in memory."""
    return replace(record, result=replace(record.result, tasks=()))
