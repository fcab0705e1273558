"""An instructor's `Checker`, as an assessment and its judge."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence, Set
from functools import cache, cached_property
from typing import Any

from grader.contract.convention import Convention
from grader.contract.judge import Assessment, Doubt, Judge, Mistake
from grader.core.case import Case
from grader.core.results import Finding, Picture
from grader.core.scoring import PASS, Mark, Verdict
from grader.core.scripts import Scripts, blamed_on
from grader.core.text import as_code, clip, printable, shown
from grader.domains.custom.interface import Checker, Diagram, Problem
from grader.sandbox.child.plain import plain

_MOST_NODES_DRAWN = 63


def problem_of(case: Case) -> Problem:
    return Problem(case.family, case.visible, case.expected)


class _Members(list[Any]):
    """What a set becomes: a list, which also equals any set that has the same members."""

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Set | _Members):
            return _same_members(self, other)
        return super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other


def _same_members(one: Collection[Any], other: Collection[Any]) -> bool:
    return Counter(map(_hashable, one)) == Counter(map(_hashable, other))


def natural(answer: Any) -> Any:
    """Undo the tags of `grader.sandbox.child.plain`."""
    match answer:
        case list(items):
            return [natural(item) for item in items]
        case {"set": list(items)}:
            return _Members(natural(item) for item in items)
        case {"dict": list(pairs)} if all(type(p) is list and len(p) == 2 for p in pairs):
            return {_hashable(natural(key)): natural(value) for key, value in pairs}
        case dict():
            return shown(answer)
    return answer


def _hashable(key: Any) -> Any:
    if isinstance(key, _Members):
        return frozenset(map(_hashable, key))
    if isinstance(key, list):
        return tuple(map(_hashable, key))
    return repr(key) if isinstance(key, dict) else key


def _matches(answer: Any, expected: Any) -> bool:
    """Where a set is expected, its members may come in any order, even in a list."""
    if isinstance(answer, list) and isinstance(expected, _Members):
        return _same_members(answer, expected)
    if isinstance(answer, list) and isinstance(expected, list):
        return len(answer) == len(expected) and all(map(_matches, answer, expected))
    if isinstance(answer, dict) and isinstance(expected, dict):
        same_keys = answer.keys() == expected.keys()
        return same_keys and all(_matches(answer[key], expected[key]) for key in expected)
    return bool(answer == expected)


class _Equality(Checker):
    def __init__(self, criteria: Sequence[str]) -> None:
        self._criteria = criteria

    def check(self, problem: Problem, answer: Any) -> Mapping[str, str]:
        expected = plain(problem.expected)
        wrong = () if _matches(answer, natural(expected)) else self._criteria
        return dict.fromkeys(wrong, f"The answer should be `{shown(expected)}`.")


class CustomAssessment(Assessment[Convention[Any], Case]):
    judge: CustomJudge

    @cached_property
    def _faults(self) -> Mapping[str, str]:
        """The checker's sentence for each failed criterion."""
        with blamed_on(self.judge.file):
            faults = dict(self.judge.checker.check(problem_of(self.case), natural(self.run.answer)))
            # A misspelt criterion would otherwise pass every answer.
            if unknown := faults.keys() - self.task.points.keys():
                raise ValueError(f"`check` names {sorted(unknown)}, which have no points")
        return faults

    def marks(self) -> Verdict:
        wrong = Mark(False, "wrong")
        return Verdict({c: wrong if c in self._faults else PASS for c in self.task.points})

    def finding(self, criterion: str) -> Finding:
        problem = clip(printable(str(self._faults[criterion])), 1000)
        if self.task.adapter:
            return Finding(problem)
        if self.convention.has_own_call:
            given = as_code(repr(self.case.visible), 300)
            return Finding(problem, (f"For `{given}`, the answer was `{self.run.as_returned}`.",))
        call = clip(self.convention.call_source(self.case).call, 300)
        return Finding(problem, (f"`{call}` returned `{self.run.as_returned}`.",))

    def picture(self) -> Picture | None:
        if not self.run.returned:
            return None
        with blamed_on(self.judge.file):
            diagram = self.judge.checker.draw(problem_of(self.case), natural(self.run.answer))
        nodes = _flattened(diagram) if diagram else []
        return Picture("diagram", {"nodes": nodes}) if 0 < len(nodes) <= _MOST_NODES_DRAWN else None


class CustomJudge(Judge[Convention[Any]]):
    def __init__(self, convention: Convention[Any], file: str, source: str) -> None:
        super().__init__(convention, CustomAssessment)
        self.file, self._source = file, source
        with blamed_on(file):
            self.mistakes = [
                Mistake(name, each.title, each.explanation, each.hint)
                for name, each in self.checker.lessons().items()
            ]

    @property
    def checker(self) -> Checker:
        # Not kept, so that the judge stays plain data and can be stored in a kit.
        if not self.file:
            return _Equality(list(self.task.points))
        return _script(self.file, self._source).instance_of(Checker, self.file)  # type: ignore[type-abstract]

    def doubt(self, assessments: Sequence[CustomAssessment]) -> Doubt | None:
        if not any(each.failed for each in assessments):
            return None
        for each in assessments:
            answer, expected = natural(each.run.answer), natural(plain(each.case.expected))
            is_set_for_list = isinstance(answer, _Members) and type(expected) is list
            if is_set_for_list and answer != expected and _same_members(answer, expected):
                return Doubt("it returns the right members as a set, where `expected` is a list")
        return None

    def whole_snippet(self, cases: Sequence[Case]) -> str | None:
        with blamed_on(self.file):
            own = [self.checker.snippet(problem_of(case)) for case in cases]
        return "\n".join(own).strip() if all(own) else None


@cache
def _script(file: str, source: str) -> Scripts:
    return Scripts({file: source})


def _flattened(root: Diagram) -> list[dict[str, Any]]:
    diagrams, nodes = [root], []
    for diagram in diagrams:
        children: list[int | None] = []
        for child in diagram.children if any(diagram.children) else ():
            children.append(len(diagrams) if child else None)
            if child:
                diagrams.append(child)
        label = clip(printable(str(diagram.label)), 8)
        nodes.append(
            {"label": label, "children": children, "fill": diagram.fill, "marked": diagram.marked}
        )
        if len(nodes) > _MOST_NODES_DRAWN:
            break
    return nodes
