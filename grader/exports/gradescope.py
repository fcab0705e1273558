"""Gradescope's results.json. Standard library only."""

from __future__ import annotations

from typing import Any

from grader.exports.checks import bounded, checks, notes_text
from grader.results import Entry, Result
from grader.suite import About

# Anything else would let a student's output be read as HTML or Markdown.
_FORMATS = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}
_FAULT = (
    "The grader failed, so this submission has no score yet. This is not your fault and not a "
    "zero. Submit again, and tell the course staff if it happens again."
)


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
    tests = []

    def add(name: str, passed: bool, output: str, score: float, max_score: float) -> None:
        test = {
            "name": prefix + name,
            "name_format": "text",
            "status": "passed" if passed else "failed",
            "output": output,
            "output_format": "text",
            "visibility": visibility,
        }
        tests.append(test | ({"score": score, "max_score": max_score} if scored else {}))

    for check in checks(about, result):
        name = f"{check.task}: {check.criterion}"
        add(name, check.passed, check.details, check.score, check.max_score)
    for task in result.tasks:
        if scored and task.capped:
            why = "The assignment limits what this one mistake can cost."
            add(f"{task.name}: points given back", True, why, task.capped, 0)
    return tests


def gradescope_results(about: About, result: Result) -> dict[str, Any]:
    """After a grader fault there is neither a score nor a test, so that nothing reads as zero."""
    common = _FORMATS | {"stdout_visibility": "hidden"}
    if result.status == "error":
        return common | {"output": _FAULT, "extra_data": {"fault": bounded(result.reason)}}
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
    else:
        results.pop("tests", None)
    if entry.adjustment:
        lines = (*entry.adjustment.reasons, entry.adjustment.comment)
        own = "" if entry.result.status == "error" and "score" in results else results["output"]
        results["output"] = bounded("\n\n".join(filter(None, (*lines, own))))
    return results
