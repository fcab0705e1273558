"""From a task's runs to its points."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from grader.contract.judge import AnyAssessment, Judge
from grader.contract.suite import TaskSuite
from grader.core.case import Case, Run
from grader.core.errors import GraderFault
from grader.core.results import Count, CriterionScore, TaskResult
from grader.core.scoring import CONSTANT, Mark, Verdict, total

M = TypeVar("M", bound=Mapping[str, Mark])


def settled_verdicts(judge: Judge[Any], assessments: Sequence[AnyAssessment]) -> list[Verdict]:
    """Each run's verdict, after the rules that look across cases."""
    verdicts = [each.verdict for each in assessments]
    if not any(mark.reason for verdict in verdicts for mark in verdict.marks.values()):
        return verdicts
    marks = [dict(verdict.marks) for verdict in verdicts]
    if not all(verdict.allows_excuses for verdict in verdicts):
        marks = [
            {
                name: mark._replace(passed=False) if mark.reason else mark
                for name, mark in each.items()
            }
            for each in marks
        ]
    if (
        not all(mark.passed for each in marks for mark in each.values())
        and all(each.run.returned for each in assessments)
        and judge.is_constant(assessments)
    ):
        marks = [dict.fromkeys(each, CONSTANT) for each in marks]
    cases = [each.case for each in assessments]
    for criterion, rule in judge.scoring.items():
        for family in _by_family(cases, marks, criterion).values():
            settled = rule.settle([each[criterion] for each in family])
            for each, mark in zip(family, settled, strict=True):
                each[criterion] = mark
    return [verdict._replace(marks=each) for verdict, each in zip(verdicts, marks, strict=True)]


def verdicts_on(
    judge: Judge[Any], cases: Sequence[Case], runs: Sequence[Run]
) -> tuple[Judge[Any], list[Verdict]]:
    """The judge that fits these runs, and its settled verdicts."""
    judge = judge.fitted(cases, runs)
    return judge, settled_verdicts(judge, judge.assess_all(cases, runs))


def score_task(part: TaskSuite, verdicts: Sequence[Verdict]) -> TaskResult:
    criteria = {name: _score(part, verdicts, name) for name in part.task.points}
    counted: dict[str, list[tuple[int, int]]] = {}
    for verdict in verdicts:
        for name, counts in verdict.metrics.items():
            counted.setdefault(name, []).append(counts)
    metrics = {name: Count(*map(sum, zip(*each, strict=True))) for name, each in counted.items()}
    return TaskResult(
        part.task.name,
        max(0.0, total(criterion.score for criterion in criteria.values())),
        total(part.task.points.values()),
        sum(bool(verdict.marks) for verdict in verdicts),
        criteria,
        pruned_nodes=metrics.pop("pruned_nodes", None),
        metrics=metrics,
    )


def _score(part: TaskSuite, verdicts: Sequence[Verdict], criterion: str) -> CriterionScore:
    by_family = _by_family(part.cases, [verdict.marks for verdict in verdicts], criterion)
    families = {name: [each[criterion] for each in marks] for name, marks in by_family.items()}
    points = part.task.points[criterion]
    if not (families or points):
        return CriterionScore(0.0, 0.0)
    if not families:
        raise GraderFault(
            f"no case of task {part.task.name} tests `{criterion}`, so its points can be "
            "neither given nor withheld; move them to another criterion"
        )
    rule = part.judge.scoring.get(criterion, part.judge.default_scoring)
    score = rule.score(points, list(families.values()))
    passed = {name: all(each.passed for each in marks) for name, marks in families.items()}
    return part.judge.detailed(criterion, CriterionScore(score, points, passed))


def _by_family(cases: Sequence[Case], marks: Sequence[M], criterion: str) -> dict[str, list[M]]:
    """The marks of the cases that bear on the criterion."""
    families: dict[str, list[M]] = {}
    for case, each in zip(cases, marks, strict=True):
        if criterion in each:
            families.setdefault(case.family, []).append(each)
    return families
