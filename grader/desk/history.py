"""The ledger's actions: describing them in words, and working out how to undo one."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from grader.core.errors import InputError
from grader.core.text import clip, listing, number
from grader.course.decisions.ledger import CLASS, Action, Changes, Ledger, Place, Values, under
from grader.course.decisions.scores import FULL, given, mark_of
from grader.course.store.entries import Entries
from grader.desk.fields import label, text_of
from grader.desk.index import HAS_COMMENT, ClassIndex
from grader.pages.phrases import signed

_MOST_LINES = 6

# A student's id, or `CLASS`, and a sentence about them.
Line = tuple[str, str]


@dataclass(frozen=True)
class Summary:
    """An action in words. `lines` describe its first few changes, and `more` counts the rest."""

    action: Action
    when: str
    lines: list[Line]
    more: int
    can_undo: bool


def summary_of(
    action: Action, ledger: Ledger, entries: Entries, only: str | None = None
) -> Summary:
    """With `only`, changes to other students are left out."""
    changes = ledger.changes(action.id, action.id)
    places = [place for place in _worth_listing(changes) if only in (None, place[0])]
    lines: list[Line] = []
    for subject, key in places[:_MOST_LINES]:
        before = ledger.values(subject, action.id - 1).get(key)
        lines += _lines(subject, key, before, changes[subject, key], entries, bool(action.undoes))
    # A rubric comment that was made while marking can remain after that mark is undone.
    own = [place for place in places if place[0] != CLASS] or places
    can_undo = any(
        entries.desk(s).get(key) == changes[s, key] for s, key in own if key != "regraded"
    )
    zone = entries.settings.late.zone if entries.settings.late else None
    moment = datetime.fromisoformat(action.at).astimezone(zone)
    return Summary(
        action, f"{moment:%Y-%m-%d %H:%M %Z}", lines, len(places[_MOST_LINES:]), can_undo
    )


def changed_since(
    seen: int, subject: str, prefixes: tuple[str, ...], ledger: Ledger, entries: Entries
) -> list[Line]:
    """Every value under these prefixes that differs from what a page knew, with who changed it."""
    then, now = ledger.values(subject, seen), entries.desk(subject)
    keys = [key for key in {**then, **now} if key.startswith(prefixes)]
    changes = {(subject, key): now.get(key) for key in keys if then.get(key) != now.get(key)}
    return [
        (about, f"{words}, by {ledger.actions(1, subject, key)[0].who}")
        for _, key in _worth_listing(changes)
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


def _worth_listing(changes: Changes) -> list[Place]:
    """Leaves out the bookkeeping that goes with another change."""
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
    return [(subject, _sentence(key, before, after, entries))]


def _sentence(key: str, before: Any, after: Any, entries: Entries) -> str:
    kind = key.partition("/")[0]

    def in_words(value: Any) -> str:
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
        return f"The files: {_fix(after) if after else 'as handed in'}"
    if kind == "regraded":
        return _regraded(after)
    name = "Rubric comment" if kind == "item" else label(key)
    if kind == "line":
        name += f" of {(after or before)['file']}"
    if before is None:
        return f"{name}: {in_words(after)}"
    return f"{name}: {in_words(after)} (was {in_words(before)})"


def _item(item: Any) -> str:
    return f"“{clip(item['text'], 80)}” {signed(item['points'])}" if item else "a deleted comment"


def _fix(fix: Any) -> str:
    parts = [f"with `{name}` fixed" for name in fix["edits"]]
    parts += [f"without `{path}`" for path in fix["dropped"]]
    if fix["deduction"]:
        parts.append(f"at {signed(-fix['deduction'])}")
    return listing(parts)


def _regraded(scores: Any) -> str:
    before, after = scores["before"], scores["after"]
    if before is None or after is None or before == after:
        return "Graded again"
    if after < before:
        return f"Graded again, and the code's score fell from {number(before)} to {number(after)}"
    return f"Graded again, and the code's score rose from {number(before)} to {number(after)}"


def changes_to_undo(
    action: int, only: str | None, ledger: Ledger, entries: Entries, index: ClassIndex
) -> dict[Place, Any]:
    """The changes that undo an action. Each earlier value comes back with the facts that it was
    decided on. Raises `InputError` if anything that the action set has been changed since. With
    `only`, other students are left alone."""
    made = {
        (subject, key): value
        for (subject, key), value in ledger.changes(action, action).items()
        if key != "regraded" and (only is None or subject in (only, CLASS))
    }
    subjects = {subject for subject, _ in made}
    before = {subject: ledger.values(subject, action - 1) for subject in subjects}
    changes: dict[Place, Any] = {}
    for (subject, key), value in made.items():
        now, earlier = entries.desk(subject).get(key), before[subject].get(key)
        if now == value:
            changes[subject, key] = earlier
        elif now != earlier and (subject != CLASS or subjects == {CLASS}):
            later = ledger.actions(1, subject, key=key)[0]
            raise InputError(f"{later.who} has changed or undone this since; undo that first")
    if not changes:
        raise InputError("this is undone already")
    needed = _still_needed(changes, before.get(CLASS, {}), entries, index)
    changes = {place: value for place, value in changes.items() if place not in needed}
    if not changes:
        raise InputError("students have been given this comment since; delete it in the rubric")
    return changes


def _still_needed(
    changes: dict[Place, Any], of_class: dict[str, Any], entries: Entries, index: ClassIndex
) -> set[Place]:
    """What an undo must leave: a new rubric comment that other students have been given since, and
    the starting point of any question that still has comments."""
    students = {subject for subject, _ in changes}
    new = [key for subject, key in changes if subject == CLASS and key not in of_class]
    items = [key.removeprefix("item/") for key in new if key.startswith("item/")]
    if not items:
        return set()
    in_use = {item for item in items if index.members(HAS_COMMENT + item) - students}
    needed = {(CLASS, f"item/{item}") for item in in_use}
    for item, comment in under("item", entries.desk(CLASS)).items():
        if item in in_use or item not in items:
            needed.add((CLASS, f"start/{comment['question']}"))
    return needed
