"""The student screen's form. Its fields are named as the ledger's keys are, and only a field
that differs from what its user was shown is saved."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from grader.core.errors import InputError
from grader.core.text import number, printable
from grader.course.decisions.applying import WAIVED
from grader.course.decisions.facts import name_of, rests_on_facts, with_facts
from grader.course.decisions.keys import under
from grader.course.decisions.ledger import CLASS, Place, Values
from grader.course.decisions.marking import first_start, mark_of
from grader.course.decisions.sheet import TIMES, parse_points
from grader.course.decisions.standing import Standing
from grader.course.store.entries import Entries
from grader.course.store.records import RunSettings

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
_TEMPLATES = {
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
        return _TEMPLATES.get(kind, "{}").format(rest or "the whole work")
    return _LABELS.get(key, key)


def tidy(text: str) -> str:
    return printable(text.replace("\r\n", "\n")).strip()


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


def is_field(key: str) -> bool:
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
    fields = {key: text_of(key, desk[key], settings) for key in desk if is_field(key)}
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
    if not (text := " ".join(tidy(text).split())) or len(text) > LONGEST_TEXT:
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
    """That of this student's mark, if it has comments that still exist, or else the question's."""
    key = f"start/{question}"
    has_comments = any(f"item/{item}" in of_class for item in desk.get(f"rubric/{question}", ()))
    return (desk.get(key) if has_comments else None) or of_class.get(key)


@dataclass(frozen=True)
class StudentForm:
    """
    of_class     the class's values
    line_behind  what to store with a new comment on a line
    """

    student_id: str
    settings: RunSettings
    of_class: Values
    standing: Standing
    line_behind: Callable[[str], dict[str, str]]

    @property
    def rubric(self) -> Values:
        return under("item", self.of_class)

    def changes(
        self, sent: Mapping[str, str], edited: Collection[str], left_unconfirmed: Collection[str]
    ) -> dict[Place, Any]:
        """`edited` are the keys of the fields that differ from what was shown."""
        values: dict[str, Any] = {}
        of_class: dict[str, Any] = {}
        # A new rubric comment comes last, as it adds to those that are ticked.
        for key in sorted(edited, key=lambda key: key.startswith(("new/", "points/"))):
            kind, _, question = key.partition("/")
            try:
                if kind not in ("new", "points"):
                    values[key] = self.value(key, sent[key])
                elif kind == "new" or f"new/{question}" not in edited:
                    self._require_known(question)
                    text, points = (sent.get(f"{p}/{question}", "") for p in ("new", "points"))
                    item, ticked = new_item_id(), f"rubric/{question}"
                    of_class[f"item/{item}"] = rubric_item(question, text, points, self.settings)
                    values[ticked] = [*({**self.standing.desk, **values}.get(ticked) or ()), item]
            except ValueError as error:
                raise InputError(f"{label(key)}: {error}") from None
        of_class |= implied_starts(self.of_class, of_class)
        values |= self._starts(sent, values, {**self.of_class, **of_class})
        accepted = {name_of(key) for key in sent if rests_on_facts(key)} - set(left_unconfirmed)
        accepted |= {name_of(key) for key in values if rests_on_facts(key)}
        values = with_facts(values, self.standing.facts) | self._confirmations(accepted, values)
        places = {(CLASS, key): value for key, value in of_class.items()}
        return places | {(self.student_id, key): value for key, value in values.items()}

    def _starts(self, sent: Collection[str], values: Values, of_class: Values) -> dict[str, Any]:
        """A mark keeps the starting point that it was given on, for as long as it has comments."""
        starts, after = {}, {**self.standing.desk, **values}
        for question in self.settings.about.manual:
            key = f"start/{question}"
            if f"rubric/{question}" in {*sent, *values}:
                has_comments = any(
                    f"item/{item}" in of_class for item in after.get(f"rubric/{question}") or ()
                )
                start = start_for(question, self.standing.desk, of_class) if has_comments else None
                if start != after.get(key) and (start or f"rubric/{question}" in values):
                    starts[key] = start
        return starts

    def _confirmations(self, accepted: Collection[str], values: Values) -> dict[str, Any]:
        """Saving a field confirms the decision in it, which may come from the adjustments file."""
        at_desk = {k: v for k, v in {**self.standing.desk, **values}.items() if v is not None}
        after = {**self.standing.filed, **at_desk}
        return {
            f"facts/{each.key}": self.standing.facts.record(each.key, after[each.key])
            for each in self.standing.unconfirmed
            if each.name in accepted and each.key in after
            if each.key in at_desk or each.key not in values
        }

    def value(self, key: str, text: str) -> Any:
        kind, _, rest = key.partition("/")
        about, policy = self.settings.about, self.settings.late
        if len(text) > LONGEST_TEXT:
            raise ValueError(f"it is longer than {LONGEST_TEXT:,} characters")
        if not text:
            return None
        if kind == "line":
            return (self.standing.desk.get(key) or self.line_behind(key)) | {"text": text}
        self._require_known(rest)
        if kind == "rubric":
            gone = [each for each in text.split() if each not in self.rubric]
            if gone:
                raise ValueError("one of its comments has just been deleted")
            return text.split()
        if kind == "mark" and rest:
            return parse_points(rest, text, about.manual[rest])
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

    def _require_known(self, question: str) -> None:
        if question and question not in self.settings.about.manual:
            raise ValueError("the assignment no longer has this question")
