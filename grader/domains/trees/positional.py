"""What the conventions with no game object share: the search is handed the tree itself."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Mapping
from functools import cached_property
from types import CodeType
from typing import Any

from grader.contract.convention import Source
from grader.core.case import Case
from grader.domains.trees.convention import HINTS_WITHOUT_A_GAME, Answer, TreeConvention
from grader.domains.trees.shape import Expected, Tree
from grader.sandbox.child.world import World

_RECORDER = """\
def value_of(name):
    if name in values and name not in read:
        read.append(name)
    return values.get(name)
"""
# Were a node ever freed, a cache keyed by `id` could mistake a later one for it.
_every_tree: list[Any] = []


class PositionalConvention(TreeConvention):
    """A move is a position among the root's children."""

    names_moves = makes_states = False
    hints: Mapping[str, str] = {
        **HINTS_WITHOUT_A_GAME,
        "negamax-sign": "The numbers are always MAX's payoff. Whose are yours?",
    }

    def move(self, tree: Tree, name: Any) -> Any:
        moves = list(tree.moves[0])
        return moves.index(name) if name in moves else name

    def _moves_by_spelling(self, tree: Tree) -> dict[Any, str]:
        return dict(enumerate(tree.moves[0]))

    def decode(self, raw: Any, case: Case) -> Answer:
        answer = super().decode(raw, case)
        if answer.form != "whole":
            return answer._replace(move=None) if answer.form == "swapped" else answer
        return answer._replace(move=self._moves_by_spelling(case.expected.tree).get(answer.move))


class RecordingConvention(PositionalConvention):
    """The tree is an object of a short class, which asks `value_of(name)` for each value. That
    class is text which the child runs and snippets show, so students need no file of ours."""

    reads_in_a_snippet = "read"

    @classmethod
    def defaults(cls, table: Mapping[str, Any]) -> Mapping[str, Any]:
        points = table.get("points")
        asks_move = isinstance(points, dict) and "move" in map(str.lower, points)
        return {"returns": ["value", "move"] if asks_move else ["value"]}

    @abstractmethod
    def _definition(self) -> str: ...

    @abstractmethod
    def _construction(self, tree: Tree) -> str:
        """A statement that builds the tree, with none of its values."""

    def _nodes_with_values(self, tree: Tree) -> dict[str, int]:
        return {
            label: node
            for node, label in enumerate(tree.labels)
            if tree.depth or not tree.children[node]
        }

    def visible(self, expected: Expected) -> dict[str, Any]:
        tree = expected.tree
        own = {"building": self._construction(tree), "valued": self._nodes_with_values(tree)}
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
        return self._call_with(function, world.visible, **names)

    def call_source(self, case: Case) -> Source:
        tree: Tree = case.expected.tree
        values = {name: tree.values[node] for name, node in self._nodes_with_values(tree).items()}
        return Source(
            self._call_text(self.task.callee, tree.depth, tree.root.player),
            [self._construction(tree), f"values, read = {values!r}, []"],
            [f"\n{self._definition()}\n\n{_RECORDER}"],
            'answer, "after reading", read',
        )
