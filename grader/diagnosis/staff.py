"""What staff are told about a submission: concerns, and the evidence for a regrade request.

A concern is a loss that may come from a typo, a limit or the assignment, and not from what the
student knows.
"""

from __future__ import annotations

import builtins
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from grader.contract.convention import CourseTestsConvention
from grader.contract.course_tests import CourseTestsJudge
from grader.contract.suite import Attempt, Suite
from grader.core.case import Outcome
from grader.core.faults import logged_in
from grader.core.program import Program
from grader.core.results import Concern, HiddenFailure, StaffEvidence
from grader.core.scoring import CONSTANT
from grader.core.text import clip
from grader.diagnosis.errors import left_undefined, unfinished
from grader.diagnosis.findings import SAME_ANSWER
from grader.diagnosis.load_notes import misplaced_definition
from grader.diagnosis.python_mistakes import raised_in_the_grader
from grader.sandbox.child import lookup
from grader.sandbox.messages import Loaded, LoadProblem
from grader.submission.source import python_text, without_comments

_REPLACE = "If it is a typo, fix it in `grader review` or with `file` in the adjustments."
_HIDDEN_FAILURES_PER_TASK = 5
_READ = "`grader show` has the code."


def concerns_of(
    suite: Suite, program: Program, attempts: Sequence[Attempt], staff: StaffEvidence
) -> Iterator[Concern]:
    for attempt in attempts:
        task = attempt.part.task
        convention, absent = attempt.part.judge.convention, []
        if isinstance(convention, CourseTestsConvention):
            absent = [name for name in convention.other_files if name not in program.handed_in]
        if attempt.loaded is None or (absent and not attempt.result.passed):
            step = "If it was sent another way, name it under `file` in the adjustments."
            file = absent[0] if attempt.loaded else task.file
            yield Concern(task.name, f"`{file}` was not handed in", step)
        elif attempt.failed_a_case:
            yield from _of_runs(attempt, attempt.loaded, program)
        elif not attempt.result.passed:
            yield from _of_loading(suite, program, attempt, attempt.loaded)
    if staff.faults:
        cause = "the grader failed while explaining a lost point"
        yield Concern("", cause, "The score stands. The traceback is in staff/faults.log.")


def _of_loading(
    suite: Suite, program: Program, attempt: Attempt, loaded: Loaded
) -> Iterator[Concern]:
    task = attempt.part.task
    if loaded.unreadable:
        cause = f"`{task.file}` did not load ({clip(loaded.unreadable.error_line, 150)})"
        yield Concern(task.name, cause, f"{_READ} {_REPLACE}")
    elif problem := _likeliest_cause(loaded, task.defined_name):
        yield _skipped(task.name, "did not load", program, problem)
    elif loaded.function == lookup.BROKEN:
        yield Concern(task.name, "did not load", f"{_READ} {_REPLACE}")
    elif loaded.function == lookup.NO_METHOD and not _is_the_starter(suite, program, task.file):
        cause = f"`{task.defined_name}` has no method `{attempt.part.judge.convention.method}`"
        yield Concern(task.name, cause, f"{_READ} {_REPLACE}")
    elif loaded.function == lookup.ABSENT and not _is_the_starter(suite, program, task.file):
        cause = f"not found at the top level of `{task.file}`"
        yield Concern(
            task.name, cause, f"{_READ} {_REPLACE}", misplaced_definition(program, task, loaded)
        )


def _likeliest_cause(loaded: Loaded, function: str) -> LoadProblem | None:
    """The skipped statement that would have defined the function, or else one that might have."""
    wanted = lookup.folded_name(function)
    causes = [each for each in loaded.problems if wanted in map(lookup.folded_name, each.binds)]
    if loaded.function in (lookup.BROKEN, lookup.ABSENT) and not loaded.line:
        causes += [p for p in loaded.problems if "*" in p.binds]
        causes += [p for p in loaded.problems if p.is_syntax_error and not p.binds]
    return next(iter(causes), None)


