"""What a student's screen showed apart from the ledger's values. Its forms send this back, so that
a save made on a stale page is seen to be one."""

from __future__ import annotations

import json
from dataclasses import dataclass, field

from pydantic import TypeAdapter

from grader.core.files import digest_of
from grader.core.text import number
from grader.course.decisions.facts import rests_on_facts
from grader.course.store.entries import Entries
from grader.course.store.records import Record
from grader.desk.form import label, text_of

_FILES = "The files"


@dataclass(frozen=True)
class Shown:
    """
    values  by their labels
    lapsed  the keys whose fields were empty, as their decisions no longer count
    files   the version of each, by the name on its tab
    """

    values: dict[str, str]
    lapsed: tuple[str, ...] = ()
    files: dict[str, str] = field(default_factory=dict)

    def encoded(self) -> str:
        return json.dumps(vars(self)).encode().hex()

    @staticmethod
    def decoded(text: str) -> Shown:
        """Raises ValueError."""
        return _SHOWN.validate_json(bytes.fromhex(text))

    def differences(self, now: Shown) -> list[str]:
        lines = []
        for name in self.values | now.values:
            before, after = self.values.get(name, "none"), now.values.get(name, "none")
            if before != after and name == _FILES:
                lines.append("The files have changed. Those below are the new ones.")
            elif before != after:
                lines.append(f"{name}: {after} (was {before})")
        return lines


_SHOWN = TypeAdapter(Shown)


def shown_now(record: Record, entries: Entries) -> Shown:
    standing, settings = entries.standing(record), entries.settings
    facts, result = standing.facts, (entries.uploader(record) or record).result
    work = facts.code, facts.documents, facts.attachment, facts.time, record.work, record.mend
    values = {
        _FILES: digest_of(work)[:16],
        "Points for the code": "none" if result.score is None else number(result.score),
        "Points possible": number(settings.about.total),
    }
    for question, most in settings.about.manual.items():
        values[f"Points possible for {question}"] = number(most)
    for key, value in standing.filed.items():
        if key == "extension" or (rests_on_facts(key) and key != "file"):
            values[f"{label(key)}, in the adjustments file"] = text_of(key, value, settings)
    own = entries.desk(record.student.id)
    return Shown(values, tuple(sorted(own.keys() - standing.desk.keys())))
