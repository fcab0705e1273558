"""The keys of a `kind = "tree"` task in assignment.toml."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, Literal

from pydantic import Field, field_validator, model_validator

from grader.assignment.settings import Section, TaskSettings
from grader.kinds.tree.families import families_for
from grader.kinds.tree.growing import plantings
from grader.text import listing

# Berkeley solutions often write 9999 for infinity.
_LARGEST_FOR_BERKELEY = 9998
_DEFAULT_CASES = 80

_WINDOW = ("alpha", "beta", "maximizing")
_ARGUMENTS = ("game", "state", "depth", "cutoff_test", "eval_fn", *_WINDOW)
_TURNS = ("min_root", "finished_root", "repeated_turns")
# For each setting, the switches that must then stay off.
_EXCLUDES = {
    'interface = "list"': ("depth_limited", "repeated_turns", "chance", "deals", "shared_states"),
    'interface = "berkeley"': (*_TURNS, "deals", "shared_states"),
    'interface = "aima"': ("chance", "deals", "repeated_turns"),
    "deals = true": (*_TURNS, "depth_limited", "chance", "shared_states"),
    "chance = true": ("shared_states",),
}


class PruningPolicy(Section):
    ties: Literal["either", "prune", "keep"] = "either"
    order: Literal["any", "given"] = "any"
    root_window: Literal["shared", "either"] = "shared"


class TreeSettings(TaskSettings):
    criteria = ("value", "move", "pruning", "count")

    interface: Literal["game", "aima", "list", "berkeley"] = "game"
    arguments: list[Any] = Field(default_factory=list)
    returns: list[Literal["value", "move", "pruned"]] = Field(default_factory=list)
    counts: Literal["nodes", "leaves", "branches"] = "nodes"
    cases: int | None = Field(None, le=5000)
    depth_limited: bool = False
    min_root: bool = False
    finished_root: bool = False
    repeated_turns: bool = False
    chance: bool = False
    deals: bool = False
    shared_states: bool = False
    tie_break: Literal["any", "first", "last"] = "any"
    largest_value: int = Field(999_999_999, ge=200, le=999_999_999)
    pruning: PruningPolicy = Field(default_factory=PruningPolicy)

    @model_validator(mode="before")
    @classmethod
    def _usual_for_the_interface(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        interface, limited = table.get("interface"), table.get("depth_limited") is True
        usual: dict[str, Any] = {"returns": ["value", "move"]}
        if interface == "berkeley":
            usual = {"returns": ["move"], "depth_limited": True}
            usual["largest_value"] = _LARGEST_FOR_BERKELEY
        elif interface == "aima":
            stopping = ["depth", "cutoff_test", "eval_fn"] if limited else []
            usual = {"returns": ["move"], "arguments": ["state", "game", *stopping]}
        elif interface == "list":
            usual["arguments"] = ["tree"]
        else:
            start = "deals" if table.get("deals") is True else "state"
            usual["arguments"] = ["game", start, *(["depth"] if limited else [])]
        return usual | table

    @field_validator("arguments")
    @classmethod
    def _names_or_constants(cls, arguments: list[Any]) -> list[Any]:
        if not all(isinstance(argument, str | int) for argument in arguments):
            raise ValueError("list only names in quotes, whole numbers, true and false")
        return arguments

    @model_validator(mode="after")
    def _can_be_met(self) -> TreeSettings:
        for problems in (self._clashes, self._signature, self._unfair):
            if problem := next(problems(), None):
                raise ValueError(problem)
        if self.cases is not None and self.cases < (fewest := self._fewest_cases()):
            raise ValueError(f"set `cases` to at least {fewest}, so that every family has enough")
        return self

    def options(self) -> dict[str, Any]:
        cases = self.cases or max(_DEFAULT_CASES, self._fewest_cases())
        return super().options() | {"cases": cases}

    def _fewest_cases(self) -> int:
        """Each family has its planted patterns, and at least one random tree."""
        families = families_for(features(self.points, super().options()))
        return (len(plantings("value" in self.points)) + 1) * len(families)

    def _clashes(self) -> Iterator[str]:
        chosen = [f'interface = "{self.interface}"']
        chosen += [f"{key} = true" for key in ("deals", "chance") if getattr(self, key)]
        for setting in chosen:
            for key in _EXCLUDES.get(setting, ()):
                if getattr(self, key):
                    yield f"`{key}` does not go with `{setting}`; remove one of them"
        if self.interface == "berkeley":
            if self.arguments or self.returns != ["move"] or not self.depth_limited:
                yield (
                    "a Berkeley agent always has a depth, takes a state and returns a move; "
                    "remove `arguments`, `returns` and `depth_limited`"
                )
            if self.largest_value > _LARGEST_FOR_BERKELEY:
                yield (
                    f"set `largest_value` to at most {_LARGEST_FOR_BERKELEY}, "
                    "as Berkeley solutions often write 9999 for infinity"
                )

    def _signature(self) -> Iterator[str]:
        if len(set(self.returns)) < len(self.returns):
            yield "`returns` names a part twice; remove one"
        for criterion, part in (("value", "value"), ("move", "move"), ("count", "pruned")):
            if criterion in self.points and part not in self.returns:
                yield f'`{criterion}` has points, but `returns` has no "{part}"; change one of them'
        if self.interface == "berkeley":
            return
        needed, offered = ["game", "state"], list(_ARGUMENTS)
        if self.interface == "list":
            needed = ["tree", *(["maximizing"] if self.min_root else [])]
            offered = ["tree", *_WINDOW]
        elif self.deals:
            needed = offered = ["game", "deals"]
        names = [name for name in self.arguments if isinstance(name, str)]
        for name in names:
            if name not in offered:
                choices = listing([f'"{each}"' for each in offered], "or")
                yield f"`arguments` cannot hold {name!r} here; use {choices}"
        yield from (f'add "{name}" to `arguments`' for name in needed if name not in names)
        if self.depth_limited != bool({"depth", "cutoff_test"} & set(names)):
            yield (
                '`depth_limited = true` and "depth" or "cutoff_test" in `arguments` go together; '
                "for a depth that never changes, write the number in `arguments`"
            )

    def _unfair(self) -> Iterator[str]:
        """Settings under which right code could lose points, or wrong code earn them."""
        points, policy = self.points, self.pruning
        if not {"value", "move"} & set(points):
            yield "give `value` or `move` some points, as pruning alone proves nothing"
        if "pruning" in points:
            unjudged = {
                "reads of a list are not seen; use `count`": self.interface == "list",
                "a shared state has no single α and β": self.shared_states,
                "every deal's exact value is needed": self.deals,
                "random ghosts allow no cuts": self.interface == "berkeley" and self.chance,
            }
            for reason in (reason for reason, applies in unjudged.items() if applies):
                yield f"remove the points for `pruning`, as {reason}"
            if self.chance and policy.ties != "either":
                yield 'averages that tie differ in their last digits, so use ties = "either"'
        prunes_ties_in_order = policy.order == "given" and policy.ties == "prune"
        if {"pruning", "count"} & set(points) and self.tie_break == "last" and prunes_ties_in_order:
            yield (
                "a search that prunes ties in the given order cannot know the last best move; "
                'use tie_break = "first"'
            )
        if (self.chance or self.deals) and self.tie_break != "any":
            yield 'averages that tie differ in their last digits, so use tie_break = "any"'
        if self.deals and "value" not in points:
            yield "give `value` some points, as a move alone says too little about the deals"
        if self.interface == "aima" and self.min_root and "value" in self.returns:
            yield 'with `min_root` it is unclear whose payoff "value" is; remove one of them'
        if "count" in points and self.interface == "list" and policy.order != "given":
            yield 'a count can be checked on a list only with order = "given" under [tasks.pruning]'
        if "count" in points and self.interface != "list" and "pruning" not in points:
            yield "give `pruning` some points too, or a search that prunes nothing earns them all"


def features(points: Mapping[str, float], options: Mapping[str, Any]) -> set[str]:
    """What a task has, in the words that families and mistakes use to say what they need."""
    prunes, policy, interface = "pruning" in points, options["pruning"], options["interface"]
    rounds, dice = interface == "berkeley", options["chance"] and interface != "berkeley"
    unseen_cuts = interface == "list" or options["shared_states"]
    as_pair = options["returns"] == ["value", "move"] and interface != "list"
    present = {
        "move": "move" in points,
        "pair": "move" in points and "value" in points and as_pair,
        "pruning": prunes,
        "count": "count" in points,
        "unseen-cuts": unseen_cuts,
        "cuts": prunes or unseen_cuts,
        "shared-root-window": prunes and policy["root_window"] == "shared",
        "pruned-ties": prunes and "move" in points and policy["ties"] != "keep",
        "ties-kept": prunes and policy["ties"] == "keep",
        "ties-pruned": prunes and policy["ties"] == "prune",
        "depth": options["depth_limited"],
        "min-root": options["min_root"],
        "finished-root": options["finished_root"],
        "repeated-turns": options["repeated_turns"],
        "huge-values": options["largest_value"] > 1_000_000,
        "shared-states": options["shared_states"],
        "chance": options["chance"],
        "dice": dice,
        "deals": options["deals"],
        "unequal-odds": dice or options["deals"],
        "aima": interface == "aima",
        "list": interface == "list",
        "rounds": rounds,
        "pruning-in-rounds": rounds and prunes,
        "random-ghosts": rounds and options["chance"],
    }
    return {feature for feature, has in present.items() if has}
