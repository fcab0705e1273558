"""Trees that are made of lists and dicts, in which taking out a leaf's number is seen as a read."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from grader.core.tasks import Call
from grader.domains.trees.conventions.base import TreeConvention
from grader.domains.trees.conventions.positional import (
    NESTED_LIST,
    ListConvention,
    PositionalConvention,
    RecordingConvention,
)
from grader.domains.trees.shape import Tree

_CONTAINERS = """\
class Leaf(str):
    def __repr__(self):
        return "?"


def opened(item):
    return value_of(str(item)) if type(item) is Leaf else item


class List(list):
    def __getitem__(self, index):
        return (List if isinstance(index, slice) else opened)(super().__getitem__(index))

    def __iter__(self):
        return map(opened, super().__iter__())

    def __reversed__(self):
        return map(opened, super().__reversed__())

    def __add__(self, other):
        return [*self, *other]

    def __radd__(self, other):
        return [*other, *self]

    def pop(self, index=-1):
        return opened(super().pop(index))

    def copy(self):
        return self[:]

    def __deepcopy__(self, memo):
        return List(copied(item) for item in super().__iter__())

    __copy__ = copy


class Dict(dict):
    def __getitem__(self, key):
        return opened(super().__getitem__(key))

    def __iter__(self):
        return super().__iter__()  # With this, `dict(table)` goes through the method above.

    def get(self, key, default=None):
        return self[key] if key in self else default

    def values(self):
        return List(super().values())

    def items(self):
        return ((key, self[key]) for key in self)

    def copy(self):
        return Dict(super().items())

    def __deepcopy__(self, memo):
        return Dict((key, copied(item)) for key, item in super().items())

    __copy__ = copy


def copied(item):
    return item.__deepcopy__({}) if isinstance(item, (List, Dict)) else item


def plain_type(value, *rest):
    kind = type(value, *rest)
    return {List: list, Dict: dict}.get(kind, kind)
"""
_POSITION = """

def position(move):
    return moves.index(move) if move in moves else move
"""
# By `leaves`: how the handout describes the tree.
_FORMS = {
    "values": "`tree` has the list of each inner node's children, and `values` each leaf's number",
    "empty": "`tree` has the list of each node's children, and `values` each leaf's number",
    "inline": "`tree` has the list of each inner node's children, in which a leaf is its number",
    "keys": "`tree` has the list of each inner node's children, and each leaf's number",
    "nested": "`tree` is a dict of the root's children by name, and so is each child but a leaf, "
    "which is its number",
    "records": "`tree` is the root. A leaf is a dict with its number under {value!r}, and any "
    "other node one with a list under {children!r}",
}


class _NestedConvention(RecordingConvention):
    excludes: Sequence[str] = ListConvention.excludes
    what_is_free = (
        "`len`, slicing, printing and reading a leaf again are free. But taking a leaf's number "
        "out of its list or dict reads it, and `max`, `sorted` or `list` take them all out."
    )

    def usual_call(self) -> Call:
        """Code may ask `type(node) is list`."""
        return replace(super().usual_call(), globals={"type": "plain_type"})

    def _definition(self) -> str:
        return _CONTAINERS


class RecordedListConvention(_NestedConvention):
    """For a nested list, where pruning has points."""

    inputs: Mapping[str, str] = {**ListConvention.inputs, "plain_type": "plain_type"}
    recorded = (*PositionalConvention.recorded, "plain_type")

    def problems(self) -> Iterator[str]:
        return self._shape_problems("tree")

    def _construction(self, tree: Tree) -> str:
        def written(node: int) -> str:
            below = ", ".join(map(written, tree.children[node]))
            return f"List([{below}])" if below else f"Leaf({tree.labels[node]!r})"

        return f"tree = {written(0)}"

    def rules(self) -> Iterator[str]:
        yield from super().rules()
        yield NESTED_LIST


class DictConvention(_NestedConvention):
    inputs: Mapping[str, str] = {
        "tree": "tree",
        "values": "values",
        "node": "'A'",
        "height": "height",
        **TreeConvention.inputs,
        "plain_type": "plain_type",
    }
    recorded = ("tree", "values", "plain_type")
    excludes = (*ListConvention.excludes, "finished_root")
    keys = ("leaves", "names", *PositionalConvention.keys)
    names_nodes, move_in_a_snippet = True, "position({})"

    def problems(self) -> Iterator[str]:
        yield from self._shape_problems("tree")
        if bool(self.form.uses["values"]) != (self.settings.leaves in ("values", "empty")):
            yield '"values" in `arguments` or `globals` goes with `leaves = "values"` or "empty"'

    def _definition(self) -> str:
        return _CONTAINERS + _POSITION if "move" in self.settings.returns else _CONTAINERS

    def _construction(self, tree: Tree) -> str:
        form, names = self.settings.leaves, tree.labels
        leaves = {node: f"Leaf({names[node]!r})" for node in sorted(tree.leaves)}

        def table(entries: Mapping[int, str]) -> str:
            return "Dict({" + ", ".join(f"{names[k]!r}: {v}" for k, v in entries.items()) + "})"

        def nested(node: int) -> str:
            return leaves.get(node) or table({c: nested(c) for c in tree.children[node]})

        def record(node: int) -> str:
            keys, below = self.settings.names, ", ".join(map(record, tree.children[node]))
            own = f"{keys.children!r}: [{below}]" if below else f"{keys.value!r}: {leaves[node]}"
            return f"Dict({{{keys.name!r}: {names[node]!r}, {own}}})"

        def children(node: int) -> str:
            inline = leaves if form == "inline" else {}
            return (
                f"List([{', '.join(inline.get(c, repr(names[c])) for c in tree.children[node])}])"
            )

        listed = {n: children(n) for n in range(tree.size) if form == "empty" or n not in leaves}
        whole = {"nested": nested, "records": record}.get(form)
        lines = [
            f"tree = {whole(0) if whole else table(listed | (leaves if form == 'keys' else {}))}"
        ]
        if self.form.uses["values"]:
            lines.append(f"values = {table(leaves)}")
        if "move" in self.settings.returns:
            lines.append(f"moves = {[names[child] for child in tree.children[0]]}")
        return "\n".join(lines)

    def rules(self) -> Iterator[str]:
        yield from super().rules()
        form = _FORMS[self.settings.leaves].format_map(vars(self.settings.names))
        yield f"{form}. A number is MAX's payoff. The root is named `'A'`."
        if "move" in self.settings.returns:
            yield "A move is the name of one of the root's children, or its position from 0."
