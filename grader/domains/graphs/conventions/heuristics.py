"""Asking a heuristic for its estimate of each of many states."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from time import process_time
from typing import Any, TypeVar

from grader.contract.convention import Convention, Source
from grader.core.case import Case
from grader.core.tasks import Call
from grader.domains.graphs.settings import PuzzleSettings
from grader.sandbox.child.plain import plain
from grader.sandbox.child.world import World

S = TypeVar("S")
Board = tuple[int, ...]

# A case with more states is given up if the heuristic is too slow for it, and staff decide.
MOST_REQUIRED = 10_000
TOO_SLOW = "too slow"
SHARE_OF_THE_LIMIT = 0.8
# In place of an estimate, for a state to which the student's own problem offers no way.
UNREACHED = "unreached state"
_STATES_PER_CHECK = 500
# A heuristic may fall behind its allowance by this many states, as it may be filling a cache.
_STATES_OF_GRACE = 2000


class HeuristicConvention(Convention[S]):
    @abstractmethod
    def states(self, visible: Any) -> Sequence[Any]:
        """A case's states, in whatever form the two methods below take them."""

    @abstractmethod
    def only(self, visible: Any, positions: Sequence[int]) -> Any:
        """The visible part of a case that has just these of its states."""

    @abstractmethod
    def _estimator(self, function: Any, world: World) -> Callable[[Any], Any]: ...

    @abstractmethod
    def source_for(self, case: Case, states: Iterable[Any]) -> Source:
        """A call whose answer is the list of these states' estimates."""

    def call(self, function: Any, world: World) -> Any:
        states, estimate = self.states(world.visible), self._estimator(function, world)
        estimates: list[Any] = []
        allowance = self.task.limits.cpu_seconds * SHARE_OF_THE_LIMIT / len(states)
        try:
            estimates.append(estimate(states[0]))
            started = process_time()  # The first call may build a table.
            for at in range(1, len(states), _STATES_PER_CHECK):
                spent = process_time() - started
                if len(states) > MOST_REQUIRED and spent > allowance * (at + _STATES_OF_GRACE):
                    return TOO_SLOW
                estimates.extend(map(estimate, states[at : at + _STATES_PER_CHECK]))
        except Exception:
            # This leaves the state's position in the trace, for the feedback.
            with suppress(LookupError):
                world.ask(len(estimates))
            raise
        # Unrounded fractions, of whatever type, would not fit into one answer.
        numbers = (h if type(h) in (int, float) else plain(h) for h in estimates)
        return [round(h, 6) if type(h) is float else h for h in numbers]

    def call_source(self, case: Case) -> Source:
        return self.source_for(case, self.states(case.visible)[:1])


def unpacked(boards: bytes) -> list[Board]:
    """Groups the bytes by nines, as in the recipes of `itertools`."""
    return list(zip(*[iter(boards)] * 9, strict=True))


class PuzzleConvention(HeuristicConvention[PuzzleSettings]):
    """The visible part is the boards, nine bytes each."""

    inputs: Mapping[str, str] = {
        "board": "board",
        "goal": "(1, 2, 3, 4, 5, 6, 7, 8, 0)",
        "rows": "[list(board[:3]), list(board[3:6]), list(board[6:])]",
        "goal_rows": "[[1, 2, 3], [4, 5, 6], [7, 8, 0]]",
    }

    def usual_call(self) -> Call:
        return Call(arguments=["board"])

    def states(self, visible: Any) -> Sequence[Any]:
        return unpacked(visible)

    def only(self, visible: Any, positions: Sequence[int]) -> Any:
        return b"".join(visible[9 * at : 9 * at + 9] for at in positions)

    def _estimator(self, function: Any, world: World) -> Callable[[Any], Any]:
        if self.has_own_call:
            return lambda board: self.invoke(function, world, board=board)
        estimator: Callable[[Any], Any] = function
        return estimator

    def source_for(self, case: Case, states: Iterable[Any]) -> Source:
        if not self.has_own_call:
            return Source(f"[{', '.join(f'{self.task.callee}({board})' for board in states)}]")
        one = self.written(Source(""))
        body = [f"    {line}" for line in (*one.setup, f"return {one.call}")]
        return Source(f"list(map(estimate, {list(states)}))", ["def estimate(board):", *body])

    def rules(self) -> Iterator[str]:
        yield (
            "A board is a tuple of nine numbers by rows, and 0 is the blank. The goal is "
            "`(1, 2, 3, 4, 5, 6, 7, 8, 0)`, and every board can be solved. Return a number."
        )
        if self.form.uses.keys() & {"rows", "goal_rows"}:
            yield "`rows` and `goal_rows` are the board and the goal as lists of three lists."
