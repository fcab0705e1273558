"""A case, and what became of running one."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Protocol, TypeVar, cast

from grader.core.recording import Recording
from grader.core.text import shown

T = TypeVar("T")
if TYPE_CHECKING:
    from typing_extensions import TypeVar as TypeVarWithDefault

    V = TypeVarWithDefault("V", default=Any)
    E = TypeVarWithDefault("E", default=Any)
else:
    V, E = TypeVar("V"), TypeVar("E")

_KEPT_PER_TOPIC, _BYTES_PER_TOPIC = 32, 150_000

# The questions that a run put to its case's oracle, in order, repeats included.
Trace = tuple[Any, ...]
# (file, line, function) in the student's own files.
Frame = tuple[str, int, str]


class Oracle(Protocol):
    """The part of a problem that stays in the grader, and is given out one answer at a time."""

    def answer(self, question: Any, /) -> Any:
        """Both are plain data, with tuples for sequences in a question. Raises `LookupError`
        for a question that has no answer."""


class Calls(Protocol):
    """Calls the student's code for a referee. Each `visible` goes to `Convention.call`."""

    def begin(self, visible: Any, seed: int) -> Run:
        """Imports the file afresh, seeds `random`, and allows as much time as importing has."""

    def call(self, visible: Any) -> Run:
        """On the same import, with the task's time limit. Only after a call that returned."""

    def restart(self) -> None:
        """Makes the code forget all that it has seen. `begin` comes next."""


class Referee(ABC):
    """Takes an oracle's place where a case is a series of calls, each of which depends on the
    answers so far, as a game is."""

    @abstractmethod
    def run(self, calls: Calls) -> Run:
        """One run for the whole series. The referee makes it, so it cannot be forged."""


class Numbers(tuple[float, ...]):
    """An oracle whose questions are positions. The sandbox has a fast path for it."""

    answer = tuple.__getitem__


class Lookup(dict[Any, Any]):
    """An oracle that knows all of its questions beforehand."""

    answer = dict.__getitem__


@dataclass(frozen=True, eq=False)
class Case(Generic[V, E]):
    """One call of the student's function.

    visible    plain data that goes to the child process
    oracle     answers the child's questions, each of which is recorded
    expected   whatever the judge needs; it never leaves the grader
    disclosed  questions whose answers are no secret. The child gets those answers beforehand and
               reports which it used, which saves a round trip for each
    subjects   what the oracle has answers about, if code may take those answers to be lasting. Two
               cases that share one are not run on one import of the student's file
    """

    family: str
    visible: V
    oracle: Oracle | Referee = field(default_factory=Numbers)
    expected: E = field(default=cast(Any, None))
    disclosed: Sequence[Any] = ()
    subjects: Collection[int] = ()
    # Work that depends on the case alone, kept for the next submission.
    memo: dict[Any, Any] = field(default_factory=dict, repr=False)

    def remembered(self, topic: str, key: Hashable, work: Callable[[], T], size: int = 0) -> T:
        """Caches the first few results on each topic, and fewer if their `size` in bytes is large.
        It pays because classmates mostly ask the same questions and give the same answers."""
        kept: dict[Hashable, T] = self.memo.setdefault(topic, {})
        if (result := kept.get(key)) is None:
            result = work()
            if len(kept) < _KEPT_PER_TOPIC and (len(kept) + 1) * size <= _BYTES_PER_TOPIC:
                kept[key] = result
        return result

    def __reduce__(self) -> tuple[Any, ...]:
        """The memo is not stored in a kit."""
        parts = self.family, self.visible, self.oracle, self.expected, self.disclosed, self.subjects
        return Case, parts


def first_asked(trace: Trace) -> Trace:
    """The trace without its repeats."""
    return tuple(dict.fromkeys(trace))


class Outcome(str, Enum):
    RETURNED = "returned"
    RAISED = "raised"
    TIMEOUT = "timeout"
    MEMORY = "memory"
    CRASHED = "crashed"
    # Not run, because an earlier case of its family cost the child its life, or settled the score.
    SKIPPED = "skipped"


class AdapterFailure(NamedTuple):
    """An exception that came from a line of the instructor's adapter, or from the course's game.

    stage  "own" if the student's code has no part in it, "calling" if their code could not be
           called in that way, and "after" if their code had run
    """

    line: int
    stage: str


class Clue(NamedTuple):
    """Something that was seen of a call's workings.

    kind  the function `name` "falls off" its end or "never returns" anything, for the last whose
          value was wanted; or a "global", "cache", "default" or "attribute" of `owner` that the
          call left changed
    """

    kind: str
    name: str
    owner: str = ""


class MadeCall(NamedTuple):
    """A call of the student's code as it was really made, which an adapter or a task's keys decide.

    returned  as Python writes it, or "" if that was not seen
    number    how many such calls there were, of which this is the last
    """

    text: str = ""
    returned: str = ""
    number: int = 0


class Run(NamedTuple):
    """What the student's function did on one case. Only `trace` is beyond the student's control."""

    outcome: Outcome
    answer: Any = None
    trace: Trace = ()
    output: str = ""
    error_type: str = ""
    error_text: str = ""
    # Outermost first.
    frames: tuple[Frame, ...] = ()
    # The same for runs of a case that are alike in every way. None for a large or unusual run.
    fingerprint: Hashable = None
    adapter: AdapterFailure | None = None
    # The positions from which it made a move, by the child's word. See `World.opened`.
    opened: frozenset[int] = frozenset()
    # The rest is known only of a traced run.
    answer_text: str = ""
    recording: Recording = Recording()
    clues: tuple[Clue, ...] = ()
    # Where it died: the lines that were seen of the innermost call that never returned.
    stuck: tuple[Frame, ...] = ()
    made: MadeCall = MadeCall()

    @property
    def as_returned(self) -> str:
        """The answer as Python prints it, short enough for a sentence."""
        return shown({"repr": self.answer_text} if self.answer_text else self.answer)

    @property
    def returned(self) -> bool:
        return self.outcome is Outcome.RETURNED

    @property
    def ending(self) -> str:
        """A short key for how it ended, such as "KeyError" or "timeout"."""
        return self.error_type or self.outcome.value

    @property
    def died(self) -> bool:
        """Whether it ended in neither an answer nor an exception."""
        return self.outcome not in (Outcome.RETURNED, Outcome.RAISED)

    @property
    def error_line(self) -> str:
        """The exception as a traceback ends, if there was one."""
        return self.error_type and ": ".join(filter(None, (self.error_type, self.error_text)))
