"""Complete trees, for a search that is handed only their leaves."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from math import log
from typing import Any

from grader.core.dice import Dice
from grader.domains.trees.authoring import growing, shrinking
from grader.domains.trees.authoring.families import Family
from grader.domains.trees.authoring.growers import Grower
from grader.domains.trees.shape import Tree
from grader.domains.trees.worlds.notation import Node, from_notation

_USUAL_LEAVES = 81


class Complete(Grower):
    """Patterns do not fit one shape, so every tree is random, with a family's values."""

    def make(self, family: Family, index: int, dice: Dice) -> Tree:
        width = self._settings.branching
        tallest = max(2, int(log(_USUAL_LEAVES + 1, width)))
        height = self._settings.height or min(dice.between(*family.heights), tallest)
        shape = replace(family, heights=(height, height), widths=(width, width), early_end=0)
        value = family.palette(dice, self._largest)
        if family.exact:
            value = lambda: dice.pick(family.pattern)  # noqa: E731
        return Tree(shrinking.without_estimates(growing.grow(shape, index, dice, value), ()))

    def own(self, written: Any, depth: int | None, agents: int) -> Tree:
        """The leaves alone will do."""
        width, root = self._settings.branching, from_notation(written)
        if root.height() == 1 and not root.odds:
            level = [leaf.value for leaf in root.children]
            while len(level) > width:
                level = [level[at : at + width] for at in range(0, len(level), width)]  # type: ignore[misc]
            root = from_notation(level, root.player)
        if not self._fits(tree := Tree(root, depth)):
            tall = f", and its height {self._settings.height}" if self._settings.height else ""
            raise ValueError(f"the tree must be complete, with `branching` {width}{tall}")
        return tree

    def _fits(self, tree: Tree) -> bool:
        widths = {len(children) for children in tree.children if children}
        is_complete = widths == {self._settings.branching} and not tree.ends_early
        return is_complete and self._settings.height in (None, tree.plies[-1])

    def simpler(self, tree: Tree) -> Iterator[Tree]:
        return filter(self._fits, super().simpler(tree))

    def _candidates(self, tree: Tree) -> Iterator[tuple[Node, int | None, int]]:
        height = tree.plies[-1]
        lower = shrinking.cut(shrinking.settle(tree.root, height - 1, height), height - 1)
        yield lower, None, 0
        yield from super()._candidates(tree)
