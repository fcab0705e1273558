"""The search is handed a plain nested list. So its reads are not seen, and a move is a position."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from grader.contract.convention import Source
from grader.core.case import Case, Trace
from grader.domains.trees.convention import TreeConvention
from grader.domains.trees.positional import PositionalConvention
from grader.domains.trees.shape import Expected, Tree, without_players
from grader.sandbox.child.world import World


class ListConvention(PositionalConvention):
    expressions: Mapping[str, str] = {"tree": "tree", **TreeConvention.expressions}
    excludes = ("depth_limited", "repeated_turns", "chance", "deals", "shared_states")
    sees_reads = False

    @classmethod
    def defaults(cls, table: Mapping[str, Any]) -> Mapping[str, Any]:
        return {"arguments": ["tree"]}

    def conflicts(self) -> Iterator[str]:
        yield from self._misfits(
            ["tree", *["maximizing"] * self.settings.min_root], self.expressions
        )
        if "pruning" in self.task.points:
            yield "remove the points for `pruning`, as reads of a list are not seen; use `count`"
        if "count" in self.task.points and self.settings.pruning.order != "given":
            yield 'a count can be checked on a list only with order = "given" under [tasks.pruning]'

    def visible(self, expected: Expected) -> dict[str, Any]:
        tree = expected.tree
        return {"players": tree.players, "depth": None, "tree": without_players(tree.root)}

    def call(self, function: Any, world: World) -> Any:
        return self._call_with(function, world.visible, tree=world.visible["tree"])

    def call_source(self, case: Case) -> Source:
        call = self._call_text(self.task.callee, None, case.expected.tree.root.player)
        return Source(call, [f"tree = {case.visible['tree']!r}"])

    def reads(self, tree: Tree, trace: Trace) -> tuple[int, ...]:
        return tuple(tree.leaves_in_order())

    def rules(self) -> Iterator[str]:
        yield from super().rules()
        yield (
            "The tree is a nested list. A number is a finished game and is MAX's payoff, and a "
            "list is a choice among its items. A move is an item's position, counted from 0."
        )


CONVENTION = ListConvention
