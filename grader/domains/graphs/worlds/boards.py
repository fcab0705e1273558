"""Reading a path through a grid or the 8-puzzle as the grader does, for the snippets in your
feedback. A path may list states, or moves such as "Up" or "U"."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from numbers import Integral
from operator import sub
from typing import Any

from grader.contract.reading import Series, as_list, lines_of, parts_of, series_in
from grader.domains.graphs.worlds.paths import Paths

Cell = tuple[int, int]
Tiles = tuple[int, ...]

_ASIDE = -1, 0, 1
_MOVES = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
_MOVES |= dict(zip(("north", "south", "west", "east"), _MOVES.values(), strict=True))
_MOVES |= {word[0]: step for word, step in _MOVES.items()}
_MOVE = r"(?i:\b(?:up|down|left|right)\b)|\b[UDLR]\b"
_CELL = r"[(\[] ?\d{1,3}, ?\d{1,3} ?[)\]]"
_TILE = r"-1|[0-8]|_|None|\b[BbXx]\b|''|' '|[*#.-](?![*#.>-])"


class _Board(Paths):
    def moved(self, state: Any, step: Cell) -> Any:
        raise NotImplementedError

    def followed(self, moves: Sequence[Any]) -> list[Any] | None:
        path = [self.start]
        for move in moves:
            words = re.findall("[a-z]+", move.lower()) if isinstance(move, str) else ()
            step = next((_MOVES[word] for word in reversed(words) if word in _MOVES), None)
            if step is None and move is not None and str(move).lower() not in ("", "start"):
                return None
            if step is not None:
                path.append(self.moved(path[-1], step))
        return path

    def order(self, answer: Any) -> list[Any]:
        """For a search that shows each state that it visits: the shortest path through those."""
        shown = self.shown(answer) if isinstance(answer, str) else self._trail(answer) or []
        visited, paths = set(shown), {self.start: [self.start]}
        states = [self.start] if shown and shown[-1] in self.goals else []
        for state in states:
            if state in self.goals:
                return paths[state]
            for after in sorted((self.successors(state).keys() & visited) - paths.keys()):
                paths[after] = [*paths[state], after]
                states.append(after)
        return []

    def shown(self, text: str) -> list[Any]:
        """The longest list of states in the text, up to the goal."""
        lists = [each.items for each in self.printed(text) if each.items[-1:] == list(self.goals)]
        return max(lists, key=len, default=[])

    def printed_moves(self, text: str) -> list[Series]:
        found = series_in(text, _MOVE)
        found += [
            Series(list(word), "") for word in re.findall(r"\b[UDLR]{2,}\b|\b[udlr]{2,}\b", text)
        ]
        return [Series(self.followed(each.items) or [], f"path {each.label}") for each in found]


class GridPaths(_Board):
    """`rows` are the grid, with "#" for a wall. With a `diagonal` cost, a cell has eight
    neighbours. A cell is (row, column), which an answer may write `column_first`."""

    def __init__(
        self,
        rows: Sequence[str],
        start: Cell,
        goal: Cell,
        with_start: bool = True,
        diagonal: float = 0,
        column_first: bool = False,
    ) -> None:
        super().__init__({}, start, [goal], with_start)
        self.rows, self.diagonal, self.column_first = rows, diagonal, column_first
        costs = {step: 1 if 0 in step else diagonal for step in product(_ASIDE, _ASIDE)}
        self._steps = [(step, cost) for step, cost in costs.items() if cost and any(step)]

    def is_open(self, row: int, column: int) -> bool:
        is_inside = 0 <= row < len(self.rows) and 0 <= column < len(self.rows[0])
        return is_inside and self.rows[row][column] != "#"

    def successors(self, state: Cell) -> Mapping[Cell, float]:
        cells = {(state[0] + down, state[1] + right): cost for (down, right), cost in self._steps}
        return {cell: cost for cell, cost in cells.items() if self.is_open(*cell)}

    def moved(self, state: Cell, step: Cell) -> Cell:
        return state[0] + step[0], state[1] + step[1]

    def state(self, value: Any) -> Cell | None:
        numbers = as_list(value)
        if numbers is None:
            names = next(
                (n for n in ("xy", "ij", "rc", ("row", "col")) if hasattr(value, n[0])), ()
            )
            numbers = [getattr(value, name, None) for name in names]
        if len(numbers) != 2 or not all(isinstance(each, Integral) for each in numbers):
            return None
        first, second = map(int, numbers)
        return (second, first) if self.column_first else (first, second)

    def printed(self, text: str) -> list[Series]:
        cells = [
            Series(
                [self.state([int(n) for n in re.findall(r"\d+", cell)]) for cell in items], label
            )
            for items, label in series_in(text, _CELL)
        ]
        return [*self.printed_moves(text), *cells]


class PuzzlePaths(_Board):
    """A board is a tuple of nine numbers by rows, with 0 for the blank. A move is the blank's."""

    def __init__(self, start: Tiles, goal: Tiles, with_start: bool = True) -> None:
        super().__init__({}, start, [goal], with_start)

    def successors(self, state: Tiles) -> Mapping[Tiles, float]:
        steps = (-1, 0), (1, 0), (0, -1), (0, 1)
        return {after: 1 for step in steps if (after := self.moved(state, step)) != state}

    def moved(self, state: Tiles, step: Cell) -> Tiles:
        """The same board, if the blank cannot go there."""
        blank, tiles = state.index(0), list(state)
        row, column = blank // 3 + step[0], blank % 3 + step[1]
        if 0 <= row < 3 and 0 <= column < 3:
            tiles[blank], tiles[3 * row + column] = tiles[3 * row + column], 0
        return tuple(tiles)

    def state(self, value: Any) -> Tiles | None:
        return tiles_of(value)

    def followed(self, moves: Sequence[Any]) -> list[Any] | None:
        """A move may also be the square to which the blank goes, its step, or the tile that slides.
        The first of these readings by which every move is possible counts."""
        readings: tuple[Callable[[Tiles, Tiles], Any], ...] = (
            lambda before, after: _blank_of(after),
            lambda before, after: tuple(map(sub, _blank_of(after), _blank_of(before))),
            lambda before, after: after[before.index(0)],
        )
        for move_between in readings:
            path = [self.start]
            for move in moves:
                given, board = repr(tuple(move) if isinstance(move, list) else move), path[-1]
                after = [b for b in self.successors(board) if repr(move_between(board, b)) == given]
                if not after:
                    break
                path += after
            else:
                return path
        return super().followed(moves)

    def _state_in(self, item: Any) -> Any:
        """A node may hold an object that holds the board."""
        deeper = (super(PuzzlePaths, self)._state_in(part) for part in parts_of(item))
        return super()._state_in(item) or next(filter(None, deeper), None)

    def printed(self, text: str) -> list[Series]:
        """The boards before the path may be the start and the goal, or a log of the search."""
        boards = list(_printed_boards(text))
        boards = [each for at, each in enumerate(boards) if each not in boards[at - 1 : at]]
        ends = [at for at, board in enumerate(boards) if board in self.goals]
        starts = [at for at, board in enumerate(boards) if board == self.start]
        found = self.printed_moves(text)
        if ends:
            first = max((at for at in starts if at <= ends[-1]), default=0)
            # Where the goal is shown after the start, the path may begin only after it.
            again = max((at + 1 for at in ends[:-1] if at > first), default=first)
            found += [Series(boards[at : ends[-1] + 1], "path") for at in (again, first)]
        return found

    def shown(self, text: str) -> list[Any]:
        boards = list(_printed_boards(text))
        ends = [at for at, board in enumerate(boards) if board in self.goals]
        return boards[: ends[-1] + 1] if ends else []


