"""What a traced run shows of how a step went about its work.

Different faults in a queue or in backing up give the same wrong answers, and which answers those
are depends on orders that the student may choose. So their names rest on these notes.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from grader.core.recording import CALL, CHANGE, Moment, Recording, Stop, Value
from grader.core.text import as_code, listing

WENT_DEEPER, RETRIED, LEFT_ASSIGNED, LEFT_PRUNED = "deeper", "retried", "assigned", "pruned"


def notes_on(step: str, recording: Recording, names: Collection[str]) -> list[Any]:
    """For `ac3`, each revision as [x, y, whether x changed]. For `backtrack`, the signs above."""
    if step == "ac3":
        return list(_revisions(recording, names))
    if step == "backtrack" and recording.moments:
        return list(dict.fromkeys(_signs(recording, names)))
    return []


def _name(label: str) -> str:
    """A variable is written as its name, which has quotation marks if it is a string."""
    return label.strip("'")


def _revisions(recording: Recording, names: Collection[str]) -> Iterator[list[Any]]:
    for start, end in recording.calls():
        given = (_name(value.label) for value in start.subject.entries.values())
        arc = [name for name in given if name in names]
        if "revise" in start.subject.label and len(arc) == 2:
            parts = end.subject.parts if end.subject.label == "tuple" else ()
            yield [*arc, (parts[0] if parts else end.subject).is_true]


def _signs(recording: Recording, names: Collection[str]) -> Iterator[str]:
    """A level is one call of a function that calls itself."""
    starts = recording.of_kind(CALL)
    descents = [each for each in starts if each.stack[-1].function == each.subject.label]
    callers = [each.stack[-1].number for each in descents]
    if callers:
        yield WENT_DEEPER
    if len(set(callers)) < len(callers) or not recording.is_whole:
        yield RETRIED
    ending = recording.ending
    recursive = {each.subject.label for each in descents}
    for start, end in recording.calls():
        is_level = start.subject.label in recursive or (end is ending and not descents)
        if not is_level or end.subject.is_true or not end.stack:
            continue
        own = [each for each in descents if each.stack[-1].number == end.call]
        if len(own) == 1 and _gave_up_at_once(recording, own[0]):
            continue
        if start in descents and len(end.stack) > 1:
            before, after = start.stack[-1].variables, end.stack[-2].variables
            for was, now in _same_tables(dict(before), dict(after), names):
                if len(now) > len(was):
                    yield LEFT_ASSIGNED
        elif _has_left_values_out(recording, start, end, names):
            yield LEFT_PRUNED


def _gave_up_at_once(recording: Recording, descent: Moment) -> bool:
    """A level that only hands on its first descent's failure has another fault than undoing."""
    level, at = descent.stack[-1].number, descent.lines_run
    before, after = (
        {line for call, _, line in part if call == level}
        for part in (recording.lines[:at], recording.lines[at:])
    )
    return before.isdisjoint(after)


def _has_left_values_out(
    recording: Recording, start: Moment, end: Moment, names: Collection[str]
) -> bool:
    """Whether several domains end smaller than they began: the problem's, or some of its own."""
    outside = {name: value for call in start.stack[-1:] for name, value in call.variables}
    before, after = outside | start.subject.entries, dict(end.stack[-1].variables)
    for was, now in _same_tables(before, after, names):
        if sum(size < was.get(x, 0) for x, size in now.items()) > 1:
            return True
    removed, still_removed = (_removed_by(recording, each) for each in (start, end))
    return sum(not values <= removed.get(x, set()) for x, values in still_removed.items()) > 1


def _same_tables(
    before: Mapping[str, Value], after: Mapping[str, Value], names: Collection[str]
) -> Iterator[tuple[dict[str, int], dict[str, int]]]:
    """For each of the code's assignments and domains, each variable's number of values."""

    def sizes(table: Value) -> dict[str, int] | None:
        found = {_name(x): _size(held) for x, held in table.entries.items()}
        return found if table.label in ("dict", "{}") and found.keys() <= {*names} else None

    for name in before.keys() & after.keys():
        was, now = sizes(before[name]), sizes(after[name])
        if was is not None and now is not None:
            yield was, now


def _size(held: Value) -> int:
    return len(held.parts) if held.label in ("set", "list", "set()", "[]") else 1


def _removed(change: Moment) -> dict[str, set[str]]:
    """The values that are gone from each domain, as Python writes them."""
    entries = change.subject.entries.items()
    return {_name(x): {value.text() for value in values.parts} - {"…"} for x, values in entries}


def _removed_by(recording: Recording, moment: Moment) -> dict[str, set[str]]:
    earlier = recording.moments[: recording.moments.index(moment)]
    changes = [each for each in earlier if each.kind == CHANGE]
    return _removed(changes[-1]) if changes else {}


def removals(recording: Recording, needed: Mapping[str, Collection[Any]]) -> Iterator[Stop]:
    """Each line that took values out of a domain. It is wrong if one of them is `needed`, and was
    never put back."""
    changes = recording.of_kind(CHANGE)
    before: dict[str, set[str]] = {}
    for change in changes:
        now = _removed(change)
        lost = [(x, a) for x in now for a in sorted(now[x] - before.get(x, set()))]
        final, before = _removed(changes[-1]), now
        wrong = [
            (x, a) for x, a in lost if a in map(repr, needed.get(x, ())) and a in final.get(x, ())
        ]
        if shown := wrong or lost:
            x = shown[0][0]
            values = listing([f"`{as_code(a, 30)}`" for y, a in shown if y == x][:6])
            did = f"{'wrongly ' if wrong else ''}removed {values} from the domain of `{x}`"
            yield Stop(change, did, bool(wrong))


def seen_from_outside_revise(stop: Stop) -> Stop:
    """`revise` is graded by itself, so the line that matters is the one that called it."""
    functions = [call.function for call in stop.moment.stack]
    depth = next((at for at, name in enumerate(functions) if "revise" in name), 0)
    if not depth:
        return stop
    did = f"called `{functions[depth]}`, and so {stop.did}"
    return stop._replace(moment=stop.moment._replace(stack=stop.moment.stack[:depth]), did=did)
