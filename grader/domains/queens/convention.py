"""`solve(n, fixed)`, with a board's size and the queens that are fixed on it."""

from __future__ import annotations

import random
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from grader.contract.calls import PRINTED, RETURNED
from grader.contract.convention import Convention, Facts, Source
from grader.core.case import Case
from grader.core.tasks import Call, Task
from grader.domains.queens.printed import printed_boards, printed_count
from grader.sandbox.child.plain import MOST_ITEMS, plain
from grader.sandbox.child.world import World

_READING_PRINT = (
    "import sys",
    "sys.path.append('check.pyz')  # The kit reads what you print, as the grader does.",
    "from grader.domains.queens import printed as reading",
)


class QueensConvention(Convention[Any]):
    inputs: Mapping[str, str] = {
        "n": "{n}",
        "fixed": "{fixed}",
        "board": "[[0] * n for _ in range(n)]",
    }
    filled = "board"

    def __init__(self, task: Task[Any]) -> None:
        super().__init__(task)
        self.false_is_none = "board" in task.points

    def usual_call(self) -> Call:
        arguments = ("n", "fixed") if self.settings.fixed else ("n",)
        return Call(arguments=arguments, answer=self.settings.answer)

    @cached_property
    def has_own_call(self) -> bool:
        return self.task.call != Call() or self.settings.answer not in (PRINTED, RETURNED)

    @property
    def is_printed(self) -> bool:
        return self.form.is_printed

    def facts(self, board: Sequence[Any]) -> Facts:
        """With nothing fixed, a function that takes only `n` can still earn those cases."""
        return ("n", board[0]), ("fixed", board[1] if board[1] or self.has_own_call else "")

    def call(self, function: Any, world: World) -> Any:
        n, points = world.visible[0], self.task.points
        answer = self.invoke(function, world, self.facts(world.visible))
        if not self.is_printed:
            # A generator may yield the one list that it goes on changing.
            is_lazy = "boards" in points and isinstance(answer, Iterator)
            return list(map(plain, islice(answer, MOST_ITEMS))) if is_lazy else answer
        if "count" in points:
            return printed_count(answer, n)
        found = printed_boards(answer, n)
        # The last, as a search may print its starting board or its progress.
        return found if "boards" in points else (found or [None])[-1]

    def subject(self, case: Case) -> str:
        """The call, for the start of a sentence."""
        n, fixed = case.visible[:2]
        if self.has_own_call or self.task.adapter:
            return f"For n = {n}, `{self.task.subject}`"
        return f"`{self.task.function}({n}{f', {fixed!r}' if fixed else ''})`"

    def call_source(self, case: Case) -> Source:
        imports = _READING_PRINT if self.is_printed else ()
        return self.written(Source("", imports=imports), self.facts(case.visible))

    def rules(self) -> Iterator[str]:
        ignored = "" if self.has_own_call else " What you return is ignored."
        if self.has_own_call and self.form.uses["board"] and not self.form.defines("board"):
            yield "`board` is a list of `n` rows, each of `n` zeros. Mark a queen with 1."
        if self.is_printed and "count" in self.task.points:
            yield f"Print the count, last of all.{ignored}"
        elif self.is_printed:
            yield (
                "Print a board as a line for each row, with one mark for a queen and another for "
                "an empty square; on one line as each row's column; or with a line for each "
                f"queen. Where there is no solution, print no board.{ignored}"
            )


class SeededConvention(QueensConvention):
    """Each board runs under a random seed of its own, which is the last of its visible parts."""

    inputs: Mapping[str, str] = {
        **QueensConvention.inputs,
        "columns": "[__import__('random').randrange(n) for _ in range(n)]",
    }

    def rules(self) -> Iterator[str]:
        yield from super().rules()
        if self.form.uses["columns"]:
            yield "`columns` is a random board to start from, as each row's column."

    def call(self, function: Any, world: World) -> Any:
        for generator in filter(None, (random, sys.modules.get("numpy.random"))):
            generator.seed(world.visible[2])
        return super().call(function, world)

    def call_source(self, case: Case) -> Source:
        seeding = f"random.seed({case.visible[2]})  # this board's seed"
        source = super().call_source(case)
        imports, setup = ["import random", *source.imports], [seeding, *source.setup]
        return source._replace(imports=imports, setup=setup)
