"""Showing where a call was when it broke a limit, and what to try."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from grader.core.case import Frame, Outcome, Run
from grader.core.program import Program
from grader.core.results import Finding, SourceLine
from grader.core.text import printable
from grader.diagnosis.wording import source_line
from grader.sandbox.watch import Stop

_LOOP = re.compile(r"\s*(?:async\s+)?(while|for)\b")
_LONGEST_LOOP = 15

_WAITING = (
    "Nothing in this task needs a pause or a wait. Remove it, or move it under "
    '`if __name__ == "__main__":`.'
)
_GROWING = "Look for a list, set or table that grows and is never emptied."
_LOOP_ADVICE = {
    "while": "What must change for this loop to end? Check that every pass changes it.",
    "for": "Does this loop go through something that it adds to, or that is far too large?",
}
_SLOW = (
    "If it does end, it does too much. Look for a search that is repeated, a large copy at each "
    "step, or states that are visited again."
)


def with_whereabouts(finding: Finding, run: Run, program: Program) -> Finding:
    """For a run that died."""
    frames, stuck = (
        [frame for frame in each if frame[0] in program.origins] for each in (run.frames, run.stuck)
    )
    loop, kind = _loop_around(program, stuck)
    if kind == "for" and run.outcome is Outcome.TIMEOUT and frames[-1:] and frames[-1] not in stuck:
        # It is where a slow search happens to start, and the time goes elsewhere.
        loop, kind = [], ""
    waited = run.error_text in (Stop.ASLEEP.value, Stop.WAITED.value)
    advice = {
        Outcome.MEMORY: (_LOOP_ADVICE.get(kind), _GROWING),
        Outcome.TIMEOUT: (_WAITING,) if waited else (_LOOP_ADVICE.get(kind), _SLOW),
    }.get(run.outcome, ())
    lines = [source_line(program, *frame) for frame in frames[-1:]]
    if kind == "while" and not waited:
        # Any line within it is as innocent as the next.
        lines = [replace(loop[0], text=loop[0].text.strip())]
    return replace(
        finding,
        traceback=tuple(lines),
        loop=tuple(loop),
        limit_advice=tuple(filter(None, advice)),
        output_is_end=bool(run.output),
    )


def _loop_around(program: Program, stuck: Sequence[Frame]) -> tuple[list[SourceLine], str]:
    """The innermost loop that holds all these lines of one function, and its keyword."""
    if not stuck:
        return [], ""
    file, first, function = min(stuck)
    last = max(line for _, line, _ in stuck)
    lines = program.files[file].decode("utf-8", "replace").expandtabs(4).split("\n")
    depth = None
    for start in range(min(first, len(lines)) - 1, -1, -1):
        if not _is_code(text := lines[start]) or (depth is not None and _indent(text) >= depth):
            continue
        if re.match(r"\s*(def|class)\b", text):
            break
        depth, end = _indent(text), _end_of(lines, start)
        if (header := _LOOP.match(text)) and end >= last:
            shown = range(start, min(end, start + _LONGEST_LOOP))
            where = source_line(program, file, first, function)
            return [
                replace(where, line=at + 1, text=printable(lines[at][depth:].rstrip()[:200]))
                for at in shown
                if lines[at][:depth].isspace() or not depth
            ], header[1]
    return [], ""


def _end_of(lines: Sequence[str], start: int) -> int:
    """The number of the last line in the block that starts at this index."""
    end = start + 1
    for at in range(start + 1, len(lines)):
        if _is_code(lines[at]):
            if _indent(lines[at]) <= _indent(lines[start]):
                break
            end = at + 1
    return end


def _is_code(line: str) -> bool:
    """A bracket that closes a long condition says nothing about the block that it is in."""
    return bool(line.strip()) and not line.lstrip().startswith(("#", ")", "]"))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
