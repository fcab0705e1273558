"""Joining what the adjustments file and the desk say of one student, as far as it still holds."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any

from grader.core.results import Flag
from grader.core.text import number
from grader.core.times import LatePolicy, moment_text
from grader.course.decisions.facts import Facts, MadeOn, Outdated, outdated
from grader.course.decisions.ledger import Values, under
from grader.course.decisions.scores import WAIVED, Decision, Terms

_JOINED = ("reason", "comment")
_EXPLAINED = ("score", "adjust", "extension", "submitted", "file", "zero")
_NAMES = {
    "score": "The final score",
    "adjust": "The adjustment",
    "rubric/": "A rubric comment on the whole work",
    "file": "The replacement file",
    "zero": "The 0 for the code",
    "submitted": "The time of handing in",
}


@dataclass(frozen=True)
class Standing:
    """One student's decisions, sorted by whether they still hold.

    filed, desk  what the adjustments file and the desk say, without what has lapsed
    lapsed       decisions that no longer count
    unconfirmed  decisions that hold the grade back until staff confirm or change them
    """

    facts: Facts
    filed: Values
    desk: Values
    lapsed: tuple[Outdated, ...] = ()
    unconfirmed: tuple[Outdated, ...] = ()

    @cached_property
    def values(self) -> Values:
        """What counts now. The desk's value wins over the file's, and words from both are kept."""
        values = {**self.filed, **self.desk}
        for key in _JOINED:
            words = dict.fromkeys((self.filed.get(key), self.desk.get(key)))
            values[key] = "\n".join(filter(None, words))
        for each in self.unconfirmed:
            values.pop(each.key, None)
            # A typed mark and the rubric comments beside it make one mark.
            values.pop(f"mark/{each.name}", None)
            values.pop(f"rubric/{each.name}", None)
        if self.lapsed and values.keys().isdisjoint(_EXPLAINED):
            del values["reason"]  # It was the reason for what has lapsed.
        return values

    @property
    def awaited(self) -> tuple[Outdated, ...]:
        """What the grade waits for. With a final score that still holds, that is nothing."""
        return () if "score" in self.values else self.unconfirmed

    def terms(self) -> Terms:
        values, waiting = self.values, dict.fromkeys(each.name for each in self.awaited)
        return Terms(Decision.among(values), bool(values.get("zero")), tuple(waiting))


def standing(
    filed: Decision, made_on: Mapping[str, MadeOn], desk: Values, rubric: Values, facts: Facts
) -> Standing:
    """`made_on` is for the file's values. The desk keeps its own, and can confirm the file's."""
    in_file, at_desk = filed.values(), under("facts", desk)
    of_file = list(outdated(in_file, lambda key: (made_on.get(key), at_desk.get(key)), facts))
    of_desk = list(outdated(desk, lambda key: (at_desk.get(key),), facts))
    in_file, desk = _without_lapsed(in_file, of_file), _without_lapsed(desk, of_desk)
    changed = [*(each for each in of_file if each.key not in desk), *of_desk]

    def counts(each: Outdated) -> bool:
        kind, _, question = each.key.partition("/")
        if question and question not in facts.about.manual:
            return False
        return kind != "rubric" or any(item in rubric for item in each.then["value"])

    lapsed = tuple(each for each in changed if each.lapses)
    unconfirmed = tuple(each for each in changed if not each.lapses and counts(each))
    return Standing(facts, in_file, desk, lapsed, unconfirmed)


def _without_lapsed(values: Values, changed: list[Outdated]) -> dict[str, Any]:
    lapsed = {each.key for each in changed if each.lapses}
    return {key: value for key, value in values.items() if key not in lapsed}


def partner_terms(uploader: Standing, partner: Standing) -> Terms:
    """A partner shares the work's result and its deductions, and has their own on top. The
    uploader's reason, comment and extension are not shown, as they may be as private as an
    illness."""
    shared, own = uploader.terms(), partner.terms()
    theirs, mine = shared.decision, own.decision
    score, adjust = mine.score, round((theirs.adjust or 0) + (mine.adjust or 0), 6) or None
    if score is None and theirs.score is not None:
        score, adjust = round(max(0.0, theirs.score + (mine.adjust or 0)), 6), None
    decision = replace(
        mine,
        score=score,
        adjust=adjust,
        submitted=mine.submitted or theirs.submitted,
    )
    waiting = () if mine.score is not None else dict.fromkeys((*shared.waiting, *own.waiting))
    return Terms(decision, shared.zero, tuple(waiting), theirs.extension)


def standing_flags(standing: Standing, policy: LatePolicy | None) -> Iterator[Flag]:
    groups: dict[tuple[str, str], list[Outdated]] = {}
    for each in standing.awaited:
        groups.setdefault((each.name, each.change), []).append(each)
    yield from (_to_confirm(alike, standing) for alike in groups.values())
    yield from (_lapsed(each, standing) for each in standing.lapsed)
    yield from _disagreements(standing, policy)
    for key, made_on in under("facts", standing.desk).items():
        if "note" in made_on and key in standing.values:
            yield Flag("points", made_on["note"])
    marked = {*under("mark", standing.desk), *under("rubric", standing.desk)}
    for question in sorted(marked - {"", *standing.facts.about.manual}):
        yield Flag("points", f"The mark for `{question}` does not count, as that is gone.")


def _to_confirm(alike: list[Outdated], standing: Standing) -> Flag:
    """One flag for `alike`, which share their question or decision, and their change."""
    first = alike[0]
    what = _NAMES.get(first.key, f"The mark for `{first.name}`")
    if first.change == "points":
        was, now = number(first.then["out_of"]), number(first.confirmed["out_of"])
        heading = f"{what} was given out of {was}; it is now out of {now}."
    elif first.change == "result":
        heading = f"{what} was given before the code's score changed."
    else:
        heading = f"{what} was given before the work changed."
    value = first.then["value"]
    is_plain_number = isinstance(value, int | float) and f"rubric/{first.name}" not in standing.desk
    detail = f" It was {number(value)}." if is_plain_number else ""
    advice = "There is no grade until you confirm or change it in `grader review`."
    for each in alike:
        if each.key not in standing.desk:
            code = standing.facts.confirmation_code(each.key, each.then["value"])
            advice += f" Or, in the adjustments, change it or write {code} under `confirmed`."
    settles = {f"facts/{each.key}": _without_note(each.confirmed) for each in alike}
    return Flag("outdated", heading + detail, advice, heading, facts=settles, settles=settles)


def _without_note(made_on: MadeOn) -> MadeOn:
    return {name: fact for name, fact in made_on.items() if name != "note"}


def _lapsed(each: Outdated, standing: Standing) -> Flag:
    if each.key == "score":
        cause = "The 0 for absence no longer counts: there is work, a partner or an extension."
    else:
        cause = f"{_NAMES[each.key]} was given for an earlier upload, so it no longer counts."
    advice = ""
    if f"facts/{each.key}" not in standing.desk:
        code = standing.facts.confirmation_code(each.key, each.then["value"])
        advice = f"Delete it from the adjustments, or write {code} under `confirmed` to keep it."
    return Flag("points", cause, advice)


def _disagreements(standing: Standing, policy: LatePolicy | None) -> Iterator[Flag]:
    def spelled(value: float | str) -> str:
        if not isinstance(value, str):
            return number(value)
        if policy is None or value == WAIVED:
            return value
        return moment_text(datetime.fromisoformat(value), policy.zone)

    for key, theirs in standing.filed.items():
        ours = standing.desk.get(key)
        if key not in _JOINED and ours is not None and spelled(theirs) != spelled(ours):
            yield Flag(
                "points",
                f"The adjustments file has {spelled(theirs)} under `{key.removeprefix('mark/')}`, "
                f"but the desk has {spelled(ours)}, which counts.",
                "Change one of them.",
                "The adjustments file and the desk disagree. The desk's value counts.",
            )
