"""The one runner. Batch grading, self-checks, the kit and every LMS package call `grade`, so
they cannot disagree. Standard library only."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from grader.errors import GraderFault
from grader.explain import wording
from grader.explain.examples import Explainer
from grader.intake.selection import Refused, select_program
from grader.kinds.judge import Verdict
from grader.results import CriterionScore, HiddenFailure, Note, Result, StaffEvidence, TaskResult
from grader.sandbox.launcher import Server
from grader.sandbox.messages import Loaded
from grader.sandbox.servers import discard_server, needs_of, server_for, sharing_a_core
from grader.sandbox.session import Session
from grader.scoring import score_task, total
from grader.suite import Outcome, Program, Run, Suite, TaskSuite
from grader.text import clip

_TRIES = 2
_HIDDEN_FAILURES_PER_TASK = 5


@dataclass
class _Attempt:
    part: TaskSuite
    result: TaskResult
    runs: Sequence[Run] = ()
    verdicts: Sequence[Verdict] = ()


def grade(suite: Suite, files: Mapping[str, bytes]) -> Result:
    """Grade one submission, given as its files by relative path. A fault of the grader's is
    never raised and never a zero: it is a result with status `error`."""
    reason = ""
    for _ in range(_TRIES):
        try:
            program = select_program(suite, files)
            server = server_for(needs_of(suite))
            with sharing_a_core(server):
                return _grade(suite, program, server)
        except Refused as refusal:
            return Result("missing", None, suite.about.max_score, reason=str(refusal))
        except Exception as error:
            discard_server()
            reason = str(error) if isinstance(error, GraderFault) else clip(repr(error), 300)
    return Result("error", None, suite.about.max_score, reason=reason)


def _grade(suite: Suite, program: Program, server: Server) -> Result:
    # What a file says while loading is kept only from a child that has seen no hidden case.
    loads: dict[str, Loaded] = {}
    with Session(server, program) as session:
        attempts = [_attempt(session, part, program, loads) for part in suite.tasks]
        failed = [each for each in attempts if each.runs and not each.result.passed]
        session.restart()
        for each in failed:
            problems = loads[each.part.task.file].problems
            explainer = Explainer(session, each.part, program, problems)
            each.result = explainer.explain(each.result, each.runs)
    if not all(each.result.passed for each in attempts):
        _require_promised_packages(suite, server, loads, failed)
    tasks = tuple(each.result for each in attempts)
    return Result(
        "graded",
        total([task.score for task in tasks]),
        suite.about.max_score,
        tasks,
        (*map(Note, program.notes), *_load_notes(program, loads)),
        sandbox=tuple(name for name, why_not in server.layers.items() if not why_not),
        staff=_staff_evidence(program, failed),
    )


def _attempt(
    session: Session, part: TaskSuite, program: Program, loads: dict[str, Loaded]
) -> _Attempt:
    task = part.task
    if task.file not in program.files:
        return _Attempt(part, _zero(part, loaded=True))
    if task.file not in loads:
        session.restart()
    elif loads[task.file].unreadable:
        return _Attempt(part, _zero(part, loaded=False))
    loaded = session.load(task, part.judge.driver[0])
    if loaded.unreadable and task.file in loads:
        # An earlier task may have left the child unfit, and must not cost this one.
        session.restart()
        loaded = session.load(task, part.judge.driver[0])
    loads.setdefault(task.file, loaded)
    if not loaded.attempted:
        return _Attempt(part, _zero(part, loaded=not loaded.unreadable))
    runs = session.run(part.cases)
    if all(run.error_type == "NotImplementedError" for run in runs):
        return _Attempt(part, _zero(part, loaded=True))
    verdicts = part.judge.verdicts(part.cases, runs)
    return _Attempt(part, score_task(part, verdicts), runs, verdicts)


def _zero(part: TaskSuite, *, loaded: bool) -> TaskResult:
    points = part.task.points
    return TaskResult(
        part.task.name,
        0.0,
        total(list(points.values())),
        len(part.cases),
        {criterion: CriterionScore(0.0, most) for criterion, most in points.items()},
        state="not attempted" if loaded else "not loaded",
    )


def _load_notes(program: Program, loads: Mapping[str, Loaded]) -> list[Note]:
    notes = []
    for loaded in loads.values():
        if loaded.unreadable:
            notes.append(wording.unreadable_note(program, loaded.unreadable))
        notes += [wording.skipped_note(program, problem) for problem in loaded.problems]
    return list(dict.fromkeys(notes))


def _require_promised_packages(
    suite: Suite, server: Server, loads: Mapping[str, Loaded], failed: Sequence[_Attempt]
) -> None:
    """If a package that the handout promises cannot be imported here, the fault is ours. The
    student's word is not taken for it: the import is tried without their code."""
    suspects = {problem.imports for loaded in loads.values() for problem in loaded.problems}
    errors = {run.error_type for each in failed for run in each.runs}
    for package in suite.packages:
        if package in suspects or errors & {"ImportError", "ModuleNotFoundError"}:
            part = suite.tasks[0]
            probe = Program({"_probe.py": f"import {package}".encode()})
            with Session(server, probe) as session:
                loaded = session.load(replace(part.task, file="_probe.py"), part.judge.driver[0])
            for problem in loaded.problems:
                raise GraderFault(
                    f"the assignment allows `{package}`, which cannot be imported here "
                    f"({problem.error_text}); install it beside the grader, and list under "
                    "`packages` whatever it imports"
                )


def _staff_evidence(program: Program, failed: Sequence[_Attempt]) -> StaffEvidence:
    sources = {
        name: program.files[name].decode("utf-8", "replace")
        for name in program.origins
        if name.endswith(".py")
    }
    failures = [
        failure
        for each in failed
        for failure in islice(_hidden_failures(each), _HIDDEN_FAILURES_PER_TASK)
    ]
    return StaffEvidence(sources, dict(program.origins), tuple(failures))


def _hidden_failures(attempt: _Attempt) -> Iterator[HiddenFailure]:
    """The first failing case of each family."""
    part, families = attempt.part, set()
    for case, run, verdict in zip(part.cases, attempt.runs, attempt.verdicts, strict=True):
        criterion = next((name for name, mark in verdict.marks.items() if not mark.passed), None)
        if criterion is None or case.family in families:
            continue
        families.add(case.family)
        if run.outcome is Outcome.RETURNED:
            finding = part.judge.finding(case, run, criterion)
        else:
            finding = wording.unfinished(part.task, run)
        error = wording.error_line(run.error_type, run.error_text) if run.error_type else ""
        described = part.judge.describe(case)
        yield HiddenFailure(
            part.task.name, case.family, described, finding.problem, error, run.output
        )
