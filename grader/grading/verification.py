"""Testing an assignment's cases against the models: they must accept every right style and
catch every known mistake."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from grader.contract.domain import Domain, Model
from grader.contract.scoring import score_task, settled_verdicts
from grader.contract.suite import Suite, TaskSuite
from grader.core.results import TaskResult


@dataclass(frozen=True)
class Row:
    """Of the models that share a name, the result that comes closest to a problem."""

    name: str
    right: bool
    hidden: TaskResult
    public: TaskResult

    @property
    def problem(self) -> str:
        results = {"hidden": self.hidden, "public": self.public}
        where = " and ".join(
            name for name, result in results.items() if result.passed != self.right
        )
        what = "loses points on" if self.right else "survives"
        return f"{what} the {where} cases" if where else ""


def verify(
    domains: Sequence[Domain[Any]], hidden_suite: Suite, public_suite: Suite
) -> Iterator[Row]:
    parts = hidden_suite.tasks, public_suite.tasks
    for domain, hidden, public in zip(domains, *parts, strict=True):
        for right, models in ((True, domain.right_styles()), (False, domain.mistakes())):
            by_name: dict[str, list[Model]] = {}
            for model in models:
                if model.usual:
                    by_name.setdefault(model.name, []).append(model)
            for name, alike in by_name.items():
                yield Row(
                    name, right, _closest(hidden, alike, right), _closest(public, alike, right)
                )


def model_result(part: TaskSuite, model: Model) -> TaskResult:
    runs = [model.run(case) for case in part.cases]
    judge = part.judge.fitted(part.cases, runs)
    result = score_task(part, settled_verdicts(judge, part.cases, runs))
    return next((cap.applied_to(result) for cap in part.caps if cap.mistake == model.name), result)


def _closest(part: TaskSuite, models: Sequence[Model], right: bool) -> TaskResult:
    results = (model_result(part, model) for model in models)
    return (min if right else max)(results, key=lambda result: (result.passed, result.score))
