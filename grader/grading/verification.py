"""Testing an assignment: its cases against the models, and right solutions in the real sandbox."""

from __future__ import annotations

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from grader.contract.course_tests import CourseTestsJudge
from grader.contract.kind import Kind, Solved, Trial
from grader.contract.models import Model
from grader.contract.scoring import score_task, verdicts_on
from grader.contract.suite import Suite, TaskSuite
from grader.core.faults import fault_log
from grader.core.results import Result, TaskResult
from grader.core.text import number
from grader.grading.runner import grade

INSTRUCTORS = "your solution"
# A student's right code may well be this much slower than the instructor's.
MARGIN = 3
# The system counts CPU time in ticks of up to 10 ms, so under this any code may be stopped.
LEAST_CPU_SECONDS = 0.05


@dataclass(frozen=True)
class Row:
    """The scores of one right style or mistake. Its model nearest to a problem counts."""

    name: str
    right: bool
    hidden: TaskResult
    public: TaskResult

    @property
    def subject(self) -> str:
        what = "the right style" if self.right else "the mistake"
        return f"{self.hidden.name}: {what} `{self.name}`"

    @property
    def problem(self) -> str:
        results = {"hidden": self.hidden, "public": self.public}
        where = [name for name, result in results.items() if result.passed != self.right]
        if not where:
            return ""
        what = "loses points on" if self.right else "survives"
        return f"{what} the {' and '.join(where)} cases"


def verify(kinds: Sequence[Kind[Any]], hidden_suite: Suite, public_suite: Suite) -> Iterator[Row]:
    """The cases must accept every right style and catch every known mistake."""
    for kind, hidden, public in zip(kinds, hidden_suite.tasks, public_suite.tasks, strict=True):
        models = kind.models()
        for right, group in ((True, models.right()), (False, models.wrong())):
            by_name: dict[str, list[Model]] = {}
            for model in group:
                if model.usual:
                    by_name.setdefault(model.name, []).append(model)
            for name, alike in by_name.items():
                yield Row(
                    name, right, _closest(hidden, alike, right), _closest(public, alike, right)
                )


def model_result(part: TaskSuite, model: Model) -> TaskResult:
    runs = part.judge.run_all(part.cases, model.run_each)
    judge, verdicts = verdicts_on(part.judge, part.cases, runs)
    result = score_task(replace(part, judge=judge), verdicts)
    return next((cap.applied_to(result) for cap in part.caps if cap.mistake == model.name), result)


def _closest(part: TaskSuite, models: Sequence[Model], right: bool) -> TaskResult:
    results = (model_result(part, model) for model in models)
    worst_or_best = min if right else max
    return worst_or_best(results, key=lambda result: (result.passed, result.score))


class SolutionCheck(NamedTuple):
    """`problem` is why a right solution lost points, and `warning` why another might."""

    task: str
    whose: str
    problem: str = ""
    warning: str = ""

    @property
    def subject(self) -> str:
        return f"{self.task}: {self.whose}" if self.task else self.whose


def check_solutions(kinds: Sequence[Kind[Any]], suite: Suite) -> Iterator[SolutionCheck]:
    """The grader's own solutions, which bypass an adapter, and then the instructor's."""
    for kind, part in zip(kinds, suite.tasks, strict=True):
        if not part.judge.convention.has_own_call and (text := kind.models().right_program()):
            method = part.task.method if part.judge.convention.builds_class else ""
            task = replace(part.task, function=f"right.{method}".rstrip("."), adapter=None)
            ours = replace(part, task=task, judge=kind.for_right_program(task).judge())
            alone = replace(suite, tasks=[ours], solution={})
            yield from _check_solution(alone, {task.file: text.encode()}, "the grader's solution")
    repeating = [part for part in suite.tasks if part.judge.repeats]
    if suite.solution and repeating:
        alone = replace(suite, tasks=repeating, solution={})
        yield from _check_solution(alone, suite.solution, INSTRUCTORS)


