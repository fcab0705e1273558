"""A result as plain text, for terminals and for platforms that show no HTML.

It holds no escape codes. What a student's code wrote stands behind a gutter, so that no line of it
can pass for the grader's, or for a command to a CI system.
"""

from __future__ import annotations

import sys
import textwrap
import unicodedata
from collections.abc import Iterable
from typing import TextIO

from grader.core.results import Finding, Lesson, Result
from grader.core.tasks import About
from grader.core.text import number, plural, printable
from grader.figures.pictures import picture_text
from grader.pages.phrases import NO_GRADE
from grader.pages.view import (
    Code,
    CriterionView,
    FindingView,
    NoteView,
    TaskView,
    finding_view,
    result_view,
)
from grader.pages.walk import WalkView

_WIDTH = 88
_OUTPUT_LINES, _CALLS_SHOWN = 12, 2
# ASCII stand-ins. A character that drawings use gets one as wide, to keep their columns in line.
_PLAIN = dict(zip("─│├└┌┐┘┬┴┼┤═·–—−×’“”●○", '-||`+++++++=.---x\'""*o', strict=True)) | {
    "α": "alpha",
    "β": "beta",
    "∞": "inf",
    "…": "...",
    "≤": "<=",
    "≥": ">=",
    "≈": "~",
    "→": "->",
    "←": "<-",
}


def render_text(about: About, result: Result) -> str:
    if result.score is None:
        reason = [paragraph(f"Reason: {result.reason}")] if result.reason else []
        explained = paragraph(NO_GRADE[result.status])
        return printable("\n\n".join([f"{about.title}: no score", explained, *reason]))
    total = f"{about.title}: {number(result.score)} / {number(result.max_score)}"
    view = result_view(result, about.reveal)
    blocks = [total, *map(_note, view.notes)]
    if view.more_notes:
        blocks.append(f"And {plural(view.more_notes, 'more note')}.")
    blocks += map(_task, view.tasks)
    # Again at the end, where a terminal leaves the eye.
    blocks.append(f"{'═' * _WIDTH}\n{total}. {view.verdict}")
    blocks += map(_note, view.last_notes)
    return printable("\n\n".join(blocks))


def finding_text(finding: Finding, lesson: Lesson | None = None) -> str:
    """The problem, the evidence, the hint if one is given, and the snippet."""
    return printable(_finding(finding_view(finding, lesson)))


def print_text(text: str, stream: TextIO | None = None) -> None:
    """Print, spelling out in ASCII whatever the console cannot show."""
    stream = stream or sys.stdout
    print(in_encoding(text, getattr(stream, "encoding", None) or "utf-8"), file=stream)


def in_encoding(text: str, encoding: str) -> str:
    def fits(part: str) -> bool:
        return part.encode(encoding, "ignore").decode(encoding) == part

    def spelled(character: str) -> str:
        bare = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
        return _PLAIN.get(character) or bare or ascii(character)[1:-1]

    return text.translate({ord(each): spelled(each) for each in set(text) if not fits(each)})


def paragraph(text: str, lead: str = "") -> str:
    """Wrapped, with later lines indented so that none begins with a student's words."""
    return textwrap.fill(
        printable(text),
        _WIDTH,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_long_words=False,
        break_on_hyphens=False,
    )


def quoted(text: str, most_lines: int | None = None, *, from_end: bool = False) -> str:
    lines = [f"  │ {line}".rstrip() for line in printable(text).rstrip().splitlines()]
    if most_lines is None or (left_out := len(lines) - most_lines) <= 0:
        return "\n".join(lines)
    if from_end:
        return "\n".join([f"  … after {plural(left_out, 'more line')}", *lines[left_out:]])
    return "\n".join([*lines[:most_lines], f"  … and {plural(left_out, 'more line')}"])


def heading(title: str) -> str:
    return f"── {title} ".ljust(_WIDTH, "─")


