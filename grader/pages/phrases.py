"""What the page and the terminal both say, so that they say it alike."""

from __future__ import annotations

import re
import sys
import textwrap

from grader.core.results import (
    Comment,
    CriterionScore,
    Entry,
    Finding,
    Result,
    SourceLine,
    TaskResult,
)
from grader.core.text import listing, number, plural

MOST_NOTES = 20
_OPEN_LINES, _OPEN_CHARACTERS = 8, 600

_AWAITED = {
    "score": "the final score",
    "adjust": "the adjustment",
    "rubric": "the rubric for the whole work",
    "file": "the replacement file",
    "submitted": "the time of handing in",
    "doubt": "the points that are in doubt",
}

NO_GRADE = {
    "missing": "Nothing could be graded, so there is no score yet. Tell the course staff.",
    "error": "The grader failed on this submission. That is not your fault, and it is not a zero. "
    "The course staff need to grade it again.",
}

NOT_RUN = {
    "not attempted": "Not attempted: the function is missing, or is still the starter's.",
    "not loaded": "Not loaded: its definition could not be run. A note about your files says why.",
}


def verdict(result: Result) -> str:
    failed = sum(not task.passed for task in result.tasks)
    if not failed:
        return "Every case passed."
    if len(result.tasks) == 1:
        return "The task needs more work."
    return f"{failed} of {len(result.tasks)} tasks need{'s' * (failed == 1)} more work."


def unmarked(entry: Entry) -> str:
    pending = entry.marking.pending
    return f"Not marked yet: {listing([awaited(each) for each in pending])}." if pending else ""


def awaited(name: str, quote: str = "") -> str:
    """One of the things that a grade waits for. `quote` goes round a question's name."""
    return _AWAITED.get(name, f"{quote}{name}{quote}")


def signed(points: float) -> str:
    return f"{'+' if points > 0 else ''}{number(round(points, 6))}"


def comment_line(comment: Comment) -> str:
    upload = f", in {comment.upload}" if comment.upload else ""
    where = f"{place(comment.where)}{upload}: " if comment.where else ""
    return f"{where}{comment.text}" + (f" ({signed(comment.points)})" if comment.points else "")


def failed_families(criterion: CriterionScore) -> list[str]:
    return [name for name, passed in criterion.families.items() if not passed]


def failed_first(result: Result) -> list[TaskResult]:
    """Those with something to explain, those that never ran, and those that passed."""
    return sorted(result.tasks, key=lambda task: (task.passed, task.state != "run"))


def own_share(task: TaskResult, criterion: str) -> str:
    """Where a criterion is judged by the share of its cases that are won."""
    if (halves := task.metrics.get(f"{criterion}_half_points")) is None:
        return ""
    # Rounded down, so that a share just short of a bar does not seem to reach it.
    percent = number(1000 * halves.student // halves.reference / 10)
    won = f"{number(halves.student / 2)} of {halves.reference // 2}"
    return f"Your share is {percent}%: {won}, with a tie as half."


def effort(task: TaskResult) -> str:
    """The search's work beside what is needed, over all cases."""
    if counts := task.pruned_nodes:
        worse = counts.student < counts.reference
        said = (
            f"Over {plural(task.cases, 'case')} you pruned {plural(counts.student, 'node')}; "
            f"the reference prunes {counts.reference}."
        )
        if worse and any(criterion != "pruning" for criterion, _ in task.losses):
            said += " Where an answer was wrong, its pruning may not be counted."
    elif counts := task.metrics.get("states_expanded"):
        worse = counts.student > counts.reference
        said = (
            f"On the graphs where your answer was valid, you made "
            f"{plural(counts.student, 'expansion')}; proving the best answer takes at least "
            f"{counts.reference}."
        )
    else:
        return ""
    allowed = " Right searches can differ in this, and it costs you nothing."
    return said + allowed * (task.passed and worse)


def refund(task: TaskResult) -> str:
    if not task.capped:
        return ""
    points = f"{number(task.capped)} point{' was' if task.capped == 1 else 's were'}"
    return f"{points} given back, because this assignment limits what this mistake can cost."


def how_to_run(finding: Finding) -> str:
    modules = re.findall(r"(?m)^from (\w+) import", finding.snippet)[1:]
    helpers = [f"`{name}.py`" for name in modules if name not in sys.stdlib_module_names]
    beside = f"your file and the starter's {listing(helpers)}" if helpers else "your file"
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


def loop_title(loop: tuple[SourceLine, ...]) -> str:
    return f"The loop that was running, at {place(loop[0])}"


def loop_code(loop: tuple[SourceLine, ...]) -> str:
    """With its lines' numbers, and its own indentation."""
    texts = textwrap.dedent("\n".join(" ".join(line.text.splitlines()) for line in loop))
    width = len(str(loop[-1].line))
    numbered = zip(loop, texts.split("\n"), strict=True)
    return "\n".join(f"{line.line:>{width}}  {text}".rstrip() for line, text in numbered)


def output_title(finding: Finding) -> str:
    return (
        "The end of what your code printed" if finding.output_is_end else "What your code printed"
    )


def excerpt(text: str, *, from_end: bool = False) -> str:
    """As much of a text as is shown before the rest is unfolded."""
    lines = text.rstrip().split("\n")
    if from_end:
        return "\n".join(lines[-_OPEN_LINES:])[-_OPEN_CHARACTERS:]
    return "\n".join(lines[:_OPEN_LINES])[:_OPEN_CHARACTERS]
