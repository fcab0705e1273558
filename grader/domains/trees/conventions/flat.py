"""The search is handed the leaves of a complete tree in a row, and indexing them is a read."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from grader.domains.trees.convention import TreeConvention
from grader.domains.trees.positional import RecordingConvention
from grader.domains.trees.settings import MOST_FLAT_LEAVES
from grader.domains.trees.shape import Tree

_CLASS = """\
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
    expressions: Mapping[str, str] = {
        "leaves": "leaves",
        "height": "height",
        **TreeConvention.expressions,
    }
    excludes = (
        *("depth_limited", "finished_root", "repeated_turns"),
        *("chance", "deals", "shared_states"),
    )
    keys = ("branching", "height")
    complete_trees = True
    what_is_free = (
        "`len`, slicing and reading a leaf again are free. But turning the leaves into a list, or "
        "taking their `max`, reads them all, and prunes nothing."
    )

    @classmethod
    def defaults(cls, table: Mapping[str, Any]) -> Mapping[str, Any]:
        return {**super().defaults(table), "arguments": ["leaves"]}

    def conflicts(self) -> Iterator[str]:
        settings = self.settings
        yield from self._misfits(["leaves", *["maximizing"] * settings.min_root], self.expressions)
        if settings.branching ** (settings.height or 2) > MOST_FLAT_LEAVES:
            yield f"a tree may have {MOST_FLAT_LEAVES} leaves; lower `branching` or `height`"

    def _definition(self) -> str:
        return _CLASS

    def _construction(self, tree: Tree) -> str:
        names = [tree.labels[leaf] for leaf in tree.leaves_in_order()]
        return f"leaves, height = Leaves({names!r}), {tree.plies[-1]}"

    def rules(self) -> Iterator[str]:
        yield from super().rules()
        settings, width = self.settings, self.settings.branching
        height = f"is {settings.height}" if settings.height else "varies, and is at least 1"
        yield (
            f"You get the leaves from left to right, as a sequence of MAX's payoffs. Every other "
            f"node has {width} children, and the number of moves from the root to a leaf {height}. "
            f"On each level, the first child of node `i` is node `{width} * i` of the next."
        )
        if "move" in settings.returns:
            yield "A move is a position among the root's children, counted from 0."


CONVENTION = FlatConvention
