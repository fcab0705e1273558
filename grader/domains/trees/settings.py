"""The keys of a `kind = "tree"` task in assignment.toml."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

from grader.core.tasks import RANDOM_CASES, Between, Digested, Settings, optional
from grader.core.text import listing

INTERFACES = ("aima", "berkeley", "dict", "flat", "game", "list", "node")
# By `leaves`, the usual arguments where they are not the tree and its root's name.
_OF_A_DICT = {
    **dict.fromkeys(("values", "empty"), ("tree", "values", "node")),
    **dict.fromkeys(("nested", "records"), ("tree",)),
}
# Berkeley solutions often write 9999 for infinity.
LARGEST_BERKELEY_VALUE = 9998


def interface_named(written: Any) -> str:
    """Raises `ValueError` unless it is one of `INTERFACES`, in any case."""
    if (name := str(written).strip().lower()) not in INTERFACES:
        choices = listing([repr(each) for each in INTERFACES], "or")
        raise ValueError(f"`interface` cannot be {written!r}; it should be {choices}")
    return name


@dataclass(frozen=True)
class PruningPolicy:
    ties: Literal["either", "prune", "keep"] = "either"
    order: Literal["any", "given"] = "any"
    root_window: Literal["shared", "either"] = "shared"


@dataclass(frozen=True)
class NodeNames(Digested):
    """The names of a node's attributes. A name that ends in "()" is a method."""

    children: str = "children"
    value: str = "value"
    is_max: str = "is_max"
    is_leaf: str = "is_leaf"
    name: str = "name"
    parent: str = optional("parent")
    is_root: str = optional("is_root")
    # For binary trees. A node has these only if they are named.
    left: str = optional("")
    right: str = optional("")


@dataclass(frozen=True)
class TreeSettings(Settings):
    criteria: ClassVar[tuple[str, ...]] = ("value", "move", "pruning", "count")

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
    # Only for the "node" interface.
    names: NodeNames = NodeNames()
    # For complete trees: those of the "flat" interface, and any others that have a `height`.
    branching: Annotated[int, Between(2, 16)] = 2
    height: Annotated[int, Between(1, 8)] | None = None
    # Only for the "dict" interface.
    leaves: Literal["values", "empty", "inline", "keys", "nested", "records"] = optional("values")
    # A limit that never changes, and that the function need not be told.
    depth: Annotated[int, Between(1, 6)] | None = optional(None)
    opponent: Literal["best", "random"] = optional("best")
    early_endings: bool = optional(True)

    @classmethod
    def defaults(cls, table: Mapping[str, Any]) -> Mapping[str, Any]:
        """The signature that is usual for the interface."""
        is_limited, points = table.get("depth_limited") is True, table.get("points")
        depth = ["depth"] if is_limited else []
        asks_for_move = isinstance(points, dict) and "move" in map(str.lower, points)
        returns = ["value", "move"] if asks_for_move else ["value"]
        implied = {"depth_limited": True} if "depth" in table else {}
        if implied:
            is_limited, depth = False, []
        if str(table.get("opponent")).strip().lower() == "random":
            implied["chance"] = True
        leaves = str(table.get("leaves", "values")).strip().lower()
        start = "deals" if table.get("deals") is True else "state"
        stopping = ["depth", "cutoff_test", "eval_fn"] if is_limited else []
        by_interface: dict[str, dict[str, Any]] = {
            "game": {"arguments": ["game", start, *depth]},
            "aima": {"arguments": ["state", "game", *stopping], "returns": ["move"]},
            "list": {"arguments": ["tree"]},
            "dict": {"arguments": _OF_A_DICT.get(leaves, ["tree", "node"]), "returns": returns},
            "node": {"arguments": ["node", *depth], "returns": returns},
            "flat": {"arguments": ["leaves"], "returns": returns},
            "berkeley": {
                "returns": ["move"],
                "depth_limited": True,
                "largest_value": LARGEST_BERKELEY_VALUE,
            },
        }
        return by_interface[interface_named(table.get("interface", "game"))] | implied
