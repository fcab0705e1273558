"""Everything behind one grade, for staff. It holds hidden cases, so it is never for a student."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import replace

from grader.core.results import Entry, HiddenFailure, ManualMark, StaffEvidence
from grader.core.tasks import About
from grader.core.text import number, printable
from grader.pages.phrases import comment_line
from grader.pages.terminal import heading, paragraph, quoted, render_text


def regrade_text(about: About, entry: Entry) -> str:
    staff = entry.result.staff or StaffEvidence()
    blocks = [
        "\n".join(_standing(entry)),
        heading("The result, with everything revealed"),
        render_text(replace(about, reveal="hints"), entry.result),
        *_failures(staff),
        *(f"{heading('A fault of the grader')}\n{quoted(fault)}" for fault in staff.faults),
        *(
            [f"{heading('Mended by staff')}\n{quoted(diff)}"]
            if (diff := entry.marking.diff)
            else []
        ),
        *_sources(staff),
    ]
    return printable("\n\n".join(blocks))


def _standing(entry: Entry) -> Iterator[str]:
    student, result, adjustment = entry.student, entry.result, entry.adjustment
    grade = "none" if entry.score is None else f"{number(entry.score)} / {number(entry.max_score)}"
    if result.score is not None and entry.marking.marks:
        grade += f", with {number(result.score)} / {number(result.max_score)} for code"
    elif result.score is not None and result.score != entry.score:
        grade += f", adjusted from {number(result.score)}"
    facts = [
        ("Student", f"{student.name} ({student.id})" if student.name else student.id),
        ("Group", ", ".join(member.name or member.id for member in student.members)),
        ("Submitted", student.submitted_at),
        ("Status", result.status),
        ("Grade", grade),
        ("Pending", ", ".join(entry.marking.pending)),
        *(("Mark", _mark(*each)) for each in entry.marking.marks.items()),
        *(("Comment", comment_line(each)) for each in entry.marking.comments),
        *(("Decision", reason) for reason in (adjustment.reasons if adjustment else ())),
        ("Comment", adjustment and adjustment.comment),
        *(("Attention", sentence) for sentence in entry.attention),
        *(("Settled", flag.cause) for flag in entry.settled),
        ("Sandbox", result.status == "graded" and (", ".join(result.sandbox) or "none")),
        ("Page", entry.feedback),
    ]
    return (paragraph(fact, f"{name + ':':<11}") for name, fact in facts if fact)


def _mark(question: str, mark: ManualMark) -> str:
    score = "unmarked" if mark.score is None else number(mark.score)
    points = f"{question}: {score} / {number(mark.max_score)}"
    return ". ".join([points, *map(comment_line, mark.comments)])


def _sources(staff: StaffEvidence) -> Iterator[str]:
    for name, source in staff.sources.items():
        origin = " ".join(staff.origins.get(name, name).splitlines())
        title = name if origin == name else f"{name}, handed in as {origin}"
        # Split as Python does, so that the numbers match a traceback's.
        lines = source.replace("\r\n", "\n").replace("\r", "\n").rstrip("\n").split("\n")
        numbered = (f"{position:>4} │ {line}".rstrip() for position, line in enumerate(lines, 1))
        yield "\n".join([heading(f"Graded file: {title}"), *numbered])


def _failures(staff: StaffEvidence) -> Iterator[str]:
    if staff.failures:
        yield (
            f"{heading('Hidden cases that failed')}\n"
            "For each task, the first failure in its first few failed families. Staff only."
        )
    yield from map(_failure, staff.failures)


def _failure(failure: HiddenFailure) -> str:
    lines = [
        f"{failure.task}, family: {failure.family}",
        f"  Case: {json.dumps(failure.case)}",
        paragraph(failure.problem, "  "),
        quoted(failure.error),
        failure.output.strip() and f"  It printed:\n{quoted(failure.output)}",
    ]
    return "\n".join(filter(None, lines))
