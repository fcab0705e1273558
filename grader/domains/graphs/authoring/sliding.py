"""A search of the 8-puzzle: its cases."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import Any

from grader.contract.diagnostics import Shrinker
from grader.contract.models import Model
from grader.core.case import Case
from grader.core.dice import Dice
from grader.domains.graphs.authoring.boards import (
    START_IS_GOAL,
    BoardModels,
    BoardSearch,
)
from grader.domains.graphs.conventions.given import SlidingConvention
from grader.domains.graphs.settings import SlidingSettings
from grader.domains.graphs.worlds.boards import PuzzlePaths, Tiles, tiles_of
from reference.mistakes.graph_search import Search

# A board on which a mistake shows can take this many tries to find.
_BOARDS_TRIED = 30
# From which square to which the blank goes in code that lacks the check for an edge. Python takes
# a row or column of -1 for the last, and a flat list runs on into the next row.
_JUMPS = {
    "the top edge": ((0, 6), (1, 7), (2, 8)),
    "the left edge": ((0, 2), (3, 5), (6, 8)),
    "the start of a row": ((3, 2), (6, 5)),
    "the end of a row": ((2, 3), (5, 6)),
}
_MOVES_TO_SHOW_A_JUMP = 10


@cache
def _by_distance(goal: Tiles, most: int) -> list[list[Tiles]]:
    """The boards that need each number of moves."""
    puzzle, layers = PuzzlePaths(goal, goal), [[goal]]
    for _ in range(most):
        after = {board for each in layers[-1] for board in puzzle.successors(each)}
        layers.append(sorted(after.difference(*layers[-2:])))
    return layers


@cache
def _shorter_with(jumps: tuple[tuple[int, int], ...], goal: Tiles, most: int) -> list[Tiles]:
    """The boards that would need fewer moves if the blank could make these jumps too."""
    puzzle, within, found = PuzzlePaths(goal, goal), {goal}, []
    for layer in _by_distance(goal, most)[1:]:
        found += [board for board in layer if board in within]
        for board in list(within):
            blank = board.index(0)
            tiles = (board[square] for square, to in jumps if to == blank)
            swaps = ({0: tile, tile: 0} for tile in tiles)
            within.update(tuple(swap.get(each, each) for each in board) for swap in swaps)
            within.update(puzzle.successors(board))
    return found


class PuzzleSearch(BoardSearch[SlidingSettings]):
    settings_class, _per_family = SlidingSettings, 4
    _drawn_once = (START_IS_GOAL, *_JUMPS)

    @cached_property
    def _convention(self) -> SlidingConvention:
        return SlidingConvention(self.task)

    @cached_property
    def _goal(self) -> Tiles:
        """Empty if the key holds no board."""
        try:
            return tiles_of(ast.literal_eval(self.settings.goal.strip())) or ()
        except (SyntaxError, ValueError, TypeError):
            return ()

    def problems(self) -> Iterator[str]:
        yield from super().problems()
        if not self._goal:
            yield '`goal` is a board in Python, such as "[[1, 2, 3], [4, 5, 6], [7, 8, 0]]"'
        if not self._convention.form.uses["start"]:
            yield 'add "start" to `arguments`, `globals` or `input`'

    def _families(self) -> Mapping[str, Callable[[Dice], Case]]:
        most = self.settings.moves
        ranges = {
            "a few moves": (1, 3),
            "more moves": (3, most - 1),
            "the most moves": (most, most),
        }
        if self.settings.start_is_goal:
            ranges[START_IS_GOAL] = 0, 0
        families = {name: partial(self._draw, name, *each) for name, each in ranges.items()}
        for name, jumps in _JUMPS.items():
            if boards := _shorter_with(jumps, self._goal, min(most, _MOVES_TO_SHOW_A_JUMP)):
                families[name] = partial(self._one_of, boards, name)
        return families

    def _one_of(self, boards: Sequence[Tiles], family: str, dice: Dice) -> Case:
        return self.case(family, dice.pick(boards))

    def _draw(self, family: str, least: int, most: int, dice: Dice) -> Case:
        """Of the boards that need the most moves, it prefers one that misleads a greedy search."""
        boards = _by_distance(self._goal, self.settings.moves)[dice.between(least, most)]
        is_wanted = least == self.settings.moves and self.settings.algorithm == "a_star"
        tried = [dice.pick(boards) for _ in range(_BOARDS_TRIED)]
        puzzles = (PuzzlePaths(board, self._goal) for board in (tried if is_wanted else ()))
        misleading = (each.start for each in puzzles if self._misleads(each, [Search("greedy")]))
        return self.case(family, next(misleading, tried[0]))

    def case(self, family: str, start: Tiles) -> Case:
        board = PuzzlePaths(start, self._goal, self.settings.with_start)
        return Case(family, self._convention.visible(start), expected=self._expected(board))

    def models(self) -> BoardModels:
        return _PuzzleModels(self.task)  # type: ignore[arg-type]

    def own_case(self, written: Mapping[str, Any], family: str) -> Case:
        start = tiles_of(written.get("board"))
        layers = _by_distance(self._goal, self.settings.moves)
        if (
            start is None
            or written.keys() != {"board"}
            or not any(start in each for each in layers)
        ):
            raise ValueError("give `board` as nine numbers, which need no more than `moves` moves")
        return self.case(family, start)

    def shrinker(self) -> Shrinker[Case]:
        return _PuzzleShrinker(self)


class _PuzzleModels(BoardModels):
    def wrong(self) -> Sequence[Model]:
        """Greedy search solves boards that need few moves as well as any."""
        is_misled = getattr(self.settings, "moves", 0) >= 10
        return [replace(m, usual=is_misled or m.name != "g-ignored") for m in super().wrong()]


class _PuzzleShrinker(Shrinker[Case]):
    def __init__(self, kind: PuzzleSearch) -> None:
        self._kind = kind

    def size(self, case: Case) -> Any:
        return case.expected.best

    def simpler(self, case: Case) -> Iterator[Case]:
        """The boards along its best path."""
        return (self._kind.case("example", board) for board in case.expected.path[-2:0:-1])
