"""What every task for a heuristic shares: its bars and its rules."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import TypeVar

from grader.contract.domain import Domain
from grader.core.text import listing
from grader.domains.graphs.heuristics.chart import FLOOR
from grader.domains.graphs.settings import HeuristicSettings

S = TypeVar("S", bound=HeuristicSettings)


class Heuristic(Domain[S]):
    @abstractmethod
    def _yardstick(self) -> tuple[Sequence[int], str]:
        """The usual bars, and a sentence on where states are counted."""

    @property
    def bars(self) -> Sequence[int]:
        return sorted(self.settings.bars or self._yardstick()[0], reverse=True)

    def problems(self) -> Iterator[str]:
        if self.settings.bars is not None and "strength" not in self.task.points:
            yield "give points to `strength`, or remove `bars`"

    def rules(self) -> Iterator[str]:
        points = self.task.points
        if points.keys() - {"value"}:
            yield (
                "`admissible`: on every state, the estimate is between 0 and the true cost. One "
                f"whose mean is {FLOOR} or less is trivial. A heuristic that is trivial or not "
                "admissible earns nothing."
            )
        if "consistent" in points:
            yield "`consistent`: no move lowers the estimate by more than 1."
        elif "admissible" in points:
            yield "The heuristic need not be consistent."
        if "strength" in points:
            yield (
                "`strength` counts the states that A* has to expand: those whose least cost "
                f"from the start, plus your estimate, is below the best path's cost. "
                f"{self._yardstick()[1]} You earn an equal share for each of these that the count "
                f"does not exceed: {listing([str(bar) for bar in self.bars])}."
            )
