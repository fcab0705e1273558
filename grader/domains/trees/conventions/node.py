"""The search is handed the root of a tree of objects, and reading a node's `value` is a read."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from keyword import iskeyword
from typing import Any

from grader.core.case import Case
from grader.domains.trees.convention import Answer, TreeConvention
from grader.domains.trees.positional import RecordingConvention
from grader.domains.trees.shape import Tree
from grader.domains.trees.worlds.notation import MAX

# The value comes from `__getattr__`, so that a search may also store a value of its own there.
_CLASS = """\
class Node:
    def __init__(self, name, is_max, children=()):
        self._name, self._children = name, children
{attributes}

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
_HELD = {
    "name": "name",
    "is_max": "is_max",
    "children": "list(children)",
    "is_leaf": "not children",
}


class NodeConvention(RecordingConvention):
    expressions: Mapping[str, str] = {
        "node": "root",
        "depth": "{depth}",
        **TreeConvention.expressions,
    }
    excludes = ("chance", "deals", "shared_states")
    keys = ("names",)
    move_in_a_snippet = "position({})"
    what_is_free = (
        "Looking at a node's children and reading a leaf again are free. But any use of a leaf's "
        "value reads it, even to print it."
    )

    @classmethod
    def defaults(cls, table: Mapping[str, Any]) -> Mapping[str, Any]:
        arguments = ["node", *["depth"] * (table.get("depth_limited") is True)]
        return {**super().defaults(table), "arguments": arguments}

    def conflicts(self) -> Iterator[str]:
        yield from self._misfits(["node"], self.expressions)
        names = [name.removesuffix("()") for name in asdict(self.settings.names).values()]
        for name in names:
            if not name.isidentifier() or iskeyword(name) or name[0] == "_":
                yield f'under `names`, {name!r} should be a name such as "kids" or "get_kids()"'
            if names.count(name) > 1:
                yield f"under `names`, two attributes are called {name!r}; rename one"

    def _definition(self) -> str:
        names = asdict(self.settings.names)
        plain = {key: name.removesuffix("()") for key, name in names.items()}
        lazily = {key: "lambda: " * name.endswith("()") for key, name in names.items()}
        lines = (f"        self.{plain[key]} = {lazily[key]}{held}" for key, held in _HELD.items())
        text = _CLASS.format(
            attributes="\n".join(lines), value=plain["value"], lazily=lazily["value"]
        )
        return text + _POSITION * ("move" in self.settings.returns)

    def _construction(self, tree: Tree) -> str:
        def written(node: int) -> str:
            children = ", ".join(map(written, tree.children[node]))
            below = f", [{children}]" if children else ""
            return f'Node("{tree.labels[node]}", {tree.players[node] == MAX}{below})'

        return f"root = {written(0)}"

    def _moves_by_spelling(self, tree: Tree) -> dict[Any, str]:
        by_name = {tree.labels[child]: move for move, child in tree.moves[0].items()}
        return super()._moves_by_spelling(tree) | by_name

    def decode(self, raw: Any, case: Case) -> Answer:
        return super().decode(list(map(_named, raw)) if type(raw) is list else _named(raw), case)

    def rules(self) -> Iterator[str]:
        yield from super().rules()
        names = self.settings.names
        inner = "an estimate of it" if self.settings.depth_limited else "`None`"
        yield (
            f"A node's `{names.children}` is a list, which is empty at a leaf, as "
            f"`{names.is_leaf}` also says. `{names.value}` is MAX's payoff at a leaf, and "
            f"{inner} elsewhere. `{names.is_max}` says whether MAX is to move, and "
            f"`{names.name}` is a letter or two."
        )
        if "move" in self.settings.returns:
            yield "A move is one of the root's children, or its name, or its position from 0."


def _named(part: Any) -> Any:
    match part:
        case {"repr": str(text)} if text.startswith("<node "):
            return text[len("<node ") : -1]
    return part


CONVENTION = NodeConvention
