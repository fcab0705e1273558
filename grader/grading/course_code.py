"""Making sure that no student pays for the course's own code: its adapter, tests or files."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from grader.contract.course_tests import Control, CourseTestsJudge
from grader.contract.judge import AnyAssessment
from grader.contract.scoring import score_task, settled_verdicts, verdicts_on
from grader.contract.suite import Attempt, Suite, TaskSuite
from grader.core.case import Case, Outcome, Run
from grader.core.errors import ScriptError
from grader.core.program import Program
from grader.core.results import Concern
from grader.core.text import number
from grader.grading.attempts import Attempter
from grader.sandbox.launcher import Server
from grader.sandbox.messages import Loaded
from grader.sandbox.session import Session
from grader.sandbox.watch import Deadline
from grader.submission.items import Refused
from grader.submission.reading import quoted_list
from grader.submission.selection import select_program

_MOST_TRIED = 5
_ON_THE_SOLUTION = " on the course's solution too"
_MAKE_IT_EDITABLE = (
    "See what they changed. If students may change it, list it under `editable` and grade again."
)


def reviewed(suite: Suite, server: Server, attempt: Attempt) -> Attempt:
    """Where it is unclear whose fault a failure is, the course's own code is tried too.
    Raises `ScriptError` if it is the course's."""
    part = attempt.part
    if isinstance(part.judge, CourseTestsJudge) and attempt.loaded:
        attempt = replace(attempt, loaded=_without_trial_problems(suite, attempt.loaded))
        if attempt.assessments:
            return _with_tests_reviewed(suite, server, attempt, part.judge)
        return attempt
    if attempt.failed_a_case:
        _require_working_scripts(suite, server, attempt)
    return attempt


def _with_tests_reviewed(
    suite: Suite, server: Server, attempt: Attempt, judge: CourseTestsJudge[Any]
) -> Attempt:
    part = attempt.part

    def control_runs() -> list[Run]:
        """All are run, as one may depend on another, and the class shares the outcome."""
        files = suite.solution if is_solution else judge.stand_in_files()
        work = partial(_runs_on, suite, part, server, part.cases, files)
        return part.cases[0].remembered("control", is_solution, work)

    is_solution = _has_file(suite, suite.solution, part.task.file)
    review = judge.review(part.cases, attempt.runs, Control(is_solution, control_runs))
    assessments = judge.assess_all(part.cases, review.runs)
    verdicts = settled_verdicts(judge, assessments)
    return replace(
        attempt,
        result=score_task(replace(part, task=replace(part.task, points=review.points)), verdicts),
        assessments=assessments,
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


def _require_working_scripts(suite: Suite, server: Server, attempt: Attempt) -> None:
    part = attempt.part
    if own := next((r for r in attempt.runs if r.adapter and r.adapter.stage == "own"), None):
        raise _error(part, own)
    if not part.judge.convention.scripts:
        return
    if not part.judge.repeats:
        has_solution = _require_a_legal_start(suite, server, attempt)
    else:
        has_solution = _require_passing_solution(suite, server, attempt)
    if has_solution:
        return
    uncallable = {
        (run.adapter, run.ending): (case, run)
        for case, run in zip(part.cases, attempt.runs, strict=True)
        if run.adapter and run.adapter.stage == "calling"
    }
    for case, run in list(uncallable.values())[:_MOST_TRIED]:
        for started in _runs_on(suite, part, server, [case], suite.starters):
            if started.adapter and started.error_line == run.error_line:
                raise _error(part, started, " on the starter too")


def _require_passing_solution(suite: Suite, server: Server, attempt: Attempt) -> bool:
    """The solution must pass wherever the student fails. Returns whether there is one."""
    part = attempt.part
    solved = part.cases[0].remembered("control", True, partial(_solved, suite, part, server))
    for run, (solutions_run, solutions_failures), verdict in zip(
        attempt.runs, solved, attempt.verdicts, strict=False
    ):
        shared = [name for name in verdict.failed if name in solutions_failures]
        if shared and run.outcome is not Outcome.SKIPPED:
            raise _error(part, solutions_run, _ON_THE_SOLUTION, shared[0])
    return bool(solved)


def _solved(suite: Suite, part: TaskSuite, server: Server) -> list[tuple[Run, Sequence[str]]]:
    """For each case, the solution's run and the criteria that it fails. Empty if the task has no
    solution."""
    runs = _runs_on(suite, part, server, part.cases, suite.solution)
    if not runs:
        return []
    _, verdicts = verdicts_on(part.judge, part.cases, runs)
    return [(run, verdict.failed) for run, verdict in zip(runs, verdicts, strict=True)]


def _require_a_legal_start(suite: Suite, server: Server, attempt: Attempt) -> bool:
    """Where runs do not repeat, right code may fail a case too. But if it is conclusively wrong on
    the very first, as the student is, the fault is the course's. Returns whether that was tried."""

    def faults(assessment: AnyAssessment) -> list[str]:
        marks = assessment.verdict.marks
        return [name for name in assessment.failed if marks[name].conclusive]

    part, first = attempt.part, attempt.assessments[0]
    if first.run.died or not faults(first):
        return False
    runs = _runs_on(suite, part, server, [first.case], suite.solution)
    for run in runs:
        if not run.died and (shared := faults(part.judge.assess(first.case, run))):
            raise _error(part, run, _ON_THE_SOLUTION, shared[0])
    return bool(runs)


def _error(part: TaskSuite, run: Run, where: str = "", criterion: str = "") -> ScriptError:
    if run.error_type == ScriptError.__name__:
        place, kind, text = [*run.error_text.split(": ", 2), "", ""][:3]
        return ScriptError(f"{place}: {kind}", text)
    file = next(iter(part.judge.convention.scripts))
    if run.returned:
        advice = "`grader verify` shows the case; correct the solution or this file"
        return ScriptError(f"{file}: `{criterion}` fails{where}", advice)
    line = f", line {run.adapter.line}" if run.adapter and run.adapter.line else ""
    return ScriptError(f"{file}{line}: {run.ending}{where}", run.error_text)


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
        return part.judge.run_all(cases, session.run) if defined else []


def framework_concerns(
    suite: Suite,
    files: Mapping[str, bytes],
    program: Program,
    attempts: Sequence[Attempt],
    server: Server,
    deadline: Deadline,
) -> list[Concern]:
    """Finds points that were lost because the course's files replaced the student's edited copies.
    Each task that lost points is tried again with those copies."""
    suspects = [
        each
        for each in attempts
        if each.result.score < each.result.max_score
        # For a project's files, the convention has modules of its own whatever the folder holds.
        and set(program.displaced) - set(each.part.judge.convention.project_files)
    ]
    if not suspects:
        return []
    locked = {name: text for name, text in suite.locked.items() if name not in program.displaced}
    theirs = select_program(replace(suite, locked=locked), files)
    cause = f"lost points as the course's {quoted_list(program.displaced)} replaced their own"
    concerns = []
    with Session(server, theirs, deadline) as session:
        attempter = Attempter(session, theirs)
        for attempt in suspects:
            result = reviewed(suite, server, attempter.attempt(attempt.part)).result
            if result.score > attempt.result.score:
                detail = f"with their own it earns {number(result.score)}"
                concerns.append(Concern(result.name, cause, _MAKE_IT_EDITABLE, detail))
            elif deadline.has_passed():
                detail = "or so it seems, as no time was left to try their own"
                concerns.append(Concern(result.name, cause, _MAKE_IT_EDITABLE, detail))
    return concerns
