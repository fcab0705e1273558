"""Calling a Sudoku solver. A case's visible part is the 81 cells by rows, with 0 if empty."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from grader.contract.convention import Convention, Source
from grader.core.case import Case
from grader.core.tasks import Call
from grader.domains.csp.settings import SudokuSettings
from grader.domains.csp.worlds import answers
from grader.sandbox.child.world import World


def rows_of(cells: Sequence[int]) -> list[list[int]]:
    return [list(cells[at : at + 9]) for at in range(0, 81, 9)]


class SudokuConvention(Convention[SudokuSettings]):
    support: Mapping[str, str] = {"grader_answers.py": answers.__name__}
    inputs: Mapping[str, str] = {
        "grid": "grid",
        "text": "''.join(str(cell or '.') for row in grid for cell in row)",
    }
    filled, has_own_call = "grid", True

    def usual_call(self) -> Call:
        return Call(arguments=["grid"])

    def call(self, function: Any, world: World) -> Any:
        return answers.sudoku(self.invoke(function, world, grid=rows_of(world.visible)))

    def call_source(self, case: Case) -> Source:
        rows = "".join(f"    {row},\n" for row in rows_of(case.visible))
        source = self.written(Source("", [f"grid = [\n{rows}]"]))
        imports = [*source.imports, "from grader_answers import sudoku"]
        return source._replace(call=f"sudoku({source.call})", imports=imports)

    def rules(self) -> Iterator[str]:
        if self.form.uses["grid"]:
            yield "`grid` is a list of nine rows of nine numbers, with 0 for an empty cell."
        if self.form.uses["text"]:
            yield "`text` is the 81 cells by rows, with a dot for an empty one."
