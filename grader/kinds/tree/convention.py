"""How a task's answers are written, and their translation into the terms that the judge uses."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from grader.kinds.tree.answers import Answer, read_answer
from grader.kinds.tree.shape import Expected, Tree
from grader.suite import Outcome, Run

_PAIR = ("value", "move")
_NO_ANSWER = Answer("other")


class Convention:
    """`parts` are what the function returns, in order. A single part is returned bare.

    A search that is handed a plain list names a move by its position, and its reads are not seen.
    """

    def __init__(self, options: Mapping[str, Any]) -> None:
        self.parts: tuple[str, ...] = tuple(options["returns"])
        self.plain_list: bool = options["interface"] == "list"
        self.returns_pair = self.parts == _PAIR and not self.plain_list
        self._has_extra_states: bool = options["deals"]

    @property
    def shape(self) -> str:
        """What must be returned, in words."""
        if len(self.parts) == 1:
            return f"the {self.parts[0]} alone"
        kind = "a pair" if len(self.parts) == 2 else "a tuple"
        return f"{kind}, `({', '.join(self.parts)})`, in that order"

    def reads(self, tree: Tree, run: Run) -> tuple[int, ...]:
        """The nodes of the tree whose values the search knew."""
        if self.plain_list:
            return tuple(tree.leaves_in_order())
        if self._has_extra_states:
            return tuple(node for node in run.reads if node < tree.size)
        return tree.unfolded(run.reads) if tree.shared else run.reads

    def answer(self, expected: Expected, run: Run) -> Answer:
        """A value within the tolerance of the right one is taken to be the right one."""
        if run.outcome is not Outcome.RETURNED:
            return _NO_ANSWER
        tree = expected.tree
        answer = read_answer(run.answer) if self.returns_pair else self._read(tree, run.answer)
        if answer.value is not None and 0 < abs(answer.value - expected.value) <= tree.tolerance:
            return answer._replace(value=expected.value)
        return answer

    def as_pair(self, expected: Expected, run: Run) -> Run:
        """The run as if `(value, move)` had been asked for. A part that was not is made right."""
        answer, returned = self.answer(expected, run), run.answer
        if answer.form == "pair" and (answer.value is not None or not self.returns_pair):
            returned = [
                answer.value if "value" in self.parts else expected.value,
                answer.move if "move" in self.parts else expected.move,
            ]
        return run._replace(answer=returned, reads=self.reads(expected.tree, run))

    def move(self, tree: Tree, name: Any) -> Any:
        """One of the root's moves, as the student's function names it."""
        moves = list(tree.moves[0])
        return moves.index(name) if self.plain_list and name in moves else name

    def written(self, tree: Tree, value: float, move: Any, pruned: int) -> Any:
        known = {"value": value, "move": self.move(tree, move), "pruned": pruned}
        parts = [known[part] for part in self.parts]
        return parts if parts[1:] else parts[0]

    def _read(self, tree: Tree, returned: Any) -> Answer:
        names = self.parts
        if type(returned) is not list:
            if len(names) > 1:
                return read_answer(returned)
            returned = [returned]
        elif len(names) == 1:
            return _NO_ANSWER
        elif len(returned) == len(names) - 1 > 1:
            # Where the count alone is missing, the rest still earns its points.
            names = tuple(name for name in names if name != "pruned")
        if len(returned) != len(names):
            return _NO_ANSWER
        given = dict(zip(names, returned, strict=True))
        answer = read_answer([given.get("value"), given.get("move")])
        moves = list(tree.moves[0])
        if self.plain_list:
            listed = isinstance(answer.move, int) and 0 <= answer.move < len(moves)
            answer = answer._replace(move=moves[answer.move] if listed else None)  # type: ignore[index]
        count = given.get("pruned")
        return answer._replace(pruned=count if type(count) in (int, float) else None)
