"""An instructor's `Checker`, in the shape of a judge."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from grader.custom import Checker, Diagram, Problem
from grader.kinds.custom.scripts import blamed_on, instance_of
from grader.kinds.judge import PASS, Judge, Mark, Replay, Verdict
from grader.results import Finding, Picture
from grader.suite import Case, Outcome, Run, Task
from grader.text import clip, printable, shown

_MOST_NODES_DRAWN = 63


def problem_of(case: Case) -> Problem:
    return Problem(case.family, case.visible[0], case.expected)


def natural(answer: Any) -> Any:
    """Undo the tags of `grader.sandbox.child.plain`."""
    match answer:
        case list(items) | {"set": list(items)}:
            return [natural(item) for item in items]
        case {"dict": list(pairs)} if all(type(p) is list and len(p) == 2 for p in pairs):
            return {_hashable(natural(key)): natural(value) for key, value in pairs}
        case dict():
            return shown(answer)
    return answer


def _hashable(key: Any) -> Any:
    if isinstance(key, list):
        return tuple(map(_hashable, key))
    return repr(key) if isinstance(key, dict) else key


class CustomJudge(Judge):
    driver = ("grader.kinds.custom.driver",)

    def __init__(self, task: Task, file: str, source: str) -> None:
        super().__init__(task)
        self._file, self._source = file, source
        with blamed_on(file):
            self.lessons = dict(self._checker.lessons())

    @property
    def _checker(self) -> Checker:
        # Not kept, so that the judge stays plain data and can be stored in a kit.
        return instance_of(Checker, self._file, self._source)  # type: ignore[type-abstract]

    def _faults(self, case: Case, run: Run) -> Mapping[str, str]:
        with blamed_on(self._file):
            faults = dict(self._checker.check(problem_of(case), natural(run.answer)))
            # A misspelt criterion would otherwise pass every answer.
            if unknown := faults.keys() - self.task.points.keys():
                raise ValueError(f"`check` names {sorted(unknown)}, which have no points")
        return faults

    def verdict(self, case: Case, run: Run) -> Verdict:
        criteria = self.task.points
        if run.outcome is not Outcome.RETURNED:
            return Verdict(
                dict.fromkeys(criteria, Mark(False, run.error_type or run.outcome.value))
            )
        faults = self._faults(case, run)
        return Verdict(
            {name: Mark(False, "wrong") if name in faults else PASS for name in criteria}
        )

    def describe(self, case: Case) -> dict[str, Any]:
        return {"arguments": [repr(argument) for argument in case.visible[0]]}

    def _call(self, case: Case) -> str:
        return f"{self.task.function}({', '.join(map(repr, case.visible[0]))})"

    def finding(self, case: Case, run: Run, criterion: str) -> Finding:
        problem = clip(printable(str(self._faults(case, run)[criterion])), 1000)
        if case.visible[1]:
            return Finding(problem)
        return Finding(
            problem, (f"`{clip(self._call(case), 300)}` returned `{shown(run.answer)}`.",)
        )

    def picture(self, case: Case, run: Run) -> Picture | None:
        if run.outcome is not Outcome.RETURNED:
            return None
        with blamed_on(self._file):
            diagram = self._checker.draw(problem_of(case), natural(run.answer))
        nodes = _flattened(diagram) if diagram else []
        return Picture("diagram", {"nodes": nodes}) if 0 < len(nodes) <= _MOST_NODES_DRAWN else None

    def snippet(self, replay: Replay) -> str:
        cases = (*replay.earlier, replay.case)
        with blamed_on(self._file):
            own = [self._checker.snippet(problem_of(case)) for case in cases]
        if all(own) or replay.case.visible[1]:
            return "\n".join(own).strip()
        head = f"from {self.task.file.removesuffix('.py')} import {self.task.function}\n"
        return "\n".join([head, *(f"print({self._call(case)})" for case in cases)])


def _flattened(root: Diagram) -> list[dict[str, Any]]:
    diagrams, nodes = [root], []
    for diagram in diagrams:
        children: list[int | None] = []
        for child in diagram.children if any(diagram.children) else ():
            children.append(len(diagrams) if child else None)
            diagrams += [child] if child else []
        label = clip(printable(str(diagram.label)), 8)
        nodes.append(
            {"label": label, "children": children, "fill": diagram.fill, "marked": diagram.marked}
        )
        if len(nodes) > _MOST_NODES_DRAWN:
            break
    return nodes
