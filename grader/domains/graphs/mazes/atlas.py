"""A maze's states, in words and pictures."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from grader.core.results import Picture
from grader.core.text import listing
from grader.domains.graphs.worlds.maze import MOVES, GameState

Cell = tuple[int, int]
# Where Pacman is, and the dots that are left.
State = tuple[Cell, frozenset[Cell]]


class Atlas(NamedTuple):
    """
    states  the one that each of a case's paths leads to
    onward  for each state but a goal, the first move of a best path and the state after it
    """

    rows: Sequence[str]
    states: Sequence[State]
    onward: Mapping[State, tuple[str, State]]

    def way_out(self, state: State) -> list[str]:
        moves = []
        while state in self.onward:
            move, state = self.onward[state]
            moves.append(move)
        return moves

    def panel(self, title: str, state: State, moves: Sequence[Any] = ()) -> dict[str, Any]:
        top, (cell, dots) = len(self.rows) - 1, state
        signs = dict.fromkeys(dots, ".") | {cell: "P"}
        rows = [
            "".join("%" if s == "%" else signs.get((x, top - y), " ") for x, s in enumerate(row))
            for y, row in enumerate(self.rows)
        ]
        path = [[x, top - y] for x, y in GameState(rows).walk(moves)] if moves else []
        return {"title": title, "rows": rows, "path": path}


def picture(caption: str, *panels: dict[str, Any]) -> Picture:
    return Picture("squares", {"caption": caption, "panels": list(panels), "tiles": False})


def spelled(path: str) -> list[str]:
    return [MOVES[initial] for initial in path]


def whereabouts(state: State) -> str:
    cell, dots = state
    return f"at {cell} with {listing([*map(str, sorted(dots))]) or 'nothing'} left"
