"""The keys of a `kind = "tree"` task in assignment.toml."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field, model_validator

from grader.assignment.settings import Section, TaskSettings
from grader.kinds.tree.families import FEWEST_PER_FAMILY, families_for


class PruningPolicy(Section):
    ties: Literal["either", "prune", "keep"] = "either"
    order: Literal["any", "given"] = "any"
    root_window: Literal["shared", "either"] = "shared"


class TreeSettings(TaskSettings):
    criteria = ("value", "move", "pruning")

    cases: int = Field(80, le=5000)
    depth_limited: bool = False
    min_root: bool = False
    finished_root: bool = False
    repeated_turns: bool = False
    tie_break: Literal["any", "first", "last"] = "any"
    largest_value: int = Field(999_999_999, ge=200, le=999_999_999)
    pruning: PruningPolicy = Field(default_factory=PruningPolicy)

    @model_validator(mode="after")
    def _can_be_met(self) -> TreeSettings:
        if not {"value", "move"} & set(self.points):
            raise ValueError("give `value` or `move` some points, as pruning alone proves nothing")
        prunes_ties_in_order = self.pruning.order == "given" and self.pruning.ties == "prune"
        if "pruning" in self.points and self.tie_break == "last" and prunes_ties_in_order:
            raise ValueError(
                "a search that prunes ties in the given order cannot know the last best move; "
                'use tie_break = "first"'
            )
        fewest = FEWEST_PER_FAMILY * len(families_for(features(self.points, self.options())))
        if self.cases < fewest:
            raise ValueError(f"set `cases` to at least {fewest}, so that every family has enough")
        return self


def features(points: Mapping[str, float], options: Mapping[str, Any]) -> set[str]:
    """What a task has, in the words that families and mistakes use to say what they need."""
    prunes, policy = "pruning" in points, options["pruning"]
    present = {
        "move": "move" in points,
        "pair": "move" in points and "value" in points,
        "pruning": prunes,
        "shared-root-window": prunes and policy["root_window"] == "shared",
        "pruned-ties": prunes and "move" in points and policy["ties"] != "keep",
        "depth": options["depth_limited"],
        "min-root": options["min_root"],
        "finished-root": options["finished_root"],
        "repeated-turns": options["repeated_turns"],
        "huge-values": options["largest_value"] > 1_000_000,
    }
    return {feature for feature, has in present.items() if has}
