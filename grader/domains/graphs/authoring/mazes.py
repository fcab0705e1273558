"""Drawing small mazes, making them simpler, and listing the paths to their states."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from grader.core.dice import Dice
from grader.domains.graphs.mazes.atlas import Atlas
from reference.graph_search import distances
from reference.mazes import Cell, Maze, State

Rows = tuple[str, ...]

_MOST_CELLS, _MOST_DOTS = 60, 6


def drawn(shape: tuple[int, int, int, int | None], dice: Dice) -> Rows:
    """With None for the dots, there is one in each corner."""
    width, height, walls, dots = shape
    corners = _corners(width, height)
    while True:
        cells = dice.shuffled([(x, y) for x in range(width) for y in range(height)])
        others = [cell for cell in cells if dots or cell not in corners]
        signs = dict(zip(others, "P" + "%" * walls + "." * (dots or 0), strict=False))
        signs |= {} if dots else dict.fromkeys(corners, ".")
        inside = ["".join(signs.get((x, y), " ") for x in range(width)) for y in range(height)]
        if not objection(rows := walled(inside), corners=not dots):
            return rows


def walled(inside: Sequence[str]) -> Rows:
    edge = "%" * (len(inside[0]) + 2)
    return edge, *(f"%{row}%" for row in inside), edge


def _corners(width: int, height: int) -> set[Cell]:
    return {(x, y) for x in (0, width - 1) for y in (0, height - 1)}


def objection(rows: Rows, *, corners: bool) -> str:
    """Why the handout's promises do not allow this maze, or ""."""
    inside, signs = [row[1:-1] for row in rows[1:-1]], "".join(rows)
    if not inside or walled(inside) != rows or len(set(map(len, rows))) > 1:
        return "a maze is rows of one length, with % all the way round"
    if signs.count("P") != 1 or "." not in signs or not set(signs) <= set("%.P "):
        return "a maze has one P, at least one dot, and otherwise only % and spaces"
    dots = {(x, y) for y, row in enumerate(inside) for x, sign in enumerate(row) if sign == "."}
    if corners and (len(dots) != 4 or dots != _corners(len(inside[0]), len(inside))):
        return "put a dot into each of the four corners, and nowhere else"
    maze = Maze(rows)
    if len(maze.exits) > _MOST_CELLS or len(dots) > _MOST_DOTS:
        return f"a maze may have {_MOST_CELLS} cells and {_MOST_DOTS} dots"
    reached = distances([maze.start[0]], lambda cell: maze.exits[cell].values())
    return "" if len(reached) == len(maze.exits) else "Pacman must be able to reach every cell"


def read(written: Mapping[str, Any], *, corners: bool) -> Rows:
    rows = written.get("maze")
    rows = rows.split("\n") if type(rows) is str else rows
    if set(written) != {"maze"} or type(rows) is not list or set(map(type, rows)) != {str}:
        raise ValueError("give `maze`, as rows of text")
    rows = tuple(row.strip() for row in rows if row.strip())
    if reason := objection(rows, corners=corners):
        raise ValueError(reason)
    return rows


def size(rows: Rows) -> tuple[int, ...]:
    return len(rows) * len(rows[0]), "".join(rows).count("."), "".join(rows).count("%")


def simpler(rows: Rows, *, corners: bool) -> Iterator[Rows]:
    inside = [row[1:-1] for row in rows[1:-1]]
    options = [inside[:y] + inside[y + 1 :] for y in range(len(inside))]
    options += ([row[:x] + row[x + 1 :] for row in inside] for x in range(len(inside[0])))
    for y, row in enumerate(inside):
        cleared = (f"{row[:x]} {row[x + 1 :]}" for x, sign in enumerate(row) if sign in ".%")
        options += ([*inside[:y], each, *inside[y + 1 :]] for each in cleared)
    for each in dict.fromkeys(walled(option) for option in options if option):
        if not objection(each, corners=corners):
            yield each


class Paths:
    """The paths of a breadth-first walk, as the initials of their moves.

    With `every_edge`, a state is listed again for each further move that leads to it, as the
    student's own state may differ by the way that it came.
    """

    def __init__(self, maze: Maze, *, every_edge: bool) -> None:
        self.maze = maze
        self.paths, self.states = [""], [maze.start]
        self.edges: list[tuple[int, int]] = []
        first = {maze.start: 0}
        for at, state in enumerate(self.states):
            if first[state] != at or maze.is_goal(state):
                continue
            for move, after, _ in maze.successors(state):
                if every_edge or after not in first:
                    self.add(self.paths[at] + move[0], after)
                first.setdefault(after, len(self.states) - 1)
                self.edges.append((at, len(self.states) - 1 if every_edge else first[after]))

    def add(self, path: str, state: State) -> None:
        self.paths.append(path)
        self.states.append(state)

    def atlas(self, rows: Rows) -> Atlas:
        costs = self.maze.true_costs
        onward = {
            state: (move, after)
            for state, cost in costs.items()
            for move, after, _ in (self.maze.successors(state) if cost else ())
            if costs[after] < cost
        }
        return Atlas(rows, self.states, onward)
