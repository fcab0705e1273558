"""A result as plain text, for terminals and for platforms that show no HTML."""

from __future__ import annotations

from grader.results import Finding, Result, for_student
from grader.suite import About
from grader.text import number


def finding_text(finding: Finding) -> str:
    return "\n".join([finding.problem, *finding.evidence, finding.snippet])


def render_text(about: About, result: Result) -> str:
    result = for_student(result, about.reveal)
    lines = [f"{about.title}: {result.score} / {number(result.max_score)} {result.reason}"]
    lines += [note.text for note in result.notes]
    for task in result.tasks:
        lines.append(f"{task.name}: {number(task.score)} / {number(task.max_score)}")
        if task.finding:
            lines.append(finding_text(task.finding))
    return "\n".join(lines)
