"""A result as a list of passed and failed checks, in plain text. Standard library only."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from grader.feedback.phrases import NOT_RUN, failed_families
from grader.feedback.terminal import finding_text
from grader.results import Note, Result, TaskResult, for_student
from grader.suite import About
from grader.text import clip, listing, number, printable

MOST_CHARACTERS = 8000


@dataclass(frozen=True)
class Check:
    """One criterion of one task. `summary` is a line, and `details` is empty for a pass."""

    task: str
    criterion: str
    score: float
    max_score: float
    passed: bool
    summary: str
    details: str = ""


def checks(about: About, result: Result) -> Iterator[Check]:
    """Only what the assignment lets a student see."""
    for task in for_student(result, about.reveal).tasks:
        failed = [
            name
            for name, criterion in task.criteria.items()
            if task.state != "run" or not all(criterion.families.values())
        ]
        # A task has one counterexample, which goes with the criterion that it breaks.
        shown_on = task.finding.criterion if task.finding else ""
        if shown_on not in failed:
            shown_on = next(iter(failed), "")
        for name, criterion in task.criteria.items():
            summary = f"{number(criterion.score)} of {number(criterion.max_score)} points"
            parts = []
            if name in failed:
                parts = [NOT_RUN.get(task.state) or _failed_families(about, task, name)]
                if name == shown_on:
                    parts += _explanation(task)
                elif task.finding:
                    parts.append(f"The counterexample is under {task.name}: {shown_on}.")
            passed, details = name not in failed, bounded("\n\n".join(parts))
            yield Check(
                task.name, name, criterion.score, criterion.max_score, passed, summary, details
            )


def notes_text(result: Result) -> str:
    return bounded("\n\n".join(map(_note, result.notes)))


def bounded(text: str) -> str:
    return clip(printable(text), MOST_CHARACTERS)


def _failed_families(about: About, task: TaskResult, criterion: str) -> str:
    if about.reveal == "score":
        return "Some cases failed."
    return f"Failed on these cases: {listing(failed_families(task.criteria[criterion]))}."


def _explanation(task: TaskResult) -> list[str]:
    parts = []
    if task.finding:
        # Half the room, so that a flood of output cannot push the lesson out.
        parts.append(clip(printable(finding_text(task.finding).strip()), MOST_CHARACTERS // 2))
    if task.lesson:
        lesson = task.lesson
        parts.append(f"Our best guess: {lesson.title}\n{lesson.explanation}\nHint: {lesson.hint}")
    return parts


def _note(note: Note) -> str:
    lines = [note.text]
    if note.where:
        lines.append(f"  {note.where.file}, line {note.where.line}: {note.where.text}")
    if note.error:
        lines.append(f"  {note.error}")
    return "\n".join(lines)
