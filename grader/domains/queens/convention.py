"""`solve(n, fixed)`, with a board's size and the queens that are fixed on it."""

from __future__ import annotations

import random
import sys
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from grader.contract.convention import Convention, Source
from grader.core.case import Case
from grader.domains.queens.printed import printed_boards, printed_count
from grader.sandbox.child.plain import MOST_ITEMS, plain
from grader.sandbox.child.world import World

_READING_PRINT = (
    "import contextlib, io, sys",
    "sys.path.append('check.pyz')  # The kit reads what you print, as the grader does.",
    "from grader.domains.queens import printed",
)


class QueensConvention(Convention[Any]):
    @property
    def is_printed(self) -> bool:
        return bool(self.settings.answer == "printed")

    def call(self, function: Any, world: World) -> Any:
        arguments, n, points = _arguments(world.visible), world.visible[0], self.task.points
        if not self.is_printed:
            answer = function(*arguments)
            # A generator may yield the one list that it goes on changing.
            is_lazy = "boards" in points and isinstance(answer, Iterator)
            return list(map(plain, islice(answer, MOST_ITEMS))) if is_lazy else answer
        text = world.printed_by(lambda: function(*arguments))
        if "count" in points:
            return printed_count(text, n)
        found = printed_boards(text, n)
        # The last, as a search may print its starting board or its progress.
        return found if "boards" in points else (found or [None])[-1]

    def call_text(self, function: str, case: Case) -> str:
        return f"{function}({', '.join(map(repr, _arguments(case.visible)))})"

    def call_source(self, case: Case) -> Source:
        call = self.call_text(self.task.callee, case)
        if not self.is_printed:
            return Source(call)
        setup = ["with contextlib.redirect_stdout(io.StringIO()) as output:", f"    {call}"]
        return Source("output.getvalue()", setup, _READING_PRINT)

    def rules(self) -> Iterator[str]:
        if self.is_printed and "count" in self.task.points:
            yield "Print the count, last of all. What you return is ignored."
        elif self.is_printed:
            yield (
                "Print a board as a line for each row, with one mark for a queen and another for "
                "an empty square, or on one line as each row's column. Where there is no "
                "solution, print no board. What you return is ignored."
            )


class SeededConvention(QueensConvention):
    """Each board runs under a random seed of its own, which is the last of its visible parts."""

    def call(self, function: Any, world: World) -> Any:
        for generator in filter(None, (random, sys.modules.get("numpy.random"))):
            generator.seed(world.visible[2])
        return super().call(function, world)

    def call_source(self, case: Case) -> Source:
        seeding = f"random.seed({case.visible[2]})  # this board's seed"
        source = super().call_source(case)
        imports, setup = ["import random", *source.imports], [seeding, *source.setup]
        return source._replace(imports=imports, setup=setup)


def _arguments(board: Sequence[Any]) -> Sequence[Any]:
    """With nothing fixed, a function that takes only `n` can still earn those cases."""
    return board[:2] if board[1] else board[:1]
