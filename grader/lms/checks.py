"""A result as passed and failed checks, in plain text or as JUnit XML. Archives carry this."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.core.results import (
    Entry,
    Fault,
    MatchScore,
    Note,
    Picture,
    Result,
    TaskResult,
    for_student,
)
from grader.core.tasks import About
from grader.core.text import clip, listing, number, printable
from grader.pages.phrases import NOT_RUN, awaited, comment_line, failed_families, match_summary
from grader.pages.terminal import finding_text, quoted
from grader.pages.walk import numbered

_MOST_CHARACTERS = 8000

_JUNIT_TOTALS = {
    "tests": "testcase",
    "failures": "failure",
    "errors": "error",
    "skipped": "skipped",
}


@dataclass(frozen=True)
class Check:
    """One criterion of one task. `summary` is a line, and `details` is empty for a pass.
    `details` holds each of `pictures` as text."""

    task: str
    criterion: str
    score: float
    max_score: float
    passed: bool
    summary: str
    details: str = ""
    pictures: tuple[Picture, ...] = ()


def checks(about: About, result: Result) -> Iterator[Check]:
    """A check for each criterion, with only what the assignment lets a student see."""
    for task in for_student(result, about.reveal).tasks:
        failed = [
            name
            for name, criterion in task.criteria.items()
            if task.state != "run" or not all(criterion.families.values())
        ]
        # Each counterexample goes with the criterion that it breaks.
        shown: dict[str, list[Fault]] = {}
        for fault in task.faults:
            name = fault.finding.criterion
            shown.setdefault(failed[0] if failed and name not in failed else name, []).append(fault)
        for name, criterion in task.criteria.items():
            summary = f"{number(criterion.score)} of {number(criterion.max_score)} points"
            parts, own = [], shown.get(name, [])
            if isinstance(criterion, MatchScore):
                parts = [match_summary(criterion)]
            elif name in failed:
                parts = [NOT_RUN.get(task.state) or _failed_families(about, task, name)]
            parts += _explanations(own)
            if name in failed and shown and not own:
                parts.append(f"The counterexample is under {task.name}: {next(iter(shown))}.")
            passed, details = name not in failed, bounded("\n\n".join(parts))
            points = criterion.score, criterion.max_score
            pictures = tuple(each.finding.picture for each in own if each.finding.picture)
            yield Check(task.name, name, *points, passed, summary, details, pictures)


def marked_checks(entry: Entry) -> Iterator[Check]:
    """A check for each question that staff have marked."""
    for question, mark in entry.marking.marks.items():
        if mark.score is not None:
            task, _, criterion = question.partition(".")
            summary = f"{number(mark.score)} of {number(mark.max_score)} points"
            details = bounded("\n".join(map(comment_line, mark.comments)))
            full = mark.score == mark.max_score
            yield Check(task, criterion, mark.score, mark.max_score, full, summary, details)


def notes_text(result: Result) -> str:
    return bounded("\n\n".join(map(_note, result.notes)))


def bounded(text: str) -> str:
    return clip(printable(text), _MOST_CHARACTERS)


def _failed_families(about: About, task: TaskResult, criterion: str) -> str:
    if about.reveal == "score":
        return "Some cases failed."
    return f"Failed on these cases: {listing(failed_families(task.criteria[criterion]))}."


def _explanations(faults: Sequence[Fault]) -> Iterator[str]:
    # Part of the room is kept back, so that a flood of output cannot push a lesson out.
    room = _MOST_CHARACTERS // (len(faults) + 1)
    for position, fault in enumerate(faults):
        if position:
            yield "Another problem in this task:"
        yield clip(printable(finding_text(fault.finding).strip()), room)
        if lesson := fault.lesson:
            yield f"Our best guess: {lesson.title}\n{lesson.explanation}\nHint: {lesson.hint}"


def _note(note: Note) -> str:
    lines = [note.text]
    if note.where and note.neighbours:
        lines.append(quoted(numbered(note.neighbours, marked=note.where.line)))
    elif note.where:
        lines.append(f"  {note.where.file}, line {note.where.line}: {note.where.text}")
    if note.error:
        lines.append(f"  {note.error}")
    return "\n".join(lines)


def junit_xml(about: About, entries: Iterable[Entry]) -> str:
    """A suite per submission, and a test per check. A grader fault is an `error`, and whatever
    the student got wrong is a `failure`."""
    root = Element("testsuites", name=about.name)
    root.extend([_junit_suite(about, entry) for entry in entries])
    for element in (root, *root):
        tags = Counter(each.tag for each in element.iter())
        element.attrib |= {total: str(tags[tag]) for total, tag in _JUNIT_TOTALS.items()}
    indent(root)
    # XML cannot hold control characters, U+FFFE or U+FFFF, even escaped.
    text = printable(tostring(root, "unicode")).translate({0xFFFE: "\ufffd", 0xFFFF: "\ufffd"})
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def _junit_suite(about: About, entry: Entry) -> Element:
    student, result = entry.student, entry.result
    suite = Element("testsuite", name=student.id)
    properties = SubElement(suite, "properties")
    for name, value in (
        ("name", student.name),
        ("status", result.status),
        ("score", "" if entry.score is None else number(entry.score)),
        ("max_score", number(entry.max_score)),
        ("pending", " ".join(entry.marking.pending)),
    ):
        if value:
            SubElement(properties, "property", name=name, value=value)
    if result.status != "graded":
        tag, message = "failure", "There was nothing to grade."
        if result.status == "error":
            tag = "error"
            message = "The grader failed. This is not the student's fault, and not a zero."
        case = SubElement(suite, "testcase", classname=student.id, name="submission")
        SubElement(case, tag, message=message).text = bounded(f"{message}\n\n{result.reason}")
    notes = notes_text(result)
    for check in (*checks(about, result), *marked_checks(entry)):
        case = SubElement(
            suite,
            "testcase",
            classname=f"{student.id}.{check.task}",
            name=f"{check.task}: {check.criterion}",
        )
        if not check.passed:
            # GitLab shows the text and ignores the message.
            text = "\n\n".join(filter(None, (check.summary, notes, check.details)))
            SubElement(case, "failure", message=check.summary).text = text
            notes = ""
    for question in entry.marking.pending:
        task, _, criterion = question.partition(".")
        name = f"{task}: {criterion}" if criterion else awaited(question)
        names = {"classname": f"{student.id}.{task}", "name": name}
        SubElement(SubElement(suite, "testcase", names), "skipped", message="Not marked yet.")
    return suite
