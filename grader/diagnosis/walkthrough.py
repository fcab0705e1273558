"""From the stops of a traced run to what a page steps through: lines, calls and variables."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from grader.core.lines import CodeStep, OpenCall, SourceLine, Walkthrough
from grader.core.recording import CallState, Recording, Stop, Value
from grader.diagnosis.listing import Listing

_STEPS_BEFORE, _STEPS_AFTER = 20, 9
_MOST_VARIABLES, _LONGEST_VALUE = 14, 160
_MOST_LINES, _LINES_AROUND = 160, 12
# An object of which nothing is known but its class, such as the game.
_CLOSED = re.compile(r"<\w+>")

Place = tuple[str, int]


def says_something(value: Value) -> bool:
    return bool(value.label) and not _CLOSED.fullmatch(value.label)


def walkthrough(stops: Sequence[Stop], recording: Recording, listing: Listing) -> Walkthrough:
    """Of a long run, only the stops near the first wrong one."""
    at = next((at for at, stop in enumerate(stops) if stop.wrong), len(stops) - 1)
    start = max(at - _STEPS_BEFORE, 0)
    kept = stops[start : at + 1 + _STEPS_AFTER]
    calls = [call for stop in (stops[at], *kept) for call in reversed(stop.moment.stack)]
    needed = [(call.file, call.line) for call in calls]
    others = [(file, line) for _, file, line in recording.lines]
    lines = _lines(listing, needed, others)
    positions = {place: position for position, place in enumerate(lines)}

    steps, since = [], stops[start - 1].moment.lines_run if start else 0
    for stop in kept:
        moment, call = stop.moment, stop.moment.stack[-1]
        ran = {(file, line) for _, file, line in recording.lines[since : moment.lines_run]}
        name = listing.line_name(call.file, call.line, seen_from=moment.stack[0].file)
        steps.append(
            CodeStep(
                f"{name[0].upper()}{name[1:]} {stop.did}.",
                tuple(_open_call(each, positions[each.file, each.line]) for each in moment.stack),
                tuple(sorted(positions[place] for place in ran & positions.keys())),
                stop.wrong,
                stop.step,
            )
        )
        since = moment.lines_run
    return Walkthrough(tuple(lines.values()), tuple(steps))


def _open_call(call: CallState, position: int) -> OpenCall:
    known = [(name, value) for name, value in call.variables if says_something(value)]
    variables = {name: value.text(_LONGEST_VALUE) for name, value in known[:_MOST_VARIABLES]}
    return OpenCall(position, call.function, variables)


def _lines(
    listing: Listing, needed: Sequence[Place], others: Iterable[Place]
) -> dict[Place, SourceLine]:
    """The `needed` lines, and as many as fit of the functions that hold them or the `others`."""
    chosen: dict[Place, str] = {}
    for file, line in dict.fromkeys([*needed, *others]):
        if (file, line) in chosen or file not in listing.program.origins:
            continue
        numbers = list(_function_lines(listing, file, line))
        function = listing[file].quoted(numbers[0]).name if numbers else ""
        if len(chosen) + len(numbers) > _MOST_LINES:
            near = _LINES_AROUND if (file, line) in needed[:1] else -1
            numbers = [number for number in numbers if abs(number - line) <= near]
        chosen |= {(file, number): function for number in numbers}
    chosen = dict.fromkeys(needed, "") | chosen
    lines = {}
    for (file, number), function in sorted(chosen.items()):
        typed = listing[file].as_typed(number, function)
        lines[file, number] = replace(typed, text=typed.text.expandtabs(4))
    return lines


def _function_lines(listing: Listing, file: str, line: int) -> Iterator[int]:
    for statement in listing[file].function_at(line, outermost=True):
        yield from statement.lines