def _skipped(task: str, effect: str, program: Program, problem: LoadProblem) -> Concern:
    # With the line's text in the cause, only the very same typo counts as shared by a class.
    line = clip(program.line(problem.file, problem.line).replace("`", "'"), 80)
    cause = f"{effect} because `{line}` failed ({clip(problem.error_line, 150)})"
    return Concern(task, cause, _REPLACE, f"that is line {problem.line} of `{problem.file}`")


def _is_the_starter(suite: Suite, program: Program, file: str) -> bool:
    starter = suite.starters.get(file)
    return starter is not None and without_comments(python_text(starter)) == without_comments(
        program.files[file].decode()
    )


def _of_runs(attempt: Attempt, loaded: Loaded, program: Program) -> Iterator[Concern]:
    part, name = attempt.part, attempt.part.task.name
    lost = {family for _, family in attempt.result.losses}
    costly = [each for each in attempt.assessments if each.case.family in lost]
    runs = [each.run for each in costly]
    if attempt.doubt and not attempt.doubt.holds_points:
        yield Concern(name, attempt.doubt.cause, f"{_READ} {_REPLACE}")
    deaths = (run for run in runs if run.died and run.outcome is not Outcome.SKIPPED)
    if death := next(deaths, None):
        step = f"{_READ} If it is right, raise the limit in assignment.toml and grade again."
        yield Concern(name, f"lost points as the code {death.error_text}", step)
    if any(raised_in_the_grader(each) for each in costly):
        step = f"{_READ} Keep the score if its answer has a wrong form, or else set another."
        cause = "lost points to an exception in the grader's own code"
        yield Concern(name, cause, step, holds=True)
        return
    judged = [case for case, each in zip(part.cases, attempt.verdicts, strict=True) if each.marks]
    raised = Counter(run.error_type for run in runs if run.error_type)
    for error_type, times in raised.most_common(1):
        families = {each.case.family for each in costly if each.run.error_type == error_type}
        if 2 * len(families) >= len({case.family for case in judged}):
            yield _repeated(attempt, loaded, program, error_type, times)
            return
    if broken := next((each for each in loaded.problems if each.is_syntax_error), None):
        yield _skipped(name, "lost points, perhaps", program, broken)


def _repeated(
    attempt: Attempt, loaded: Loaded, program: Program, error_type: str, times: int
) -> Concern:
    """An exception's text is quoted only from the example, as a hidden case may be in it."""
    name, errors = attempt.part.task.name, (each.finding.error for each in attempt.result.faults)
    example = next((error for error in errors if error.startswith(error_type)), "")
    if error_type == "NameError":
        for run in attempt.runs:
            for problem, _ in left_undefined(run, loaded.problems):
                return _skipped(name, "lost to `NameError`", program, problem)
    nameable = example or hasattr(builtins, error_type)
    cause = f"lost to `{error_type}`" if nameable else "lost to one exception"
    detail = f"it was raised on {times} of {attempt.result.cases} cases"
    if example:
        detail += f", as in {clip(example, 150)}"
    return Concern(name, cause, f"{_READ} {_REPLACE}", detail)


def staff_evidence(
    program: Program, attempts: Sequence[Attempt], faults: list[str]
) -> StaffEvidence:
    """The student's code and their first failures. No student may see it: it has hidden cases."""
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
    for assessment, verdict in zip(attempt.assessments, attempt.verdicts, strict=True):
        case, run = assessment.case, assessment.run
        if not verdict.failed or case.family in families:
            continue
        criterion = verdict.failed[0]
        families.add(case.family)
        if verdict.marks[criterion] == CONSTANT:
            finding = SAME_ANSWER
        elif run.returned:
            finding = assessment.finding(criterion)
        else:
            finding = unfinished(assessment)
        described = part.judge.describe(case)
        # A test's own message is all that says why it failed.
        message = " ".join(finding.evidence) if isinstance(part.judge, CourseTestsJudge) else ""
        error = run.error_line or message.replace("`", "")
        yield HiddenFailure(
            part.task.name, case.family, described, finding.problem, error, run.output
        )
