"""JUnit XML: a suite per submission, and a test per task and criterion. Standard library only."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.core.results import Entry
from grader.core.tasks import About
from grader.core.text import number, printable
from grader.lms.exports.checks import bounded, checks, marked_checks, notes_text
from grader.pages.phrases import awaited

_TOTALS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def junit_xml(about: About, entries: Iterable[Entry]) -> str:
    """A grader fault is an `error`; whatever the student got wrong is a `failure`."""
    root = Element("testsuites", name=about.name)
    root.extend([_suite(about, entry) for entry in entries])
    for element in (root, *root):
        tags = Counter(each.tag for each in element.iter())
        element.attrib |= {total: str(tags[tag]) for total, tag in _TOTALS.items()}
    indent(root)
    # XML cannot hold control characters or the last two of the basic plane, even escaped.
    text = printable(tostring(root, "unicode")).translate({0xFFFE: "\ufffd", 0xFFFF: "\ufffd"})
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'


def _suite(about: About, entry: Entry) -> Element:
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
        tag, message = (
            ("error", "The grader failed. This is not the student's fault, and not a zero.")
            if result.status == "error"
            else ("failure", "There was nothing to grade.")
        )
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
