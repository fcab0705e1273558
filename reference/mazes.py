"""Eating every dot in a maze. With a dot in each corner, that is the corners problem.

A maze is rows of text: % is a wall, . a dot and P the start. A cell is (x, y), counted from the
bottom left. A state is a cell and the dots that are left.
"""

from collections.abc import Callable, Sequence
from functools import cached_property

from reference.graph_search import Step, distances

Cell = tuple[int, int]
State = tuple[Cell, frozenset[Cell]]
Metric = Callable[[Cell, Cell], float]

MOVES = {"North": (0, 1), "South": (0, -1), "East": (1, 0), "West": (-1, 0)}


class Maze:
    def __init__(self, rows: Sequence[str]) -> None:
        signs = {(x, y): sign for y, row in enumerate(rows[::-1]) for x, sign in enumerate(row)}
        cells = [cell for cell, sign in signs.items() if sign != "%"]
        self.exits = {
            (x, y): {
                move: (x + dx, y + dy)
                for move, (dx, dy) in MOVES.items()
                if signs.get((x + dx, y + dy), "%") != "%"
            }
            for x, y in cells
        }
        dots = frozenset(cell for cell in cells if signs[cell] == ".")
        self.start: State = next(cell for cell in cells if signs[cell] == "P"), dots

    def is_goal(self, state: State) -> bool:
        return not state[1]

    def successors(self, state: State) -> list[Step]:
        cell, dots = state
        return [(move, (to, dots - {to}), 1) for move, to in self.exits[cell].items()]

    @cached_property
    def steps_from(self) -> dict[Cell, dict[Cell, int]]:
        exits = self.exits
        return {cell: distances([cell], lambda each: exits[each].values()) for cell in exits}

    def distance(self, one: Cell, other: Cell) -> int:
        return self.steps_from[one][other]

    @cached_property
    def true_costs(self) -> dict[State, int]:
        """h* for every state that a search can meet, by searching backward from the goals."""
        before: dict[State, list[State]] = {self.start: []}
        met = [self.start]
        for state in met:
            if self.is_goal(state):
                continue
            for _, after, _ in self.successors(state):
                if after not in before:
                    met.append(after)
                before.setdefault(after, []).append(state)
        return distances(filter(self.is_goal, met), before.__getitem__)


def manhattan(one: Cell, other: Cell) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def farthest_dot(state: State, distance: Metric) -> float:
    cell, dots = state
    return max((distance(cell, dot) for dot in dots), default=0)


def spanning_tree(state: State, distance: Metric) -> float:
    """The way to the nearest dot, and then the cheapest tree that joins all the dots."""
    cell, dots = state
    length = min((distance(cell, dot) for dot in dots), default=0)
    apart = sorted(dots)
    joined = [apart.pop()] if apart else []
    while apart:
        step, dot = min((distance(one, other), other) for one in joined for other in apart)
        length += step
        apart.remove(dot)
        joined.append(dot)
    return length
