"""Finding the losses that staff should hear of: those that may come from a slip, a limit or the
assignment, and not from what the student knows."""

from __future__ import annotations

import builtins
from collections import Counter
from collections.abc import Iterator, Sequence

from grader.contract.suite import Suite
from grader.core.case import Outcome
from grader.core.program import Program
from grader.core.results import Concern, StaffEvidence
from grader.core.text import clip
from grader.diagnosis.load_notes import whereabouts
from grader.diagnosis.slips import is_the_graders
from grader.grading.attempts import Attempt
from grader.sandbox.child import lookup
from grader.sandbox.messages import Loaded, LoadProblem
from grader.submission.source import gist, python_text

_REPLACE = "If it is a slip, mend it in `grader review` or with `file` in the adjustments."
_READ = "`grader show` has the code."


def concerns_of(
    suite: Suite, program: Program, attempts: Sequence[Attempt], staff: StaffEvidence
) -> Iterator[Concern]:
    for attempt in attempts:
        task = attempt.part.task
        absent = [
            n for n in attempt.part.judge.convention.other_files if n not in program.handed_in
        ]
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
        yield Concern(task.name, cause, f"{_READ} {_REPLACE}", whereabouts(program, task, loaded))


def _likeliest_cause(loaded: Loaded, function: str) -> LoadProblem | None:
    """The skipped statement that would have defined the function, or else one that might have."""
    wanted = lookup.squeezed(function)
    causes = [each for each in loaded.problems if wanted in map(lookup.squeezed, each.binds)]
    if loaded.function in (lookup.BROKEN, lookup.ABSENT) and not loaded.line:
        causes += [p for p in loaded.problems if "*" in p.binds]
        causes += [p for p in loaded.problems if p.is_syntax_error and not p.binds]
    return next(iter(causes), None)


def _skipped(task: str, effect: str, program: Program, problem: LoadProblem) -> Concern:
    # With the line's text in the cause, only the very same slip counts as shared by a class.
    line = clip(program.line(problem.file, problem.line).replace("`", "'"), 80)
    cause = f"{effect} because `{line}` failed ({clip(problem.error_line, 150)})"
    return Concern(task, cause, _REPLACE, f"that is line {problem.line} of `{problem.file}`")


def _is_the_starter(suite: Suite, program: Program, file: str) -> bool:
    starter = suite.starters.get(file)
    return starter is not None and gist(python_text(starter)) == gist(program.files[file].decode())


def _of_runs(attempt: Attempt, loaded: Loaded, program: Program) -> Iterator[Concern]:
    part, name = attempt.part, attempt.part.task.name
    lost = {family for _, family in attempt.result.losses}
    costly = [(c, run) for c, run in zip(part.cases, attempt.runs, strict=True) if c.family in lost]
    if doubt := part.judge.doubt(part.cases, attempt.runs):
        yield Concern(name, doubt, f"{_READ} {_REPLACE}")
    deaths = (run for _, run in costly if run.died and run.outcome is not Outcome.SKIPPED)
    if death := next(deaths, None):
        step = f"{_READ} If it is right, raise the limit under [limits] and grade again."
        yield Concern(name, f"lost points as the code {death.error_text}", step)
    ours = next((run for _, run in costly if is_the_graders(run)), None)
    if ours and not part.judge.convention.runs_course_code:
        step = f"{_READ} Keep the score if its answer has a wrong form, or else set another."
        cause = "lost points to an exception in the grader's own code"
        yield Concern(name, cause, step, holds=True)
        return
    judged = [case for case, each in zip(part.cases, attempt.verdicts, strict=True) if each.marks]
    raised = Counter(run.error_type for _, run in costly if run.error_type)
    for error_type, times in raised.most_common(1):
        families = {case.family for case, run in costly if run.error_type == error_type}
        if 2 * len(families) >= len({case.family for case in judged}):
            yield _repeated(attempt, loaded, program, error_type, times)
            return
    if broken := next((each for each in loaded.problems if each.is_syntax_error), None):
        yield _skipped(name, "lost points, perhaps", program, broken)


def _repeated(
    attempt: Attempt, loaded: Loaded, program: Program, error_type: str, times: int
) -> Concern:
    """An exception's text is quoted only from the example, as a hidden case may be in it."""
    name, finding = attempt.part.task.name, attempt.result.finding
    example = finding.error if finding and finding.error.startswith(error_type) else ""
    if error_type == "NameError":
        for problem in loaded.problems:
            if any(bound == "*" or f"'{bound}'" in example for bound in problem.binds):
                return _skipped(name, "lost to `NameError`", program, problem)
    nameable = example or hasattr(builtins, error_type)
    cause = f"lost to `{error_type}`" if nameable else "lost to one exception"
    detail = f"it was raised on {times} of {attempt.result.cases} cases"
    if example:
        detail += f", as in {clip(example, 150)}"
    return Concern(name, cause, f"{_READ} {_REPLACE}", detail)