def trials(kinds: Sequence[Kind[Any]], suite: Suite) -> Iterator[tuple[str, Trial]]:
    """For each task whose runs do not repeat, by its name."""
    for kind, part in zip(kinds, suite.tasks, strict=True):
        if part.judge.repeats:
            continue
        solved = None
        if suite.solution:
            started = time.monotonic()
            alone = replace(suite, tasks=[part], solution={}, submission_seconds=None)
            result = grade(alone, suite.solution)
            if result.status != "graded":
                problem = f"{INSTRUCTORS} could not be graded: {cause_of(result)}"
                yield part.task.name, Trial(problems=[problem])
                continue
            solved = Solved(result.tasks[0], time.monotonic() - started)
        yield part.task.name, kind.trial(part.cases, solved, suite.submission_seconds)


def faults_in_tests(suite: Suite, public_suite: Suite) -> Iterator[str]:
    """What keeps a course's tests from running in the sandbox with no solution, or with the kit's
    files alone. `check_solutions` sees neither."""
    for part, public in zip(suite.tasks, public_suite.tasks, strict=True):
        if not isinstance(part.judge, CourseTestsJudge):
            continue
        files = suite.solution or part.judge.stand_in_files()
        graded = grade(replace(suite, tasks=[part], solution={}), files)
        if graded.status == "error" and not suite.solution:
            yield f"{part.task.name}: {cause_of(graded)}"
        elif graded.status == "graded" and public.cases:
            in_kit = grade(replace(public_suite, tasks=[public], solution={}), files)
            if in_kit.status == "error":
                cause = cause_of(in_kit)
            else:
                lost = {*in_kit.tasks[0].losses} - {*graded.tasks[0].losses}
                cause = f"your solution fails {min(lost)[1]}" if lost and suite.solution else ""
            if cause:
                yield f"{part.task.name}: in the kit, {cause}; list what it reads under `data`"


def cause_of(result: Result) -> str:
    return fault_log(result).rpartition("\n")[2].partition(": ")[2] or result.reason


def _check_solution(
    suite: Suite, files: Mapping[str, bytes], whose: str
) -> Iterator[SolutionCheck]:
    """Tries it with less time first. If it passes then, it would pass with the whole limit."""
    stricter = replace(suite, tasks=list(map(_with_less_time, suite.tasks)))
    with_less_time = grade(stricter, files, explain=False)
    result = with_less_time if with_less_time.passed else grade(suite, files)
    if result.status != "graded":
        yield SolutionCheck("", whose, f"could not be graded: {cause_of(result)}")
        return
    slow = {each.name for each in with_less_time.tasks if not _has_every_point(each)}
    for part, outcome in zip(suite.tasks, result.tasks, strict=True):
        seconds = part.task.limits.cpu_seconds
        problem = "" if _has_every_point(outcome) else loss_of(outcome, result)
        if not problem and seconds < LEAST_CPU_SECONDS:
            problem = (
                f"passed by luck, as `cpu_seconds` under {LEAST_CPU_SECONDS} cannot be measured"
            )
        warning = ""
        if outcome.name in slow and not problem:
            warning = f"needs over 1/{MARGIN} of its {number(seconds)} s; raise `cpu_seconds`"
        yield SolutionCheck(outcome.name, whose, problem, warning)


def _has_every_point(outcome: TaskResult) -> bool:
    """A course's test may be worth none."""
    return outcome.state == "run" and not any(
        outcome.criteria[c].max_score for c, _ in outcome.losses
    )


def _with_less_time(part: TaskSuite) -> TaskSuite:
    limits = replace(part.task.limits, cpu_seconds=part.task.limits.cpu_seconds / MARGIN)
    return replace(part, task=replace(part.task, limits=limits))


def loss_of(outcome: TaskResult, result: Result) -> str:
    failures = [
        each
        for each in (result.staff.failures if result.staff else ())
        if each.task == outcome.name
    ]
    causes = [f"{each.problem} {each.error}".strip() for each in failures]
    causes += [each.cause for each in result.concerns if each.task == outcome.name]
    score = f"{number(outcome.score)} of {number(outcome.max_score)}"
    return f"earns {score}: {next(iter(causes), outcome.state)}"
