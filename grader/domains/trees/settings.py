"""The keys of a `kind = "tree"` task in assignment.toml."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Annotated, Any, Literal

from grader.core.tasks import RANDOM_CASES, Between, Settings
from grader.core.text import listing

MOST_FLAT_LEAVES = 256
_CONVENTIONS = "grader.domains.trees.conventions"


def convention_named(interface: Any) -> Any:
    """The class. Raises `ValueError` if no file of that name defines one."""
    import pkgutil  # Only here, as the child imports this module too.

    known = [each.name for each in pkgutil.iter_modules(import_module(_CONVENTIONS).__path__)]
    if (name := str(interface).strip().lower()) not in known:
        choices = listing([repr(each) for each in known], "or")
        raise ValueError(f"`interface` cannot be {interface!r}; it should be {choices}")
    return import_module(f"{_CONVENTIONS}.{name}").CONVENTION


@dataclass(frozen=True)
class PruningPolicy:
    ties: Literal["either", "prune", "keep"] = "either"
    order: Literal["any", "given"] = "any"
    root_window: Literal["shared", "either"] = "shared"


@dataclass(frozen=True)
class NodeNames:
    """One that ends in "()" is a method."""

    children: str = "children"
    value: str = "value"
    is_max: str = "is_max"
    is_leaf: str = "is_leaf"
    name: str = "name"


@dataclass(frozen=True)
class TreeSettings(Settings):
    criteria = ("value", "move", "pruning", "count")

    interface: str = "game"
    arguments: Sequence[Any] = ()
    returns: Sequence[Literal["value", "move", "pruned"]] = ("value", "move")
    counts: Literal["nodes", "leaves", "branches"] = "nodes"
    cases: Annotated[int, Between(0, 5000)] = RANDOM_CASES
    depth_limited: bool = False
    min_root: bool = False
    finished_root: bool = False
    repeated_turns: bool = False
    chance: bool = False
    deals: bool = False
    shared_states: bool = False
    tie_break: Literal["any", "first", "last"] = "any"
    largest_value: Annotated[int, Between(200, 999_999_999)] = 999_999_999
    whole_numbers: bool = False
    pruning: PruningPolicy = PruningPolicy()
    # These belong to one interface each.
    names: NodeNames = NodeNames()
    branching: Annotated[int, Between(2, 16)] = 2
    height: Annotated[int, Between(1, 8)] | None = None

    @classmethod
    def defaults(cls, table: Mapping[str, Any]) -> Mapping[str, Any]:
        usual: Mapping[str, Any] = convention_named(table.get("interface", "game")).defaults(table)
        return usual
