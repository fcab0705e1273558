"""The fields of a student's screen, which are named as the ledger's keys are, and their values."""

from __future__ import annotations

import json
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from pydantic import TypeAdapter

from grader.core.files import digest_of
from grader.core.text import number, printable
from grader.course.decisions.facts import rests_on_facts
from grader.course.decisions.ledger import CLASS, Values, under
from grader.course.decisions.scores import WAIVED, first_start, mark_of
from grader.course.decisions.sheet import TIMES, parse_points
from grader.course.decisions.standing import Standing
from grader.course.store.entries import Entries
from grader.course.store.records import Record, RunSettings

LONGEST_TEXT = 10_000
_LABELS = {
    "adjust": "Adjustment",
    "score": "Final score",
    "extension": "Extension",
    "submitted": "Handed in at",
    "reason": "Reason",
    "comment": "Comment",
    "zero": "No points for code",
    "partner": "Credit for a partner's work",
    "file": "Replacement file",
}
_FILES = "The files"
_QUESTION_LABELS = {
    "mark": "Mark for {}",
    "comment": "Comment on {}",
    "rubric": "Rubric for {}",
    "start": "Starting point of the rubric for {}",
    "new": "New rubric comment for {}",
    "points": "Points of the new rubric comment for {}",
}


def label(key: str) -> str:
    kind, slash, rest = key.partition("/")
    if kind == "line":
        return f"Comment on line {rest.partition('@')[0]}"
    if slash:
        return _QUESTION_LABELS.get(kind, "{}").format(rest or "the whole work")
    return _LABELS.get(key, key)


def tidy(text: str) -> str:
    return printable(text.replace("\r\n", "\n")).strip()


def one_line(text: str) -> str:
    return " ".join(tidy(text).split())


def text_of(key: str, value: Any, settings: RunSettings) -> str:
    """A ledger's value as its field shows it."""
    if value is None:
        return ""
    if key in TIMES and value != WAIVED:
        moment, policy = datetime.fromisoformat(value), settings.late
        if policy and policy.timezone:
            return f"{moment.astimezone(policy.zone):%Y-%m-%d %H:%M}"
        return moment.isoformat(" ", "minutes")
    if isinstance(value, bool) or key == "partner":
        return "yes"
    if isinstance(value, list):
        return " ".join(value)
    if isinstance(value, dict):
        return str(value.get("text", ""))
    return value if isinstance(value, str) else number(value)


def _is_field(key: str) -> bool:
    return key in _LABELS or key.startswith(("mark/", "comment/", "rubric/", "line/"))


def is_prose(key: str) -> bool:
    """Whether the field's text may name the student."""
    return key.partition("/")[0] in ("comment", "reason", "line")


def previews(fields: Mapping[str, str], standing: Standing, entries: Entries) -> dict[str, str]:
    """For each question, the mark that saving these fields would give."""
    texts = {}
    for question, most in entries.settings.about.manual.items():
        key = f"mark/{question}"
        try:
            typed = parse_points(question, fields.get(key, ""), most)
        except ValueError:
            texts[question] = "?"
            continue
        values = {
            key: standing.filed.get(key) if typed is None else typed,
            f"rubric/{question}": fields.get(f"rubric/{question}", "").split(),
            f"start/{question}": start_for(question, standing.desk, entries.desk(CLASS)),
        }
        mark = mark_of(question, most, values, entries.rubric)
        texts[question] = "Not marked" if mark is None else number(mark)
    return texts


def fields_of(desk: Values, rubric: Values, settings: RunSettings) -> dict[str, str]:
    fields = {key: text_of(key, desk[key], settings) for key in desk if _is_field(key)}
    for question, items in under("rubric", desk).items():
        fields[f"rubric/{question}"] = " ".join(sorted(set(items) & set(rubric)))
    return fields


def bounded_points(text: str, most: float) -> float | None:
    """Points to add or to take away. Raises ValueError, with a message for whoever typed them."""
    points = parse_points("adjust", text.strip(), most)
    if points and abs(points) > most:
        raise ValueError(f"{number(points)} is more than the {number(most)} points that there are")
    return points


def rubric_item(question: str, text: str, points: str, settings: RunSettings) -> dict[str, Any]:
    """Raises ValueError, with a message for whoever typed it."""
    most = settings.about.manual.get(question, settings.about.total)
    worth = bounded_points(points, most) or 0
    text = one_line(text)
    if not text or len(text) > LONGEST_TEXT:
        raise ValueError(f"a rubric comment needs between 1 and {LONGEST_TEXT:,} characters")
    return {"question": question, "text": text, "points": worth}


def new_item_id() -> str:
    """Ids sort by age, so that each comment keeps its letter."""
    return f"{time.time_ns():016x}"


def implied_starts(of_class: Values, changes: Values) -> dict[str, str]:
    """For each question that has none, the starting point that its first comment implies."""
    after = {**of_class, **changes}
    starts: dict[str, str] = {}
    for item in filter(None, under("item", changes).values()):
        key = f"start/{item['question']}"
        if item["question"] and not after.get(key) and (start := first_start([item["points"]])):
            starts.setdefault(key, start)
    return starts


def start_for(question: str, desk: Values, of_class: Values) -> str | None:
    """Where the rubric starts: as it did for this student's mark, if any of the mark's comments
    still exist, or else as it does for the class."""
    key = f"start/{question}"
    has_comments = any(f"item/{item}" in of_class for item in desk.get(f"rubric/{question}", ()))
    if has_comments and desk.get(key):
        return str(desk[key])
    return of_class.get(key)


@dataclass(frozen=True)
class Snapshot:
    """What a student's screen showed, apart from the ledger's values. Its forms send this back,
    which is how a stale page is noticed.

    values  by their labels
    lapsed  the keys whose fields were empty, as their decisions no longer count
    files   each file's version, by the name on its tab
    """

    values: dict[str, str]
    lapsed: tuple[str, ...] = ()
    files: dict[str, str] = field(default_factory=dict)

    def encoded(self) -> str:
        return json.dumps(vars(self)).encode().hex()

    @staticmethod
    def decoded(text: str) -> Snapshot:
        """Raises ValueError."""
        return _SNAPSHOT.validate_json(bytes.fromhex(text))

    def differences(self, now: Snapshot) -> list[str]:
        lines = []
        for name in self.values | now.values:
            before, after = self.values.get(name, "none"), now.values.get(name, "none")
            if before != after and name == _FILES:
                lines.append("The files have changed. Those below are the new ones.")
            elif before != after:
                lines.append(f"{name}: {after} (was {before})")
        return lines


_SNAPSHOT = TypeAdapter(Snapshot)


def snapshot_of(record: Record, entries: Entries) -> Snapshot:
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
    return Snapshot(values, tuple(sorted(own.keys() - standing.desk.keys())))
