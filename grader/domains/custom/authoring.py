"""An instructor's `Problems`, as a kind of task."""

from __future__ import annotations

import ast
import marshal
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from grader.contract.diagnostics import Shrinker
from grader.contract.kind import Kind
from grader.contract.models import Model, Models
from grader.core.case import Case, Outcome, Run
from grader.core.dice import Dice
from grader.core.errors import InputError
from grader.core.scripts import Scripts, blamed_on
from grader.core.tasks import Task
from grader.core.text import listing, plural
from grader.domains.custom.convention import CustomConvention
from grader.domains.custom.interface import Problem, Problems
from grader.domains.custom.judge import CustomJudge, problem_of
from grader.domains.custom.settings import CustomSettings
from grader.sandbox.child.plain import plain

_DRAWS = 4
_WAYS_TO_EXPECT: Sequence[set[str]] = (set(), {"expected"}, {"expected_python"})


class _NoProblems(Problems):
    def make(self, dice: Dice) -> Iterable[Problem]:
        return ()


class CustomProblems(Kind[CustomSettings]):
    settings_class = CustomSettings
    is_self_contained, takes_call = False, True

    def __init__(self, task: Task[CustomSettings], scripts: Mapping[str, str]) -> None:
        super().__init__(task, scripts)
        self._file, checker = task.settings.problems, task.settings.checker
        for file in filter(None, (self._file, checker)):
            if file not in scripts:
                raise InputError(f"task {task.name} needs {file}; put it beside assignment.toml")
        if self._file and self._file in (checker, *(task.adapter.files if task.adapter else ())):
            raise InputError(
                f"task {task.name}: give `problems` a file of its own, as students receive the "
                "checker and the adapter"
            )
        self._problems: Problems = _NoProblems()
        if self._file:
            script = Scripts({self._file: scripts[self._file]})
            self._problems = script.instance_of(Problems, self._file)  # type: ignore[type-abstract]

    def judge(self) -> CustomJudge:
        file = self.settings.checker
        return CustomJudge(CustomConvention(self.task), file, self.scripts.get(file, ""))

    def cases(self, dice: Dice) -> list[Case]:
        with blamed_on(self._file):
            cases = [_case(problem) for problem in self._problems.make(dice)]
        if self._file and not cases:
            raise InputError(f"{self._file}: `make` gave no problems, so nothing could be graded")
        return cases

    def own_case(self, written: Mapping[str, Any], family: str) -> Case:
        arguments, answers = written.get("arguments"), written.keys() - {"arguments"}
        if answers not in _WAYS_TO_EXPECT or not isinstance(arguments, list | str):
            raise ValueError("give `arguments` as a list, and `expected` or `expected_python`")
        if not answers and not self.settings.checker:
            raise ValueError("give `expected`, as the task has no `checker`")
        try:
            # TOML has no tuples, sets or None.
            values = ast.literal_eval(f"[{arguments}]") if type(arguments) is str else arguments
            expected = written.get("expected")
            if "expected_python" in written:
                expected = ast.literal_eval(written["expected_python"].strip())
            return _case(Problem(family, tuple(values), expected))
        except (SyntaxError, ValueError, TypeError, AttributeError):
            raise ValueError("`arguments` and `expected` may hold only plain values") from None

    def warnings(self) -> Iterator[str]:
        draws = [self.cases(Dice(f"draw {number}")) for number in range(_DRAWS)]
        first, *others = ({repr(case.visible): case.family for case in each} for each in draws)
        if constant := [family for key, family in first.items() if all(key in o for o in others)]:
            families = listing([f"“{family}”" for family in dict.fromkeys(constant)])
            yield (
                f"{self._file} makes {plural(len(constant), 'case')} whatever the seed, in "
                f"{families}. The kit holds those, with what is expected. To keep a case from "
                "students, move it to `own_cases` with `hidden = true`"
            )

    def shrinker(self) -> Shrinker[Case]:
        return _CustomShrinker(self._problems, self._file)

    def models(self) -> Models[CustomSettings]:
        return _CustomModels(self.task, self._problems)

    def rules(self) -> Sequence[str]:
        with blamed_on(self._file):
            return list(self._problems.rules())


class _CustomShrinker(Shrinker[Case]):
    def __init__(self, problems: Problems, file: str) -> None:
        self._problems, self._file = problems, file

    def simpler(self, case: Case) -> Iterator[Case]:
        with blamed_on(self._file):
            yield from map(_case, self._problems.simpler(problem_of(case)))


class _CustomModels(Models[CustomSettings]):
    def __init__(self, task: Task[CustomSettings], problems: Problems) -> None:
        super().__init__(task)
        self._problems = problems

    def right(self) -> Sequence[Model]:
        return self._models(self._problems.right)

    def wrong(self) -> Sequence[Model]:
        return self._models(self._problems.wrong)

    def _models(self, solutions: Callable[[], Mapping[str, Callable[..., Any]]]) -> list[Model]:
        with blamed_on(self.settings.problems):
            return [Model(name, partial(_run, solve)) for name, solve in solutions().items()]


def _case(problem: Problem) -> Case:
    if not isinstance(problem.arguments, tuple):
        raise TypeError("a problem's `arguments` must be a tuple, such as `(keys,)`")
    try:
        marshal.dumps((problem.arguments, problem.expected))
    except ValueError:
        raise TypeError("a problem may hold only built-in types") from None
    return Case(problem.family, problem.arguments, expected=problem.expected)


def _run(solve: Callable[..., Any], case: Case) -> Run:
    # A copy, as a solution may change its arguments.
    arguments = marshal.loads(marshal.dumps(case.visible))
    try:
        return Run(Outcome.RETURNED, plain(solve(*arguments)))
    except Exception as error:
        return Run(Outcome.RAISED, error_type=type(error).__name__)
