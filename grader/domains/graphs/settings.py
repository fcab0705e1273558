"""The keys of each kind of task in assignment.toml."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

from grader.core.tasks import Between, Settings, optional

Algorithm = Literal["depth_first", "breadth_first", "uniform_cost", "a_star", "greedy"]


# The first three ask for one state's successors at a time. The others are given the whole.
Interface = Literal[
    "problem", "aima", "berkeley", "dict", "list", "matrix", "edges", "grid", "puzzle"
]


@dataclass(frozen=True)
class SearchSettings(Settings):
    criteria: ClassVar[tuple[str, ...]] = ("path", "cost", "order", "expansions")

    algorithm: Algorithm
    interface: Interface = "problem"
    # The number in each family. By default the families share `RANDOM_CASES`.
    random_cases: Annotated[int, Between(1, 100)] | None = None
    no_path: bool = True
    met_again: Literal["either", "moves", "stays"] = "either"
    early_goal_test: bool = True
    consistent: bool = True
    returns: Sequence[Literal["actions", "path", "cost", "order", "distances"]] = optional(
        ("actions",)
    )
    # Whether a path of states must have the start as its first.
    with_start: bool = optional(True)

    @property
    def lists_actions(self) -> bool:
        return "actions" in self.returns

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
class WholeSettings(SearchSettings):
    """For a search that is given the whole of a graph, a grid or a puzzle."""

    start_is_goal: bool = True

    @classmethod
    def defaults(cls, table: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"returns": ["path"]}


@dataclass(frozen=True)
class GivenGraphSettings(WholeSettings):
    # What a dict or a list holds for each state.
    successors: Literal["pairs", "cost_first", "dict", "names", "set"] = "pairs"
    states: Literal["letters", "numbers"] = "letters"
    weighted: bool = True
    directed: bool = True

    @classmethod
    def defaults(cls, table: Mapping[str, Any]) -> Mapping[str, Any]:
        """A search that counts steps is usually given no costs."""
        interface, algorithm, successors = (
            str(table.get(key, "")).strip().lower()
            for key in ("interface", "algorithm", "successors")
        )
        counts_steps = algorithm.startswith(("depth", "breadth"))
        weighted = successors not in ("names", "set") if successors else not counts_steps
        return {
            **super().defaults(table),
            "successors": "pairs" if table.get("weighted", weighted) else "names",
            "states": "numbers" if interface in ("list", "matrix") else "letters",
            "weighted": weighted,
        }


@dataclass(frozen=True)
class GridSettings(WholeSettings):
    criteria = ("path", "cost")

    # What an open cell holds and a wall, and perhaps the start and the goal.
    cells: Sequence[int | str] = (0, 1)
    neighbours: Literal[4, 8] = 4
    diagonal_cost: float = 1
    square: bool = False
    # Whether a cell is written (column, row).
    column_first: bool = False


@dataclass(frozen=True)
class SlidingSettings(WholeSettings):
    criteria = ("path", "cost")

    # As Python. Every board is given in this form, and with this blank.
    goal: str = "(1, 2, 3, 4, 5, 6, 7, 8, 0)"
    # The most that a board needs.
    moves: Annotated[int, Between(4, 20)] = 10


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
