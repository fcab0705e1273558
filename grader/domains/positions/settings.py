"""The keys of a `kind = "tree"` task that names a `game`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from grader.domains.trees.settings import TreeSettings


@dataclass(frozen=True)
class PositionSettings(TreeSettings):
    criteria = (*TreeSettings.criteria, "ordering", "cache", "deepening")

    game: str = ""
    # The functions that the hidden evaluation replaces, in the student's file or in the engine.
    evaluation: str | Sequence[str] = ()
    # With "mover", a value is for whoever is to move in the state that it belongs to.
    values_for: Literal["max", "mover"] = "max"
    # Where `time_left` starts.
    move_seconds: float = 1.0

    @classmethod
    def defaults(cls, table: Mapping[str, Any]) -> Mapping[str, Any]:
        points, arguments = table.get("points"), table.get("arguments")
        defaults: dict[str, Any] = {"min_root": True, "repeated_turns": True}
        if isinstance(points, dict) and "deepening" in map(str.lower, points):
            return defaults | {"arguments": ["game", "state", "time_left"], "returns": ["move"]}
        has_depth = (
            not isinstance(arguments, list) or "depth" in arguments or "cutoff_test" in arguments
        )
        is_limited = table.get("depth_limited", has_depth) is True
        depth = ["depth"] if is_limited else []
        return defaults | {"depth_limited": is_limited, "arguments": ["game", "state", *depth]}

    @property
    def evaluations(self) -> Sequence[str]:
        return [self.evaluation] if isinstance(self.evaluation, str) else self.evaluation
