"""What a decision was made on, and whether that is still so.

Each decision is stored with its value and the facts that it rests on. When one of them changes, a
decision about an absence or one upload lapses, and any other waits for staff to confirm it. Nothing
is deleted either way, so a decision holds again if its facts return.

The adjustments file cannot say what its rows were made on. So each value's facts are recorded when
a run first reads it, and kept while the value stays the same, even across a run without it.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timezone
from typing import Any, Literal

from grader.core.tasks import About
from grader.course.decisions.ledger import Values
from grader.course.decisions.scores import Decision

# These stand in place of the digest of the code.
ABSENT = "absent"
NO_UPLOAD = "no upload"

# A decision's `value`, and facts by name. A fact that is None was not known.
MadeOn = dict[str, Any]

_WORK = ("code", "documents")
_RESTS_ON = {
    "mark": (*_WORK, "out_of"),
    "rubric": (*_WORK, "out_of"),
    "score": (*_WORK, "code_share", "extension", "out_of"),
    "adjust": _WORK,
    "file": ("code",),
    "zero": ("code",),
    "submitted": (*_WORK, "attachment", "time"),
}


@dataclass(frozen=True)
class Facts:
    """The present state of the work that counts for one student.

    code, documents   a digest of each
    attachment, time  of the latest upload
    code_share        the share of its points that the code earns, or -1 with no result
    has_report        whether any of the documents may answer a written question
    """

    about: About
    code: str
    documents: str | None
    attachment: int | None
    time: str | None
    code_share: float
    extension: str
    has_report: bool

    @property
    def extension_is_running(self) -> bool:
        now = datetime.now(timezone.utc)
        return bool(self.extension) and datetime.fromisoformat(self.extension) > now

    def record(self, key: str, value: Any) -> MadeOn:
        """What to store with a decision that is made now."""
        known = vars(self) | {"out_of": points_for(key, self.about)}
        return {"value": value} | {name: known[name] for name in _RESTS_ON[key.partition("/")[0]]}

    def confirmation_code(self, key: str, value: Any) -> str:
        """The code to write in the adjustments file to confirm this value on these facts."""
        digest = hashlib.sha256(ascii((key, self.record(key, value))).encode())
        return f"ok-{digest.hexdigest()[:6]}"


@dataclass(frozen=True)
class Outdated:
    """One decision, and one way in which its facts have changed.

    then       what it was made on
    confirmed  what to store in place of `then` once staff accept this one change
    """

    key: str
    change: Literal["work", "result", "points"]
    lapses: bool
    then: MadeOn
    confirmed: MadeOn

    @property
    def name(self) -> str:
        return name_of(self.key)


def name_of(key: str) -> str:
    """A decision's question, or else its column in the adjustments file."""
    kind, _, question = key.partition("/")
    return question or kind


def points_for(key: str, about: About) -> float:
    return about.manual.get(name_of(key), about.total)


def rests_on_facts(key: str) -> bool:
    return key.partition("/")[0] in _RESTS_ON


def with_facts(values: Values, facts: Facts) -> dict[str, Any]:
    """New values for the ledger, each with what it is made on."""
    made_on = {
        f"facts/{key}": None if value is None else facts.record(key, value)
        for key, value in values.items()
        if rests_on_facts(key)
    }
    return {**values, **made_on}


def outdated(
    values: Values, recorded: Callable[[str], Sequence[MadeOn | None]], facts: Facts
) -> Iterator[Outdated]:
    """`recorded` gives, for a key, what it was made on and what it has since been confirmed on."""
    for key in filter(rests_on_facts, values):
        records = [each for each in recorded(key) if each and each["value"] == values[key]]
        if not records:
            continue
        then, now = records[-1], facts.record(key, values[key])
        lapses, names = _what_matters(key, then, facts)
        changed = {
            name
            for name in names
            if all(each.get(name) not in (None, now[name]) for each in records)
        }
        if "extension" in names and facts.extension_is_running:
            changed.add("extension")
        if changed - {"out_of"}:
            only_result = changed - {"out_of"} == {"code_share"}
            confirmed = now | {"out_of": then["out_of"]} if "out_of" in changed else now
            yield Outdated(key, "result" if only_result else "work", lapses, then, confirmed)
        if "out_of" in changed:
            confirmed = then | {"out_of": now["out_of"]} if len(changed) > 1 else now
            yield Outdated(key, "points", lapses, then, confirmed)


def _what_matters(key: str, then: MadeOn, facts: Facts) -> tuple[bool, set[str]]:
    """Whether the decision lapses, and the facts that would make it outdated."""
    kind, _, question = key.partition("/")
    if kind == "score" and then["value"] == 0 and then.get("code") == ABSENT:
        return True, {"code", "extension"}
    names = set(_RESTS_ON[kind]) - {"extension"}
    if kind == "rubric" and not question:
        names.remove("out_of")
    if question and facts.has_report and question not in facts.about.about_code:
        names.remove("code")
    return kind in ("zero", "submitted"), names


def before_grading(
    row: Decision,
    about: About,
    earlier_row: Decision,
    earlier: Mapping[str, MadeOn],
    shown: Facts | None,
) -> dict[str, MadeOn]:
    """What each value in the row was made on, as far as is known before grading.

    earlier  what the last run recorded for `earlier_row`
    shown    the facts as that run left them, if it knew the student
    """
    made_on, earlier_values = dict(earlier), earlier_row.values()
    for key, value in row.values().items():
        if not rests_on_facts(key) or (key in earlier and earlier[key]["value"] == value):
            continue
        if key in earlier and _is_rescaled(earlier[key], value, points_for(key, about)):
            made_on[key] = earlier[key] | {"value": value, "out_of": None, "code_share": None}
        elif shown is None:
            made_on[key] = {"value": value}
        elif key not in earlier and earlier_values.get(key) == value:
            made_on[key] = shown.record(key, value)  # The last run had it, but kept no facts.
        else:
            made_on[key] = {"value": value} | _work_behind(key, value, shown)
    return made_on


def _work_behind(key: str, value: Any, shown: Facts) -> MadeOn:
    """The work that a new value refers to: what its author saw in the last run's reports.

    Two kinds of value refer to the work in this run instead: a time, which is typed for the
    download that comes with it, and anything but a 0 for a student who was absent.
    """
    if shown.code == ABSENT:
        return {"code": ABSENT} if (key, value) == ("score", 0) else {}
    if key == "submitted" or shown.code == NO_UPLOAD:
        return {}
    record = shown.record(key, value)
    return {name: record[name] for name in ("code", "documents") if name in record}


def _is_rescaled(earlier: MadeOn, value: Any, out_of: float) -> bool:
    """Whether a mark was only scaled to its question's new maximum, and not given anew."""
    was_out_of = earlier.get("out_of") or out_of
    return was_out_of != out_of and abs(earlier["value"] * out_of / was_out_of - value) < 0.01


def after_grading(row: Decision, begun: Mapping[str, MadeOn], facts: Facts) -> dict[str, MadeOn]:
    """Complete what `before_grading` gave, with the facts of the work that was just graded."""
    made_on = dict(begun)
    for key in filter(rests_on_facts, row.values()):
        known = begun[key]
        made_on[key] = facts.record(key, known["value"])
        if facts.confirmation_code(key, known["value"]) not in row.confirmed:
            made_on[key] |= {name: fact for name, fact in known.items() if fact is not None}
    return made_on
