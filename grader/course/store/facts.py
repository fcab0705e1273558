"""A record's facts, and keeping what the rows of the adjustments file were made on.

The file cannot say that itself. So each value is recorded when a run first reads it, and keeps
those facts for as long as it stays the same, even if a run goes without it in between.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from grader.core.files import digest_of
from grader.core.tasks import About
from grader.course.decisions.applying import Decision
from grader.course.decisions.facts import ABSENT, Facts, MadeOn, points_for, rests_on_facts
from grader.course.store.history import answers_among, current_documents, history_of
from grader.course.store.records import Record, RunSettings

_NO_UPLOAD = "no upload"


def facts_of(work: Record, settings: RunSettings, extension: str | None) -> Facts:
    history, documents, result = history_of(work), current_documents(work), work.result
    contents = sorted({each.digest or f"{each.path} {each.left_out}" for each in documents})
    # Format 1 kept no files.
    documents_are_known = history or work.files or not work.upload
    return Facts(
        settings.about,
        code=ABSENT if work.is_absence else work.upload[:16] or _NO_UPLOAD,
        documents=digest_of(contents)[:16] if documents_are_known else None,
        attachment=(history[-1].attachment or None) if history else None,
        time=history[-1].submitted_at if history else None,
        code_share=-1 if result.score is None else round(result.score / (result.max_score or 1), 4),
        extension=extension or "",
        has_report=bool(answers_among(documents, settings.starter)),
    )


def before_grading(
    row: Decision,
    about: About,
    earlier_row: Decision,
    earlier: Mapping[str, MadeOn],
    shown: Facts | None,
) -> dict[str, MadeOn]:
    """What is known as a run begins. `after_grading` adds the rest.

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
            made_on[key] = shown.record(key, value)  # Release 0.1 recorded nothing.
        else:
            made_on[key] = {"value": value} | _work_behind(key, value, shown)
    return made_on


def _work_behind(key: str, value: Any, shown: Facts) -> MadeOn:
    """A new value was typed before this run, by someone who had seen the last one's work. But a
    time is typed for the download that comes with it, and only a 0 is typed for an absence."""
    if shown.code == ABSENT:
        return {"code": ABSENT} if (key, value) == ("score", 0) else {}
    if key == "submitted" or shown.code == _NO_UPLOAD:
        return {}
    record = shown.record(key, value)
    return {name: record[name] for name in ("code", "documents") if name in record}


def _is_rescaled(earlier: MadeOn, value: Any, out_of: float) -> bool:
    """A mark that only follows its question's new maximum says nothing of a new answer."""
    was_out_of = earlier.get("out_of") or out_of
    return was_out_of != out_of and abs(earlier["value"] * out_of / was_out_of - value) < 0.01


def after_grading(row: Decision, begun: Mapping[str, MadeOn], facts: Facts) -> dict[str, MadeOn]:
    made_on = dict(begun)
    for key in filter(rests_on_facts, row.values()):
        known = begun[key]
        made_on[key] = facts.record(key, known["value"])
        if facts.confirmation_code(key, known["value"]) not in row.confirmed:
            made_on[key] |= {name: fact for name, fact in known.items() if fact is not None}
    return made_on
