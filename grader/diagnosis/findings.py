"""Turning an example into words, a picture, a lesson and a snippet."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from grader.contract.judge import AnyAssessment
from grader.contract.suite import Attempt
from grader.core.case import Case, Run
from grader.core.faults import logged_in
from grader.core.program import Program
from grader.core.results import Fault, Finding, Lesson
from grader.core.scoring import CONSTANT
from grader.core.text import as_code, listing
from grader.diagnosis import errors, python_mistakes
from grader.diagnosis.shrinking import Failure
from grader.diagnosis.snippets import snippet
from grader.sandbox.messages import Loaded

NO_EXAMPLE = Finding(
    "Some hidden cases failed, and no public case was found that fails in the same way.",
    ("The names of the families that failed say what kind of case to try.",),
)
NOT_EXPLAINED = Finding(
    "Some cases failed, and the grader could not make an example of it.",
    ("That does not affect your score, and the course staff have been told.",),
)
NO_TIME_TO_EXPLAIN = Finding(
    "Some cases failed, and the submission had no time left in which to look for an example.",
    NO_EXAMPLE.evidence,
)
OUT_OF_TIME = Finding(
    "The time for the whole submission ran out before this task's cases were finished.",
    ("The families that were finished keep their points. Look for work that is done twice.",),
)
SAME_ANSWER = Finding(
    "The function gives the same answer whatever it is asked, which earns nothing."
)

_MOST_CANDIDATES = 4


class Example(NamedTuple):
    """
    names            the mistake that it shows, or several that behave alike
    is_masked        see `Witness`
    earlier          the calls that must come first for it to fail
    is_within_limit  it is slow, but only hidden cases break the time limit
    """

    failure: Failure
    names: Sequence[str] = ()
    is_masked: bool = False
    earlier: Mapping[Case, Run] = {}
    is_within_limit: bool = False


def fault_shown_by(
    example: Example, attempt: Attempt, program: Program, faults: list[str]
) -> Fault:
    name, lesson = _name_and_lesson(example)
    described = attempt.part.judge.describe(example.failure.case)
    return Fault(name, lesson, described, _finding(example, attempt, program, faults))


def _name_and_lesson(example: Example) -> tuple[str | None, Lesson | None]:
    assessment, run = example.failure.assessment, example.failure.run
    if example.earlier:
        leak = python_mistakes.leak_in([*example.earlier.values(), run])
        return leak.name, leak.lesson
    mistake = python_mistakes.mistake_in(run, has_wrong_form=example.failure.mark.reason == "form")
    # A function with no `return` gives None as some models do, but for its own reason.
    only_returned = run.returned and not run.output
    if mistake and (only_returned or not example.names):
        return mistake.name, mistake.lesson
    ruled_out = assessment.ruled_out() if example.names else ()
    possible = [name for name in example.names if name not in ruled_out]
    names, lessons = possible or example.names, assessment.judge.lessons
    lesson = _joint_lesson([lessons[name] for name in names if name in lessons])
    return names[0] if len(names) == 1 else None, lesson


def _joint_lesson(candidates: Sequence[Lesson]) -> Lesson | None:
    """Some different mistakes make a search do exactly the same. Then none is singled out."""
    if not 1 < len(candidates) <= _MOST_CANDIDATES:
        return candidates[0] if len(candidates) == 1 else None
    titles = listing([f"“{each.title}”" for each in candidates], "or")
    return Lesson(
        f"One of {len(candidates)} mistakes that look alike from outside",
        f"Your code acts exactly as it would with {titles}.",
        " ".join(f"({count}) {each.hint}" for count, each in enumerate(candidates, 1)),
    )


def _finding(example: Example, attempt: Attempt, program: Program, faults: list[str]) -> Finding:
    failure, loaded = example.failure, attempt.loaded or Loaded()
    assessment, run = failure.assessment, failure.run
    script, picture = "", None
    if example.is_within_limit:
        finding = errors.only_hidden_cases_are_too_slow(assessment)
    else:
        if run.returned:
            finding = assessment.finding(failure.criterion)
        else:
            finding = errors.unfinished(assessment, loaded.problems)
        finding = _with_the_real_call(finding, assessment)
        with logged_in(faults):
            script = snippet(failure, list(example.earlier), program, loaded)
        with logged_in(faults):
            picture = assessment.picture()
    frames = (frame for frame in run.frames if frame[0] in program.origins)
    finding = replace(
        finding,
        snippet=script,
        picture=picture,
        evidence=(*finding.evidence, *_remarks(example, attempt)),
        criterion=failure.criterion,
        traceback=tuple(errors.source_line(program, *frame) for frame in frames),
        error=run.error_line,
        output=run.output,
    )
    return errors.with_where_it_stopped(finding, run, program) if run.died else finding


def _with_the_real_call(finding: Finding, assessment: AnyAssessment) -> Finding:
    """A kind words a finding for its own form of call, which an adapter or the task may change."""
    task, run, convention = assessment.task, assessment.run, assessment.convention
    if not ((task.adapter or convention.has_own_call) and run.made.text) or task.call.script:
        return finding
    call = f"`{as_code(run.made.text, 600)}`"
    sentence = f"The call was {call}"
    if run.made.number > 1:
        sentence = f"The last of {run.made.number} calls was {call}"
    is_ignored = convention.has_own_call and convention.form.is_printed
    if run.returned and run.made.returned and not is_ignored:
        sentence += f", which returned `{as_code(run.made.returned, 300)}`"
    problem = finding.problem
    if task.adapter:
        problem = re.sub(rf"^`{re.escape(task.function)}\(.*?`", f"`{task.function}`", problem)
    return replace(finding, problem=problem, evidence=(f"{sentence}.", *finding.evidence))


def _remarks(example: Example, attempt: Attempt) -> Iterator[str]:
    if example.is_masked:
        yield "Both of your mistakes act on this case. With the other fixed, it would still fail."
    if example.earlier:
        yield "This happens only after an earlier call, which the snippet makes first."
    if any(CONSTANT in verdict.marks.values() for verdict in attempt.verdicts):
        yield SAME_ANSWER.problem
    if names := attempt.replaced_functions:
        yield f"This is with a right {names} in place of yours. The snippet uses your own."