def _task(task: TaskView) -> str:
    lines = [heading(f"{task.name}: {task.score} / {task.max_score}")]
    if task.not_run:
        return "\n".join([*lines, task.not_run])
    width = max((len(criterion.name) for criterion in task.criteria), default=0)
    for criterion in task.criteria:
        lead = f"  {criterion.name:<{width}} {criterion.score:>5} / {criterion.max_score:<4} "
        lines.append(paragraph(_outcome(criterion), lead))
    lines += [paragraph(remark, "  ") for remark in (task.effort, task.refund) if remark]
    for position, finding in enumerate(task.findings):
        if position > 0:
            lines += ["", "Another problem in this task:"]
        lines += ["", _finding(finding)]
    return "\n".join(lines)


def _outcome(criterion: CriterionView) -> str:
    outcome, failed = "passed" if criterion.passed else "FAILED", criterion.failed_families
    if len(failed) == criterion.families > 1:
        outcome += f" on all {len(failed)} families"
    elif failed:
        outcome += f" on {', '.join(failed)}"
    return f"{outcome}. {criterion.share}" if criterion.share else outcome


def _finding(finding: FindingView) -> str:
    blocks = [
        _lines(paragraph(finding.problem, "Problem: "), *_bullets(finding.evidence)),
        _lines(*(_code(call, "At ") for call in finding.calls), _error(finding.error)),
    ]
    if finding.walk and finding.walk.opening.wrong:
        blocks.append(_first_wrong_step(finding.walk, with_lines=not finding.calls))
    if finding.loop:
        blocks.append(_code(finding.loop))
    if finding.picture:
        blocks.append(textwrap.indent(picture_text(finding.picture), "  "))
    if finding.output:
        printed = quoted(finding.output, _OUTPUT_LINES, from_end=finding.output_is_end)
        blocks.append(_lines(f"{finding.output_title}:", printed))
    if finding.advice:
        blocks.append(_lines("What to try:", *_bullets(finding.advice)))
    if lesson := finding.lesson:
        guess = f"Our best guess, from how your code behaves: {lesson.title}. {lesson.explanation}"
        blocks.append(f"{paragraph(guess, 'Hint: ')}\n{paragraph(lesson.hint, '      ')}")
    if finding.snippet:
        # Not indented, so that it can be pasted.
        blocks += [paragraph(finding.how_to_run), finding.snippet]
    return "\n\n".join(block for block in blocks if block)


def _first_wrong_step(walk: WalkView, *, with_lines: bool) -> str:
    """A traceback has shown the lines already."""
    step, parts = walk.opening, []
    if with_lines:
        parts += [
            paragraph(step.text, "Where: "),
            _code(Code(step.calls[0].place, walk.excerpt), "At "),
        ]
    for call in step.calls[:_CALLS_SHOWN]:
        if held := _packed([f"{name} = {value}" for name, value in call.variables.items()]):
            parts.append(_code(Code(call.place, held), "Your variables at "))
    return _lines(*parts)


def _packed(items: Iterable[str]) -> str:
    """As many on each line as fit."""
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + len(item) < _WIDTH - 8:
            lines[-1] += f"   {item}"
        else:
            lines.append(item)
    return "\n".join(lines)


def _note(note: NoteView) -> str:
    where = _code(note.where, "At ") if note.where else ""
    return _lines(paragraph(note.text, "Note: "), where, _error(note.error))


def _code(code: Code, lead: str = "") -> str:
    # The title has a file's name in it, which could hold a line break.
    return _lines(f"  {lead}{' '.join(code.title.split())}:", quoted(code.text))


def _error(error: str) -> str:
    return quoted(error, _OUTPUT_LINES)


def _bullets(sentences: Iterable[str]) -> list[str]:
    return [paragraph(sentence, "  - ") for sentence in sentences]


def _lines(*parts: str) -> str:
    return "\n".join(part for part in parts if part)
