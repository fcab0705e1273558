"""An instructor's `Problems`, in the shape of a maker."""

from __future__ import annotations

import marshal
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from pydantic import field_validator

from grader.assignment.settings import Points, PythonFile, TaskSettings
from grader.custom import Problem, Problems
from grader.dice import Dice
from grader.errors import InputError
from grader.kinds.custom.judge import CustomJudge, problem_of
from grader.kinds.custom.scripts import blamed_on, instance_of, module_of
from grader.kinds.maker import Maker, Model
from grader.sandbox.child.plain import plain
from grader.suite import Case, Outcome, Run, Task


class CustomSettings(TaskSettings):
    problems: PythonFile
    checker: PythonFile
    adapter: PythonFile | None = None

    @field_validator("points")
    @classmethod
    def _known_criteria(cls, points: dict[str, Points]) -> dict[str, float]:
        """The instructor names the criteria."""
        if not points or not all(points.values()):
            raise ValueError("name at least one criterion, and give each some points")
        return points


class CustomMaker(Maker):
    settings = CustomSettings

    def __init__(self, task: Task, scripts: Mapping[str, str]) -> None:
        super().__init__(task, scripts)
        files = [task.options[key] for key in ("problems", "checker", "adapter")]
        for file in filter(None, files):
            if file not in scripts:
                raise InputError(f"task {task.name} needs {file}; put it beside assignment.toml")
        self._file, _, adapter = files
        if self._file in files[1:]:
            raise InputError(
                f"task {task.name}: give `problems` a file of its own, as students receive the "
                "checker and the adapter"
            )
        self._adapter = scripts[adapter] if adapter else ""
        if adapter and not callable(getattr(module_of(adapter, self._adapter), "call", None)):
            raise InputError(f"{adapter} must define `call(function, *arguments)`")
        self._problems = instance_of(Problems, self._file, scripts[self._file])  # type: ignore[type-abstract]

    def judge(self) -> CustomJudge:
        file = self.task.options["checker"]
        return CustomJudge(self.task, file, self.scripts[file])

    def _case(self, problem: Problem) -> Case:
        if not isinstance(problem.arguments, tuple):
            raise TypeError("a problem's `arguments` must be a tuple, such as `(keys,)`")
        try:
            marshal.dumps((problem.arguments, problem.expected))
        except ValueError:
            raise TypeError("a problem may hold only built-in types") from None
        return Case(problem.family, (problem.arguments, self._adapter), (), problem.expected)

    def cases(self, dice: Dice) -> list[Case]:
        with blamed_on(self._file):
            cases = [self._case(problem) for problem in self._problems.make(dice)]
        if not cases:
            raise InputError(f"{self._file}: `make` gave no problems, so nothing could be graded")
        return cases

    def simpler(self, case: Case) -> Iterator[Case]:
        with blamed_on(self._file):
            yield from map(self._case, self._problems.simpler(problem_of(case)))

    def rules(self) -> Sequence[str]:
        with blamed_on(self._file):
            return list(self._problems.rules())

    def right_styles(self) -> Sequence[Model]:
        return self._models(self._problems.right)

    def mistakes(self) -> Sequence[Model]:
        return self._models(self._problems.wrong)

    def _models(self, solutions: Callable[[], Mapping[str, Callable[..., Any]]]) -> list[Model]:
        with blamed_on(self._file):
            return [Model(name, partial(_run, solve)) for name, solve in solutions().items()]

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        """The three smallest of each family."""
        families: dict[str, list[Case]] = {}
        for case in sorted(public_cases, key=self.size):
            families.setdefault(case.family, []).append(case)
        return [case for cases in families.values() for case in cases[:3]]


def _run(solve: Callable[..., Any], case: Case) -> Run:
    # A copy, as a solution may change its arguments.
    arguments = marshal.loads(marshal.dumps(case.visible[0]))
    try:
        return Run(Outcome.RETURNED, plain(solve(*arguments)))
    except Exception as error:
        return Run(Outcome.RAISED, error_type=type(error).__name__)


MAKER = CustomMaker
