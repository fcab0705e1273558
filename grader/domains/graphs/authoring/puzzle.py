"""A heuristic for the 8-puzzle. Every board is judged, so no seed changes the cases."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache, partial
from itertools import chain
from typing import Any

from grader.contract.kind import Folder, Materials
from grader.contract.models import Model, forms_of
from grader.core.case import Case, Lookup, Outcome, Run
from grader.core.dice import Dice
from grader.domains.graphs.authoring.heuristics import Heuristic
from grader.domains.graphs.conventions.heuristics import (
    SHARE_OF_THE_LIMIT,
    PuzzleConvention,
    unpacked,
)
from grader.domains.graphs.heuristics.chart import Chart
from grader.domains.graphs.heuristics.puzzle import MOST_WRITTEN, PuzzleJudge
from grader.domains.graphs.settings import PuzzleSettings
from reference import eight_puzzle
from reference.eight_puzzle import Board, misplaced, neighbours, true_costs
from reference.mistakes.heuristics import Estimate, puzzle_mistakes
from reference.programs import program

_SQUARES = range(9)
# For a ninth of the boards, and those next to them.
_CPU_SECONDS, _LARGEST_PART = 20.0, 25_200
_EASY = 10
# The easiest of the few boards on which counting linear conflicts in pairs overestimates.
_REVERSED = (8, 7, 0, 6, 5, 4, 3, 2, 1)
_SAMPLED, _HARD = 400, 30
_STARTS, _START_COST = 8, 17
_BARS = (2000, 650, 560)


class PuzzleHeuristic(Heuristic[PuzzleSettings]):
    settings_class = PuzzleSettings

    def problems(self) -> Iterator[str]:
        yield from super().problems()
        is_named = self.settings.heuristic is not None
        if any((criterion == "value") != is_named for criterion in self.task.points):
            yield (
                'with `heuristic = "misplaced"` or `"manhattan"`, give points only to `value`; '
                "without it, give them to the other criteria"
            )

    def gather(self, folder: Folder) -> Materials:
        return Materials(cpu_seconds=_CPU_SECONDS)

    def judge(self) -> PuzzleJudge:
        return PuzzleJudge(PuzzleConvention(self.task), self.bars)

    def _yardstick(self) -> tuple[Sequence[int], str]:
        return _BARS, (
            f"They are counted for {_STARTS} starts together, among the boards that misplaced "
            "tiles would expand. Misplaced tiles gives 4771, and Manhattan distance 638."
        )

    def cases(self, dice: Dice) -> list[Case]:
        charts = [_sample(), _for_strength()] if "strength" in self.task.points else [_sample()]
        return [self._case(*each) for each in (*charts, *map(_part, _SQUARES))]

    def graded_cases(self, dice: Dice, public: Sequence[Case]) -> list[Case]:
        return list(public)

    def own_case(self, written: Mapping[str, Any], family: str) -> Case:
        boards = written.get("boards")
        if set(written) != {"boards"} or type(boards) is not list or not boards:
            raise ValueError("give `boards`, a list of boards of nine numbers each")
        for board in boards[:MOST_WRITTEN]:
            is_board = type(board) is list and {*map(type, board)} == {int}
            if not (is_board and tuple(board) in true_costs()):
                raise ValueError(f"{board!r:.60} is not a board of 0 to 8 that can be solved")
        if len(boards) > MOST_WRITTEN:
            raise ValueError(f"give at most {MOST_WRITTEN} boards in one case")
        return self._case(*_charted(map(tuple, boards)))

    def _case(self, boards: bytes, chart: Chart) -> Case:
        if name := self.settings.heuristic:
            chart = Chart(chart.costs, values=_values(name, boards))
        return Case("solvable boards", boards, Lookup(), chart)

    def rules(self) -> Iterator[str]:
        if name := self.settings.heuristic:
            yield _DEFINITIONS[name]
        yield from super().rules()
        allowed = 1e6 * self.task.limits.cpu_seconds * SHARE_OF_THE_LIMIT / _LARGEST_PART
        yield (
            "All 181,440 boards are tried, and each ninth of them counts as one call. The score of "
            f"a heuristic that takes over {allowed:.0f} microseconds a board waits for staff."
        )

    def right_program(self) -> str:
        return program("eight_puzzle", heuristic=self.settings.heuristic)

    def right_styles(self) -> Sequence[Model]:
        if name := self.settings.heuristic:
            return [Model("the textbook's", partial(_run, getattr(eight_puzzle, name)))]
        styles: dict[str, Estimate] = {"the true cost": true_costs().__getitem__}
        if self.settings.bars is None:
            styles["linear conflicts"] = eight_puzzle.linear_conflict
        return [Model(name, partial(_run, estimate)) for name, estimate in styles.items()]

    def mistakes(self) -> Sequence[Model]:
        return forms_of(puzzle_mistakes(self.settings.heuristic), _run)

    def size(self, case: Case) -> Any:
        return max(case.expected.costs), len(case.expected.costs)

    def simpler(self, case: Case) -> Iterator[Case]:
        """These boards without a third, so that some cut spares any edge. The hardest go first."""
        boards = unpacked(case.visible)
        third = max(1, len(boards) // 3)
        for at in range(0, len(boards), third)[::-1] if len(boards) > 1 else ():
            yield self._case(*_charted(boards[:at] + boards[at + third :]))

    def probes(self, public_cases: Sequence[Case]) -> Sequence[Case]:
        return [self._case(*_easy()), self._case(*_charted([_REVERSED]))]


_DEFINITIONS = {
    "misplaced": "Count the tiles that are not on their goal squares. The blank is not a tile.",
    "manhattan": "Add up, over the tiles, the rows and the columns between each and its goal "
    "square. The blank is not a tile.",
}


def _charted(boards: Iterable[Board], *, is_varied: bool = False) -> tuple[bytes, Chart]:
    """The easiest come first."""
    costs = true_costs()
    places = {
        board: at for at, board in enumerate(sorted(dict.fromkeys(boards), key=costs.__getitem__))
    }
    edges = [
        (at, places[b]) for board, at in places.items() for b in neighbours(board) if b in places
    ]
    sources, targets = (array("I", (edge[end] for edge in edges)) for end in (0, 1))
    chart = Chart(bytes(map(costs.__getitem__, places)), sources, targets, is_varied=is_varied)
    return bytes(chain.from_iterable(places)), chart


@cache
def _easy() -> tuple[bytes, Chart]:
    boards = (board for board, cost in true_costs().items() if cost <= _EASY)
    return _charted(boards, is_varied=True)


@cache
def _part(square: int) -> tuple[bytes, Chart]:
    """The boards with tile 1 on this square, and those to which it slides on a later square. So
    every board, and both ends of every move, are together in some part."""
    boards = [board for board in true_costs() if board[square] == 1]
    beyond = [after for board in boards for after in neighbours(board) if after.index(1) > square]
    return _charted([*boards, *beyond], is_varied=True)


@cache
def _sample() -> tuple[bytes, Chart]:
    costs, dice = true_costs(), Dice("sample")
    everything = list(costs)
    chosen = [board for board in everything if not _EASY <= costs[board] < _HARD]
    chosen += [_REVERSED, *(dice.pick(everything) for _ in range(_SAMPLED))]
    return _charted((b for board in chosen for b in (board, *neighbours(board))), is_varied=True)


@cache
def _for_strength() -> tuple[bytes, Chart]:
    """Only the boards that misplaced tiles would expand, as any heuristic can be that good."""
    starts = [board for board, cost in true_costs().items() if cost == _START_COST]
    needs: list[tuple[Board, int]] = []
    for start in Dice("strength").shuffled(starts)[:_STARTS]:
        met = {start: _START_COST}
        for board in (pending := [start]):
            if misplaced(board) < met[board]:
                needs.append((board, met[board]))
                new = [after for after in neighbours(board) if after not in met]
                met |= dict.fromkeys(new, met[board] - 1)
                pending += new
    boards, chart = _charted(board for board, _ in needs)
    places = {board: at for at, board in enumerate(unpacked(boards))}
    return boards, chart._replace(needs=[(places[board], need) for board, need in needs])


@lru_cache(maxsize=16)
def _values(name: str, boards: bytes) -> bytes:
    return bytes(map(getattr(eight_puzzle, name), unpacked(boards)))


def _run(estimate: Estimate, case: Case) -> Run:
    estimates = map(estimate, unpacked(case.visible))
    return Run(Outcome.RETURNED, [round(h, 6) for h in estimates])
