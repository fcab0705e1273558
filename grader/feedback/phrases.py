"""What the page and the terminal both say, so that they say it alike."""

from __future__ import annotations

import re

from grader.results import CriterionScore, Finding, Result, SourceLine, TaskResult
from grader.text import number, plural

MOST_NOTES = 20

NO_GRADE = {
    "missing": "Nothing could be graded, so there is no score yet. Tell the course staff.",
    "error": "The grader failed on this submission. That is not your fault, and it is not a zero. "
    "The course staff need to grade it again.",
}

NOT_RUN = {
    "not attempted": "Not attempted: the function is missing, or is still the starter's.",
    "not loaded": "Not loaded: its file could not be run. The note above says why.",
}


def verdict(result: Result) -> str:
    failed = sum(not task.passed for task in result.tasks)
    if not failed:
        return "Every case passed."
    if len(result.tasks) == 1:
        return "The task needs more work."
    return f"{failed} of {len(result.tasks)} tasks need{'s' * (failed == 1)} more work."


def failed_families(criterion: CriterionScore) -> list[str]:
    return [name for name, passed in criterion.families.items() if not passed]


def pruned_nodes(task: TaskResult) -> str:
    if task.pruned_nodes is None:
        return ""
    counts = task.pruned_nodes
    allowed = task.passed and counts.student < counts.reference
    return (
        f"Over {plural(task.cases, 'case')} you pruned {plural(counts.student, 'node')}; "
        f"the reference prunes {counts.reference}."
        + (" Right searches can differ in this, and it costs you nothing." if allowed else "")
    )


def refund(task: TaskResult) -> str:
    if not task.capped:
        return ""
    points = f"{number(task.capped)} point{' was' if task.capped == 1 else 's were'}"
    return f"{points} given back, because this assignment limits what this mistake can cost."


def how_to_run(finding: Finding) -> str:
    helper = re.search(r"^from (\w*game) import", finding.snippet, re.MULTILINE)
    beside = f"your file and the starter's `{helper[1]}.py`" if helper else "your file"
    return f"Save this as `try_it.py` beside {beside}, and run it with Python."


def place(line: SourceLine) -> str:
    return f"{line.file}, line {line.line}" + (f", in {line.function}" if line.function else "")


def folded(traceback: tuple[SourceLine, ...]) -> list[tuple[SourceLine, int]]:
    """Each line with how many times running it occurs, as deep recursion repeats itself."""
    lines: list[tuple[SourceLine, int]] = []
    for line in traceback:
        if lines and lines[-1][0] == line:
            lines[-1] = line, lines[-1][1] + 1
        else:
            lines.append((line, 1))
    return lines
