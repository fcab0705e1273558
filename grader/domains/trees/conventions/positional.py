"""The conventions that hand the search the tree itself: as a nested list, as objects, or as a row
of leaves. A move is then a position among the root's children."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from keyword import iskeyword
from types import CodeType
from typing import Any

from grader.contract.convention import Source
from grader.core.case import Case, Trace
from grader.domains.trees.conventions.base import HINTS_WITHOUT_A_GAME, Answer, TreeConvention
from grader.domains.trees.settings import TreeSettings
from grader.domains.trees.shape import Expected, Tree, without_players
from grader.domains.trees.worlds.notation import MAX
from grader.sandbox.child.world import World

_MOST_LEAVES = 256

NESTED_LIST = (
    "The tree is a nested list. A number is a finished game and is MAX's payoff, and a list is a "
    "choice among its items. A move is an item's position, counted from 0."
)
_RECORDER = """\
def value_of(name):
    if name in payoffs and name not in read:
        read.append(name)
    return payoffs.get(name)
"""
# Were a node ever freed, a cache keyed by `id` could mistake a later one for it.
_every_tree: list[Any] = []


class PositionalConvention(TreeConvention):
    names_moves = makes_states = False
    # Whether a move may also be given by the name of the node that it leads to.
    names_nodes = False
    recorded: Sequence[str] = ("tree", "node", "leaves", "values")
    keys: Sequence[str] = ("branching", "height", "opponent", "early_endings")
    hints: Mapping[str, str] = {
        **HINTS_WITHOUT_A_GAME,
        "negamax-sign": "The numbers are always MAX's payoff. Whose are yours?",
    }

    def move(self, tree: Tree, name: Any) -> Any:
        moves = list(tree.moves[0])
        return moves.index(name) if name in moves else name

    def _moves_by_spelling(self, tree: Tree) -> dict[Any, str]:
        by_name = {tree.labels[child]: move for move, child in tree.moves[0].items()}
        return dict(enumerate(tree.moves[0])) | (by_name if self.names_nodes else {})

    def _shape_problems(self, tree: str) -> Iterator[str]:
        """`tree` is the input that holds it."""
        settings = self.settings
        needs_side = settings.min_root and tree != "node"
        yield from self._argument_problems([tree, "maximizing"] if needs_side else [tree])
        if self.complete_trees and settings.branching ** (settings.height or 2) > _MOST_LEAVES:
            yield f"a tree may have {_MOST_LEAVES} leaves; lower `branching` or `height`"
        if not self.complete_trees and settings.branching != TreeSettings.branching:
            yield "`branching` is for complete trees; set `height` too, or remove it"
        if self.complete_trees and (settings.depth_limited or settings.finished_root):
            yield "a tree of one `height` has no depth limit, and no finished root; remove one"

    def rules(self) -> Iterator[str]:
        yield from super().rules()
        settings = self.settings
        if self.complete_trees:
            height = f"is {settings.height}" if settings.height else "varies, and is at least 1"
            yield (
                f"Every node but a leaf has {settings.branching} children, and the number of "
                f"moves from the root to a leaf {height}."
            )
        if self.form.uses["height"] and not self.complete_trees:
            yield "`height` is the number of moves from the root to its farthest leaf."

    def decode(self, raw: Any, expected: Expected) -> Answer:
        answer = super().decode(raw, expected)
        if answer.form != "whole":
            return answer._replace(move=None) if answer.form == "swapped" else answer
        return answer._replace(move=self._moves_by_spelling(expected.tree).get(answer.move))


class ListConvention(PositionalConvention):
    """The tree is a plain nested list, so its reads are not seen."""

    inputs: Mapping[str, str] = {"tree": "tree", "height": "height", **TreeConvention.inputs}
    excludes = ("depth_limited", "repeated_turns", "chance", "deals", "shared_states")
    sees_reads = False

    def problems(self) -> Iterator[str]:
        yield from self._shape_problems("tree")
        if "count" in self.task.points and self.settings.pruning.order != "given":
            yield 'a count can be checked on a list only with order = "given" under [tasks.pruning]'

    def visible(self, expected: Expected) -> dict[str, Any]:
        tree = expected.tree
        given = {"tree": without_players(tree.root), "height": tree.plies[-1]}
        return {"players": tree.players, "depth": None, **given}

    def call(self, function: Any, world: World) -> Any:
        return self._call_with(function, world, **{k: world.visible[k] for k in ("tree", "height")})

    def call_source(self, case: Case) -> Source:
        setup = [f"{k} = {case.visible[k]!r}" for k in ("tree", "height") if self.form.uses[k]]
        return self.source_for(case.expected.tree, Source("", setup))

    def reads(self, tree: Tree, trace: Trace) -> tuple[int, ...]:
        return tuple(tree.leaves_in_order())

    def rules(self) -> Iterator[str]:
        yield from super().rules()
        yield NESTED_LIST


class RecordingConvention(PositionalConvention):
    """The tree is an object of a short class, which asks `value_of(name)` for each value. That
    class is text which the child runs and snippets show, so students need no file of ours."""

    reads_in_a_snippet = "read"

    @abstractmethod
    def _definition(self) -> str: ...

    @abstractmethod
    def _construction(self, tree: Tree) -> str:
        """A statement that builds the tree, with none of its values."""

    def _building(self, tree: Tree) -> str:
        height = f"\nheight = {tree.plies[-1]}" if self.form.uses["height"] else ""
        return self._construction(tree) + height

    def _nodes_with_values(self, tree: Tree) -> dict[str, int]:
        return {
            label: node
            for node, label in enumerate(tree.labels)
            if tree.depth or not tree.children[node]
        }

    def visible(self, expected: Expected) -> dict[str, Any]:
        tree = expected.tree
        own = {"building": self._building(tree), "valued": self._nodes_with_values(tree)}
        return super().visible(expected) | own

    @cached_property
    def _compiled_definition(self) -> CodeType:
        return compile(self._definition(), "<tree>", "exec")

    def call(self, function: Any, world: World) -> Any:
        valued = world.visible["valued"]
        names: dict[str, Any] = {"__name__": "tree"}
        names["value_of"] = lambda name: world.read(valued[name]) if name in valued else None
        exec(self._compiled_definition, names)
        exec(world.visible["building"], names)
        _every_tree.append(names)
        return self._call_with(function, world, **names)

    def call_source(self, case: Case) -> Source:
        tree: Tree = case.expected.tree
        values = {name: tree.values[node] for name, node in self._nodes_with_values(tree).items()}
        setup = [self._building(tree), f"payoffs, read = {values!r}, []"]
        definitions = [f"\n{self._definition()}\n\n{_RECORDER}"]
        return self.source_for(
            tree, Source("", setup, definitions, 'answer, "after reading", read')
        )


# The value comes from `__getattr__`, so that a search may also store a value of its own there.
_NODE_CLASS = """\
class Node:
    def __init__(self, name, is_max, children=()):
        self._name, self._children = name, children
{attributes}
        for child in children:
            child.{parent}, child.{is_root} = {as_parent}self, {as_root}False

    def __getattr__(self, attribute):
        if attribute != "{value}":
            raise AttributeError(f"a node has no attribute {{attribute!r}}")
        return {lazily}value_of(self._name)

    def __repr__(self):
        return f"<node {{self._name}}>"