def _blank_of(board: Tiles) -> Cell:
    return divmod(board.index(0), 3)


def tiles_of(value: Any) -> Tiles | None:
    """The board, whether it is flat or in rows, of numbers or of text, and whatever its blank."""
    cells = list(value) if isinstance(value, str) else as_list(value) or []
    if len(cells) == 3:
        rows = [list(row) if isinstance(row, str) else as_list(row) or [] for row in cells]
        cells = [cell for row in rows if len(row) == 3 for cell in row]
    if len(cells) != 9 or not all(isinstance(cell, Integral | str | None) for cell in cells):
        return None
    tiles = tuple(int(cell) if str(cell) in list("12345678") else 0 for cell in cells)
    return tiles if len(set(tiles)) == 9 else None


def _printed_boards(text: str) -> Iterator[Tiles]:
    """Each is on one line, or on three. A blank may be a space."""
    rows: list[list[re.Match[str]]] = []
    for line in lines_of(text):
        content = line.rpartition(":")[2]
        tiles = list(re.finditer(_TILE, content))
        if re.search("[A-Za-z]{2}", content.replace("None", "")) and len(tiles) < 9:
            rows = []
        elif len(tiles) >= 9 and any(tile[0].isdigit() for tile in tiles):
            names = [tile[0] for tile in tiles if tile[0] != "-" or len(tiles) == 9]
            yield from filter(
                None, (tiles_of(names[at : at + 9]) for at in range(0, len(names), 9))
            )
        elif len(tiles) in (2, 3) and any(tile[0].isdigit() for tile in tiles):
            rows = [*rows[-2:], tiles]
            if len(rows) == 3 and (board := tiles_of([_filled(row, rows) for row in rows])):
                yield board
                rows = []


def _filled(row: Sequence[re.Match[str]], rows: Sequence[Sequence[re.Match[str]]]) -> list[str]:
    """A row that lacks a tile has its blank in the column under which nothing stands."""
    if len(row) == 3:
        return [tile[0] for tile in row]
    by_column = {tile.start(): tile[0] for tile in row}
    return [by_column.get(tile.start(), "0") for tile in max(rows, key=len)]
