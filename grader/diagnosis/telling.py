"""Turning an example into words, a picture, a lesson and a snippet."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from grader.core.case import Case, Run
from grader.core.faults import logged_in
from grader.core.program import Program
from grader.core.results import Fault, Finding
from grader.core.verdicts import CONSTANT, Lesson
from grader.diagnosis import slips, wording
from grader.diagnosis.overruns import with_whereabouts
from grader.diagnosis.shrinking import Failure
from grader.diagnosis.snippets import snippet
from grader.grading.attempts import Attempt
from grader.sandbox.messages import Loaded


class Example(NamedTuple):
    """
    names            the mistakes that it shows, of which several look alike
    is_masked        see `Witness`
    earlier          the calls that must come first for it to fail
    is_within_limit  it is slow, but only hidden cases break the time limit
    """

    failure: Failure
    names: Sequence[str] = ()
    is_masked: bool = False
    earlier: Mapping[Case, Run] = {}
    is_within_limit: bool = False


def tell(attempt: Attempt, program: Program, example: Example, faults: list[str]) -> Fault:
    name, lesson = _named(attempt, example)
    described = attempt.part.judge.describe(example.failure.case)
    return Fault(name, lesson, described, _finding(attempt, program, example, faults))


def _named(attempt: Attempt, example: Example) -> tuple[str | None, Lesson | None]:
    judge, (case, run, _, mark) = attempt.part.judge, example.failure
    if example.earlier:
        return slips.leak_in([*example.earlier.values(), run])
    slip = slips.slip_in(run, is_misshapen=mark.reason == "form")
    # A function with no `return` gives None as some models do, but for its own reason.
    is_plain = run.returned and not run.output
    if slip and (is_plain or not example.names):
        return slip
    names = [
        name for name in example.names if name not in judge.ruled_out(case, run)
    ] or example.names
    lessons = [judge.lessons[name] for name in names if name in judge.lessons]
    return names[0] if len(names) == 1 else None, wording.lesson(lessons)


def _finding(attempt: Attempt, program: Program, example: Example, faults: list[str]) -> Finding:
    judge, loaded = attempt.part.judge, attempt.loaded or Loaded()
    case, run, criterion, _ = example.failure
    if example.is_within_limit:
        finding = wording.only_hidden_cases_are_too_slow(judge, case)
    elif run.returned:
        finding = judge.finding(case, run, criterion)
    else:
        finding = wording.unfinished(judge, case, run, loaded.problems)
    script, picture = "", None
    with logged_in(faults):
        script = snippet(judge, example.failure, list(example.earlier), program, loaded)
    with logged_in(faults):
        picture = judge.picture(case, run)
    frames = (frame for frame in run.frames if frame[0] in program.origins)
    finding = replace(
        finding,
        snippet="" if example.is_within_limit else script,
        picture=None if example.is_within_limit else picture,
        evidence=(*finding.evidence, *_remarks(attempt, example)),
        criterion=criterion,
        traceback=tuple(wording.source_line(program, *frame) for frame in frames),
        error=run.error_line,
        output=run.output,
    )
    return with_whereabouts(finding, run, program) if run.died else finding


def _remarks(attempt: Attempt, example: Example) -> Iterator[str]:
    if example.is_masked:
        yield "Both of your mistakes act on this case. With the other mended, it would still fail."
    if example.earlier:
        yield "This happens only after an earlier call, which the snippet makes first."
    if any(CONSTANT in verdict.marks.values() for verdict in attempt.verdicts):
        yield wording.SAME_ANSWER.problem
    if names := attempt.replaced_functions:
        yield f"This is with a right {names} in place of yours. The snippet uses your own."