"""
_POSITION = """

def position(move):
    children = enumerate(root._children)
    return next((at for at, child in children if move in (child, child._name)), move)
"""
_NODE_ATTRIBUTES = {
    "name": "name",
    "is_max": "is_max",
    "children": "list(children)",
    "is_leaf": "not children",
    "parent": "None",
    "is_root": "True",
    "left": "children[0] if children else None",
    "right": "children[1] if children else None",
}


class NodeConvention(RecordingConvention):
    """The search is handed the root of a tree of objects. Using a node's `value` is a read."""

    inputs: Mapping[str, str] = {
        "node": "root",
        "depth": "{depth}",
        "height": "height",
        **TreeConvention.inputs,
    }
    excludes = ("chance", "deals", "shared_states")
    keys = ("names", "depth", *PositionalConvention.keys)
    names_nodes, move_in_a_snippet = True, "position({})"
    what_is_free = (
        "Looking at a node's children and reading a leaf again are free. But any use of a leaf's "
        "value reads it, even to print it."
    )

    def problems(self) -> Iterator[str]:
        yield from self._shape_problems("node")
        if {"left", "right"} & self._names.keys() and self.settings.branching != 2:
            yield "`left` and `right` are for binary trees; remove `branching`"
        names = [name.removesuffix("()") for name in self._names.values()]
        for name in names:
            if not name.isidentifier() or iskeyword(name) or name[0] == "_":
                yield f'under `names`, {name!r} should be a name such as "kids" or "get_kids()"'
            if names.count(name) > 1:
                yield f"under `names`, two attributes are called {name!r}; rename one"

    @property
    def _names(self) -> dict[str, str]:
        names = asdict(self.settings.names)
        return {key: name for key, name in names.items() if name or key not in ("left", "right")}

    @property
    def complete_trees(self) -> bool:
        return super().complete_trees or bool(self.settings.names.left)

    def _definition(self) -> str:
        names = self._names
        plain = {key: name.removesuffix("()") for key, name in names.items()}
        lazily = {key: "lambda: " if name.endswith("()") else "" for key, name in names.items()}
        lines = (
            f"        self.{plain[key]} = {lazily[key]}{code}"
            for key, code in _NODE_ATTRIBUTES.items()
            if key in names
        )
        text = _NODE_CLASS.format(
            **plain,
            attributes="\n".join(lines),
            lazily=lazily["value"],
            as_parent=lazily["parent"],
            as_root=lazily["is_root"],
        )
        return text + _POSITION if "move" in self.settings.returns else text

    def _construction(self, tree: Tree) -> str:
        def written(node: int) -> str:
            children = ", ".join(map(written, tree.children[node]))
            below = f", [{children}]" if children else ""
            return f'Node("{tree.labels[node]}", {tree.players[node] == MAX}{below})'

        return f"root = {written(0)}"

    def decode(self, raw: Any, expected: Expected) -> Answer:
        named = list(map(_node_as_name, raw)) if type(raw) is list else _node_as_name(raw)
        return super().decode(named, expected)

    def rules(self) -> Iterator[str]:
        yield from super().rules()
        names = self.settings.names
        inner = "an estimate of it" if self.settings.depth_limited else "`None`"
        yield (
            f"A node's `{names.children}` is a list, which is empty at a leaf, as "
            f"`{names.is_leaf}` also says. `{names.value}` is MAX's payoff at a leaf, and "
            f"{inner} elsewhere. `{names.is_max}` says whether MAX is to move, and "
            f"`{names.name}` is a letter or two. `{names.parent}` is `None` at the root, as "
            f"`{names.is_root}` also says."
        )
        if names.left:
            yield f"Its children are also `{names.left}` and `{names.right}`, or `None` at a leaf."
        if "move" in self.settings.returns:
            yield "A move is one of the root's children, or its name, or its position from 0."


