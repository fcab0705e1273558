"""From verdicts to points."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from grader.kinds.judge import Mark, Verdict
from grader.results import CriterionScore, PrunedNodes, TaskResult
from grader.suite import TaskSuite


def score_task(part: TaskSuite, verdicts: Sequence[Verdict]) -> TaskResult:
    """A criterion's points are spread evenly over the families that bear on it."""
    criteria = {}
    for criterion, points in part.task.points.items():
        families: dict[str, list[Mark]] = {}
        for case, verdict in zip(part.cases, verdicts, strict=True):
            if criterion in verdict.marks:
                families.setdefault(case.family, []).append(verdict.marks[criterion])
        credit = sum(part.judge.family_credit(criterion, marks) for marks in families.values())
        passed = {name: all(mark.passed for mark in marks) for name, marks in families.items()}
        score = points if all(passed.values()) else round(points * credit / len(families), 2)
        criteria[criterion] = CriterionScore(score, points, passed)
    counts = [verdict.pruned for verdict in verdicts if verdict.pruned is not None]
    return TaskResult(
        part.task.name,
        total([criterion.score for criterion in criteria.values()]),
        total(list(part.task.points.values())),
        len(part.cases),
        criteria,
        pruned_nodes=PrunedNodes(*map(sum, zip(*counts, strict=True))) if counts else None,
    )


def with_cap(result: TaskResult, most_lost: float) -> TaskResult:
    refund = round(max(0, result.max_score - most_lost - result.score), 2)
    return replace(result, score=total([result.score, refund]), capped=refund)


def total(points: Sequence[float]) -> float:
    return round(float(sum(points)), 6)
