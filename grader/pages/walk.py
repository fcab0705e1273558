"""A student's own code as a page or a terminal shows it: numbered, and step by step."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from grader.core.lines import CodeStep, SourceLine, Walkthrough
from grader.pages.phrases import place

# What fits on the first screen of a page, in walk.css. A longer line takes more than one row.
_ROWS_SHOWN, _COLUMNS_SHOWN = 23, 82
_LINES_BEFORE, _LINES_AFTER = 3, 2


class LineView(NamedTuple):
    """`starts_function` says that it does not follow on from the line above."""

    number: str
    text: str
    starts_function: bool


class CallView(NamedTuple):
    """`text` is its line."""

    place: str
    text: str
    variables: dict[str, str]


class StepView(NamedTuple):
    """`calls` are innermost first. `line`, `window` and `ran` are positions among the lines."""

    title: str
    text: str
    wrong: bool
    calls: list[CallView]
    line: int
    window: range
    ran: tuple[int, ...]
    picture_step: int


class WalkView(NamedTuple):
    """`excerpt` is the few lines around the step that it opens at, for a terminal."""

    lines: list[LineView]
    steps: list[StepView]
    opening: StepView
    excerpt: str

    def first_wrong_only(self) -> WalkView:
        """For a page that would be too large with all the steps."""
        return self._replace(steps=[self.opening])


def walk_view(walk: Walkthrough) -> WalkView:
    lines, opening = without_margin(walk.lines), walk.steps.index(walk.opening)
    steps = []
    for at, step in enumerate(walk.steps):
        kind = "Step" if not step.wrong else "First wrong step," if at == opening else "Wrong step,"
        steps.append(_step_view(f"{kind} {at + 1} of {len(walk.steps)}", step, lines))
    here = steps[opening].line
    near = lines[max(here - _LINES_BEFORE, 0) : here + 1 + _LINES_AFTER]
    near = [line for line in near if _is_same_function(line, lines[here])]
    return WalkView(
        [
            LineView(
                _number(line), line.code, at > 0 and not _is_same_function(line, lines[at - 1])
            )
            for at, line in enumerate(lines)
        ],
        steps,
        steps[opening],
        numbered(without_margin(near), marked=lines[here].line),
    )


def _step_view(title: str, step: CodeStep, lines: Sequence[SourceLine]) -> StepView:
    calls = []
    for call in reversed(step.calls):
        line = replace(lines[call.line], function=call.function)
        calls.append(CallView(place(line), line.code.strip(), call.variables))
    here = step.calls[-1].line
    window = _window(lines, here)
    return StepView(title, step.text, step.wrong, calls, here, window, step.ran, step.picture_step)


def _window(lines: Sequence[SourceLine], here: int) -> range:
    """The lines in sight: as much of this line's function as fits, and then its neighbours."""

    def remoteness(at: int) -> tuple[bool, int]:
        return not _is_same_function(lines[at], lines[here]), abs(at - here)

    shown, rows = list[int](), 0
    for at in sorted(range(len(lines)), key=remoteness):
        rows += 1 + len(lines[at].code) // _COLUMNS_SHOWN
        if shown and rows > _ROWS_SHOWN:
            break
        shown.append(at)
    return range(min(shown), max(shown) + 1)


def _is_same_function(line: SourceLine, other: SourceLine) -> bool:
    return (line.file, line.function) == (other.file, other.function)


def _number(line: SourceLine) -> str:
    """In a notebook, its line within the cell."""
    return line.name.rpartition(" ")[2]


def without_margin(lines: Sequence[SourceLine]) -> list[SourceLine]:
    """Without the indentation that they all share."""
    texts = textwrap.dedent("\n".join(" ".join(line.text.splitlines()) for line in lines))
    return [replace(line, text=text) for line, text in zip(lines, texts.split("\n"), strict=False)]


def numbered(lines: Sequence[SourceLine], marked: int | None = None) -> str:
    """With an arrow at the line whose number is `marked`."""
    width, rows = max(len(_number(line)) for line in lines), []
    for line in lines:
        arrow = "" if marked is None else "> " if line.line == marked else "  "
        text = " ".join(line.code.expandtabs(8).splitlines())
        rows.append(f"{arrow}{_number(line):>{width}}  {text}".rstrip())
    return "\n".join(rows)
