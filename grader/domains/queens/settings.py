"""The keys of each kind of task in assignment.toml."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Annotated

from grader.core.tasks import RANDOM_CASES, Between, Settings

# Cases of this family serve only in feedback, so a local search may give up on all of them.
EXAMPLE = "example"
_USUAL_ATTEMPTS = 20
# Of each size, beside the hidden `boards_per_size`.
PUBLIC_BOARDS = 2


@dataclass(frozen=True)
class BoardSettings(Settings):
    fixed: bool = True
    # As in a `Call`.
    answer: str = "returned"


@dataclass(frozen=True)
class QueensSettings(BoardSettings):
    criteria = ("board", "boards", "count")

    cases: Annotated[int, Between(26, 1000)] = RANDOM_CASES
    sizes: Sequence[Annotated[int, Between(1, 2000)]] | None = None


@dataclass(frozen=True)
class LocalSearchSettings(BoardSettings):
    criteria = ("board",)

    sizes: Sequence[Annotated[int, Between(4, 2000)]] = (100, 150, 200)
    boards_per_size: Annotated[int, Between(3, 50)] = 4
    attempts: Annotated[int, Between(1, 1000)] | None = None
    success_rate: Annotated[float, Between(0, 1)] | None = None

    @property
    def calls(self) -> int:
        """For each size."""
        if self.counts_successes:
            return self.attempts or _USUAL_ATTEMPTS
        return PUBLIC_BOARDS + self.boards_per_size

    @property
    def counts_successes(self) -> bool:
        """Whether many calls may fail, as those of plain hill climbing do."""
        return self.attempts is not None or self.success_rate is not None

    @property
    def successes(self) -> int:
        """How many of those calls must find a solution."""
        if not self.counts_successes:
            return self.calls - 1
        return max(1, ceil(round(self.calls * (self.success_rate or 0), 9)))
