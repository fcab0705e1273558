"""What staff need for a regrade request. It holds hidden cases."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from grader.core.faults import logged_in
from grader.core.program import Program
from grader.core.results import HiddenFailure, StaffEvidence
from grader.core.verdicts import CONSTANT
from grader.diagnosis import wording
from grader.grading.attempts import Attempt

_HIDDEN_FAILURES_PER_TASK = 5


def staff_evidence(
    program: Program, attempts: Sequence[Attempt], faults: list[str]
) -> StaffEvidence:
    sources = {
        name: program.files[name].decode("utf-8", "replace")
        for name in program.origins
        if name.endswith(".py")
    }
    failures: list[HiddenFailure] = []
    for attempt in attempts:
        if attempt.failed_a_case:
            with logged_in(faults):
                failures += islice(_hidden_failures(attempt), _HIDDEN_FAILURES_PER_TASK)
    return StaffEvidence(sources, dict(program.origins), tuple(failures), tuple(faults))


def _hidden_failures(attempt: Attempt) -> Iterator[HiddenFailure]:
    """The first failing case of each family."""
    part, families = attempt.part, set()
    for case, run, verdict in zip(part.cases, attempt.runs, attempt.verdicts, strict=True):
        criterion = next((name for name, mark in verdict.marks.items() if not mark.passed), None)
        if criterion is None or case.family in families:
            continue
        families.add(case.family)
        if verdict.marks[criterion] == CONSTANT:
            finding = wording.SAME_ANSWER
        elif run.returned:
            finding = part.judge.finding(case, run, criterion)
        else:
            finding = wording.unfinished(part.judge, case, run)
        described = part.judge.describe(case)
        # A test's own message is all that says why it failed.
        message = " ".join(finding.evidence) if part.judge.convention.runs_course_code else ""
        error = run.error_line or message.replace("`", "")
        yield HiddenFailure(
            part.task.name, case.family, described, finding.problem, error, run.output
        )