def _node_as_name(part: Any) -> Any:
    match part:
        case {"repr": str(text)} if text.startswith("<node "):
            return text[len("<node ") : -1]
    return part


_LEAVES_CLASS = """\
from collections.abc import Sequence


class Leaves(Sequence):
    def __init__(self, names):
        self._names = names

    def __len__(self):
        return len(self._names)

    def __getitem__(self, index):
        return (Leaves if isinstance(index, slice) else value_of)(self._names[index])

    def copy(self):
        return self

    def __repr__(self):
        return f"<{len(self)} leaves>"
"""


class FlatConvention(RecordingConvention):
    """The search is handed the leaves of a complete tree in a row. Indexing them is a read."""

    inputs: Mapping[str, str] = {
        "leaves": "leaves",
        "height": "height",
        **TreeConvention.inputs,
    }
    excludes = (
        "depth_limited",
        "finished_root",
        "repeated_turns",
        "chance",
        "deals",
        "shared_states",
    )
    complete_trees = True
    what_is_free = (
        "`len`, slicing and reading a leaf again are free. But turning the leaves into a list, or "
        "taking their `max`, reads them all, and prunes nothing."
    )

    def problems(self) -> Iterator[str]:
        return self._shape_problems("leaves")

    def _definition(self) -> str:
        return _LEAVES_CLASS

    def _construction(self, tree: Tree) -> str:
        names = [tree.labels[leaf] for leaf in tree.leaves_in_order()]
        return f"leaves = Leaves({names!r})"

    def rules(self) -> Iterator[str]:
        yield from super().rules()
        settings = self.settings
        yield (
            "You get the leaves from left to right, as a sequence of MAX's payoffs. On each level, "
            f"the first child of node `i` is node `{settings.branching} * i` of the next."
        )
        if "move" in settings.returns:
            yield "A move is a position among the root's children, counted from 0."
