"""A result as plain text, for terminals and for platforms that show no HTML.

It holds no escape codes. What a student's code wrote stands behind a gutter, so that no line of it
can pass for the grader's, or for a command to a CI system.
"""

from __future__ import annotations

import sys
import textwrap
import unicodedata
from collections.abc import Iterator
from typing import TextIO

from grader.core.results import Finding, Lesson, Note, Result, SourceLine, TaskResult, for_student
from grader.core.tasks import About, Reveal
from grader.core.text import number, plural, printable
from grader.figures.pictures import picture_text
from grader.pages import phrases

_WIDTH = 88
_OUTPUT_LINES = 12
# What drawings use keeps its width, so that their columns stay in line.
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
    result = for_student(result, about.reveal)
    if result.score is None:
        reason = [paragraph(f"Reason: {result.reason}")] if result.reason else []
        explained = paragraph(phrases.NO_GRADE[result.status])
        return printable("\n\n".join([f"{about.title}: no score", explained, *reason]))
    total = f"{about.title}: {number(result.score)} / {number(result.max_score)}"
    blocks = [total, *map(_note, result.notes[: phrases.MOST_NOTES])]
    if more := len(result.notes[phrases.MOST_NOTES :]):
        blocks.append(f"And {plural(more, 'more note')}.")
    blocks += [_task(task, about.reveal) for task in phrases.failed_first(result)]
    # Again at the end, where a terminal leaves the eye.
    blocks.append(f"{'═' * _WIDTH}\n{total}. {phrases.verdict(result)}")
    return printable("\n\n".join(blocks))


def finding_text(finding: Finding, lesson: Lesson | None = None) -> str:
    """The problem, the evidence, the hint if one is given, and the snippet."""
    return printable("\n\n".join(filter(None, _finding(finding, lesson))))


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


def _task(task: TaskResult, reveal: Reveal) -> str:
    lines = [heading(f"{task.name}: {number(task.score)} / {number(task.max_score)}")]
    if task.state != "run":
        return "\n".join([*lines, phrases.NOT_RUN[task.state]])
    width = max(map(len, task.criteria), default=0)
    for name, criterion in task.criteria.items():
        failed = phrases.failed_families(criterion)
        verdict = "FAILED" if failed else "passed"
        if failed and reveal != "score":
            every = len(failed) == len(criterion.families) > 1
            verdict += f" on all {len(failed)} families" if every else f" on {', '.join(failed)}"
        verdict = ". ".join(filter(None, (verdict, phrases.own_share(task, name))))
        points = f"{number(criterion.score):>5} / {number(criterion.max_score):<4}"
        lines.append(paragraph(verdict, f"  {name:<{width}} {points} "))
    remarks = filter(None, (phrases.effort(task), phrases.refund(task)))
    lines += [paragraph(remark, "  ") for remark in remarks]
    for count, fault in enumerate(task.faults):
        lines += ["", "Another problem in this task:"] if count else []
        lines += ["", finding_text(fault.finding, fault.lesson)]
    return "\n".join(lines)


def _finding(finding: Finding, lesson: Lesson | None) -> Iterator[str]:
    evidence = [paragraph(sentence, "  - ") for sentence in finding.evidence]
    yield "\n".join([paragraph(finding.problem, "Problem: "), *evidence])
    frames = [_source(*each) for each in phrases.folded(finding.traceback)]
    yield "\n".join(filter(None, [*frames, quoted(finding.error, _OUTPUT_LINES)]))
    if finding.loop:
        title = " ".join(phrases.loop_title(finding.loop).split())
        yield f"  {title}:\n{quoted(phrases.loop_code(finding.loop))}"
    if finding.picture:
        yield textwrap.indent(picture_text(finding.picture), "  ")
    if finding.output.strip():
        printed = quoted(finding.output, _OUTPUT_LINES, from_end=finding.output_is_end)
        yield f"{phrases.output_title(finding)}:\n{printed}"
    if advice := [paragraph(sentence, "  - ") for sentence in finding.limit_advice]:
        yield "\n".join(["What to try:", *advice])
    if lesson:
        guess = f"Our best guess, from how your code behaves: {lesson.title}. {lesson.explanation}"
        yield f"{paragraph(guess, 'Hint: ')}\n{paragraph(lesson.hint, '      ')}"
    if finding.snippet:
        # Not indented, so that it can be pasted.
        yield f"{paragraph(phrases.how_to_run(finding))}\n\n{finding.snippet}"


def _note(note: Note) -> str:
    lines = [paragraph(note.text, "Note: "), _source(note.where) if note.where else ""]
    return "\n".join(filter(None, [*lines, quoted(note.error, _OUTPUT_LINES)]))


def _source(line: SourceLine, times: int = 1) -> str:
    place = " ".join(phrases.place(line).split()) + (f" ({times} times)" if times > 1 else "")
    return "\n".join(filter(None, [f"  At {place}:", quoted(line.text)]))
