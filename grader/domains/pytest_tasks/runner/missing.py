"""So that `from hw import a, b` costs only the tests of `b`, where the student has no `b`."""

from __future__ import annotations

import dis
import inspect
from collections.abc import Iterator, Mapping, Sequence
from types import CodeType, FunctionType, ModuleType
from typing import Any

import pytest


class _Placeholder(type):
    """A class, so that a test file can subclass it."""

    problem: str


class MissingNames:
    """Placeholders let the tests be collected. No test can pass with one, even a test that asks
    only whether it is callable, or that expects an exception.

    `names` has, by module, those that the course's files need in order to be imported.
    """

    def __init__(self, names: Mapping[str, Sequence[str]]) -> None:
        self._names = names
        self._placeholders: list[_Placeholder] = []
        self._problems: dict[pytest.Item, str] = {}
        self._called = ""

    def supply(self, module: ModuleType, stem: str) -> None:
        for name in self._names.get(stem, ()):
            if not hasattr(module, name):
                setattr(module, name, self._placeholder(name, stem))

    def withdraw(self, items: Sequence[pytest.Item], modules: Sequence[ModuleType]) -> None:
        """Once the tests have been collected."""
        if not self._placeholders:
            return
        for item in items:
            parameters = getattr(getattr(item, "callspec", None), "params", {})
            used = _reached([getattr(item, "obj", None), *parameters.values()], item, set())
            if found := next((each for each in used if isinstance(each, _Placeholder)), None):
                self._problems[item] = found.problem
        for names in map(vars, modules):
            for name, value in list(names.items()):
                if any(value is each for each in self._placeholders):
                    del names[name]

    def error_in(self, item: pytest.Item) -> NameError | None:
        """For a test that has just been run."""
        problem, self._called = self._problems.get(item) or self._called, ""
        return NameError(problem) if problem else None

    def _placeholder(self, name: str, stem: str) -> _Placeholder:
        problem = f"name '{name}' is not defined in {stem}.py"

        def refuse(*arguments: Any, **named: Any) -> Any:
            self._called = problem
            raise NameError(problem)

        members = {"__new__": refuse, "__test__": False, "problem": problem}
        self._placeholders.append(placeholder := _Placeholder(name, (), members))
        return placeholder


def _reached(values: Sequence[Any], item: pytest.Item, seen: set[int]) -> Iterator[Any]:
    """The values, and all that the functions of the test's own file among them name."""
    for value in values:
        if id(value) in seen:
            continue
        seen.add(id(value))
        yield value
        function = inspect.unwrap(value) if inspect.isroutine(value) else None
        function = getattr(function, "__func__", function)
        if isinstance(function, FunctionType) and function.__code__.co_filename == str(item.path):
            named = _named_in(function.__code__, function.__globals__, getattr(item, "cls", None))
            yield from _reached(list(named), item, seen)


def _named_in(code: CodeType, names: Mapping[str, Any], owner: type | None) -> Iterator[Any]:
    for step in dis.get_instructions(code):
        if step.opname == "LOAD_GLOBAL":
            yield names.get(step.argval)
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and owner is not None:
            yield getattr(owner, step.argval, None)
        elif isinstance(step.argval, CodeType):
            yield from _named_in(step.argval, names, owner)
