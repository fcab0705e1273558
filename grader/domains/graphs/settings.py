"""The keys of each kind of task in assignment.toml."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

from grader.core.tasks import Between, Settings

Algorithm = Literal["depth_first", "breadth_first", "uniform_cost", "a_star", "greedy"]


@dataclass(frozen=True)
class SearchSettings(Settings):
    criteria = ("path", "cost", "order", "expansions")

    algorithm: Algorithm
    interface: Literal["problem", "aima", "berkeley"] = "problem"
    # The number in each family. By default the families share `RANDOM_CASES`.
    random_cases: Annotated[int, Between(1, 100)] | None = None
    no_path: bool = True
    met_again: Literal["either", "moves", "stays"] = "either"
    early_goal_test: bool = True
    consistent: bool = True

    @classmethod
    def defaults(cls, table: Mapping[str, Any]) -> Mapping[str, Any]:
        """Berkeley's handout never says what to return when there is no path."""
        return {"no_path": str(table.get("interface")).strip().lower() != "berkeley"}

    @property
    def is_informed(self) -> bool:
        return self.algorithm in ("a_star", "greedy")

    @property
    def is_optimal(self) -> bool:
        return self.algorithm not in ("depth_first", "greedy")

    @property
    def counts_steps(self) -> bool:
        return self.algorithm in ("depth_first", "breadth_first")

    @property
    def permitted_forms(self) -> Sequence[str]:
        """What may become of a waiting state that is met again. Only depth first has a choice."""
        if self.algorithm != "depth_first":
            return ["stays"]
        return ["moves", "stays"] if self.met_again == "either" else [self.met_again]


@dataclass(frozen=True)
class HeuristicSettings(Settings):
    criteria: ClassVar[tuple[str, ...]] = ("admissible", "consistent", "strength")

    # The thresholds for `strength`, as numbers of states. With None, the problem's defaults.
    bars: Sequence[Annotated[int, Between(0, 100_000)]] | None = None


@dataclass(frozen=True)
class PuzzleSettings(HeuristicSettings):
    criteria = ("value", *HeuristicSettings.criteria)

    heuristic: Literal["misplaced", "manhattan"] | None = None


@dataclass(frozen=True)
class MazeHeuristicSettings(HeuristicSettings):
    problem: Literal["CornersProblem", "FoodSearchProblem"] = "FoodSearchProblem"

    @property
    def has_corners(self) -> bool:
        return self.problem == "CornersProblem"


@dataclass(frozen=True)
class CornersSettings(Settings):
    criteria = ("goal", "successors")


@dataclass(frozen=True)
class ClosestDotSettings(Settings):
    criteria = ("path",)
