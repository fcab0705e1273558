"""What has to be written to take an action back."""

from __future__ import annotations

from typing import Any

from grader.core.errors import InputError
from grader.course.decisions.keys import under
from grader.course.decisions.ledger import CLASS, Ledger, Place
from grader.course.store.entries import Entries
from grader.desk.index import HOLDS, ClassIndex


def reversal(
    action: int, only: str | None, ledger: Ledger, entries: Entries, index: ClassIndex
) -> dict[Place, Any]:
    """Each earlier value comes back with the facts that it was made on. Refuses if anything that
    the action set has been changed since. With `only`, other students are left alone."""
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
    if not (changes := {place: value for place, value in changes.items() if place not in needed}):
        raise InputError("students have been given this comment since; delete it in the rubric")
    return changes


def _still_needed(
    changes: dict[Place, Any], of_class: dict[str, Any], entries: Entries, index: ClassIndex
) -> set[Place]:
    """A rubric comment that others have been given since outlives its first use, and the starting
    point that it implied stays for as long as its question has comments."""
    students = {subject for subject, _ in changes}
    new = [key for subject, key in changes if subject == CLASS and key not in of_class]
    items = [key.removeprefix("item/") for key in new if key.startswith("item/")]
    held = {item for item in items if index.members(HOLDS + item) - students}
    needed = {(CLASS, f"item/{item}") for item in held}
    for item, comment in under("item", entries.desk(CLASS)).items() if items else ():
        if item in held or item not in items:
            needed.add((CLASS, f"start/{comment['question']}"))
    return needed
