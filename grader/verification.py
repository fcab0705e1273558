"""Testing an assignment's cases against the models: they must accept every right style and
catch every known mistake."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grader.assignment.building import build_suite
from grader.assignment.loading import Assignment
from grader.kinds.maker import Model
from grader.results import TaskResult
from grader.scoring import score_task, with_cap
from grader.suite import TaskSuite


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


def verify(assignment: Assignment, seed: str) -> Iterator[Row]:
    parts = build_suite(assignment, seed).tasks, build_suite(assignment).tasks
    for maker, hidden, public in zip(assignment.makers(), *parts, strict=True):
        for right, models in ((True, maker.right_styles()), (False, maker.mistakes())):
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
    result = score_task(part, part.judge.verdicts(part.cases, runs))
    return with_cap(result, part.task.caps[model.name]) if model.name in part.task.caps else result


def _closest(part: TaskSuite, models: Sequence[Model], right: bool) -> TaskResult:
    results = (model_result(part, model) for model in models)
    return (min if right else max)(results, key=lambda result: (result.passed, result.score))
