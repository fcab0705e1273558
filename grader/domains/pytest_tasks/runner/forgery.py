"""Signs that a pass was forged. The student's code shares a process with the tests, so none of
this is a guard: it finds the usual tricks."""

from __future__ import annotations

import contextlib
import linecache
import re
import sys
from collections.abc import Callable
from traceback import walk_stack
from types import FunctionType, ModuleType
from typing import Any

import pytest

_WATCHED = ("pytest", "_pytest", "pluggy", "unittest", "doctest", "builtins")
# Honest code replaces these, and so does the child.
_OFTEN_REPLACED = {"input", "print", "open", "exit", "quit", "help", "breakpoint", "__import__"}
# pytest's `legacypath` plugin replaces this in every run. Reporting it would make every
# submission wait for a run of the control.
_REPLACED_BY_PYTEST = "Config._getini_unknown_type"
# Nothing honest equals both values of a pair.
_PAIRS = ((48611, -60013), (0.25, 1e9), ("a1", "b2"), ([1], [2]), ((1,), (2,)), ({1: 1}, {2: 2}))
# What each method gives for values that are equal.
_EQUAL = {"__eq__": True, "__ne__": False}


class Framework:
    """The functions and classes of pytest, unittest and the built-ins, as they should be."""

    def __init__(self) -> None:
        modules = [m for name, m in sys.modules.items() if name.partition(".")[0] in _WATCHED]
        classes = {
            value
            for module in modules
            for value in vars(module).values()
            if isinstance(value, type) and value.__module__.partition(".")[0] in _WATCHED[:-1]
        }
        self._parts: list[tuple[Any, Any, str, Any, object]] = [
            (owner, vars(owner), name, value, _code_of(value))
            for owner in (*modules, *classes)
            for name, value in vars(owner).items()
            if callable(value) and name not in _OFTEN_REPLACED
        ]

    def altered(self) -> list[str]:
        parts = [
            f"{owner.__name__}.{name}"
            for owner, names, name, value, code in self._parts
            if names.get(name) is not value or (code is not None and value.__code__ is not code)
        ]
        return [part for part in parts if part != _REPLACED_BY_PYTEST]


def _code_of(value: Any) -> object:
    return value.__code__ if type(value) is FunctionType else None


def hooks_from(config: pytest.Config, is_own: Callable[[str], bool]) -> list[str]:
    """pytest's hooks that the student's code implements."""
    return [
        name
        for name, hook in vars(config.pluginmanager.hook).items()
        for each in (hook.get_hookimpls() if name.startswith("pytest_") else ())
        if is_own(getattr(getattr(each.function, "__code__", None), "co_filename", ""))
    ]


class Wildcards:
    """Finds classes that equal everything. One that only the student's own code compares is
    honest, so each is watched for a comparison that the course's code makes.

    `is_own` and `is_courses` say whose a file is.
    """

    def __init__(self, is_own: Callable[[str], bool], is_courses: Callable[[str], bool]) -> None:
        self._is_own, self._is_courses = is_own, is_courses
        self._known = _every_class()
        self._uses_mocks = False
        self._compared = ""

    def after_import(self, module: ModuleType) -> None:
        source = "".join(linecache.getlines(module.__file__ or ""))
        self._uses_mocks |= "mock" in source and bool(re.search(r"\bANY\b", source))
        self._watch_new_classes()

    def after_test(self) -> str:
        """The name of such a class that the test met, or "". A class that was made during the test
        could not be watched, so it counts."""
        found = [self._compared, *self._watch_new_classes()]
        self._compared = ""
        return next(filter(None, found), "")

    def _watch_new_classes(self) -> list[str]:
        new = [each for key, each in _every_class().items() if key not in self._known]
        self._known |= {id(each): each for each in new}
        mock = sys.modules.get("unittest.mock")
        if self._uses_mocks and mock is not None:
            new.append(type(mock.ANY))
        found = []
        for owner in new:
            for name in _EQUAL:
                method = vars(owner).get(name)
                if self._is_suspect(owner, method) and _equals_all(method, name, _blank(owner)):
                    setattr(owner, name, self._watching(method, name))
                    found.append(owner.__name__)
        return found

    def _is_suspect(self, owner: type, method: Any) -> bool:
        if type(method) is not FunctionType:
            return False
        file = method.__code__.co_filename
        is_mocks = owner.__module__ == method.__module__ == "unittest.mock" and self._uses_mocks
        return is_mocks or self._is_own(file) or file.startswith("<string")

    def _watching(self, method: Any, name: str) -> Callable[[Any, Any], Any]:
        def compare(instance: Any, other: Any) -> Any:
            files = (frame.f_code.co_filename for frame, _ in walk_stack(sys._getframe()))
            caller = next((f for f in files if self._is_own(f) or self._is_courses(f)), "")
            if self._is_courses(caller) and _equals_all(method, name, instance):
                self._compared = type(instance).__name__
            return method(instance, other)

        return compare


def _every_class() -> dict[int, type]:
    found: dict[int, type] = {}
    pending: list[type] = [object]
    while pending:
        each = pending.pop()
        if id(each) not in found:
            found[id(each)] = each
            pending += type.__subclasses__(each)
    return found


def _blank(owner: type) -> Any:
    """An instance for which none of the class's code has run."""
    built_in: list[Any] = [base for base in owner.__mro__ if base.__module__ == "builtins"]
    with contextlib.suppress(TypeError):
        return built_in[0].__new__(owner)
    return None


def _equals_all(method: Any, name: str, instance: Any) -> bool:
    def equals(value: object) -> bool:
        with contextlib.suppress(Exception):
            verdict = method(instance, value)
            return verdict is not NotImplemented and bool(verdict) == _EQUAL[name]
        return False

    return any(equals(first) and equals(second) for first, second in _PAIRS)
