"""The classes that `grader.custom` offers, and loading an instructor's subclasses of them.

A script travels as text, so that workers and kits need no disk.
"""

from __future__ import annotations

import contextlib
import hashlib
import inspect
import sys
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from types import ModuleType
from typing import Any, Literal, TypeVar

from grader.core.dice import Dice
from grader.core.errors import InputError, ScriptError
from grader.core.results import Lesson


@dataclass(frozen=True)
class Problem:
    """One call of the student's function. Use only Python's built-in types.

    family    a family earns its share of the points only if all of its problems pass
    expected  anything that the checker needs; student code never sees it
    """

    family: str
    arguments: tuple[Any, ...]
    expected: Any = None


@dataclass(frozen=True)
class Diagram:
    """A tree to draw. A child of None keeps its place empty."""

    label: str
    children: Sequence[Diagram | None] = ()
    fill: Literal["plain", "red", "black"] = "plain"
    marked: bool = False


class Problems(ABC):
    @abstractmethod
    def make(self, dice: Dice) -> Iterable[Problem]:
        """The problems for one seed. All chance must come from `dice`."""

    def simpler(self, problem: Problem) -> Iterable[Problem]:
        """Strictly simpler problems, the biggest step first, so that feedback shows a small one."""
        return ()

    def rules(self) -> Sequence[str]:
        """Sentences for the handout, in Markdown."""
        return ()

    def right(self) -> Mapping[str, Callable[..., Any]]:
        """Right solutions by name, which `grader verify` requires to earn everything. Each takes
        a problem's arguments and returns an answer."""
        return {}

    def wrong(self) -> Mapping[str, Callable[..., Any]]:
        """Wrong solutions by name, which `grader verify` requires to lose points. A student
        whose answers equal one's gets that name as the diagnosis."""
        return {}


class Checker(ABC):
    """In an answer, every sequence or set has become a list, and any other object its `repr`.
    A list that was a set still equals a set with the same members."""

    @abstractmethod
    def check(self, problem: Problem, answer: Any) -> Mapping[str, str]:
        """For each criterion that the answer fails, a sentence that says why."""

    def draw(self, problem: Problem, answer: Any) -> Diagram | None:
        return None

    def snippet(self, problem: Problem) -> str:
        """Python that repeats the call on the student's machine. By default, the call itself."""
        return ""

    def lessons(self) -> Mapping[str, Lesson]:
        """An explanation and a hint for each name in `Problems.wrong`."""
        return {}


T = TypeVar("T")


@contextlib.contextmanager
def blamed_on(file: str) -> Iterator[None]:
    """Report a fault in the instructor's script by its own line."""
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
        where = f"{file}, line {lines[-1]}" if lines else file
        raise ScriptError(f"{where}: {type(error).__name__}", str(error)) from error


@cache
def module_of(file: str, source: str) -> ModuleType:
    module = ModuleType("_script_" + hashlib.sha256(source.encode()).hexdigest()[:16])
    # Dataclasses look their module up here.
    sys.modules[module.__name__] = module
    with blamed_on(file):
        exec(compile(source, file, "exec", dont_inherit=True), module.__dict__)
    return module


def instance_of(base: type[T], file: str, source: str) -> T:
    classes = [
        value
        for value in vars(module_of(file, source)).values()
        if inspect.isclass(value) and issubclass(value, base) and value is not base
    ]
    if len(classes) != 1:
        raise InputError(
            f"{file} must define exactly one subclass of grader.custom.{base.__name__}, "
            f"and it defines {len(classes)}"
        )
    with blamed_on(file):
        return classes[0]()
