"""The ledger's actions, in words."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from grader.core.text import clip, listing, number
from grader.course.decisions.keys import under
from grader.course.decisions.ledger import CLASS, Action, Changes, Ledger, Place, Values
from grader.course.decisions.marking import FULL, given, mark_of
from grader.course.store.entries import Entries
from grader.desk.form import label, text_of
from grader.pages.phrases import signed

_MOST_LINES = 6

# A subject, and words about it.
Line = tuple[str, str]


@dataclass(frozen=True)
class Told:
    """`lines` are for the first few changes, and `more` counts the rest. `stands` is whether
    there is anything left to undo."""

    action: Action
    when: str
    lines: list[Line]
    more: int
    stands: bool


def told(action: Action, ledger: Ledger, entries: Entries, only: str | None = None) -> Told:
    """With `only`, as far as it concerns that student."""
    changes = ledger.changes(action.id, action.id)
    places = [place for place in _worth_telling(changes) if only in (None, place[0])]
    lines: list[Line] = []
    for subject, key in places[:_MOST_LINES]:
        before = ledger.values(subject, action.id - 1).get(key)
        lines += _lines(subject, key, before, changes[subject, key], entries, bool(action.undoes))
    # A rubric comment that was made while marking outlives that mark.
    own = [place for place in places if place[0] != CLASS] or places
    stands = any(entries.desk(s).get(key) == changes[s, key] for s, key in own if key != "regraded")
    zone = entries.settings.late.zone if entries.settings.late else None
    moment = datetime.fromisoformat(action.at).astimezone(zone)
    return Told(action, f"{moment:%Y-%m-%d %H:%M %Z}", lines, len(places[_MOST_LINES:]), stands)


def changed_since(
    seen: int, subject: str, prefixes: tuple[str, ...], ledger: Ledger, entries: Entries
) -> list[Line]:
    """Every value under these prefixes that differs from what a page knew, with who changed it."""
    then, now = ledger.values(subject, seen), entries.desk(subject)
    keys = [key for key in {**then, **now} if key.startswith(prefixes)]
    changes = {(subject, key): now.get(key) for key in keys if then.get(key) != now.get(key)}
    return [
        (about, f"{words}, by {ledger.actions(1, subject, key)[0].who}")
        for _, key in _worth_telling(changes)
        for about, words in _lines(subject, key, then.get(key), now.get(key), entries)
    ]


def moved_marks(action: int, ledger: Ledger, entries: Entries) -> list[Line]:
    """Whose marks an action moved, by changing or deleting rubric comments that they have."""
    changed = {key for subject, key in ledger.changes(action, action) if subject == CLASS}
    if not any(key.startswith("item/") for key in changed):
        return []
    before, after = (under("item", ledger.values(CLASS, each)) for each in (action - 1, action))
    items = {each for each in {**before, **after} if before.get(each) != after.get(each)}
    questions = sorted({{**before, **after}[each]["question"] for each in items})
    return [
        (subject, words)
        for subject, desk in sorted(ledger.everything(action - 1).items())
        for words in _moves(
            entries.filed(subject).values() | desk, questions, before, after, entries
        )
    ]


def _moves(
    values: Values, questions: Collection[str], before: Values, after: Values, entries: Entries
) -> Iterator[str]:
    manual = entries.settings.about.manual

    def points(question: str, rubric: Values) -> str:
        if question not in manual:
            return signed(sum(each.points for each in given(question, values, rubric)))
        mark = mark_of(question, manual[question], values, rubric)
        return "not marked" if mark is None else number(mark)

    for question in questions:
        if (was := points(question, before)) != (now := points(question, after)):
            yield f"{question or 'the whole work'} goes from {was} to {now}"


def _worth_telling(changes: Changes) -> list[Place]:
    """Without what only accompanies another change."""
    others = {s for s, key in changes if not key.startswith(("facts/", "start/", "added"))}

    def accompanies(subject: str, key: str) -> bool:
        if key.startswith("facts/"):
            return (subject, key.removeprefix("facts/")) in changes
        return subject != CLASS and subject in others and key.startswith(("start/", "added"))

    return [place for place in changes if not accompanies(*place)]


def _lines(
    subject: str, key: str, before: Any, after: Any, entries: Entries, is_undo: bool = False
) -> list[Line]:
    if key.startswith("pair/"):
        verdict = after["verdict"] if after else "not settled"
        return [(each, f"Similar code: {verdict}") for each in (after or before)["students"]]
    if key.startswith("facts/"):
        state = "confirmation undone" if is_undo else "confirmed"
        return [(subject, f"{label(key.removeprefix('facts/'))}: {state}")]
    return [(subject, _words(key, before, after, entries))]


def _words(key: str, before: Any, after: Any, entries: Entries) -> str:
    kind = key.partition("/")[0]

    def spelled(value: Any) -> str:
        if value is None:
            return "none"
        if kind == "rubric":
            return listing([_item(entries.rubric.get(each)) for each in value])
        if kind == "start":
            return "full marks" if value == FULL else "zero"
        if kind == "partner":
            return f"`{value}`"
        return _item(value) if kind == "item" else clip(text_of(key, value, entries.settings), 200)

    if kind == "settled":
        return f"Settled: {after}" if after else f"Reopened: {before}"
    if kind == "mend":
        return f"The files: {_mend(after) if after else 'as handed in'}"
    if kind == "regraded":
        return _regraded(after)
    name = "Rubric comment" if kind == "item" else label(key)
    if kind == "line":
        name += f" of {(after or before)['file']}"
    return f"{name}: {spelled(after)}" + ("" if before is None else f" (was {spelled(before)})")


def _item(item: Any) -> str:
    return f"“{clip(item['text'], 80)}” {signed(item['points'])}" if item else "a deleted comment"


def _mend(mend: Any) -> str:
    parts = [f"with `{name}` mended" for name in mend["edits"]]
    parts += [f"without `{path}`" for path in mend["dropped"]]
    if mend["deduction"]:
        parts.append(f"at {signed(-mend['deduction'])}")
    return listing(parts)


def _regraded(scores: Any) -> str:
    before, after = scores["before"], scores["after"]
    if before is None or after is None or before == after:
        return "Graded again"
    if after < before:
        return f"Graded again, and the code's score fell from {number(before)} to {number(after)}"
    return f"Graded again, and the code's score rose from {number(before)} to {number(after)}"
