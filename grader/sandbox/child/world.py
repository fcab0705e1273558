"""What the child offers to the code that calls a student's function, and what it expects of it."""

from __future__ import annotations

import ast
import re
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from math import inf
from traceback import walk_tb
from types import FrameType, ModuleType
from typing import Any, NamedTuple, Protocol

from grader.core.case import AdapterFailure
from grader.core.scripts import Scripts
from grader.core.tasks import Script, Task
from grader.sandbox.child.loader import Loader

Ask = Callable[[Any], Any]
# The file name of a stand-in that is compiled in the child, by which the tracer knows its calls.
STAND_IN = "<stand-in>"


def _no_oracle(question: Any) -> Any:
    raise LookupError(question)


def _cannot_capture(call: Callable[[], object]) -> str:
    raise NotImplementedError


def _ignore(*seen: Any) -> None:
    pass


def unadapted(function: Any) -> Any:
    return function


class World(NamedTuple):
    """One case, from inside the child. Every question is recorded by the grader.

    module      the student's module
    visible     the part of the case that the child is given
    read        gives the value at a position, where the oracle is a table of numbers
    ask         gives the answer to any question; raises `LookupError` if the oracle has none
    adapt       puts the task's adapter, if any, around a function; see `Convention.builds_class`
    printed_by  makes a call, and gives what it printed
    opened      notes a position from which the code made a move. That needs no answer, so it is
                sent along with the call's result
    file        the path of the student's module
    statements  those of its top-level statements that can be run again
    found_in    gives a fresh import of it the task's function, if that is spelled otherwise
    seconds     the limit on this call
    has_reached_theirs  whether the adapter has called the student's code yet
    watch       tells the tracer what the picture calls some objects, and how to get a copy of the
                state that the call is meant to change
    """

    module: Any
    visible: Any
    read: Callable[[int], float] = _no_oracle
    ask: Ask = _no_oracle
    adapt: Callable[[Any], Any] = unadapted
    printed_by: Callable[[Callable[[], object]], str] = _cannot_capture
    opened: Callable[[int], None] = _ignore
    file: str = ""
    statements: Sequence[ast.stmt] = ()
    found_in: Callable[[ModuleType], ModuleType] = unadapted
    seconds: float = inf
    has_reached_theirs: Callable[[], bool] = lambda: True
    watch: Callable[[Mapping[Any, str], Callable[[], Any]], None] = _ignore


class Batch(NamedTuple):
    """Cases that the course's own code runs, in order, from a loop of its own.

    own        the files in `folder` that are the student's
    handed_in  the paths of all that they handed in, used or not
    ask        reaches the oracle of the next case
    prepare    starts the limit on work between cases, such as collecting tests, and seeds `random`
    run_next   makes the next case's call, with this function, and reports how it ended
    """

    visibles: Sequence[Any]
    folder: str
    own: Collection[str]
    handed_in: Collection[str]
    loader: Loader
    ask: Ask
    prepare: Callable[[], None]
    run_next: Callable[[Callable[[], Any]], None]


class Caller(Protocol):
    """The half of a convention that runs in the child. See `grader.contract.convention`."""

    task: Task[Any]
    method: str

    @property
    def stops_demos_at(self) -> Sequence[str]: ...

    @property
    def takes_class(self) -> bool: ...

    def may_stop_demo(self, variables: dict[str, Any]) -> bool: ...

    def install(self) -> None: ...

    def call(self, function: Any, world: World) -> Any: ...

    def stand_in(self, own: Any, ask: Ask) -> Callable[..., Any]: ...


class BatchCaller(ABC):
    """A caller that leaves the calling to the course's own tests."""

    @abstractmethod
    def preload(self) -> None:
        """Runs in the server, while the grader's modules can still be imported."""

    @abstractmethod
    def module_of(self, file: str) -> str:
        """The name under which a file is imported before any test, or "" if it is not."""

    @abstractmethod
    def run_batch(self, batch: Batch) -> None: ...


class Adapter:
    """Calls the student's code through an instructor's adapter, and tells whose a failure is.

    Each import of the student's module needs a new one, as the adapter may import that module too.
    """

    def __init__(self, script: Script, theirs: ModuleType) -> None:
        self._script, self._theirs = script, theirs
        self._call: Callable[..., Any] | None = None
        self._reached = False

    def has_reached_theirs(self) -> bool:
        return self._reached

    def adapt(self, function: Any) -> Callable[..., Any]:
        home = sys.modules.get(getattr(function, "__module__", ""), self._theirs)
        files = {self._theirs.__file__, getattr(home, "__file__", None)}
        return partial(self._through, function, files)

    def _through(self, function: Any, files: set[str | None], *arguments: Any) -> Any:
        def until_reached(frame: FrameType, *_: object) -> None:
            if frame.f_code.co_filename in files:
                self._reached = True
                sys.setprofile(None)

        script, self._reached = self._script, False
        sys.setprofile(until_reached)
        try:
            self._call = self._call or Scripts(script.files).load(script.file).call
            return self._call(function, *arguments, **script.options)
        finally:
            sys.setprofile(None)

    def failure(self, error: BaseException) -> AdapterFailure | None:
        """The adapter's part in an error, or None if it has none."""
        frames = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
        # Line 0 is for a `call` that was never entered, as it does not take the task's arguments.
        lines = [0, *(line for file, line in frames if file == self._script.file)]
        came_through = any(file == self._through.__code__.co_filename for file, _ in frames)
        is_innermost = frames[-1][0] in self._script.files
        if not came_through or (self._reached and not is_innermost):
            return None
        if is_innermost and isinstance(error, NameError):
            return AdapterFailure(lines[-1], "own")
        if self._reached:
            return AdapterFailure(lines[-1], "after")
        return AdapterFailure(lines[-1], "calling" if self._names_theirs(error) else "own")

    def _names_theirs(self, error: BaseException) -> bool:
        """Whether the error names something of the student's, as Python's errors do for a wrong
        signature, or for a missing method or class."""
        if not isinstance(error, TypeError | AttributeError | ImportError):
            return False
        module = self._theirs.__name__
        names = {
            getattr(value, "__name__", "")
            for value in vars(self._theirs).values()
            if getattr(value, "__module__", "") == module
        }
        return not {module, *names}.isdisjoint(re.findall(r"\w+", str(error)))
