"""Opening the desk's database, and converting one of version 1 so that every grade stays.

Version 1 did not record what a decision was made on, so its decisions are taken to be made on the
facts as they are at the upgrade. One that looks outdated already gets a note for staff.
"""

from __future__ import annotations

import atexit
import os
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.core.results import Flag
from grader.core.text import number
from grader.course.decisions.applying import NO_TIME, WAIVED, Decision
from grader.course.decisions.facts import Facts, rests_on_facts, with_facts
from grader.course.decisions.keys import line_key, under
from grader.course.decisions.ledger import CLASS, VERSION, Changes, Ledger, Place, Values
from grader.course.decisions.marking import FULL, ZERO, first_start
from grader.course.store.facts import facts_of
from grader.course.store.flags import fingerprint
from grader.course.store.folder import OutputFolder
from grader.course.store.history import graded_upload
from grader.course.store.records import ADDED_AT_THE_DESK, Record, RunSettings, file_version


def open_ledger(folder: OutputFolder, settings: RunSettings) -> None:
    """Refuses a database that has lost decisions. `settings` are those of the last run."""
    ledger = folder.ledger
    ledger.expected = max(ledger.expected, folder.published().known_action)
    ledger.latest()
    if ledger.version() == VERSION:
        return
    if not (os.access(ledger.path, os.W_OK) and os.access(folder.staff, os.W_OK)):
        # An archive that is read-only can still be shown and exported.
        scratch = tempfile.mkdtemp(prefix="grader-")
        atexit.register(shutil.rmtree, scratch, ignore_errors=True)
        ledger = folder.ledger = Ledger(shutil.copyfile(ledger.path, Path(scratch, "desk.sqlite3")))
    ledger.upgrade(_Upgrade(folder, settings, ledger.everything()).converted)


class _Upgrade:
    """`decided` has the values that stand, by subject."""

    def __init__(
        self, folder: OutputFolder, settings: RunSettings, decided: dict[str, dict[str, Any]]
    ) -> None:
        self._folder, self._settings, self._decided = folder, settings, decided
        self._rubric = dict(sorted(under("item", decided.get(CLASS, {})).items()))
        self._records = {each.student.id: _slim(each) for each in folder.records()}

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
        """In place, so that undoing an old action takes its facts along."""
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
        """It belongs to the upload that is graded, unless its line now reads otherwise."""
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
        desk, question = self._decided.get(record.student.id, {}), key.partition("/")[2]
        work = self._folder.uploader(record, desk) or record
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
        return flag.cause if flag and not _is_settled(flag, record, desk) else ""

    def _to_keep_grade(self, subject: str) -> dict[str, Any]:
        """For the rules that have changed."""
        record, desk, own = self._records[subject], self._decided[subject], self._values(subject)
        policy, facts = self._settings.late, self._facts(subject)
        values: dict[str, Any] = {}
        was_waived = _is_settled(Flag("late", NO_TIME), record, desk) and "submitted" not in own
        if policy and policy.charges and was_waived and not record.student.submitted_at:
            values |= with_facts({"submitted": WAIVED}, facts)
        uploader = self._folder.uploader(record, desk)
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
        work = self._folder.uploader(record, self._decided.get(subject, {})) or record
        return facts_of(work, self._settings, self._values(subject).get("extension"))


def _slim(record: Record) -> Record:
    return replace(record, result=replace(record.result, tasks=()))


def _is_settled(flag: Flag, record: Record, desk: Values) -> bool:
    return f"settled/{fingerprint(flag, record.upload)}" in desk
