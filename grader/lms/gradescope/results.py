"""Gradescope's results.json, for the autograder and for `grader export`. Archives carry this."""

from __future__ import annotations

import textwrap
from html import escape
from typing import Any

from grader.core.results import Entry, Result
from grader.core.tasks import About
from grader.core.text import printable
from grader.figures.pictures import picture_images, picture_text
from grader.lms.checks import Check, bounded, checks, marked_checks, notes_text
from grader.pages.phrases import comment_line, unmarked

# Without these, a student's output would be read as HTML. A test with a picture is HTML, escaped.
_FORMATS = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}
_FAULT = (
    "The grader failed, so this submission has no score yet. This is not your fault and not a "
    "zero. Submit again, and tell the course staff if it happens again."
)
_UNSCORED = "This has no score yet. A total of 0 here is not your grade."
# Gradescope states no limit on size, so this is about the size of a feedback page.
_FIGURE_CHARACTERS = 200_000


def gradescope_tests(
    about: About,
    result: Result,
    *,
    visibility: str = "visible",
    scored: bool = True,
    prefix: str = "",
) -> list[dict[str, Any]]:
    """A test per task and criterion, whose scores add up to the result's; none unless graded.
    `prefix` goes before each name as it is."""
    why = "The assignment limits what this one mistake can cost."
    refunds = [
        Check(task.name, "points given back", task.capped, 0, True, "", why)
        for task in result.tasks
        if scored and task.capped
    ]
    return [_test(each, visibility, scored, prefix) for each in (*checks(about, result), *refunds)]


def _test(
    check: Check, visibility: str = "visible", scored: bool = True, prefix: str = ""
) -> dict[str, Any]:
    test = {
        "name": f"{prefix}{check.task}: {check.criterion}",
        "name_format": "text",
        "status": "passed" if check.passed else "failed",
        "output": check.details,
        "output_format": "text",
        "visibility": visibility,
    }
    if html := _illustrated(check):
        test |= {"output": html, "output_format": "html"}
    return test | ({"score": check.score, "max_score": check.max_score} if scored else {})


def _illustrated(check: Check) -> str:
    """Each picture goes above its text, which stays in case Gradescope's sanitiser drops the
    image. The sanitiser is known to keep a PNG, and may not keep an SVG."""
    html, rest = "", check.details
    for picture in check.pictures:
        figure = picture_images(picture)
        images = "".join(
            f'<p><b>{escape(each.label)}</b><br><img src="{each.png_url or each.svg_url}" '
            'alt="A drawing of the case; it is also given as text" style="max-width:100%"></p>'
            for each in figure.drawings
        )
        if images and len(images) <= _FIGURE_CHARACTERS:
            as_text = printable(textwrap.indent(picture_text(picture), "  "))
            before, as_text, after = rest.partition(as_text)
            html += f"{_verbatim(before)}{images}<p>{escape(figure.legend)}</p>"
            rest = as_text + after
    return html + _verbatim(rest) if html else ""


def _verbatim(text: str) -> str:
    if not text.strip():
        return ""
    return f'<pre style="white-space:pre-wrap">{escape(text.rstrip())}</pre>'


def _no_score() -> dict[str, Any]:
    """The specification needs a score or a test, and lets a test go without a score."""
    check = Check("grading", "not finished", 0, 0, False, "", _UNSCORED)
    return {"tests": [_test(check, scored=False)]}


def gradescope_results(about: About, result: Result) -> dict[str, Any]:
    """After a grader fault nothing has a score, so that nothing is given as zero."""
    common = _FORMATS | {"stdout_visibility": "hidden"}
    if result.status == "error":
        fault = {"output": _FAULT, "extra_data": {"fault": bounded(result.reason)}}
        return common | fault | _no_score()
    if result.status == "missing":
        output = bounded(f"There was nothing to grade. {result.reason}".strip())
        return common | {"score": 0, "output": output, "tests": []}
    tests = gradescope_tests(about, result)
    return common | {"score": result.score, "output": notes_text(result), "tests": tests}


def entry_results(about: About, entry: Entry) -> dict[str, Any]:
    """For a class graded here: the score is the one after the instructor's decisions."""
    results = gradescope_results(about, entry.result)
    results.pop("score", None)
    if entry.score is not None:
        results["score"] = entry.score
        own_tests = results["tests"] if entry.result.status == "graded" else []
        results["tests"] = [*own_tests, *map(_test, marked_checks(entry))]
    else:
        results |= _no_score()
    lines = [unmarked(entry), *map(comment_line, entry.marking.comments), entry.marking.diff]
    if entry.adjustment:
        lines += [*entry.adjustment.reasons, entry.adjustment.comment]
    if any(lines):
        # Once staff have given a score, the message about a grader fault is untrue.
        if entry.result.status != "error" or entry.score is None:
            lines.append(results["output"])
        results["output"] = bounded("\n\n".join(filter(None, lines)))
    return results
