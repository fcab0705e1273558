"""Making sure that no student pays for a fault in the instructor's adapter or tests."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from grader.contract.judge import Control
from grader.contract.scoring import score_task, settled_verdicts
from grader.contract.suite import Suite, TaskSuite
from grader.core.case import Case, Outcome, Run
from grader.core.errors import ScriptError
from grader.grading.attempts import Attempt
from grader.sandbox.launcher import Server
from grader.sandbox.messages import Loaded
from grader.sandbox.session import Session
from grader.submission.selection import Refused, select_program

_MOST_TRIED = 5


def reviewed(suite: Suite, server: Server, attempt: Attempt) -> Attempt:
    """Where it is unclear whose fault a failure is, the course's own code is tried too.
    Raises `ScriptError` if it is the course's."""
    part = attempt.part
    if part.judge.convention.runs_course_code and attempt.loaded:
        attempt = replace(attempt, loaded=_without_trial_problems(suite, attempt.loaded))
        return _with_tests_reviewed(suite, server, attempt) if attempt.runs else attempt
    if part.task.adapter and attempt.failed_a_case:
        _require_a_working_adapter(suite, server, attempt)
    return attempt


def _with_tests_reviewed(suite: Suite, server: Server, attempt: Attempt) -> Attempt:
    part = attempt.part

    def control_runs() -> list[Run]:
        """All are run, as one may depend on another, and the class shares the outcome."""
        files = suite.solution if is_solution else part.judge.stand_in_files()
        work = partial(_runs_on, suite, part, server, part.cases, files)
        return part.cases[0].remembered("control", is_solution, work)

    is_solution = _has_file(suite, suite.solution, part.task.file)
    review = part.judge.review(part.cases, attempt.runs, Control(is_solution, control_runs))
    verdicts = settled_verdicts(part.judge, part.cases, review.runs)
    return replace(
        attempt,
        result=score_task(replace(part, task=replace(part.task, points=review.points)), verdicts),
        runs=review.runs,
        verdicts=verdicts,
        notes=review.notes,
        concerns=review.concerns,
    )


def _has_file(suite: Suite, files: Mapping[str, bytes], file: str) -> bool:
    try:
        return bool(files) and file in select_program(suite, files).files
    except Refused:
        return False


def _without_trial_problems(suite: Suite, loaded: Loaded) -> Loaded:
    """The student's file is first imported before the hidden modules that come with the tests are
    there. If it needs one of those, what failed then says nothing."""
    if not any(each.imports in suite.test_modules for each in loaded.problems):
        return loaded
    certain = (each for each in loaded.problems if each.is_syntax_error or not each.error_type)
    return replace(loaded, problems=tuple(certain))


def _require_a_working_adapter(suite: Suite, server: Server, attempt: Attempt) -> None:
    part = attempt.part
    if own := next((r for r in attempt.runs if r.adapter and r.adapter.stage == "own"), None):
        raise _error(part, own)
    examples = {
        (run.adapter, run.ending): (case, run)
        for case, run in zip(part.cases, attempt.runs, strict=True)
        if run.outcome not in (Outcome.RETURNED, Outcome.SKIPPED)
    }
    for case, run in list(examples.values())[:_MOST_TRIED]:
        run_on = partial(_runs_on, suite, part, server, [case])
        if solved := run_on(suite.solution):
            if not solved[0].returned:
                raise _error(part, solved[0], " on the course's solution too")
        elif run.adapter and run.adapter.stage == "calling":
            for started in run_on(suite.starters):
                if started.adapter and started.error_line == run.error_line:
                    raise _error(part, started, " on the starter too")


def _error(part: TaskSuite, run: Run, where: str = "") -> ScriptError:
    assert part.task.adapter is not None
    line = f", line {run.adapter.line}" if run.adapter and run.adapter.line else ""
    return ScriptError(f"{part.task.adapter.file}{line}: {run.ending}{where}", run.error_text)


def _runs_on(
    suite: Suite, part: TaskSuite, server: Server, cases: Sequence[Case], files: Mapping[str, bytes]
) -> list[Run]:
    """None at all if these files do not define the task's function, even as a stub."""
    try:
        program = select_program(suite, files)
    except Refused:
        return []
    with Session(server, program) as session:
        defined = part.task.file in program.files and session.load(part.task).is_defined
        return session.run(cases) if defined else []
