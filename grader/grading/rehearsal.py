"""Running right solutions in the real sandbox, under the real limits."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from grader.contract.domain import Domain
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


class Rehearsal(NamedTuple):
    """`problem` is why a right solution lost points, and `caution` why another might."""

    task: str
    whose: str
    problem: str = ""
    caution: str = ""


def rehearse(domains: Sequence[Domain[Any]], suite: Suite) -> Iterator[Rehearsal]:
    """The grader's own solutions, which bypass an adapter, and then the instructor's."""
    for domain, part in zip(domains, suite.tasks, strict=True):
        if text := domain.right_program():
            method = part.task.method if part.judge.convention.builds_class else ""
            task = replace(part.task, function=f"right.{method}".rstrip("."), adapter=None)
            ours = replace(part, task=task, judge=type(domain)(task, domain.scripts).judge())
            alone = replace(suite, tasks=[ours], solution={})
            yield from _rehearsed(alone, {task.file: text.encode()}, "the grader's solution")
    if suite.solution:
        yield from _rehearsed(replace(suite, solution={}), suite.solution, INSTRUCTORS)


def faults_in_tests(suite: Suite, public_suite: Suite) -> Iterator[str]:
    """What keeps a course's tests from running in the sandbox, where `rehearse` cannot see it:
    with no solution, or with the kit's files alone."""
    for part, public in zip(suite.tasks, public_suite.tasks, strict=True):
        if not part.judge.convention.runs_course_code:
            continue
        files = suite.solution or part.judge.stand_in_files()
        graded = grade(replace(suite, tasks=[part], solution={}), files)
        if graded.status == "error" and not suite.solution:
            yield f"{part.task.name}: {_cause(graded)}"
        elif graded.status == "graded" and public.cases:
            in_kit = grade(replace(public_suite, tasks=[public], solution={}), files)
            if in_kit.status == "error":
                cause = _cause(in_kit)
            else:
                lost = {*in_kit.tasks[0].losses} - {*graded.tasks[0].losses}
                cause = f"your solution fails {min(lost)[1]}" if lost and suite.solution else ""
            if cause:
                yield f"{part.task.name}: in the kit, {cause}; list what it reads under `data`"


def _cause(result: Result) -> str:
    return fault_log(result).rpartition("\n")[2].partition(": ")[2] or result.reason


def _rehearsed(suite: Suite, files: Mapping[str, bytes], whose: str) -> Iterator[Rehearsal]:
    """What passes with a part of the time would pass with all of it."""
    hurried = grade(replace(suite, tasks=list(map(_hurried, suite.tasks))), files)
    result = hurried if hurried.passed else grade(suite, files)
    if result.status != "graded":
        yield Rehearsal("", whose, f"could not be graded: {_cause(result)}")
        return
    slow = {each.name for each in hurried.tasks if not _has_every_point(each)}
    for part, outcome in zip(suite.tasks, result.tasks, strict=True):
        seconds = part.task.limits.cpu_seconds
        problem = "" if _has_every_point(outcome) else _loss(outcome, result)
        if not problem and seconds < LEAST_CPU_SECONDS:
            problem = (
                f"passed by luck, as `cpu_seconds` under {LEAST_CPU_SECONDS} cannot be measured"
            )
        caution = f"needs over 1/{MARGIN} of its {number(seconds)} s; raise `cpu_seconds`"
        yield Rehearsal(
            outcome.name, whose, problem, caution * (outcome.name in slow and not problem)
        )


def _has_every_point(outcome: TaskResult) -> bool:
    """A course's test may be worth none."""
    return outcome.state == "run" and not any(
        outcome.criteria[c].max_score for c, _ in outcome.losses
    )


def _hurried(part: TaskSuite) -> TaskSuite:
    limits = replace(part.task.limits, cpu_seconds=part.task.limits.cpu_seconds / MARGIN)
    return replace(part, task=replace(part.task, limits=limits))


def _loss(outcome: TaskResult, result: Result) -> str:
    failures = [
        each
        for each in (result.staff.failures if result.staff else ())
        if each.task == outcome.name
    ]
    causes = [f"{each.problem} {each.error}".strip() for each in failures]
    causes += [each.cause for each in result.concerns if each.task == outcome.name]
    score = f"{number(outcome.score)} of {number(outcome.max_score)}"
    return f"earns {score}: {next(iter(causes), outcome.state)}"
