"""What the child offers to the code that calls a student's function, and what it expects of it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple, Protocol

from grader.core.tasks import Task
from grader.sandbox.child.loader import Loader

Ask = Callable[[Any], Any]


def _no_oracle(question: Any) -> Any:
    raise LookupError(question)


def _unheard(call: Callable[[], object]) -> str:
    raise NotImplementedError


def _unnoted(position: int) -> None:
    pass


def unadapted(function: Any) -> Any:
    return function


class World(NamedTuple):
    """One case, from inside the child. Every question is recorded by the grader.

    module  the student's
    read    the value at a position, where the oracle is a table of numbers
    ask     the answer to any question; raises `LookupError` if the oracle has none
    adapt   puts the task's adapter, if any, around a function; see `Convention.builds_class`
    printed_by  makes a call, and gives what it printed
    opened  notes a position from which the code made a move. That needs no answer, so it is sent
            along with the call's result
    """

    module: Any
    visible: Any
    read: Callable[[int], float] = _no_oracle
    ask: Ask = _no_oracle
    adapt: Callable[[Any], Any] = unadapted
    printed_by: Callable[[Callable[[], object]], str] = _unheard
    opened: Callable[[int], None] = _unnoted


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
    builds_class: bool
    watched: Sequence[str]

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
